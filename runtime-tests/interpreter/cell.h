#pragma once

#include "backends/dxil/binary/model/module.h"

#include <llvm/Support/MathExtras.h>

#include <bit>
#include <cstdint>

namespace hlslc::runtime::interpreter {

/// One scalar, pointer or handle in one lane. Definedness is tracked for each bit, because filling the bit
/// fields of an uninitialised word is legal.
struct Cell {
  uint64_t bits = 0;
  uint64_t undefined = 0;

  bool isDefined() const { return undefined == 0; }
};

constexpr Cell UndefinedCell{0, ~uint64_t{0}};

inline uint64_t maskOf(const dxil::Type *type) {
  return type->bits ? llvm::maxUIntN(type->bits) : ~uint64_t{0};
}
inline int64_t signedValue(const dxil::Type *type, uint64_t bits) {
  return llvm::SignExtend64(bits, type->bits);
}

double halfToDouble(uint16_t bits);
/// Rounds to the nearest, or towards zero.
uint16_t doubleToHalf(double value, bool towardZero = false);

inline float asFloat(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

inline double floatValue(const dxil::Type *type, uint64_t bits) {
  if (type->bits == 16)
    return halfToDouble(bits);
  return type->bits == 32 ? asFloat(bits) : std::bit_cast<double>(bits);
}

/// A double has over twice a float's precision, so an exact operation done in double rounds correctly here.
inline uint64_t floatBits(const dxil::Type *type, double value) {
  if (type->bits == 16)
    return doubleToHalf(value);
  return type->bits == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                          : std::bit_cast<uint64_t>(value);
}

} // namespace hlslc::runtime::interpreter
