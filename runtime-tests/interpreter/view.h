// What a handle gives access to.
#pragma once

#include "runtime-tests/interpreter/machine.h"

namespace hlslc::runtime::interpreter {

using Coordinates = std::array<int64_t, 3>;

struct View {
  const dxil::Resource &declaration;
  Resource &resource;
  /// Which of a texel's samples is meant.
  uint32_t sample = 0;

  /// The view behind argument `index`. It traps if the job has nothing in that register.
  static std::optional<View> of(const Call &call, unsigned index);

  bool is(dxil::ResourceKind kind) const { return declaration.kind == kind; }
  bool isCube() const {
    return is(dxil::ResourceKind::TextureCube) || is(dxil::ResourceKind::TextureCubeArray);
  }
  bool isMultisampled() const {
    return is(dxil::ResourceKind::Texture2DMS) || is(dxil::ResourceKind::Texture2DMSArray);
  }
  bool isArrayed() const;
  /// Of a texture's layers, or of a cube's faces: 1 to 3.
  unsigned dimensions() const;

  /// The bytes of a texel; empty if it is out of range.
  llvm::MutableArrayRef<uint8_t> texel(Coordinates position, int64_t layer = 0, uint32_t mip = 0) const;
  /// The texel that the integer arguments from `first` on address, in a typed buffer or a texture.
  llvm::MutableArrayRef<uint8_t> texel(const Call &call, unsigned first, uint32_t mip = 0,
                                       Coordinates offset = {}) const;
  /// Converts one component from the resource's format. Those that it lacks are 0, 0, 0, 1.
  Cell readComponent(llvm::ArrayRef<uint8_t> texel, unsigned index, const dxil::Type *type) const;
  void writeComponent(llvm::MutableArrayRef<uint8_t> texel, unsigned index, const dxil::Type *type,
                      uint64_t bits) const;

  /// Fills a call's four results and its status from a texel.
  void loadTexel(Call &call, llvm::ArrayRef<uint8_t> texel) const;
  /// Stores the four arguments from `first` on.
  void storeTexel(const Call &call, unsigned first, llvm::MutableArrayRef<uint8_t> texel) const;
};

/// The classes of handles into the heaps, which follow those of dxil::ResourceClass.
constexpr uint64_t ResourceHeapClass = 4, SamplerHeapClass = 5;

inline const dxil::Resource &declarationOf(const Machine &machine, uint64_t handle) {
  const size_t id = handle >> 32 & 0xffffff;
  return handle >> 56 >= ResourceHeapClass ? machine.heapDeclarations[id]
                                           : machine.program.info.resources[handle >> 56][id];
}

/// A sample's distance from the centre of its pixel, in the standard pattern; 0 for one out of range.
std::array<double, 2> samplePosition(uint32_t count, uint32_t index);

/// The status of a read whose memory is all mapped, as all is here.
constexpr Cell ResidentStatus{1};

/// A value on its way out of the shader, which must not be wholly undefined.
uint64_t storedBits(const Call &call, unsigned index);

} // namespace hlslc::runtime::interpreter
