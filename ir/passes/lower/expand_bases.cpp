#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

namespace hlslc::ir {

void expandBases(Module &module, bool keepsThoseInBuffers) {
  for (Function *function : module.functions)
    rewrite(module, *function, {Op::Base}, [&](Builder &builder, Value *base) -> Value * {
      const Space space = base->type->space;
      if (keepsThoseInBuffers && (space == Space::Buffer || space == Space::ReadOnlyBuffer))
        return nullptr;
      Value *ref = base->operand(0);
      for (uint32_t left = base->imm; left != 0; --left)
        ref = builder.member(ref, 0);
      return ref;
    });
}

} // namespace hlslc::ir
