#pragma once

#include "backends/spirv/words.h"
#include "ir/core/globals.h"

namespace hlslc::spirv {

struct ImageFormat {
  llvm::StringLiteral name; ///< As vk::image_format spells it.
  spv::ImageFormat value;
  ir::ScalarKind kind; ///< Of the components that a shader sees.
  uint8_t components;
  bool isExtended; ///< It needs StorageImageExtendedFormats.

  bool isUnknown() const { return value == spv::ImageFormatUnknown; }
  bool allowsAtomics() const { return components == 1 && !isExtended; }
};

/// Null if there is none of that name.
const ImageFormat *findImageFormat(llvm::StringRef name);
const ImageFormat &unknownImageFormat();
/// The format that DXC infers from a texel's type; Unknown for normalised ones, which a float format is not.
const ImageFormat &inferImageFormat(const ir::ResourceAttributes &attributes);

/// The kind of the four components that an image's instructions give. Texels of other kinds are converted,
/// and other 64-bit ones are pairs of uints.
ir::ScalarKind sampledKind(const ir::ResourceAttributes &attributes);

/// Whether the handle's descriptor holds a sampler too.
bool isCombinedImage(ir::Value *handle);
/// Whether other thread groups, or later pixels, must see writes through the handle.
bool isCoherent(ir::Value *handle);

} // namespace hlslc::spirv
