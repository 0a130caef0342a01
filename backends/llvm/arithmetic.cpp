// The ops that work on each component alone. Float results follow IEEE 754: no fast-math flag is set.
#include "backends/llvm/translator.h"

namespace hlslc::native {

using ir::Op;
using ir::ScalarKind;
namespace Intrinsic = llvm::Intrinsic;

namespace {

Intrinsic::ID floatIntrinsic(Op op) {
  switch (op) {
  case Op::Abs: return Intrinsic::fabs;
  case Op::Min: return Intrinsic::minimumnum;
  case Op::Max: return Intrinsic::maximumnum;
  case Op::Fma: return Intrinsic::fma;
  case Op::Floor: return Intrinsic::floor;
  case Op::Ceil: return Intrinsic::ceil;
  case Op::Round: return Intrinsic::nearbyint;
  case Op::Trunc: return Intrinsic::trunc;
  case Op::Sqrt: return Intrinsic::sqrt;
  case Op::Exp2: return Intrinsic::exp2;
  case Op::Log2: return Intrinsic::log2;
  case Op::Exp: return Intrinsic::exp;
  case Op::Log: return Intrinsic::log;
  case Op::Sin: return Intrinsic::sin;
  case Op::Cos: return Intrinsic::cos;
  case Op::Tan: return Intrinsic::tan;
  case Op::Asin: return Intrinsic::asin;
  case Op::Acos: return Intrinsic::acos;
  case Op::Atan: return Intrinsic::atan;
  case Op::Atan2: return Intrinsic::atan2;
  case Op::Sinh: return Intrinsic::sinh;
  case Op::Cosh: return Intrinsic::cosh;
  case Op::Tanh: return Intrinsic::tanh;
  default: return Intrinsic::not_intrinsic;
  }
}

} // namespace

llvm::Value *Translator::convert(llvm::Value *value, ScalarKind from, ScalarKind to) {
  llvm::Type *type = scalarType(to);
  if (value->getType() == type)
    return value;
  if (to == ScalarKind::Bool)
    return arithmetic(Op::NotEqual, from, {value, llvm::Constant::getNullValue(value->getType())});
  if (!ir::isFloat(from) && !ir::isFloat(to))
    return builder.CreateIntCast(value, type, ir::isSigned(from));
  if (!ir::isFloat(from))
    return ir::isSigned(from) ? builder.CreateSIToFP(value, type) : builder.CreateUIToFP(value, type);
  if (ir::isFloat(to))
    return builder.CreateFPCast(value, type);
  return builder.CreateIntrinsic(type, ir::isSigned(to) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                 value);
}

/// As in Direct3D, dividing by zero gives all ones, and the lowest number divided by -1 wraps.
llvm::Value *Translator::divide(Op op, bool isSigned, llvm::Value *dividend, llvm::Value *divisor) {
  llvm::Type *type = divisor->getType();
  llvm::Value *allOnes = llvm::Constant::getAllOnesValue(type), *isZero = builder.CreateIsNull(divisor);
  llvm::Value *traps = isZero;
  if (isSigned) {
    llvm::Value *isLowest = builder.CreateICmpEQ(
        dividend, builder.getInt(llvm::APInt::getSignedMinValue(type->getIntegerBitWidth())));
    traps = builder.CreateOr(traps, builder.CreateAnd(isLowest, builder.CreateICmpEQ(divisor, allOnes)));
  }
  using Binary = llvm::Instruction;
  auto opcode =
      op == Op::Div ? (isSigned ? Binary::SDiv : Binary::UDiv) : (isSigned ? Binary::SRem : Binary::URem);
  llvm::Value *result = builder.CreateBinOp(
      opcode, dividend, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
  return builder.CreateSelect(isZero, allOnes, result);
}

llvm::Value *Translator::integerArithmetic(Op op, bool isSigned, llvm::ArrayRef<llvm::Value *> operands) {
  llvm::Value *a = operands.front(), *b = operands.back();
  llvm::Type *word = builder.getInt32Ty();
  unsigned highestBit = a->getType()->getIntegerBitWidth() - 1;
  auto count = [&](Intrinsic::ID id, llvm::Value *bits) {
    return builder.CreateZExtOrTrunc(builder.CreateBinaryIntrinsic(id, bits, builder.getFalse()), word);
  };
  auto compare = [&](llvm::CmpInst::Predicate ifUnsigned) {
    return builder.CreateICmp(isSigned ? llvm::ICmpInst::getSignedPredicate(ifUnsigned) : ifUnsigned, a, b);
  };
  switch (op) {
  case Op::Add: return builder.CreateAdd(a, b);
  case Op::Sub: return builder.CreateSub(a, b);
  case Op::Mul: return builder.CreateMul(a, b);
  case Op::Div:
  case Op::Rem: return divide(op, isSigned, a, b);
  case Op::Neg: return builder.CreateNeg(a);
  case Op::Abs: return isSigned ? builder.CreateBinaryIntrinsic(Intrinsic::abs, a, builder.getFalse()) : a;
  case Op::Min: return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, a, b);
  case Op::Max: return builder.CreateBinaryIntrinsic(isSigned ? Intrinsic::smax : Intrinsic::umax, a, b);
  case Op::And: return builder.CreateAnd(a, b);
  case Op::Or: return builder.CreateOr(a, b);
  case Op::Xor: return builder.CreateXor(a, b);
  case Op::Not: return builder.CreateNot(a);
  case Op::Shl: return builder.CreateShl(a, b);
  case Op::Shr: return isSigned ? builder.CreateAShr(a, b) : builder.CreateLShr(a, b);
  case Op::CountBits:
    return builder.CreateZExtOrTrunc(builder.CreateUnaryIntrinsic(Intrinsic::ctpop, a), word);
  case Op::ReverseBits: return builder.CreateUnaryIntrinsic(Intrinsic::bitreverse, a);
  case Op::FirstBitLow: {
    llvm::Value *isZero = builder.CreateIsNull(a);
    return builder.CreateSelect(isZero, builder.getInt32(~0U), count(Intrinsic::cttz, a));
  }
  case Op::FirstBitHigh:
    return builder.CreateSub(
        builder.getInt32(highestBit),
        count(Intrinsic::ctlz, isSigned ? builder.CreateXor(a, builder.CreateAShr(a, highestBit)) : a));
  case Op::Equal: return builder.CreateICmpEQ(a, b);
  case Op::NotEqual: return builder.CreateICmpNE(a, b);
  case Op::Less: return compare(llvm::CmpInst::ICMP_ULT);
  case Op::LessEqual: return compare(llvm::CmpInst::ICMP_ULE);
  case Op::Greater: return compare(llvm::CmpInst::ICMP_UGT);
  case Op::GreaterEqual: return compare(llvm::CmpInst::ICMP_UGE);
  case Op::HalfToFloat:
    return builder.CreateFPExt(
        builder.CreateBitCast(builder.CreateTrunc(a, builder.getInt16Ty()), builder.getHalfTy()),
        builder.getFloatTy());
  case Op::MakeDouble: {
    llvm::Value *high = builder.CreateShl(builder.CreateZExt(b, builder.getInt64Ty()), 32);
    return builder.CreateBitCast(builder.CreateOr(high, builder.CreateZExt(a, builder.getInt64Ty())),
                                 builder.getDoubleTy());
  }
  default: return nullptr;
  }
}

llvm::Value *Translator::floatArithmetic(Op op, llvm::ArrayRef<llvm::Value *> operands) {
  llvm::Value *a = operands.front(), *b = operands.back();
  if (Intrinsic::ID id = floatIntrinsic(op))
    return builder.CreateIntrinsic(a->getType(), id, operands);
  switch (op) {
  case Op::Add: return builder.CreateFAdd(a, b);
  case Op::Sub: return builder.CreateFSub(a, b);
  case Op::Mul: return builder.CreateFMul(a, b);
  case Op::Div: return builder.CreateFDiv(a, b);
  case Op::Rem: return builder.CreateFRem(a, b);
  case Op::Neg: return builder.CreateFNeg(a);
  case Op::Frac: return builder.CreateFSub(a, floatArithmetic(Op::Floor, a));
  case Op::Rsqrt:
    return builder.CreateFDiv(llvm::ConstantFP::get(a->getType(), 1), floatArithmetic(Op::Sqrt, a));
  case Op::Equal: return builder.CreateFCmpOEQ(a, b);
  case Op::NotEqual: return builder.CreateFCmpUNE(a, b);
  case Op::Less: return builder.CreateFCmpOLT(a, b);
  case Op::LessEqual: return builder.CreateFCmpOLE(a, b);
  case Op::Greater: return builder.CreateFCmpOGT(a, b);
  case Op::GreaterEqual: return builder.CreateFCmpOGE(a, b);
  case Op::IsNan: return builder.createIsFPClass(a, llvm::fcNan);
  case Op::IsInf: return builder.createIsFPClass(a, llvm::fcInf);
  case Op::IsFinite: return builder.createIsFPClass(a, llvm::fcFinite);
  case Op::IsNormal: return builder.createIsFPClass(a, llvm::fcNormal);
  case Op::FloatToHalf:
    return builder.CreateZExt(
        builder.CreateBitCast(builder.CreateFPCast(a, builder.getHalfTy()), builder.getInt16Ty()),
        builder.getInt32Ty());
  default: return nullptr;
  }
}

llvm::Value *Translator::arithmetic(Op op, ScalarKind kind, llvm::ArrayRef<llvm::Value *> operands) {
  return ir::isFloat(kind) ? floatArithmetic(op, operands)
                           : integerArithmetic(op, ir::isSigned(kind), operands);
}

Scalars Translator::emitComponentwise(const ir::Value &value) {
  if (!value.is(Op::Select) && (value.effect() != ir::Effect::Pure || !ir::isComponentwise(value.op)))
    return emitMachineOp(value);
  llvm::SmallVector<Scalars, 3> operands;
  for (const ir::Value *operand : value.operands)
    operands.push_back(get(operand));
  ScalarKind kind = value.operand(0)->type->scalar;
  Scalars result;
  for (size_t index = 0; index < value.type->leafCount; ++index) {
    Scalars parts;
    for (const Scalars &operand : operands)
      parts.push_back(operand[operand.size() == 1 ? 0 : index]);
    if (value.is(Op::Select))
      result.push_back(builder.CreateSelect(parts[0], parts[1], parts[2]));
    else if (value.is(Op::Convert))
      result.push_back(convert(parts[0], kind, value.type->scalar));
    else if (value.is(Op::Bitcast))
      result.push_back(builder.CreateBitCast(parts[0], scalarType(value.type->scalar)));
    else if (llvm::Value *component = arithmetic(value.op, kind, parts))
      result.push_back(component);
    else
      return emitMachineOp(value);
  }
  return result;
}

} // namespace hlslc::native
