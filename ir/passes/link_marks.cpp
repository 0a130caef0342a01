// What a library holds only for a later link. `precise` spreads back from a value, and
// NonUniformResourceIndex forward, through calls too. So a library that meets others keeps both ops, and
// approximates no float, until its target has stored it.
#include "ir/core/debug_records.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/passes.h"
#include "ir/support/export_list.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

bool awaitsLink(const PassContext &context) {
  return context.options.mayBeLinked && llvm::any_of(context.module.functions, [](const Function *function) {
           return (function->isExported || function->isExternal) && !function->mangledName.empty();
         });
}

void dropLinkMarks(Module &module) {
  if (module.options.stage != Stage::Library)
    return;
  // Each export has the same code, so nothing else becomes unused.
  llvm::erase_if(module.functions,
                 [](const Function *function) { return function->mangledName == StaticsInitializerName; });
  if (!module.mayHave({Op::Precise, Op::NonUniform}))
    return;
  for (Function *function : module.functions)
    forEachInstruction(function->body, [](Value *instruction) {
      forwardOperands(instruction);
      if (instruction->op == Op::Precise || instruction->op == Op::NonUniform)
        replace(instruction, instruction->operand(0));
    });
  settleRecords(module);
}

} // namespace hlslc::ir
