#include "backends/spirv/lower/resource_names.h"

#include <fmt/core.h>

namespace hlslc::spirv {

using namespace ir;

/// The HLSL name for a resource with these attributes.
static std::string resourceName(const ResourceAttributes &attributes) {
  std::string name = attributes.rasterizerOrdered ? "RasterizerOrdered" : attributes.isWritable() ? "RW" : "";
  switch (attributes.dimension) {
  case Dimension::None: return "SamplerState";
  case Dimension::Block:
    return attributes.resourceClass == ResourceClass::CBV ? "ConstantBuffer" : "TextureBuffer";
  case Dimension::Structured: return (attributes.appendConsume ? "Append" : name) + "StructuredBuffer";
  case Dimension::Raw: return name + "ByteAddressBuffer";
  case Dimension::AccelerationStructure: return "RaytracingAccelerationStructure";
  case Dimension::Subpass: name += "SubpassInput"; break;
  case Dimension::Buffer:
  case Dimension::Texture1D:
  case Dimension::Texture2D:
  case Dimension::Texture3D:
  case Dimension::TextureCube: name += enumName(attributes.dimension); break;
  }
  return name + (attributes.multisampled ? "MS" : "") + (attributes.arrayed ? "Array" : "");
}

std::string blockName(const Global *global, const ResourceAttributes &attributes) {
  BlockKind kind = global ? global->resource.blockKind : BlockKind::Object;
  if (kind == BlockKind::Members || kind == BlockKind::Globals)
    return "type." + global->name;
  std::string name =
      kind == BlockKind::PushConstant ? "type.PushConstant" : "type." + resourceName(attributes);
  return attributes.contained ? name + "." + describe(attributes.contained) : name;
}

std::string userTypeName(const Global &resource) {
  const ResourceAttributes &attributes = resource.attributes();
  if (resource.resource.blockKind != BlockKind::Object)
    return attributes.resourceClass == ResourceClass::CBV ? "cbuffer" : "tbuffer";
  std::string name = llvm::StringRef(resourceName(attributes)).lower();
  if (attributes.sampleCount)
    return fmt::format("{}:<{},{}>", name, describe(attributes.contained), attributes.sampleCount);
  return attributes.contained ? fmt::format("{}:<{}>", name, describe(attributes.contained)) : name;
}

} // namespace hlslc::spirv
