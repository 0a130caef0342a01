// The types and formats of textures and images.
#pragma once

#include "backends/glsl/compilation.h"

namespace hlslc::glsl {

/// What its functions give and take: F32, I32 or U32.
ir::ScalarKind texelKind(const ir::ResourceAttributes &attributes);

/// ESSL has no one-dimensional textures, so there they are one row high.
inline bool isFlattenedRow(const ir::ResourceAttributes &attributes, Version version) {
  return version.isEs && attributes.dimension == ir::Dimension::Texture1D;
}

/// Such as "usampler2DArray" or "imageBuffer".
std::string textureTypeName(const ir::ResourceAttributes &attributes, Version version);

/// The layout qualifier for a format of vk::image_format.
std::string formatQualifier(llvm::StringRef format);

/// Gives each image that is used its format, and checks that the version has it.
void chooseImageFormats(Compilation &compilation);

} // namespace hlslc::glsl
