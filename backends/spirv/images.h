#pragma once

#include "backends/spirv/options.h"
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
/// The format of an image whose declaration names none: as in DXC, the one that its texel's type suggests. It
/// is Unknown for normalised texels, which a float format is not.
const ImageFormat &defaultImageFormat(const Options &options, const ir::ResourceAttributes &attributes,
                                      bool hasAtomics = false);

/// The kind of the four components that an image's instructions give. Texels of other kinds are converted,
/// and other 64-bit ones are pairs of uints.
ir::ScalarKind sampledKind(const ir::ResourceAttributes &attributes);

inline bool isHandle(const ir::Value *value) {
  return value->is(ir::Op::Handle) || value->is(ir::Op::HeapHandle);
}
/// Whether the handle's descriptor holds a sampler too.
bool isCombinedImage(ir::Value *handle);
/// Whether other thread groups must see writes through the handle.
bool isGloballyCoherent(ir::Value *handle);
/// Whether they, or later pixels, must.
bool isCoherent(ir::Value *handle);

} // namespace hlslc::spirv
