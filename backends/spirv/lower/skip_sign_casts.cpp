#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"

#include <llvm/ADT/STLExtras.h>

// In SPIR-V the opcode says whether integers are signed, so most instructions can take an operand from before
// the cast that the IR needed.

namespace hlslc::spirv {
namespace {

using namespace ir;

/// Whether the instruction takes integers of either signedness, whatever its result's is.
bool ignoresSignedness(uint32_t opcode) {
  switch (opcode) {
  case spv::OpIAdd:
  case spv::OpISub:
  case spv::OpIMul:
  case spv::OpSDiv:
  case spv::OpSNegate:
  case spv::OpConvertSToF:
  case spv::OpConvertUToF:
  case spv::OpSConvert:
  case spv::OpUConvert:
  case spv::OpBitCount: return true;
  default:
    return (opcode >= spv::OpIEqual && opcode <= spv::OpSLessThanEqual) ||
           (opcode >= spv::OpShiftRightLogical && opcode <= spv::OpNot);
  }
}

void skipSignCast(Value *&operand) {
  if (isTargetOp(operand, spv::OpBitcast) && operand->type->isInteger() &&
      operand->operand(0)->type->isInteger() && operand->type->width() == operand->operand(0)->type->width())
    operand = operand->operand(0);
}

} // namespace

void skipSignCasts(Compilation &, StagedFunction staged) {
  forEachInstruction(staged.function.body, [](Value *instruction) {
    constexpr OpSet Indexed = {Op::Element, Op::Handle, Op::HeapHandle, Op::TexelRef};
    if (Indexed.contains(instruction->op))
      return skipSignCast(instruction->operands.back());
    if (!instruction->is(Op::Target))
      return;
    uint32_t opcode = instruction->imm;
    if (opcode == spv::OpImageFetch || opcode == spv::OpImageRead || opcode == spv::OpImageWrite ||
        opcode == spv::OpVectorExtractDynamic)
      skipSignCast(instruction->operands[1]);
    else if (ignoresSignedness(opcode))
      llvm::for_each(instruction->operands, skipSignCast);
  });
}

} // namespace hlslc::spirv
