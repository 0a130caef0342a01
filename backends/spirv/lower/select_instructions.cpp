#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"

#include <array>

namespace hlslc::spirv {
namespace {

using namespace ir;

/// An op's opcodes, by the scalar kind of its first operand.
struct Opcodes {
  uint32_t real = 0;
  uint32_t withSign = 0;
  uint32_t withoutSign = 0;
  uint32_t boolean = 0;

  constexpr Opcodes() = default;
  constexpr Opcodes(uint32_t any) : Opcodes(any, any, any, any) {}
  constexpr Opcodes(uint32_t real, uint32_t withSign, uint32_t withoutSign, uint32_t boolean = 0)
      : real(real), withSign(withSign), withoutSign(withoutSign), boolean(boolean) {}
};

constexpr uint32_t glsl(GLSLstd450 instruction) { return GlslOpcode + instruction; }

constexpr std::pair<Op, Opcodes> OpcodeRows[] = {
    {Op::Add, {spv::OpFAdd, spv::OpIAdd, spv::OpIAdd}},
    {Op::Sub, {spv::OpFSub, spv::OpISub, spv::OpISub}},
    {Op::Mul, {spv::OpFMul, spv::OpIMul, spv::OpIMul}},
    {Op::Div, {spv::OpFDiv, spv::OpSDiv, spv::OpUDiv}},
    {Op::Rem, {spv::OpFRem, 0, spv::OpUMod}},
    {Op::Neg, {spv::OpFNegate, spv::OpSNegate, spv::OpSNegate}},
    {Op::Abs, {glsl(GLSLstd450FAbs), glsl(GLSLstd450SAbs), spv::OpCopyObject}},
    {Op::Min, {glsl(GLSLstd450NMin), glsl(GLSLstd450SMin), glsl(GLSLstd450UMin)}},
    {Op::Max, {glsl(GLSLstd450NMax), glsl(GLSLstd450SMax), glsl(GLSLstd450UMax)}},
    {Op::Clamp, {glsl(GLSLstd450NClamp), glsl(GLSLstd450SClamp), glsl(GLSLstd450UClamp)}},
    {Op::Mad, glsl(GLSLstd450Fma)},
    {Op::Fma, glsl(GLSLstd450Fma)},
    {Op::And, {0, spv::OpBitwiseAnd, spv::OpBitwiseAnd, spv::OpLogicalAnd}},
    {Op::Or, {0, spv::OpBitwiseOr, spv::OpBitwiseOr, spv::OpLogicalOr}},
    {Op::Xor, {0, spv::OpBitwiseXor, spv::OpBitwiseXor, spv::OpLogicalNotEqual}},
    {Op::Not, {0, spv::OpNot, spv::OpNot, spv::OpLogicalNot}},
    {Op::Shl, spv::OpShiftLeftLogical},
    {Op::Shr, {0, spv::OpShiftRightArithmetic, spv::OpShiftRightLogical}},
    {Op::CountBits, spv::OpBitCount},
    {Op::ReverseBits, spv::OpBitReverse},
    {Op::FirstBitLow, glsl(GLSLstd450FindILsb)},
    {Op::FirstBitHigh, {0, glsl(GLSLstd450FindSMsb), glsl(GLSLstd450FindUMsb)}},
    {Op::Equal, {spv::OpFOrdEqual, spv::OpIEqual, spv::OpIEqual, spv::OpLogicalEqual}},
    {Op::NotEqual, {spv::OpFUnordNotEqual, spv::OpINotEqual, spv::OpINotEqual, spv::OpLogicalNotEqual}},
    {Op::Less, {spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan}},
    {Op::LessEqual, {spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual}},
    {Op::Greater, {spv::OpFOrdGreaterThan, spv::OpSGreaterThan, spv::OpUGreaterThan}},
    {Op::GreaterEqual, {spv::OpFOrdGreaterThanEqual, spv::OpSGreaterThanEqual, spv::OpUGreaterThanEqual}},
    {Op::IsNan, spv::OpIsNan},
    {Op::IsInf, spv::OpIsInf},
    {Op::Select, spv::OpSelect},
    {Op::Any, spv::OpAny},
    {Op::All, spv::OpAll},
    {Op::Bitcast, spv::OpBitcast},
    {Op::SplitDouble, spv::OpBitcast},
    {Op::Floor, glsl(GLSLstd450Floor)},
    {Op::Ceil, glsl(GLSLstd450Ceil)},
    {Op::Round, glsl(GLSLstd450RoundEven)},
    {Op::Trunc, glsl(GLSLstd450Trunc)},
    {Op::Frac, glsl(GLSLstd450Fract)},
    {Op::Sqrt, glsl(GLSLstd450Sqrt)},
    {Op::Rsqrt, glsl(GLSLstd450InverseSqrt)},
    {Op::Exp2, glsl(GLSLstd450Exp2)},
    {Op::Log2, glsl(GLSLstd450Log2)},
    {Op::Exp, glsl(GLSLstd450Exp)},
    {Op::Log, glsl(GLSLstd450Log)},
    {Op::Pow, glsl(GLSLstd450Pow)},
    {Op::Sin, glsl(GLSLstd450Sin)},
    {Op::Cos, glsl(GLSLstd450Cos)},
    {Op::Tan, glsl(GLSLstd450Tan)},
    {Op::Asin, glsl(GLSLstd450Asin)},
    {Op::Acos, glsl(GLSLstd450Acos)},
    {Op::Atan, glsl(GLSLstd450Atan)},
    {Op::Atan2, glsl(GLSLstd450Atan2)},
    {Op::Sinh, glsl(GLSLstd450Sinh)},
    {Op::Cosh, glsl(GLSLstd450Cosh)},
    {Op::Tanh, glsl(GLSLstd450Tanh)},
    {Op::Lerp, glsl(GLSLstd450FMix)},
    {Op::Step, glsl(GLSLstd450Step)},
    {Op::SmoothStep, glsl(GLSLstd450SmoothStep)},
    {Op::Dot, spv::OpDot},
    {Op::Length, glsl(GLSLstd450Length)},
    {Op::Distance, glsl(GLSLstd450Distance)},
    {Op::Normalize, glsl(GLSLstd450Normalize)},
    {Op::Cross, glsl(GLSLstd450Cross)},
    {Op::Reflect, glsl(GLSLstd450Reflect)},
    {Op::Refract, glsl(GLSLstd450Refract)},
    {Op::FaceForward, glsl(GLSLstd450FaceForward)},
    {Op::Transpose, spv::OpTranspose},
    {Op::Determinant, glsl(GLSLstd450Determinant)},
    {Op::ExtractDynamic, spv::OpVectorExtractDynamic},
    {Op::InsertDynamic, spv::OpVectorInsertDynamic},
};

constexpr auto OpcodeTable = [] {
  std::array<Opcodes, OpCount> table{};
  for (auto [op, opcodes] : OpcodeRows)
    table[static_cast<unsigned>(op)] = opcodes;
  return table;
}();

uint32_t conversionOpcode(const Type *from, const Type *to) {
  if (from->isFloat() != to->isFloat()) {
    if (from->isFloat())
      return to->isSigned() ? spv::OpConvertFToS : spv::OpConvertFToU;
    return from->isSigned() ? spv::OpConvertSToF : spv::OpConvertUToF;
  }
  unsigned fromBits = bitWidth(from->scalar), toBits = bitWidth(to->scalar);
  if (fromBits == toBits)
    return from->isSigned() == to->isSigned() ? spv::OpCopyObject : spv::OpBitcast;
  if (from->isFloat())
    return spv::OpFConvert;
  return from->isSigned() || to->isSigned() ? spv::OpSConvert : spv::OpUConvert;
}

/// A matrix of one row is declared as that row.
bool isOneRow(const Type *type) { return type->isMatrix() && type->rows() == 1; }

/// One instruction reaches through any number of composites.
void selectExtract(Module &module, Value *extract) {
  Value *composite = extract->operand(0);
  Values operands{composite};
  if (isTargetOp(composite, spv::OpCompositeExtract))
    operands.assign(composite->operands.begin(), composite->operands.end());
  if (!isOneRow(composite->type))
    operands.push_back(module.uint32(extract->imm));
  module.setOperands(extract, operands);
  become(module, extract, operands.size() > 1 ? spv::OpCompositeExtract : spv::OpCopyObject, literalsFrom(1));
}

/// An HLSL row is a SPIR-V column, so the operands change places.
void selectMatMul(Module &module, Value *product) {
  std::swap(product->operands[0], product->operands[1]);
  become(module, product,
         !product->operand(0)->type->isMatrix()   ? spv::OpVectorTimesMatrix
         : !product->operand(1)->type->isMatrix() ? spv::OpMatrixTimesVector
                                                  : spv::OpMatrixTimesMatrix);
}

void select(Module &module, Value *instruction) {
  switch (instruction->op) {
  case Op::Extract: return selectExtract(module, instruction);
  case Op::MatMul: return selectMatMul(module, instruction);
  case Op::Convert:
    return become(module, instruction, conversionOpcode(instruction->operand(0)->type, instruction->type));
  case Op::Construct:
    return become(module, instruction,
                  isOneRow(instruction->type) ? spv::OpCopyObject : spv::OpCompositeConstruct);
  case Op::Insert:
    module.setOperands(instruction,
                       {instruction->operand(1), instruction->operand(0), module.uint32(instruction->imm)});
    return become(module, instruction, spv::OpCompositeInsert, literalAt(2));
  default: break;
  }
  if (instruction->operands.empty())
    return;
  const Opcodes &opcodes = OpcodeTable[static_cast<unsigned>(instruction->op)];
  const Type *type = instruction->operand(0)->type;
  uint32_t opcode = type->isFloat()    ? opcodes.real
                    : type->isSigned() ? opcodes.withSign
                    : type->isBool()   ? opcodes.boolean
                                       : opcodes.withoutSign;
  if (opcode)
    become(module, instruction, opcode);
}

} // namespace

void selectInstructions(Compilation &compilation, StagedFunction staged) {
  Module &module = compilation.module;
  forEachInstruction(staged.function.body, [&](Value *instruction) {
    select(module, instruction);
    if (module.options.ieeeStrict && instruction->type->isFloat())
      instruction->flags |= FlagPrecise;
  });
}

} // namespace hlslc::spirv
