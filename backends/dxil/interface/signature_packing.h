// Places signature elements in the 32 four-component registers between two stages. The placement is
// part of Direct3D's linkage: it must equal that of the compiler which built the neighbouring stage.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>

namespace hlslc::dxil {

inline constexpr unsigned SignatureRegisters = 32;

/// What decides an element's neighbours. Within a register, arbitrary values come first, then
/// system values of any kind, then those that the hardware generates.
enum class PackClass : uint8_t { Arbitrary, SystemValue, TessFactor, ClipCull, Generated };

struct PackedElement {
  PackClass packClass = PackClass::Arbitrary;
  /// DXIL's interpolation mode. A register holds one mode; 0 is "undefined".
  uint8_t interpolation = 0;
  /// Bits of a component: 16 or 32. A register holds one width.
  uint8_t width = 32;
  uint32_t rows = 1;
  uint32_t columns = 1;
  /// The result. It stays -1 for an element that does not fit.
  int row = -1;
  int column = -1;

  bool placed() const { return row >= 0; }
};

/// First fit in declaration order, so that a signature's prefix packs as the whole does.
void packPrefixStable(llvm::MutableArrayRef<PackedElement> elements);

/// Largest first, for the fewest registers. Both stages must declare the same signature.
void packOptimized(llvm::MutableArrayRef<PackedElement> elements);

} // namespace hlslc::dxil
