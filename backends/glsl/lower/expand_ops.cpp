#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/analysis/constants.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

/// A driver may fuse or reorder the steps within these, whatever `precise` says.
constexpr OpSet Compound = {Op::Sign,    Op::Lerp,        Op::Step,      Op::SmoothStep, Op::Dot,
                            Op::Length,  Op::Distance,    Op::Normalize, Op::Cross,      Op::Reflect,
                            Op::Refract, Op::FaceForward, Op::MatMul,    Op::Determinant};

constexpr Helper RoundToHalf{"roundToHalf", R"($T roundToHalf($T x) {
  $T unit = uintBitsToFloat(max(floatBitsToUint(x) & 0x7f800000u, 0x38800000u) - 0x05000000u);
  $U bits = floatBitsToUint(roundEven(x / unit) * unit);
  $U overflows = min((bits & 0x7fffffffu) / 0x47800000u, 1u) - min((bits & 0x7fffffffu) / 0x7f800000u, 1u);
  return uintBitsToFloat(bits + overflows * (0x7f800000u - (bits & 0x7fffffffu)));
})"};

bool isFloatVectorOrMatrix(const Value *value) {
  return value->type->isProperMatrix() || (value->type->isVector() && value->type->isFloat());
}

bool isNative(const Prototype &op) {
  const Type *first = op.operands.empty() ? op.type : op.operands[0]->type;
  if ((op.flags & FlagPrecise) && first->isFloat() && Compound.contains(op.op))
    return false;
  switch (op.op) {
  // The language leaves this undefined if the bounds cross. Mesa crashes on one of 64-bit integers.
  case Op::Clamp:
    return areOrdered(op.operands[1], op.operands[2], false) &&
           !(first->isInteger() && bitWidth(first->scalar) == 64);
  case Op::Rem: return !first->isFloat();
  case Op::Mad:
  case Op::IsFinite:
  case Op::IsNormal:
  case Op::Dot4Add:
  case Op::Dot2Add:
  case Op::Msad:
  case Op::Pack8:
  case Op::Unpack8:
  case Op::InsertDynamic: return false;
  case Op::Sign:
  case Op::Abs: return first->isFloat() || first->isSigned();
  case Op::Any:
  case Op::All: return first->isVector();
  case Op::Dot:
  case Op::Cross: return first->isVector() && first->isFloat();
  case Op::MatMul: return llvm::all_of(op.operands, isFloatVectorOrMatrix);
  case Op::Transpose:
  case Op::Determinant: return first->isProperMatrix();
  default: return familyOf(op.op) != OpFamily::BitScan || bitWidth(first->scalar) == 32;
  }
}

} // namespace

void expandOps(Compilation &compilation, Function &function) {
  ir::expandOps(compilation.module, function, isNative);
}

void widenScalars(Compilation &compilation) {
  ir::widenScalars(compilation.module, {ScalarKind::I16, ScalarKind::U16, ScalarKind::F16},
                   [&](Builder &builder, Value *value) {
                     if (!value->type->isMatrix())
                       return compilation.callHelper(builder, RoundToHalf, value->type, {value});
                     Values rows = builder.parts(value);
                     for (Value *&row : rows)
                       row = compilation.callHelper(builder, RoundToHalf, row->type, {row});
                     return builder.construct(value->type, rows);
                   });
}

} // namespace hlslc::glsl
