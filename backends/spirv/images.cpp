#include "backends/spirv/images.h"

#include "ir/core/address.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;
using enum ScalarKind;

static constexpr ImageFormat Formats[] = {
    {"unknown", spv::ImageFormatUnknown, Bool, 0, false},
    {"rgba32f", spv::ImageFormatRgba32f, F32, 4, false},
    {"rgba16f", spv::ImageFormatRgba16f, F32, 4, false},
    {"r32f", spv::ImageFormatR32f, F32, 1, false},
    {"rgba8", spv::ImageFormatRgba8, F32, 4, false},
    {"rgba8snorm", spv::ImageFormatRgba8Snorm, F32, 4, false},
    {"rg32f", spv::ImageFormatRg32f, F32, 2, true},
    {"rg16f", spv::ImageFormatRg16f, F32, 2, true},
    {"r11g11b10f", spv::ImageFormatR11fG11fB10f, F32, 3, true},
    {"r16f", spv::ImageFormatR16f, F32, 1, true},
    {"rgba16", spv::ImageFormatRgba16, F32, 4, true},
    {"rgb10a2", spv::ImageFormatRgb10A2, F32, 4, true},
    {"rg16", spv::ImageFormatRg16, F32, 2, true},
    {"rg8", spv::ImageFormatRg8, F32, 2, true},
    {"r16", spv::ImageFormatR16, F32, 1, true},
    {"r8", spv::ImageFormatR8, F32, 1, true},
    {"rgba16snorm", spv::ImageFormatRgba16Snorm, F32, 4, true},
    {"rg16snorm", spv::ImageFormatRg16Snorm, F32, 2, true},
    {"rg8snorm", spv::ImageFormatRg8Snorm, F32, 2, true},
    {"r16snorm", spv::ImageFormatR16Snorm, F32, 1, true},
    {"r8snorm", spv::ImageFormatR8Snorm, F32, 1, true},
    {"rgba32i", spv::ImageFormatRgba32i, I32, 4, false},
    {"rgba16i", spv::ImageFormatRgba16i, I32, 4, false},
    {"rgba8i", spv::ImageFormatRgba8i, I32, 4, false},
    {"r32i", spv::ImageFormatR32i, I32, 1, false},
    {"rg32i", spv::ImageFormatRg32i, I32, 2, true},
    {"rg16i", spv::ImageFormatRg16i, I32, 2, true},
    {"rg8i", spv::ImageFormatRg8i, I32, 2, true},
    {"r16i", spv::ImageFormatR16i, I32, 1, true},
    {"r8i", spv::ImageFormatR8i, I32, 1, true},
    {"rgba32ui", spv::ImageFormatRgba32ui, U32, 4, false},
    {"rgba16ui", spv::ImageFormatRgba16ui, U32, 4, false},
    {"rgba8ui", spv::ImageFormatRgba8ui, U32, 4, false},
    {"r32ui", spv::ImageFormatR32ui, U32, 1, false},
    {"rgb10a2ui", spv::ImageFormatRgb10a2ui, U32, 4, true},
    {"rg32ui", spv::ImageFormatRg32ui, U32, 2, true},
    {"rg16ui", spv::ImageFormatRg16ui, U32, 2, true},
    {"rg8ui", spv::ImageFormatRg8ui, U32, 2, true},
    {"r16ui", spv::ImageFormatR16ui, U32, 1, true},
    {"r8ui", spv::ImageFormatR8ui, U32, 1, true},
    {"r64ui", spv::ImageFormatR64ui, U64, 1, false},
    {"r64i", spv::ImageFormatR64i, I64, 1, false},
};

const ImageFormat *findImageFormat(llvm::StringRef name) {
  const auto *found = llvm::find_if(Formats, [&](const ImageFormat &format) { return format.name == name; });
  return found == std::end(Formats) ? nullptr : found;
}

const ImageFormat &unknownImageFormat() { return Formats[0]; }

static const ImageFormat &inferImageFormat(const ResourceAttributes &attributes) {
  const Type *texel = attributes.contained;
  if (attributes.normalization != Normalization::None || texel->isBool())
    return unknownImageFormat();
  ScalarKind kind = sampledKind(attributes);
  unsigned components = texel->width(), bits = isMinPrecision(texel->scalar) ? 16 : bitWidth(texel->scalar);
  if (bits == 64 && kind == U32) {
    components *= 2;
    bits = 32;
  }
  if (bits == 16 && texel->isInteger() && !isMinPrecision(texel->scalar))
    return unknownImageFormat();
  const ImageFormat *format =
      findImageFormat(fmt::format("{}{}{}", std::string_view("rgba").substr(0, components), bits,
                                  isFloat(kind)    ? "f"
                                  : isSigned(kind) ? "i"
                                                   : "ui"));
  return format ? *format : unknownImageFormat();
}

const ImageFormat &defaultImageFormat(const Options &options, const ResourceAttributes &attributes,
                                      bool hasAtomics) {
  bool takesFormat = attributes.hasTexels() && attributes.contained &&
                     (attributes.isWritable() || attributes.dimension == Dimension::Buffer);
  return takesFormat && (!options.unknownImageFormat || hasAtomics) ? inferImageFormat(attributes)
                                                                    : unknownImageFormat();
}

ScalarKind sampledKind(const ResourceAttributes &attributes) {
  const Type *texel = attributes.contained;
  if (bitWidth(texel->scalar) == 64)
    return texel->isScalar() && texel->isInteger() ? texel->scalar : U32;
  return texel->isFloat() ? F32 : texel->isSigned() ? I32 : U32;
}

bool isCombinedImage(Value *handle) {
  const ResourceAttributes &attributes = *handle->type->resource;
  const Global *global = resourceOf(handle);
  return attributes.combinedSampler ||
         (attributes.hasTexels() && global && global->resource.combinedImageSampler);
}

bool isGloballyCoherent(Value *handle) {
  const Global *global = resourceOf(handle);
  return handle->type->resource->isWritable() &&
         (global ? global->resource.coherent || global->resource.reorderCoherent
                 : handle->has(FlagCoherent) || handle->has(FlagReorderCoherent));
}

bool isCoherent(Value *handle) {
  return handle->type->resource->rasterizerOrdered || isGloballyCoherent(handle);
}

} // namespace hlslc::spirv
