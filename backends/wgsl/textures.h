// How textures are declared, for the lowerings, the writer and reflection alike.
#pragma once

#include "backends/wgsl/compilation.h"

namespace hlslc::wgsl {

struct StorageFormat {
  llvm::StringLiteral source; ///< As for vk::image_format.
  llvm::StringLiteral name;
  /// The tier of WebGPU's `texture-formats-tier` features that using it takes, and that reading and writing
  /// it in one shader does. 0 is none.
  uint8_t tier;
  std::optional<uint8_t> readWriteTier;
};

inline bool isStorageTexture(const ir::ResourceAttributes &attributes) {
  return attributes.hasTexels() && attributes.isWritable() && attributes.dimension != ir::Dimension::Buffer;
}

/// WebGPU's 1D textures have no levels, layers or depths, and a vertex shader cannot sample one. All shaders
/// must declare a texture alike, so each is 2D, and one texel high.
inline bool isWidened(const ir::ResourceAttributes &attributes) {
  return attributes.dimension == ir::Dimension::Texture1D;
}

/// Of a storage texture; null if WebGPU lacks its format.
const StorageFormat *storageFormatOf(const ir::Global &texture);

/// As a GPUTextureViewDimension: "2d", "cube-array".
std::string viewDimension(const ir::ResourceAttributes &attributes);
/// F32, I32 or U32.
ir::ScalarKind sampledKind(const ir::ResourceAttributes &attributes);

} // namespace hlslc::wgsl
