#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// Whether DXIL has an op that could be expanded, on operands of `type`.
bool isNativeMath(const Translation &translation, ir::Op op, const ir::Type *type) {
  switch (op) {
  case ir::Op::Abs: return type->isFloat();
  case ir::Op::Dot: return type->isFloat() && type->isVector() && type->scalar != ScalarKind::F64;
  case ir::Op::IsNormal:
    return fullPrecision(type->scalar) == ScalarKind::F32 ||
           (type->scalar == ScalarKind::F16 && translation.hasShaderModel(9));
  case ir::Op::Rem: return type->scalar != ScalarKind::F64;
  case ir::Op::Neg:
  case ir::Op::Not:
  case ir::Op::Saturate:
  case ir::Op::Mad:
  case ir::Op::Tan:
  case ir::Op::IsFinite:
  case ir::Op::Dot4Add:
  case ir::Op::Dot2Add:
  case ir::Op::Msad:
  case ir::Op::Pack8:
  case ir::Op::Unpack8:
  case ir::Op::CountBits:
  case ir::Op::ReverseBits:
  case ir::Op::FirstBitLow:
  case ir::Op::FirstBitHigh: return true;
  default: return false;
  }
}

/// Whether DXIL has an op on whole vectors of `type`.
bool isNativeOnVectors(const Translation &translation, ir::Op op, const ir::Type *type) {
  using enum ir::Op;
  constexpr ir::OpSet ByType = {Abs, Dot, IsNormal, Rem};
  constexpr ir::OpSet Lacking = {Sign, Clamp,      Exp,  Log,         Pow,         Atan2,      Lerp,
                                 Step, SmoothStep, Msad, HalfToFloat, FloatToHalf, MakeDouble, InsertDynamic};
  if (ir::familyOf(op) == ir::OpFamily::FloatClass && type->scalar == ScalarKind::F64)
    return false;
  return ByType.contains(op) ? isNativeMath(translation, op, type) : !Lacking.contains(op);
}

} // namespace

void scalarize(const Translation &translation) {
  for (const Routine &routine : translation.routines())
    ir::scalarize(translation.module, routine.function, [&](const ir::Prototype &prototype) {
      const ir::Type *type = prototype.operands.empty() ? prototype.type : prototype.operands[0]->type;
      return type->isLongVector() || prototype.type->isLongVector()
                 ? isNativeOnVectors(translation, prototype.op, type)
                 : isNativeMath(translation, prototype.op, type);
    });
}

} // namespace hlslc::dxil
