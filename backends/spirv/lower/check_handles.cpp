#include "backends/spirv/lower/lowerings.h"
#include "ir/core/address.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

/// What it takes to index an array of descriptors with a variable, and with one that differs between lanes.
struct IndexingCapabilities {
  spv::Capability dynamic, nonUniform;
};

IndexingCapabilities capabilitiesFor(const ResourceAttributes &attributes) {
  using namespace spv;
  bool isWritable = attributes.isWritable();
  if (attributes.dimension == Dimension::AccelerationStructure)
    return {CapabilityShader, CapabilityShaderNonUniform};
  if (attributes.dimension == Dimension::Subpass)
    return {CapabilityInputAttachmentArrayDynamicIndexing, CapabilityInputAttachmentArrayNonUniformIndexing};
  if (attributes.dimension == Dimension::Buffer && isWritable)
    return {CapabilityStorageTexelBufferArrayDynamicIndexing,
            CapabilityStorageTexelBufferArrayNonUniformIndexing};
  if (attributes.dimension == Dimension::Buffer)
    return {CapabilityUniformTexelBufferArrayDynamicIndexing,
            CapabilityUniformTexelBufferArrayNonUniformIndexing};
  if (attributes.hasTexels() && isWritable)
    return {CapabilityStorageImageArrayDynamicIndexing, CapabilityStorageImageArrayNonUniformIndexing};
  if (attributes.hasTexels() || attributes.dimension == Dimension::None)
    return {CapabilitySampledImageArrayDynamicIndexing, CapabilitySampledImageArrayNonUniformIndexing};
  if (attributes.resourceClass == ResourceClass::CBV)
    return {CapabilityUniformBufferArrayDynamicIndexing, CapabilityUniformBufferArrayNonUniformIndexing};
  return {CapabilityStorageBufferArrayDynamicIndexing, CapabilityStorageBufferArrayNonUniformIndexing};
}

} // namespace

void checkHandles(Compilation &compilation, StagedFunction staged) {
  if (!compilation.module.mayHave({Op::Handle, Op::HeapHandle}))
    return;
  forEachInstruction(staged.function.body, [&](Value *handle) {
    if (!isHandle(handle))
      return;
    const ResourceAttributes &attributes = *handle->type->resource;
    if (attributes.rasterizerOrdered && staged.stage() != Stage::Pixel && staged.stage() != Stage::Library)
      compilation.refuse(handle, "only a pixel shader can use a rasterizer-ordered resource");
    Value *index = handle->operands.back();
    if (index->isLiteral() || compilation.isFlattened(resourceOf(handle))) {
      handle->flags &= ~FlagNonUniform;
      return;
    }
    IndexingCapabilities needed = capabilitiesFor(attributes);
    compilation.features.require(needed.dynamic, handle->loc);
    if (handle->has(FlagNonUniform)) {
      compilation.features.require(spv::CapabilityShaderNonUniform, handle->loc);
      compilation.features.require(needed.nonUniform, handle->loc);
    }
  });
}

} // namespace hlslc::spirv
