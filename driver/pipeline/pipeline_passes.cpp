// -passes: runs the named passes and nothing else, and prints the IR.
#include "backends/api/check_capabilities.h"
#include "driver/pipeline/pipeline.h"
#include "ir/passes/optimize.h"
#include "ir/text/text.h"

namespace hlslc::driver {

bool Pipeline::checkTargetPasses(llvm::ArrayRef<std::string> names) {
  for (const std::string &name : names) {
    if (llvm::is_contained(options.target->passNames(), name))
      continue;
    if (llvm::is_contained(ir::sharedPassNames(), name) && name != names.front())
      return job.fail("the shared pass '" + name + "' cannot follow a target's lowering");
    for (const TargetRegistry::Entry &entry : job.targets.entries())
      if (llvm::is_contained(entry.target->passNames(), name))
        return job.fail("the pass '" + name + "' needs -target " + entry.target->description().name);
    return job.fail("there is no pass '" + name + "'; -list-passes lists them");
  }
  return true;
}

bool Pipeline::runNamedPasses() {
  ir::PassControl shared = options.request.passes;
  std::vector<std::string> &lowerings = options.request.passes.only;
  auto firstLowering = llvm::find_if_not(
      lowerings, [](const std::string &name) { return llvm::is_contained(ir::sharedPassNames(), name); });
  shared.only.assign(lowerings.begin(), firstLowering);
  lowerings.erase(lowerings.begin(), firstLowering);
  if (!checkTargetPasses(lowerings))
    return false;
  // A target is always given bindings.
  if (!lowerings.empty())
    shared.only.emplace_back("assign-bindings");
  const TargetDescription &target = options.target->description();
  if (ir::runSharedPasses(module, pending, shared, ir::OptimizeOptions::of(target, module.options),
                          options.bindings) &&
      !lowerings.empty())
    fitToTarget(module, target, shared, pending);
  if (!forward(module))
    return false;
  std::string text = lowerings.empty() ? ir::printModule(module)
                                       : options.target->compile(module, options.request, pending).listing;
  if (!forward(module))
    return false;
  return text.empty() ? job.fail(target.fault("gave no output, and no error")) : emitIr(std::move(text));
}

} // namespace hlslc::driver
