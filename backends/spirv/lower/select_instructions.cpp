#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"

#include <llvm/ADT/STLExtras.h>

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

constexpr std::pair<Op, Opcodes> opcodeRows[] = {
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

constexpr auto opcodeTable = [] {
  std::array<Opcodes, OpCount> table{};
  for (auto [op, opcodes] : opcodeRows)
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

uint32_t atomicOpcode(const Value *atomic) {
  bool isSigned = atomic->type->isSigned() || atomic->bits == SignedAtomic;
  switch (atomic->immAs<AtomicOp>()) {
  case AtomicOp::Add: return spv::OpAtomicIAdd;
  case AtomicOp::And: return spv::OpAtomicAnd;
  case AtomicOp::Or: return spv::OpAtomicOr;
  case AtomicOp::Xor: return spv::OpAtomicXor;
  case AtomicOp::Min: return isSigned ? spv::OpAtomicSMin : spv::OpAtomicUMin;
  case AtomicOp::Max: return isSigned ? spv::OpAtomicSMax : spv::OpAtomicUMax;
  case AtomicOp::Exchange: return spv::OpAtomicExchange;
  }
  return spv::OpNop;
}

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
  case spv::OpBitCount:
  case spv::OpVectorExtractDynamic: return true;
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

void become(Module &module, Value *instruction, uint32_t opcode) {
  instruction->targetEffect = instruction->effect();
  module.changeOp(instruction, Op::Target);
  instruction->imm = opcode;
  instruction->bits = 0;
}

void selectAtomic(Context &context, Value *atomic) {
  Module &module = context.module;
  Value *ref = atomic->operand(0);
  Space space = ref->type->space;
  if (space != Space::Workgroup && space != Space::Buffer && space != Space::Texel && space != Space::Device)
    context.refuse(atomic, "an atomic operation needs groupshared memory or a writable resource");
  if (bitWidth(atomic->type->scalar) == 64)
    context.features.require(spv::CapabilityInt64Atomics, atomic->loc);
  Value *scope = module.uint32(space == Space::Workgroup ? spv::ScopeWorkgroup : context.deviceScope());
  Value *relaxed = module.uint32(spv::MemorySemanticsMaskNone);
  if (atomic->is(Op::Atomic)) {
    module.setOperands(atomic, {ref, scope, relaxed, atomic->operand(1)});
    return become(module, atomic, atomicOpcode(atomic));
  }
  if (atomic->type->isFloat())
    context.refuse(atomic,
                   "Vulkan can compare and exchange floats only in buffers and groupshared variables");
  module.setOperands(atomic, {ref, scope, relaxed, relaxed, atomic->operand(2), atomic->operand(1)});
  become(module, atomic, spv::OpAtomicCompareExchange);
}

/// An HLSL row is a SPIR-V column, so the operands change places.
void selectMatMul(Module &module, Value *product) {
  std::swap(product->operands[0], product->operands[1]);
  become(module, product,
         !product->operand(0)->type->isMatrix()   ? spv::OpVectorTimesMatrix
         : !product->operand(1)->type->isMatrix() ? spv::OpMatrixTimesVector
                                                  : spv::OpMatrixTimesMatrix);
}

void select(Context &context, Value *instruction) {
  Module &module = context.module;
  switch (instruction->op) {
  case Op::Atomic:
  case Op::AtomicCompareExchange: return selectAtomic(context, instruction);
  case Op::MatMul: return selectMatMul(module, instruction);
  case Op::Convert:
    return become(module, instruction, conversionOpcode(instruction->operand(0)->type, instruction->type));
  case Op::Construct: {
    bool isOneRow = instruction->type->isMatrix() && instruction->type->rows() == 1;
    return become(module, instruction, isOneRow ? spv::OpCopyObject : spv::OpCompositeConstruct);
  }
  case Op::Insert:
    module.setOperands(instruction,
                       {instruction->operand(1), instruction->operand(0), module.uint32(instruction->imm)});
    become(module, instruction, spv::OpCompositeInsert);
    instruction->bits = literalAt(2);
    return;
  case Op::Element:
  case Op::Handle:
  case Op::HeapHandle:
  case Op::TexelRef: return skipSignCast(instruction->operands.back());
  default: break;
  }
  if (instruction->operands.empty())
    return;
  const Opcodes &opcodes = opcodeTable[static_cast<unsigned>(instruction->op)];
  const Type *type = instruction->operand(0)->type;
  uint32_t opcode = type->isFloat()    ? opcodes.real
                    : type->isSigned() ? opcodes.withSign
                    : type->isBool()   ? opcodes.boolean
                                       : opcodes.withoutSign;
  if (opcode)
    become(module, instruction, opcode);
}

} // namespace

void selectInstructions(Context &context, Function &function) {
  forEachInstruction(function.body, [&](Value *instruction) {
    select(context, instruction);
    if (!instruction->is(Op::Target))
      return;
    uint32_t opcode = instruction->imm;
    if (opcode == spv::OpImageFetch || opcode == spv::OpImageRead || opcode == spv::OpImageWrite)
      skipSignCast(instruction->operands[1]);
    else if (ignoresSignedness(opcode))
      llvm::for_each(instruction->operands.drop_front(opcode == spv::OpVectorExtractDynamic), skipSignCast);
  });
}

} // namespace hlslc::spirv
