#include "ir/passes/rewrite/cloner.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

static void inlineInto(PassContext &context, Function &function) {
  Region original = function.body;
  function.body.first = function.body.last = nullptr;
  Cloner cloner(context);
  cloner.builder.appendTo(function.body);
  cloner.cloneInstructions(original);
}

void inlineCalls(PassContext &context) {
  Module &module = context.module;
  if (!context.isOrdered)
    orderFunctions(context);
  if (context.diagnostics.hasErrors())
    return;
  emptyLatches(module);
  const std::vector<Function *> roots = rootsOf(module);
  const llvm::DenseSet<Function *> isRoot(roots.begin(), roots.end());
  llvm::erase_if(module.functions,
                 [&](Function *function) { return !function->isExternal && !isRoot.contains(function); });
  module.recreateCode([&] {
    for (Function *function : module.functions)
      if (!function->isExternal)
        inlineInto(context, *function);
  });
}

} // namespace hlslc::ir
