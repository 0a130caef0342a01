#include "ir/passes/pass.h"

#include "ir/core/debug_records.h"
#include "ir/verify/verify.h"

#include <fmt/core.h>

namespace hlslc::ir {

void PassInfo::update(Contract &contract) const {
  contract.allowed = (contract.allowed - removes) | brings;
  contract.refusedOps = (contract.refusedOps | removesOps) - bringsOps;
  if (ensures)
    contract.rules.push_back(ensures);
}

void PassRunner::run(const PassInfo &pass, llvm::function_ref<void()> work) {
  if (diagnostics.hasErrors())
    return;
  work();
  pass.update(contract);
  if (diagnostics.hasErrors())
    return;
  if (control.observer)
    control.observer(pass.name);
  if (!control.verifies && control.only.empty())
    return;
  settleRecords(module);
  if (!verifyModule(module, diagnostics, contract))
    diagnostics.note({},
                     fmt::format("the IR is invalid after '{}', which is a fault in hlslc", pass.name.str()));
  if (control.observer)
    control.observer("verify");
}

void PassRunner::runAlone(const PassInfo &pass, Contract needs, llvm::function_ref<void()> work) {
  contract = std::move(needs);
  if (!diagnostics.hasErrors() && !verifyModule(module, diagnostics, contract))
    diagnostics.note({},
                     fmt::format("'{}' cannot run on this IR yet; -list-passes shows the passes that come "
                                 "before it",
                                 pass.name.str()));
  run(pass, work);
}

} // namespace hlslc::ir
