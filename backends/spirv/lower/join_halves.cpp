#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

/// The float that `word` is the half of, once FloatToHalf has been lowered; or null.
Value *packedFloat(Value *word) {
  if (word->is(Op::Extract) && word->operand(0)->is(Op::Construct))
    word = word->operand(0)->operand(word->imm);
  if (!isTargetOp(word, GlslOpcode + GLSLstd450PackHalf2x16) || !word->operand(0)->is(Op::Construct))
    return nullptr;
  Value *pair = word->operand(0);
  return pair->operand(1)->is(Op::Constant) && pair->operand(1)->bits == 0 ? pair->operand(0) : nullptr;
}

Value *join(Builder &builder, Value *sum) {
  for (unsigned side = 0; side < 2; ++side) {
    Value *shifted = sum->operand(1 - side);
    if (!shifted->is(Op::Shl) || shifted->operand(1) != builder.module.uint32(16))
      continue;
    Value *low = packedFloat(sum->operand(side)), *high = packedFloat(shifted->operand(0));
    if (low && high)
      return pureOp(builder, GlslOpcode + GLSLstd450PackHalf2x16, sum->type, {builder.vector({low, high})});
  }
  return nullptr;
}

} // namespace

void joinHalves(Compilation &compilation, StagedFunction staged) {
  // The module still remembers the op that the previous step lowered.
  if (compilation.module.mayHave({Op::FloatToHalf}))
    rewrite(compilation.module, staged.function, {Op::Or, Op::Add}, join);
}

} // namespace hlslc::spirv
