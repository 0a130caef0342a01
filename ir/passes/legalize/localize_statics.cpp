#include "ir/core/address.h"
#include "ir/passes/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

bool isOrdinaryStatic(const Global *global) {
  return global && global->space() == Space::Private && !global->isConstant && !global->isExternal &&
         !global->spirvStorageClass && global->decorations.empty();
}

Value *initialValue(Module &module, const Global &global) {
  return global.initializer ? global.initializer : module.zero(global.valueType());
}

void markUnwrittenAsConstant(Module &module) {
  llvm::DenseSet<const Value *> used, written;
  for (Function *function : module.functions) {
    forEachInstruction(function->body, [&](Value *instruction) {
      for (Value *operand : instruction->operands) {
        if (!operand->type->isRef() || operand->type->space != Space::Private)
          continue;
        used.insert(rootOf(operand));
        if (instruction->op != Op::Load && !instruction->type->isRef())
          written.insert(rootOf(operand));
      }
    });
  }
  for (Global *global : module.globals) {
    if (isOrdinaryStatic(global) && used.contains(global) && !written.contains(global)) {
      global->initializer = initialValue(module, *global);
      global->isConstant = true;
    }
  }
}

/// An exported function shares its statics with other calls, except for handles, which it sets up itself.
void localize(Module &module, Function &function) {
  llvm::DenseMap<Value *, Value *> locals;
  Builder builder(module);
  builder.insertBefore(function.body.first);
  forEachInstruction(function.body, [&](Value *instruction) {
    for (Value *&operand : instruction->operands) {
      Global *global = operand->asGlobal();
      if (!isOrdinaryStatic(global) || (function.isExported && !global->valueType()->hasHandles))
        continue;
      Value *&local = locals[global];
      if (!local) {
        builder.loc = global->loc;
        local = builder.variable(global->valueType(), global->name);
        builder.store(local, initialValue(module, *global));
      }
      operand = local;
    }
    if ((instruction->op == Op::Member || instruction->op == Op::Element) &&
        instruction->type->space != instruction->operand(0)->type->space)
      instruction->type = builder.partRefType(instruction->operand(0)->type, instruction->imm);
  });
}

} // namespace

void localizeStatics(PassContext &context) {
  Module &module = context.module;
  if (llvm::none_of(module.globals, isOrdinaryStatic))
    return;
  markUnwrittenAsConstant(module);
  for (Function *function : module.functions)
    if (!function->isExternal)
      localize(module, *function);
}

} // namespace hlslc::ir
