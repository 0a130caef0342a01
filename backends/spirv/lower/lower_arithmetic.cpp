#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

bool isFloatVectorOrMatrix(const Value *value) {
  return value->type->isProperMatrix() || (value->type->isVector() && value->type->isFloat());
}

/// Whether SPIR-V or GLSL.std.450 has the op, as Vulkan allows it.
bool isNative(const Prototype &op) {
  const Type *first = op.operands.empty() ? op.type : op.operands[0]->type;
  switch (op.op) {
  case Op::IsFinite:
  case Op::IsNormal:
  case Op::Dot4Add:
  case Op::Dot2Add:
  case Op::Msad:
  case Op::Pack8:
  case Op::Unpack8: return false;
  case Op::Mad: return first->isFloat() && !(op.flags & FlagPrecise);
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

/// The float that `word` is the half of, once FloatToHalf has been lowered; or null.
Value *packedFloat(Value *word) {
  if (word->is(Op::Extract) && word->operand(0)->is(Op::Construct))
    word = word->operand(0)->operand(word->imm);
  if (!isTargetOp(word, GlslOpcode + GLSLstd450PackHalf2x16) || !word->operand(0)->is(Op::Construct))
    return nullptr;
  Value *pair = word->operand(0);
  return pair->operand(1)->is(Op::Constant) && pair->operand(1)->bits == 0 ? pair->operand(0) : nullptr;
}

/// `f32tof16(a) | f32tof16(b) << 16` is one instruction.
Value *joinHalves(Builder &builder, Value *sum) {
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

/// Vulkan leaves OpSRem of a negative number undefined, and some drivers give the divisor's sign.
Value *lowerSignedRemainder(Builder &builder, Value *instruction) {
  Value *dividend = instruction->operand(0), *divisor = instruction->operand(1);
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
  case Op::Or:
  case Op::Add: return joinHalves(builder, instruction);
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

void lowerArithmetic(Context &context, Unit unit) {
  Module &module = context.module;
  expandOps(module, unit.function, isNative);
  rewrite(module, unit.function, lower);
  if (context.options.version() >= Version::V1_4)
    return;
  // Before SPIR-V 1.4, a vector is selected by a vector of conditions.
  rewrite(module, unit.function, {Op::Select}, [&](Builder &builder, Value *instruction) -> Value * {
    if (instruction->type->isVector() && instruction->operand(0)->type->isScalar())
      instruction->operands[0] =
          builder.splat(module.withScalar(instruction->type, ScalarKind::Bool), instruction->operand(0));
    return nullptr;
  });
}

} // namespace hlslc::spirv
