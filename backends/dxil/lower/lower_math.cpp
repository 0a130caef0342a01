#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// Runs an op on its operand converted to `kind`, where it has no overload for the operand's own.
ir::Value *widened(ir::Builder &builder, ir::Value *instruction, ScalarKind kind) {
  ir::Value *operand = instruction->operand(0);
  if (operand->type->scalar == kind)
    return nullptr;
  const ir::Type *type =
      builder.module.withScalar(instruction->type, fullPrecision(instruction->type->scalar));
  return builder.convert(builder.emit(instruction->op, type, builder.convert(operand, kind)),
                         instruction->type->scalar);
}

/// DXIL classifies only floats. A double is told by its bits, which fast math leaves alone.
ir::Value *classifyDouble(ir::Builder &builder, ir::Op op, ir::Value *value) {
  ir::Module &module = builder.module;
  auto [low, high] = splitWords(builder, value);
  ir::Value *infinity = module.uint32(0x7ff00000);
  ir::Value *anyLow = builder.op(ir::Op::Min, {low, module.uint32(1)});
  ir::Value *magnitude =
      builder.op(ir::Op::Or, {builder.op(ir::Op::And, {high, module.uint32(INT32_MAX)}), anyLow});
  ir::Op comparison = op == ir::Op::IsNan   ? ir::Op::Greater
                      : op == ir::Op::IsInf ? ir::Op::Equal
                                            : ir::Op::Less;
  return builder.op(comparison, {magnitude, infinity});
}

/// DXIL counts from the highest bit.
ir::Value *lowerFirstBitHigh(ir::Builder &builder, ir::Value *value) {
  ir::Module &module = builder.module;
  ScalarKind kind = fullPrecision(value->type->scalar);
  ir::Value *fromTop = emitCall(builder, ir::isSigned(kind) ? Op::FirstbitSHi : Op::FirstbitHi, kind,
                                {builder.convert(value, kind)}, ir::Effect::Pure);
  // Drivers know this spelling, and make one instruction of it all.
  ir::Value *none = module.constant(fromTop->type, UINT32_MAX);
  ir::Value *fromBottom = builder.sub(module.constant(fromTop->type, ir::bitWidth(kind) - 1), fromTop);
  return builder.select(builder.op(ir::Op::Equal, {fromTop, none}), none, fromBottom);
}

/// Minimum-precision values have no bits of their own: they are reinterpreted at 32 bits.
ir::Value *lowerBitcast(ir::Builder &builder, ir::Value *instruction) {
  ir::Value *value = instruction->operand(0);
  ScalarKind from = value->type->scalar, to = instruction->type->scalar;
  if ((ir::isInteger(from) && ir::isInteger(to)) || (!ir::isMinPrecision(from) && !ir::isMinPrecision(to)))
    return nullptr;
  return builder.convert(builder.bitcast(builder.convert(value, fullPrecision(from)), fullPrecision(to)), to);
}

ir::Value *lowerOne(const Translation &translation, ir::Builder &builder, ir::Value *instruction) {
  ir::Module &module = builder.module;
  llvm::ArrayRef<ir::Value *> operands = instruction->operands;
  const ir::Type *type = instruction->type;
  auto pure = [&](Op op, ScalarKind kind, llvm::ArrayRef<ir::Value *> arguments) {
    return emitCall(builder, op, kind, spread(builder, arguments), ir::Effect::Pure);
  };
  switch (instruction->op) {
  case ir::Op::Switch:
    // Its cases have 32 bits.
    instruction->operands[0] = builder.convert(operands[0], fullPrecision(operands[0]->type->scalar));
    return nullptr;
  case ir::Op::Bitcast: return lowerBitcast(builder, instruction);
  case ir::Op::IsNan:
  case ir::Op::IsInf:
  case ir::Op::IsFinite:
    if (operands[0]->type->scalar == ScalarKind::F64)
      return classifyDouble(builder, instruction->op, operands[0]);
    [[fallthrough]];
  case ir::Op::IsNormal:
    if (operands[0]->type->scalar == ScalarKind::F16 && translation.hasShaderModel(9))
      return nullptr;
    [[fallthrough]];
  case ir::Op::FloatToHalf: return widened(builder, instruction, ScalarKind::F32);
  case ir::Op::CountBits:
  case ir::Op::ReverseBits:
  case ir::Op::FirstBitLow: return widened(builder, instruction, fullPrecision(operands[0]->type->scalar));
  case ir::Op::FirstBitHigh: return lowerFirstBitHigh(builder, operands[0]);
  case ir::Op::MakeDouble: return pure(Op::MakeDouble, ScalarKind::F64, operands);
  case ir::Op::SplitDouble: return builder.vector(splitWords(builder, operands[0]));
  case ir::Op::Dot: {
    constexpr Op ByWidth[] = {Op::Dot2, Op::Dot3, Op::Dot4};
    const ir::Type *vector = operands[0]->type;
    return pure(vector->isLongVector() ? Op::FDot : ByWidth[vector->width() - 2], type->scalar, operands);
  }
  case ir::Op::Any: return pure(Op::VectorReduceOr, ScalarKind::Bool, operands);
  case ir::Op::All: return pure(Op::VectorReduceAnd, ScalarKind::Bool, operands);
  case ir::Op::Dot2Add: return pure(Op::Dot2AddHalf, type->scalar, {operands[2], operands[0], operands[1]});
  case ir::Op::Dot4Add:
    return pure(type->isSigned() ? Op::Dot4AddI8Packed : Op::Dot4AddU8Packed, type->scalar,
                {operands[2], operands[0], operands[1]});
  case ir::Op::Pack8:
    return pure(Op::Pack4x8, operands[0]->type->scalar, {module.uint32(instruction->imm), operands[0]});
  case ir::Op::Unpack8: {
    ir::Value *bytes = pure(Op::Unpack4x8, type->scalar, {module.uint32(type->isSigned()), operands[0]});
    return builder.vector(builder.parts(bytes));
  }
  default: return nullptr;
  }
}

} // namespace

void lowerMath(const Translation &translation) {
  using enum ir::Op;
  constexpr ir::OpSet Ops =
      (ir::OpSet::of({ir::OpFamily::BitScan, ir::OpFamily::FloatClass, ir::OpFamily::Conversion}) -
       ir::OpSet{Convert}) |
      ir::OpSet{Switch, Dot, Dot2Add, Dot4Add, Any, All};
  rewriteAll(translation, Ops, [&](ir::Builder &builder, ir::Value *instruction) {
    return lowerOne(translation, builder, instruction);
  });
}

} // namespace hlslc::dxil
