#include "backends/wgsl/textures.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {

using namespace ir;

// clang-format off
static constexpr StorageFormat StorageFormats[] = {
    {"r32f", "r32float", 0, 0},       {"r32i", "r32sint", 0, 0},       {"r32ui", "r32uint", 0, 0},
    {"rg32f", "rg32float", 0},        {"rg32i", "rg32sint", 0},        {"rg32ui", "rg32uint", 0},
    {"rgba32f", "rgba32float", 0, 2}, {"rgba32i", "rgba32sint", 0, 2}, {"rgba32ui", "rgba32uint", 0, 2},
    {"r16f", "r16float", 1, 2},       {"r16i", "r16sint", 1, 2},       {"r16ui", "r16uint", 1, 2},
    {"rg16f", "rg16float", 1},        {"rg16i", "rg16sint", 1},        {"rg16ui", "rg16uint", 1},
    {"rgba16f", "rgba16float", 0, 2}, {"rgba16i", "rgba16sint", 0, 2}, {"rgba16ui", "rgba16uint", 0, 2},
    {"r8", "r8unorm", 1, 2},          {"r8i", "r8sint", 1, 2},         {"r8ui", "r8uint", 1, 2},
    {"rg8", "rg8unorm", 1},           {"rg8i", "rg8sint", 1},          {"rg8ui", "rg8uint", 1},
    {"rgba8", "rgba8unorm", 0, 2},    {"rgba8i", "rgba8sint", 0, 2},   {"rgba8ui", "rgba8uint", 0, 2},
    {"r8snorm", "r8snorm", 1},        {"rg8snorm", "rg8snorm", 1},     {"rgba8snorm", "rgba8snorm", 0},
    {"r16", "r16unorm", 1},           {"rg16", "rg16unorm", 1},        {"rgba16", "rgba16unorm", 1},
    {"r16snorm", "r16snorm", 1},      {"rg16snorm", "rg16snorm", 1},   {"rgba16snorm", "rgba16snorm", 1},
    {"rgb10a2", "rgb10a2unorm", 1},   {"rgb10a2ui", "rgb10a2uint", 1}, {"r11g11b10f", "rg11b10ufloat", 1},
};
// clang-format on

const StorageFormat *storageFormatOf(const Global &texture) {
  const auto *found = llvm::find_if(StorageFormats, [&](const StorageFormat &format) {
    return format.source == texture.resource.imageFormat;
  });
  return found == std::end(StorageFormats) ? nullptr : found;
}

std::string viewDimension(const ResourceAttributes &attributes) {
  const std::string name = attributes.dimension == Dimension::TextureCube ? "cube"
                           : attributes.dimension == Dimension::Texture3D ? "3d"
                                                                          : "2d";
  return attributes.arrayed ? name + "-array" : name;
}

ScalarKind sampledKind(const ResourceAttributes &attributes) {
  const Type *texel = attributes.contained;
  return texel->isFloat() ? ScalarKind::F32 : texel->isSigned() ? ScalarKind::I32 : ScalarKind::U32;
}

} // namespace hlslc::wgsl
