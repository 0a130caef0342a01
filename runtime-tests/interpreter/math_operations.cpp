// The dx.op operations that are functions of one lane's arguments.
#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

constexpr uint32_t NoBit = UINT32_MAX;

std::optional<double> floatFunction(const Call &call) {
  const auto argument = [&](unsigned i) {
    return floatValue(call.argumentType(call.op == Op::FDot ? 0 : i), call.arguments[i].bits);
  };
  const auto rounded = [&](double value) {
    return floatValue(call.resultType(), floatBits(call.resultType(), value));
  };
  const double x = argument(0);
  switch (call.op) {
  case Op::FAbs: return std::abs(x);
  case Op::Saturate: return std::fmin(std::fmax(x, 0), 1);
  case Op::Cos: return std::cos(x);
  case Op::Sin: return std::sin(x);
  case Op::Tan: return std::tan(x);
  case Op::Acos: return std::acos(x);
  case Op::Asin: return std::asin(x);
  case Op::Atan: return std::atan(x);
  case Op::Hcos: return std::cosh(x);
  case Op::Hsin: return std::sinh(x);
  case Op::Htan: return std::tanh(x);
  case Op::Exp: return std::exp2(x);
  case Op::Frc: return x - std::floor(x);
  case Op::Log: return std::log2(x);
  case Op::Sqrt: return std::sqrt(x);
  case Op::Rsqrt: return 1 / std::sqrt(x);
  case Op::Roundne: return std::nearbyint(x);
  case Op::Roundni: return std::floor(x);
  case Op::Roundpi: return std::ceil(x);
  case Op::Roundz: return std::trunc(x);
  case Op::FMax: return std::fmax(x, argument(1));
  case Op::FMin: return std::fmin(x, argument(1));
  case Op::FMad: return rounded(x * argument(1)) + argument(2);
  case Op::Fma: return std::fma(x, argument(1), argument(2));
  case Op::Dot2AddHalf: return x + argument(1) * argument(3) + argument(2) * argument(4);
  case Op::LegacyDoubleToFloat: return x;
  case Op::Dot2:
  case Op::Dot3:
  case Op::Dot4:
  case Op::FDot: {
    const unsigned width = call.arguments.size() / 2;
    double sum = 0;
    for (unsigned i = 0; i < width; ++i)
      sum += argument(i) * argument(i + width);
    return sum;
  }
  default: return std::nullopt;
  }
}

std::optional<uint64_t> floatToBits(const Call &call) {
  const Type *type = call.argumentType(0);
  const double x = floatValue(type, call.arguments[0].bits);
  switch (call.op) {
  case Op::IsNaN: return std::isnan(x);
  case Op::IsInf: return std::isinf(x);
  case Op::IsFinite: return std::isfinite(x);
  case Op::IsNormal: return std::isfinite(x) && std::abs(x) >= (type->bits == 16 ? 0x1p-14 : 0x1p-126);
  case Op::LegacyF32ToF16: return doubleToHalf(x, true);
  case Op::LegacyDoubleToSInt32:
  case Op::LegacyDoubleToUInt32: return static_cast<int64_t>(x);
  default: break;
  }
  const std::optional<double> value = floatFunction(call);
  return value ? std::optional(floatBits(call.resultType(), *value)) : std::nullopt;
}

int32_t byteOf(uint64_t word, unsigned index, bool isSigned) {
  const uint8_t byte = word >> 8 * index;
  return isSigned ? static_cast<int8_t>(byte) : byte;
}

uint32_t pack(const Call &call) {
  const uint64_t mode = call.arguments[0].bits;
  uint32_t packed = 0;
  for (unsigned i = 0; i < 4; ++i) {
    int64_t value = signedValue(call.argumentType(1), call.arguments[i + 1].bits);
    if (mode != 0)
      value = mode == 1 ? std::clamp<int64_t>(value, 0, 255) : std::clamp<int64_t>(value, -128, 127);
    packed |= static_cast<uint32_t>(value & 0xff) << 8 * i;
  }
  return packed;
}

/// Ibfe, Ubfe and Bfi: (width, offset, value), and for the last the word to insert into.
uint64_t bitField(const Call &call) {
  const unsigned bits = call.resultType()->bits, offset = call.arguments[1].bits % bits;
  const unsigned width = std::min<unsigned>(call.arguments[0].bits % bits, bits - offset);
  const uint64_t mask = llvm::maskTrailingOnes<uint64_t>(width), value = call.arguments[2].bits;
  if (call.op == Op::Bfi)
    return (value & mask) << offset | (call.arguments[3].bits & ~(mask << offset));
  return call.op == Op::Ibfe && width ? llvm::SignExtend64(value >> offset, width) : value >> offset & mask;
}

