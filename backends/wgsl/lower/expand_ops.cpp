#include "backends/wgsl/lower/lowerings.h"
#include "ir/passes/analysis/constants.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;

bool isFloatVectorOrMatrix(const Value *value) {
  return value->type->isProperMatrix() || (value->type->isVector() && value->type->isFloat());
}

bool isNative(const Prototype &op) {
  const Type *first = op.operands.empty() ? op.type : op.operands[0]->type;
  // WGSL leaves the steps within these to the driver.
  constexpr OpSet Compound = {Op::Lerp,    Op::Step,        Op::SmoothStep, Op::Sign,       Op::Dot,
                              Op::Length,  Op::Distance,    Op::Normalize,  Op::Cross,      Op::Reflect,
                              Op::Refract, Op::FaceForward, Op::MatMul,     Op::Determinant};
  if ((op.flags & FlagPrecise) && first->isFloat() && Compound.contains(op.op))
    return false;
  switch (op.op) {
  // With bounds that cross, these are errors or undefined.
  case Op::Clamp: return areOrdered(op.operands[1], op.operands[2], false);
  case Op::SmoothStep: return areOrdered(op.operands[0], op.operands[1], true);
  case Op::Mad:
  case Op::InsertDynamic:
  case Op::Dot4Add:
  case Op::Dot2Add:
  case Op::Msad:
  case Op::Pack8:
  case Op::Unpack8: return false;
  case Op::Neg:
  case Op::Sign: return first->isFloat() || first->isSigned();
  case Op::Any:
  case Op::All:
  case Op::Normalize:
  case Op::Reflect:
  case Op::Refract:
  case Op::FaceForward: return first->isVector();
  // Each step on 16-bit integers has to wrap.
  case Op::Dot: return first->isVector() && (first->isFloat() || bitWidth(first->scalar) == 32);
  case Op::Cross: return first->isFloat();
  case Op::MatMul: return llvm::all_of(op.operands, isFloatVectorOrMatrix);
  case Op::Transpose:
  case Op::Determinant: return first->isProperMatrix();
  case Op::CountBits:
  case Op::ReverseBits:
  case Op::FirstBitLow:
  case Op::FirstBitHigh: return bitWidth(first->scalar) == 32;
  default: return true;
  }
}

} // namespace

void expandOps(Compilation &compilation, Function &function) {
  ir::expandOps(compilation.module, function, isNative);
}

} // namespace hlslc::wgsl
