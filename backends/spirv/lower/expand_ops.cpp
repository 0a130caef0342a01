#include "backends/spirv/lower/lowerings.h"
#include "ir/passes/analysis/constants.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

bool isFloatVectorOrMatrix(const Value *value) {
  return value->type->isProperMatrix() || (value->type->isVector() && value->type->isFloat());
}

/// These are one instruction each, but NoContraction does not reach the steps within it, and most need not
/// keep NaN.
constexpr OpSet Compound = {Op::Mad,     Op::Sign,    Op::Lerp,        Op::Step,      Op::SmoothStep,
                            Op::Dot,     Op::Length,  Op::Distance,    Op::Normalize, Op::Cross,
                            Op::Reflect, Op::Refract, Op::FaceForward, Op::MatMul,    Op::Determinant};

Value *sumOf(Builder &builder, llvm::ArrayRef<Value *> terms) {
  Value *sum = terms.front();
  for (Value *term : terms.drop_front())
    sum = builder.add(sum, term);
  return sum;
}

Value *weighRows(Builder &builder, Value *weights, Value *matrix) {
  Values rows = builder.parts(matrix);
  for (auto [index, row] : llvm::enumerate(rows))
    row = builder.mul(row, builder.splat(row->type, builder.extract(weights, index)));
  return sumOf(builder, rows);
}

constexpr OpSet Products = {Op::Dot, Op::MatMul};

bool isPreciseProduct(const Prototype &op) {
  return (op.flags & FlagPrecise) && Products.contains(op.op) &&
         llvm::all_of(op.operands, isFloatVectorOrMatrix);
}

/// The steps of the shared expansion in the same order, but on whole vectors, which is a third as long.
Value *expandPreciseProduct(Builder &builder, Value *product) {
  if (!isPreciseProduct(Prototype::of(product, product->operands)))
    return nullptr;
  Value *left = product->operand(0), *right = product->operand(1);
  if (product->is(Op::Dot))
    return sumOf(builder, builder.parts(builder.mul(left, right)));
  if (!left->type->isMatrix())
    return weighRows(builder, left, right);
  if (!right->type->isMatrix())
    return weighRows(builder, right, builder.transpose(left));
  Values rows = builder.parts(left);
  for (Value *&row : rows)
    row = weighRows(builder, row, right);
  return builder.construct(product->type, rows);
}

} // namespace

bool isNative(const Prototype &op) {
  const Type *first = op.operands.empty() ? op.type : op.operands[0]->type;
  if ((op.flags & FlagPrecise) && first->isFloat() && Compound.contains(op.op))
    return false;
  switch (op.op) {
  // GLSL.std.450 leaves these undefined if the bounds cross.
  case Op::Clamp: return areOrdered(op.operands[1], op.operands[2], false);
  case Op::SmoothStep: return areOrdered(op.operands[0], op.operands[1], true);
  case Op::IsFinite:
  case Op::IsNormal:
  case Op::Dot4Add:
  case Op::Dot2Add:
  case Op::Msad:
  case Op::Pack8:
  case Op::Unpack8: return false;
  case Op::Mad: return first->isFloat();
  case Op::Sign:
  case Op::Abs: return first->isFloat() || first->isSigned();
  case Op::Any:
  case Op::All: return first->isVector();
  case Op::Dot:
  case Op::Cross: return first->isVector() && first->isFloat();
  case Op::MatMul: return isFloatVectorOrMatrix(op.operands[0]) && isFloatVectorOrMatrix(op.operands[1]);
  case Op::Transpose:
  case Op::Determinant: return first->isProperMatrix();
  case Op::CountBits:
  case Op::ReverseBits:
  case Op::FirstBitLow:
  case Op::FirstBitHigh: return bitWidth(first->scalar) == 32;
  default: return true;
  }
}

void expandOps(Compilation &compilation, StagedFunction staged) {
  bool hasPreciseProducts = false;
  ir::expandOps(compilation.module, staged.function, [&](const Prototype &op) {
    return isPreciseProduct(op) ? hasPreciseProducts = true : isNative(op);
  });
  if (hasPreciseProducts)
    rewrite(compilation.module, staged.function, Products, expandPreciseProduct);
}

} // namespace hlslc::spirv
