#include "ir/core/address.h"
#include "ir/core/debug_records.h"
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

void localizeRecords(DebugInfo &debug, Function &function,
                     const llvm::DenseMap<const Value *, Value *> &locals) {
  forEachInstruction(function.body, [&](Value *instruction) {
    if (instruction->records)
      for (DebugRecord &record : debug.edit(instruction->records))
        if (Value *local = locals.lookup(record.value))
          record.value = local;
  });
  // A static that nothing writes is about to be folded away.
  constexpr uint64_t MaxShownLeaves = 256;
  for (DebugRecord record : debug.globals) {
    const Global *global = record.value ? record.value->asGlobal() : nullptr;
    record.scope = function.loc.scope;
    record.value = locals.lookup(global);
    Value *position = record.value ? record.value->next : function.body.first;
    if (global && global->isConstant && record.leafCount <= MaxShownLeaves)
      record.value = global->initializer;
    if (record.value && record.scope)
      debug.edit(position->records).push_back(record);
  }
}

/// An exported function shares its statics with other calls, except for handles, which it sets up itself.
void localize(Module &module, Function &function, const llvm::DenseSet<const Value *> &shared) {
  llvm::DenseMap<const Value *, Value *> locals;
  Builder builder(module);
  Value *start = function.body.first;
  builder.insertBefore(start);
  DebugId firstRecords = std::exchange(start->records, 0);
  forEachInstruction(function.body, [&](Value *instruction) {
    for (Value *&operand : instruction->operands) {
      Global *global = operand->asGlobal();
      if (!isOrdinaryStatic(global) || shared.contains(global) ||
          (function.isExported && !global->valueType()->hasHandles))
        continue;
      Value *&local = locals[global];
      if (!local) {
        builder.loc = global->loc;
        local = builder.variable(global->valueType(), global->name);
        builder.store(local, initialValue(module, *global));
      }
      operand = local;
    }
    if (isPartRef(instruction) && instruction->type->space != instruction->operand(0)->type->space)
      instruction->type =
          typeOfStep(builder, instruction->op, instruction->imm, instruction->operand(0)->type);
  });
  start->records = firstRecords;
  if (!module.debug.isEmpty())
    localizeRecords(module.debug, function, locals);
}

/// The statics that a function which is still called uses. Another library may call an export back.
llvm::DenseSet<const Value *> sharedStatics(const Module &module) {
  llvm::DenseSet<const Value *> shared;
  const bool hasImports = llvm::any_of(module.functions, std::mem_fn(&Function::isExternal));
  if (!module.keepsFunctions && !hasImports)
    return shared;
  const std::vector<Function *> roots = rootsOf(module);
  for (Function *function : module.functions)
    if (function->isExported ? hasImports : !llvm::is_contained(roots, function))
      forEachInstruction(function->body, [&](Value *instruction) {
        for (Value *operand : instruction->operands)
          if (operand->op == Op::Global && !operand->type->element->hasHandles)
            shared.insert(operand);
      });
  return shared;
}

} // namespace

void localizeStatics(PassContext &context) {
  Module &module = context.module;
  if (llvm::none_of(module.globals, isOrdinaryStatic))
    return;
  checkObjectStatics(context);
  markUnwrittenAsConstant(module);
  const llvm::DenseSet<const Value *> shared = sharedStatics(module);
  settleRecords(module);
  for (Function *function : module.functions)
    if (!function->isExternal)
      localize(module, *function, shared);
}

} // namespace hlslc::ir
