#include "ir/core/debug_records.h"
#include "ir/passes/analysis/kept_calls.h"
#include "ir/passes/rewrite/cloner.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

class Inliner {
public:
  explicit Inliner(PassContext &context) : context(context), module(context.module) {
    const std::vector<Function *> roots = rootsOf(module);
    needed.insert(roots.begin(), roots.end());
    // `precise` reaches back through arguments and results, to just the code that feeds it.
    const bool tracesPrecise = context.hasPrecise && !module.options.ieeeStrict;
    if (!tracesPrecise && llvm::any_of(module.functions, [&](Function *each) { return isWanted(*each); }))
      finder.emplace(module);
  }

  /// Callers go first, as they copy the bodies that their callees came with.
  void run() {
    module.keepsFunctions = false;
    module.recreateCode([&] {
      for (Function *function : llvm::reverse(module.functions))
        if (!function->isExternal && needed.contains(function))
          inlineInto(*function);
    });
    llvm::erase_if(module.functions,
                   [&](Function *function) { return !function->isExternal && !needed.contains(function); });
  }

private:
  bool isWanted(const Function &function) const {
    return context.options.keptCalls == KeptCalls::All ||
           (context.options.keptCalls == KeptCalls::NoInline && function.noInline &&
            (!context.options.passesOnlyScalars || passesOnlyScalars(function)));
  }

  void inlineInto(Function &function) {
    auto shouldInline = [&](const Value &call, llvm::ArrayRef<Value *> arguments) {
      if (call.callee->isExternal)
        return false;
      if (!finder || !isWanted(*call.callee) || !finder->canKeep(call, arguments))
        return true;
      needed.insert(call.callee);
      module.keepsFunctions = true;
      return false;
    };
    Region original = function.body;
    function.body.first = function.body.last = nullptr;
    Cloner cloner(context);
    // One entry point takes in all the code there is.
    if (needed.size() == 1)
      cloner.builder.expect(module.valueCount() / 4);
    cloner.shouldInline = shouldInline;
    cloner.defaultScope = function.loc.scope;
    cloner.builder.appendTo(function.body);
    cloner.cloneInstructions(original);
  }

  PassContext &context;
  Module &module;
  std::optional<KeptCallFinder> finder;
  llvm::DenseSet<const Function *> needed;
};

} // namespace

void inlineCalls(PassContext &context) {
  if (!context.isOrdered)
    orderFunctions(context);
  if (context.diagnostics.hasErrors())
    return;
  emptyLatches(context.module);
  settleRecords(context.module);
  Inliner(context).run();
}

} // namespace hlslc::ir
