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

/// Of a storage texture; null if WebGPU lacks its format.
const StorageFormat *storageFormatOf(const ir::Global &texture);

/// As a GPUTextureViewDimension: "2d", "cube-array".
std::string viewDimension(const ir::ResourceAttributes &attributes, const ResourceUse &use);
/// F32, I32 or U32.
ir::ScalarKind sampledKind(const ir::ResourceAttributes &attributes);

} // namespace hlslc::wgsl