std::optional<uint64_t> integerFunction(const Call &call) {
  const Type *type = call.argumentType(0);
  const auto argument = [&](unsigned i) { return i < call.arguments.size() ? call.arguments[i].bits : 0; };
  const uint64_t a = argument(0), b = argument(1), c = argument(2);
  const auto fromTop = [&](uint64_t x) { return x ? std::countl_zero(x) - (64 - type->bits) : NoBit; };
  const auto sumOverBytes = [](uint64_t sum, auto term) {
    return sum + term(0) + term(1) + term(2) + term(3);
  };
  switch (call.op) {
  case Op::Bfrev: return llvm::reverseBits(a) >> (64 - type->bits);
  case Op::Countbits: return std::popcount(a);
  case Op::FirstbitLo: return a ? std::countr_zero(a) : NoBit;
  case Op::FirstbitHi: return fromTop(a);
  case Op::FirstbitSHi: return fromTop(signedValue(type, a) < 0 ? ~a & maskOf(type) : a);
  case Op::IMax: return atomicResult(RmwOp::Max, type, a, b);
  case Op::IMin: return atomicResult(RmwOp::Min, type, a, b);
  case Op::UMax: return std::max(a, b);
  case Op::UMin: return std::min(a, b);
  case Op::IMad:
  case Op::UMad: return a * b + c;
  case Op::Ibfe:
  case Op::Ubfe:
  case Op::Bfi: return bitField(call);
  case Op::VectorReduceAnd:
  case Op::VectorReduceOr: {
    uint64_t total = a;
    for (Cell component : call.arguments)
      total = call.op == Op::VectorReduceAnd ? total & component.bits : total | component.bits;
    return total;
  }
  case Op::MakeDouble: return a | b << 32;
  case Op::LegacyF16ToF32: return floatBits(call.resultType(), halfToDouble(a));
  case Op::Pack4x8: return pack(call);
  case Op::Msad:
    return sumOverBytes(c, [&](unsigned i) {
      return byteOf(a, i, false) ? std::abs(byteOf(a, i, false) - byteOf(b, i, false)) : 0;
    });
  case Op::Dot4AddI8Packed:
  case Op::Dot4AddU8Packed: {
    const bool isSigned = call.op == Op::Dot4AddI8Packed;
    return sumOverBytes(a, [&](unsigned i) { return byteOf(b, i, isSigned) * byteOf(c, i, isSigned); });
  }
  default: return std::nullopt;
  }
}

/// The operations that give a struct.
llvm::SmallVector<uint64_t, 4> severalResults(const Call &call) {
  const uint64_t a = call.arguments.front().bits, b = call.arguments.back().bits;
  const int64_t signedProduct = int64_t{static_cast<int32_t>(a)} * static_cast<int32_t>(b);
  const auto byte = [&](unsigned i) { return static_cast<uint64_t>(byteOf(b, i, a != 0)); };
  switch (call.op) {
  case Op::IMul: return {static_cast<uint64_t>(signedProduct >> 32), a * b};
  case Op::UMul: return {a * b >> 32, a * b};
  case Op::UDiv: return {b ? a / b : UINT32_MAX, b ? a % b : UINT32_MAX};
  case Op::UAddc: return {a + b, (a + b) >> 32};
  case Op::USubb: return {a - b, a < b};
  case Op::SplitDouble: return {a, a >> 32};
  case Op::Unpack4x8: return {byte(0), byte(1), byte(2), byte(3)};
  default: return {};
  }
}

} // namespace

bool runMathOperation(Call &call) {
  if (call.arguments.empty())
    return false;
  llvm::SmallVector<uint64_t, 4> values;
  if (call.inst.type->isStruct())
    values = severalResults(call);
  else if (call.op >= Op::BitcastI16toF16 && call.op <= Op::BitcastF64toI64)
    values = {call.arguments[0].bits};
  else if (std::optional<uint64_t> value =
               call.argumentType(0)->isFloat() ? floatToBits(call) : integerFunction(call))
    values = {*value};
  if (llvm::all_of(call.arguments, [](Cell cell) { return cell.isDefined(); }))
    for (auto [result, value] : llvm::zip(call.results, values))
      result = {value & maskOf(call.resultType())};
  return !values.empty();
}

} // namespace hlslc::runtime::interpreter
