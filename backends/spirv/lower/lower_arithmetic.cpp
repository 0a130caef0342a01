#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/rewrite/match.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

Value *lowerConvert(Builder &builder, Value *instruction) {
  Module &module = builder.module;
  Value *source = instruction->operand(0);
  const Type *from = source->type, *to = instruction->type;
  if (from->isBool())
    return pureOp(builder, spv::OpSelect, to, {source, module.number(to, 1), module.zero(to)});
  if (to->isBool())
    return pureOp(builder, from->isFloat() ? spv::OpFUnordNotEqual : spv::OpINotEqual, to,
                  {source, module.zero(from)});
  // OpUConvert must give an unsigned type.
  if (from->isInteger() && !from->isSigned() && to->isSigned() &&
      bitWidth(to->scalar) > bitWidth(from->scalar))
    return pureOp(builder, spv::OpBitcast, to,
                  {pureOp(builder, spv::OpUConvert, module.withScalar(to, unsignedKind(bitWidth(to->scalar))),
                          {source})});
  return nullptr;
}

/// Builds the result from what `component` gives for each component of the operands.
Value *byComponent(Builder &builder, Value *instruction,
                   llvm::function_ref<Value *(llvm::ArrayRef<Value *>)> component) {
  Values results;
  for (unsigned index = 0; index < instruction->type->width(); ++index) {
    Values parts;
    for (Value *operand : instruction->operands)
      parts.push_back(builder.extract(operand, index));
    results.push_back(component(parts));
  }
  return builder.vector(results);
}

Value *lowerHalfToFloat(Builder &builder, Value *instruction) {
  const Type *float2 = builder.module.vectorType(ScalarKind::F32, 2);
  return byComponent(builder, instruction, [&](llvm::ArrayRef<Value *> parts) {
    Value *word = parts[0];
    bool isHighHalf = word->is(Op::Shr) && word->operand(1) == builder.module.constant(word->type, 16);
    return builder.extract(pureOp(builder, GlslOpcode + GLSLstd450UnpackHalf2x16, float2,
                                  {isHighHalf ? word->operand(0) : word}),
                           isHighHalf);
  });
}

Value *lowerFloatToHalf(Builder &builder, Value *instruction) {
  Module &module = builder.module;
  return byComponent(builder, instruction, [&](llvm::ArrayRef<Value *> parts) {
    return pureOp(builder, GlslOpcode + GLSLstd450PackHalf2x16, module.uintType(),
                  {builder.vector({builder.convert(parts[0], ScalarKind::F32), module.float32(0)})});
  });
}

/// Vulkan leaves OpSRem of a negative number undefined, and some drivers give the divisor's sign.
Value *lowerSignedRemainder(Builder &builder, Value *instruction) {
  Value *dividend = instruction->operand(0), *divisor = instruction->operand(1);
  const Value *constant = splatConstant(divisor);
  if (constant && constant->intValue() > 0 && llvm::isPowerOf2_64(constant->bits)) {
    // A negative number is moved up first, so that masking it rounds towards zero.
    Value *mask = builder.module.constant(divisor->type, constant->bits - 1);
    Value *sign = builder.op(
        Op::Shr, {dividend, builder.module.constant(divisor->type, bitWidth(divisor->type->scalar) - 1)});
    Value *bias = builder.op(Op::And, {sign, mask});
    return builder.sub(builder.op(Op::And, {builder.add(dividend, bias), mask}), bias);
  }
  return builder.sub(dividend, builder.mul(builder.div(dividend, divisor), divisor));
}

/// GLSL.std.450 has no transcendental functions of doubles.
Value *lowerTranscendental(Builder &builder, Value *instruction) {
  if (instruction->type->scalar != ScalarKind::F64)
    return nullptr;
  Values operands;
  for (Value *operand : instruction->operands)
    operands.push_back(builder.convert(operand, ScalarKind::F32));
  return builder.convert(builder.op(instruction->op, operands), ScalarKind::F64);
}

Value *lower(Builder &builder, Value *instruction) {
  Module &module = builder.module;
  const Type *type = instruction->type;
  if (instruction->family() == OpFamily::Transcendental) {
    bool squares = instruction->is(Op::Pow) && instruction->operand(1) == module.number(type, 2);
    return squares ? builder.mul(instruction->operand(0), instruction->operand(0))
                   : lowerTranscendental(builder, instruction);
  }
  switch (instruction->op) {
  case Op::Convert: return lowerConvert(builder, instruction);
  case Op::HalfToFloat: return lowerHalfToFloat(builder, instruction);
  case Op::FloatToHalf: return lowerFloatToHalf(builder, instruction);

  case Op::Rem: return type->isSigned() ? lowerSignedRemainder(builder, instruction) : nullptr;
  case Op::MakeDouble:
    return byComponent(builder, instruction, [&](llvm::ArrayRef<Value *> words) {
      return pureOp(builder, spv::OpBitcast, module.scalarType(ScalarKind::F64), {builder.vector(words)});
    });
  case Op::Saturate:
    return pureOp(builder, GlslOpcode + GLSLstd450NClamp, type,
                  {instruction->operand(0), module.zero(type), module.number(type, 1)});
  case Op::Sign: {
    Value *value = instruction->operand(0);
    GLSLstd450 opcode = value->type->isFloat() ? GLSLstd450FSign : GLSLstd450SSign;
    return builder.convert(pureOp(builder, GlslOpcode + opcode, value->type, {value}), type->scalar);
  }
  default: return nullptr;
  }
}

} // namespace

void lowerArithmetic(Compilation &compilation, StagedFunction staged) {
  constexpr OpSet Ops =
      OpSet::of({OpFamily::Transcendental, OpFamily::Conversion}) | OpSet{Op::Rem, Op::Saturate, Op::Sign};
  rewrite(compilation.module, staged.function, Ops, lower);
}

} // namespace hlslc::spirv
