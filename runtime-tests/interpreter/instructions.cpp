// LLVM's arithmetic, casts and comparisons, as its language reference defines them.
#include "runtime-tests/interpreter/machine.h"

#include <cmath>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

/// The operations through which single bits stay defined.
std::optional<Cell> computeBitwise(const Instruction &inst, Cell a, Cell b) {
  const Type *from = inst.operands[0]->type->scalarType();
  const uint64_t either = a.undefined | b.undefined;
  const bool isShift = inst.opcode >= Opcode::Shl && inst.opcode <= Opcode::AShr;
  if (isShift && (!b.isDefined() || b.bits >= from->bits))
    return UndefinedCell;
  const auto both = [&](auto change) {
    return Cell{uint64_t(change(a.bits)), uint64_t(change(a.undefined & maskOf(from)))};
  };
  switch (inst.opcode) {
  case Opcode::And: return Cell{a.bits & b.bits, either & (a.bits | a.undefined) & (b.bits | b.undefined)};
  case Opcode::Or: return Cell{a.bits | b.bits, either & (~a.bits | a.undefined) & (~b.bits | b.undefined)};
  case Opcode::Xor: return Cell{a.bits ^ b.bits, either};
  case Opcode::Shl: return both([&](uint64_t x) { return x << b.bits; });
  case Opcode::LShr: return both([&](uint64_t x) { return x >> b.bits; });
  case Opcode::AShr: return both([&](uint64_t x) { return signedValue(from, x) >> b.bits; });
  case Opcode::SExt: return both([&](uint64_t x) { return signedValue(from, x); });
  case Opcode::Trunc:
  case Opcode::ZExt:
  case Opcode::BitCast: return both([](uint64_t x) { return x; });
  default: return std::nullopt;
  }
}

bool compare(Predicate predicate, const Type *type, uint64_t a, uint64_t b) {
  if (type->isFloat()) {
    // The predicate's bits say whether it holds when equal, greater, less and unordered.
    const double x = floatValue(type, a), y = floatValue(type, b);
    const unsigned relation = x == y ? 1 : x > y ? 2 : x < y ? 4 : 8;
    return static_cast<unsigned>(predicate) & relation;
  }
  const std::strong_ordering order =
      predicate >= Predicate::SignedGt ? signedValue(type, a) <=> signedValue(type, b) : a <=> b;
  switch (predicate) {
  case Predicate::Eq: return order == 0;
  case Predicate::UnsignedGt:
  case Predicate::SignedGt: return order > 0;
  case Predicate::UnsignedGe:
  case Predicate::SignedGe: return order >= 0;
  case Predicate::UnsignedLt:
  case Predicate::SignedLt: return order < 0;
  case Predicate::UnsignedLe:
  case Predicate::SignedLe: return order <= 0;
  default: return order != 0;
  }
}

/// Direct3D clamps, and turns NaN into 0.
uint64_t floatToInteger(double value, unsigned width, bool isSigned) {
  const double limit = std::ldexp(1.0, width - isSigned);
  if (value >= limit)
    return llvm::maxUIntN(width - isSigned);
  if (value > 0)
    return static_cast<uint64_t>(value);
  return isSigned && value < 0 ? static_cast<int64_t>(std::max(value, -limit)) : 0;
}

template <class Integer>
uint64_t integerToFloat(const Type *type, Integer value) {
  // Going through a double would round a 64-bit integer twice.
  return floatBits(type, type->bits == 32 ? static_cast<float>(value) : static_cast<double>(value));
}

std::optional<uint64_t> computeNumber(const Instruction &inst, uint64_t a, uint64_t b) {
  const Type *from = inst.operands[0]->type->scalarType(), *to = inst.type->scalarType();
  const double x = from->isFloat() ? floatValue(from, a) : 0, y = from->isFloat() ? floatValue(from, b) : 0;
  const bool divides = inst.opcode >= Opcode::UDiv && inst.opcode <= Opcode::SRem;
  if (divides && b == 0)
    return std::nullopt;
  switch (inst.opcode) {
  case Opcode::Add: return a + b;
  case Opcode::Sub: return a - b;
  case Opcode::Mul: return a * b;
  case Opcode::UDiv: return a / b;
  case Opcode::URem: return a % b;
  case Opcode::SDiv:
  case Opcode::SRem: {
    const int64_t dividend = signedValue(from, a), divisor = signedValue(from, b);
    if (divisor == -1 && dividend == llvm::minIntN(from->bits))
      return std::nullopt;
    return inst.opcode == Opcode::SDiv ? dividend / divisor : dividend % divisor;
  }
  case Opcode::FAdd: return floatBits(to, x + y);
  case Opcode::FSub: return floatBits(to, x - y);
  case Opcode::FMul: return floatBits(to, x * y);
  case Opcode::FDiv: return floatBits(to, x / y);
  case Opcode::FRem: return floatBits(to, std::fmod(x, y));
  case Opcode::FPTrunc:
  case Opcode::FPExt: return floatBits(to, x);
  case Opcode::FPToUI:
  case Opcode::FPToSI: return floatToInteger(x, to->bits, inst.opcode == Opcode::FPToSI);
  case Opcode::UIToFP: return integerToFloat(to, a);
  case Opcode::SIToFP: return integerToFloat(to, signedValue(from, a));
  case Opcode::ICmp:
  case Opcode::FCmp: return compare(static_cast<Predicate>(inst.immediate), from, a, b);
  default: return std::nullopt;
  }
}

} // namespace

Cell computeInstruction(const Instruction &inst, llvm::ArrayRef<Cell> operands) {
  const Cell a = operands[0], b = operands.size() > 1 ? operands[1] : Cell{};
  if (inst.opcode == Opcode::Select)
    return a.isDefined() ? operands[a.bits ? 1 : 2] : UndefinedCell;
  Cell result = UndefinedCell;
  if (std::optional<Cell> bitwise = computeBitwise(inst, a, b))
    result = *bitwise;
  else if (std::optional<uint64_t> number = computeNumber(inst, a.bits, b.bits);
           number && a.isDefined() && b.isDefined())
    result = {*number};
  const uint64_t mask = maskOf(inst.type->scalarType());
  return {result.bits & mask, result.undefined & mask};
}

uint64_t atomicResult(RmwOp op, const Type *type, uint64_t old, uint64_t operand) {
  const bool isLess = signedValue(type, old) < signedValue(type, operand);
  switch (op) {
  case RmwOp::Add: return (old + operand) & maskOf(type);
  case RmwOp::Sub: return (old - operand) & maskOf(type);
  case RmwOp::And: return old & operand;
  case RmwOp::Nand: return ~(old & operand) & maskOf(type);
  case RmwOp::Or: return old | operand;
  case RmwOp::Xor: return old ^ operand;
  case RmwOp::Max: return isLess ? operand : old;
  case RmwOp::Min: return isLess ? old : operand;
  case RmwOp::UMax: return std::max(old, operand);
  case RmwOp::UMin: return std::min(old, operand);
  case RmwOp::Xchg: break;
  }
  return operand;
}

} // namespace hlslc::runtime::interpreter
