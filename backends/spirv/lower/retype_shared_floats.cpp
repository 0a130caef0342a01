#include "backends/spirv/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {

using namespace ir;

void retypeSharedFloats(Compilation &compilation) {
  Module &module = compilation.module;
  if (!module.mayHave({Op::AtomicCompareExchange}))
    return;
  llvm::SmallDenseMap<Value *, Value *> integers;
  for (Function *function : module.functions)
    forEachInstruction(function->body, [&](Value *instruction) {
      if (!instruction->is(Op::AtomicCompareExchange) || !instruction->type->isFloat())
        return;
      Global *global = rootOf(instruction->operand(0))->asGlobal();
      if (global && global->valueType()->withoutArrays()->isNumeric() && !integers.contains(global))
        integers[global] =
            module.createGlobal(global->name, withLeafKind(module, global->valueType(), ScalarKind::U32),
                                global->space(), global->loc);
    });
  if (integers.empty())
    return;
  for (Function *function : module.functions)
    rewrite(module, *function, [&](Builder &builder, Value *instruction) -> Value * {
      if (instruction->operands.empty() || instruction->type->isRef())
        return nullptr;
      Value *ref = integers.lookup(rootOf(instruction->operand(0)));
      if (!ref)
        return nullptr;
      for (Value *step : accessPath(instruction->operand(0)))
        ref = builder.element(ref, step->operand(1));
      if (ref->type->element->isMatrix())
        return compilation.refuse(instruction,
                                  "a groupshared matrix cannot be both used whole and compared and "
                                  "exchanged as floats in SPIR-V");
      Values operands{ref};
      for (Value *operand : instruction->operands.drop_front())
        operands.push_back(builder.bitcast(operand, ScalarKind::U32));
      if (instruction->is(Op::Store)) {
        builder.store(ref, operands[1]);
        return module.none();
      }
      return builder.bitcast(builder.emit(instruction->op, ref->type->element, operands, instruction->imm),
                             instruction->type->scalar);
    });
}

} // namespace hlslc::spirv
