#include "ir/evaluate/scalar_arithmetic.h"

#include <llvm/ADT/bit.h>
#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cmath>

namespace hlslc::ir {
namespace {

template <class T>
std::optional<bool> compare(Op op, T a, T b) {
  switch (op) {
  case Op::Equal: return a == b;
  case Op::NotEqual: return a != b;
  case Op::Less: return a < b;
  case Op::LessEqual: return a <= b;
  case Op::Greater: return a > b;
  case Op::GreaterEqual: return a >= b;
  default: return std::nullopt;
  }
}

} // namespace

std::optional<uint64_t> integerResult(Op op, ScalarKind kind, uint64_t a, uint64_t b) {
  bool isSigned = ir::isSigned(kind);
  unsigned width = bitWidth(kind);
  const uint64_t bits = a & llvm::maskTrailingOnes<uint64_t>(width);
  auto signedA = static_cast<int64_t>(a), signedB = static_cast<int64_t>(b);
  bool isNegative = isSigned && signedA < 0, isLess = isSigned ? signedA < signedB : a < b;
  constexpr uint64_t AllOnes = ~uint64_t{0};
  switch (op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Div: return b == 0 ? AllOnes : !isSigned ? a / b : b == AllOnes ? -a : signedA / signedB;
  case Op::Rem: return b == 0 ? AllOnes : !isSigned ? a % b : b == AllOnes ? 0 : signedA % signedB;
  case Op::Neg: return -a;
  case Op::Abs: return isNegative ? -a : a;
  case Op::Min: return isLess ? a : b;
  case Op::Max: return isLess ? b : a;
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Not: return ~a;
  case Op::Shl: return a << (b & (width - 1));
  case Op::Shr: return isSigned ? signedA >> (b & (width - 1)) : a >> (b & (width - 1));
  case Op::CountBits: return std::popcount(bits);
  case Op::ReverseBits: return llvm::reverseBits(bits) >> (64 - width);
  case Op::FirstBitLow: return a == 0 ? AllOnes : std::countr_zero(a);
  case Op::FirstBitHigh: return static_cast<uint64_t>(std::bit_width(isNegative ? ~a : a)) - 1;
  case Op::MakeDouble: return bits | b << 32;
  default: return isSigned ? compare(op, signedA, signedB) : compare(op, a, b);
  }
}

/// Systems differ in the sign of the NaN that a function gives outside its domain.
static double withOneNan(double result) { return std::isnan(result) ? NAN : result; }

std::optional<double> floatResult(Op op, double a, double b) {
  switch (op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Div: return a / b;
  case Op::Rem: return withOneNan(std::fmod(a, b));
  case Op::Neg: return -a;
  case Op::Abs: return std::fabs(a);
  case Op::Min: return std::fmin(a, b);
  case Op::Max: return std::fmax(a, b);
  case Op::Saturate: return a > 0 ? std::fmin(a, 1) : 0;
  case Op::Floor: return std::floor(a);
  case Op::Ceil: return std::ceil(a);
  case Op::Round: return std::nearbyint(a);
  case Op::Trunc: return std::trunc(a);
  case Op::Frac: return a - std::floor(a);
  case Op::Sqrt: return std::sqrt(a);
  case Op::Rsqrt: return 1 / std::sqrt(a);
  case Op::Exp2: return std::exp2(a);
  case Op::Log2: return a == 0 ? -INFINITY : withOneNan(std::log2(a)); // Wine's is wrong at -0.
  case Op::Exp: return std::exp(a);
  case Op::Log: return withOneNan(std::log(a));
  case Op::Pow: return withOneNan(std::pow(a, b));
  case Op::Sin: return withOneNan(std::sin(a));
  case Op::Cos: return withOneNan(std::cos(a));
  case Op::Tan: return withOneNan(std::tan(a));
  case Op::Asin: return withOneNan(std::asin(a));
  case Op::Acos: return withOneNan(std::acos(a));
  case Op::Atan: return std::atan(a);
  case Op::Atan2: return std::atan2(a, b);
  case Op::Sinh: return std::sinh(a);
  case Op::Cosh: return std::cosh(a);
  case Op::Tanh: return std::tanh(a);
  case Op::IsNan: return std::isnan(a);
  case Op::IsInf: return std::isinf(a);
  case Op::IsFinite: return std::isfinite(a);
  case Op::Ddx:
  case Op::Ddy: return std::isfinite(a) ? 0 : NAN;
  default: return compare(op, a, b);
  }
}

uint64_t floatToInteger(double number, ScalarKind kind) {
  unsigned valueBits = bitWidth(kind) - isSigned(kind);
  double limit = std::ldexp(1, static_cast<int>(valueBits));
  uint64_t highest = llvm::maskTrailingOnes<uint64_t>(valueBits);
  if (std::isnan(number) || (number < 0 && !isSigned(kind)))
    return 0;
  if (number >= limit)
    return highest;
  if (number <= -limit)
    return ~highest;
  return number < 0 ? static_cast<uint64_t>(static_cast<int64_t>(number)) : static_cast<uint64_t>(number);
}

} // namespace hlslc::ir
