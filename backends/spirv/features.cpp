#include "backends/spirv/features.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

#include "backends/spirv/shader_enqueue.h"

namespace hlslc::spirv {
namespace {

/// Where a capability comes from. Those not listed are in SPIR-V 1.0.
struct Origin {
  uint32_t capability;
  llvm::StringLiteral what;
  llvm::StringLiteral extension;
  Version core = Version::Never;
  Version minimum = Version::V1_0;
};

using namespace spv;
using V = hlslc::spirv::Version;

constexpr Origin nonUniform(Capability capability) {
  return {capability, "a non-uniform resource index", "SPV_EXT_descriptor_indexing", V::V1_5};
}
constexpr Origin texelArray(Capability capability) {
  return {capability, "a variable index into an array of typed buffers or subpass inputs",
          "SPV_EXT_descriptor_indexing", V::V1_5};
}
constexpr Origin wave(Capability capability) {
  return {capability, "a wave operation", "", V::V1_3, V::V1_3};
}
constexpr Origin storage16(Capability capability) {
  return {capability, "a 16-bit value in a buffer or a stage interface", "SPV_KHR_16bit_storage", V::V1_3};
}
constexpr Origin interlock(Capability capability) {
  return {capability, "a rasterizer-ordered view", "SPV_EXT_fragment_shader_interlock"};
}

constexpr Origin Origins[] = {
    wave(CapabilityGroupNonUniform),
    wave(CapabilityGroupNonUniformVote),
    wave(CapabilityGroupNonUniformArithmetic),
    wave(CapabilityGroupNonUniformBallot),
    wave(CapabilityGroupNonUniformShuffle),
    wave(CapabilityGroupNonUniformShuffleRelative),
    wave(CapabilityGroupNonUniformQuad),
    storage16(CapabilityStorageBuffer16BitAccess),
    storage16(CapabilityUniformAndStorageBuffer16BitAccess),
    storage16(CapabilityStoragePushConstant16),
    storage16(CapabilityStorageInputOutput16),
    nonUniform(CapabilityShaderNonUniform),
    nonUniform(CapabilityUniformBufferArrayNonUniformIndexing),
    nonUniform(CapabilitySampledImageArrayNonUniformIndexing),
    nonUniform(CapabilityStorageBufferArrayNonUniformIndexing),
    nonUniform(CapabilityStorageImageArrayNonUniformIndexing),
    nonUniform(CapabilityInputAttachmentArrayNonUniformIndexing),
    nonUniform(CapabilityUniformTexelBufferArrayNonUniformIndexing),
    nonUniform(CapabilityStorageTexelBufferArrayNonUniformIndexing),
    texelArray(CapabilityInputAttachmentArrayDynamicIndexing),
    texelArray(CapabilityUniformTexelBufferArrayDynamicIndexing),
    texelArray(CapabilityStorageTexelBufferArrayDynamicIndexing),
    interlock(CapabilityFragmentShaderPixelInterlockEXT),
    interlock(CapabilityFragmentShaderSampleInterlockEXT),
    interlock(CapabilityFragmentShaderShadingRateInterlockEXT),
    {CapabilityRuntimeDescriptorArray, "an unbounded array of resources", "SPV_EXT_descriptor_indexing",
     V::V1_5},
    {CapabilityDrawParameters, "a draw parameter", "SPV_KHR_shader_draw_parameters", V::V1_3},
    {CapabilityDeviceGroup, "DeviceIndex", "SPV_KHR_device_group", V::V1_3},
    {CapabilityMultiView, "SV_ViewID", "SPV_KHR_multiview", V::V1_3},
    {CapabilityDenormPreserve, "-denorm", "SPV_KHR_float_controls", V::V1_4},
    {CapabilityDenormFlushToZero, "-denorm", "SPV_KHR_float_controls", V::V1_4},
    {CapabilitySignedZeroInfNanPreserve, "-Gis", "SPV_KHR_float_controls", V::V1_4},
    {CapabilitySampleMaskPostDepthCoverage, "vk::post_depth_coverage", "SPV_KHR_post_depth_coverage"},
    {CapabilityStencilExportEXT, "SV_StencilRef", "SPV_EXT_shader_stencil_export"},
    {CapabilityFragmentFullyCoveredEXT, "SV_InnerCoverage", "SPV_EXT_fragment_fully_covered"},
    {CapabilityFragmentShadingRateKHR, "SV_ShadingRate", "SPV_KHR_fragment_shading_rate"},
    {CapabilityFragmentBarycentricKHR, "a barycentric input", "SPV_KHR_fragment_shader_barycentric"},
    {CapabilityShaderViewportIndexLayerEXT, "a layer or viewport index from this stage",
     "SPV_EXT_shader_viewport_index_layer"},
    {CapabilityShaderViewportMaskNV, "ViewportMaskNV", "SPV_NV_viewport_array2"},
    {CapabilityInt64ImageEXT, "a 64-bit texel", "SPV_EXT_shader_image_int64"},
    {CapabilityShaderClockKHR, "vk::ReadClock", "SPV_KHR_shader_clock"},
    {CapabilityDemoteToHelperInvocation, "a helper lane", "SPV_EXT_demote_to_helper_invocation", V::V1_6},
    {CapabilityPhysicalStorageBufferAddresses, "a device address", "SPV_KHR_physical_storage_buffer",
     V::V1_5},
    {CapabilityVulkanMemoryModel, "the Vulkan memory model", "SPV_KHR_vulkan_memory_model", V::V1_5, V::V1_3},
    {CapabilityRayQueryKHR, "a ray query", "SPV_KHR_ray_query"},
    {CapabilityRayTracingKHR, "ray tracing", "SPV_KHR_ray_tracing", V::Never, V::V1_4},
    {CapabilityRayTracingNV, "ray tracing", "SPV_NV_ray_tracing"},
    {CapabilityRayTracingOpacityMicromapEXT, "RAY_FLAG_FORCE_OMM_2_STATE", "SPV_EXT_opacity_micromap"},
    {amdx::CapabilityShaderEnqueue, "a node", "SPV_AMDX_shader_enqueue", V::Never, V::V1_4},
    {CapabilityMeshShadingNV, "before vulkan1.1spirv1.4, a mesh shader", "SPV_NV_mesh_shader"},
    {CapabilityMeshShadingEXT, "a mesh or amplification shader", "SPV_EXT_mesh_shader", V::Never, V::V1_4},
    {CapabilityGroupNonUniformPartitionedNV, "a partitioned wave operation",
     "SPV_NV_shader_subgroup_partitioned", V::Never, V::V1_3},
    {CapabilityQuadControl, "[WaveOpsIncludeHelperLanes]", "SPV_KHR_quad_control"},
};

} // namespace

void Features::require(spv::Capability capability, ir::SourceLoc loc) {
  if (has(capability))
    return;
  capabilityList.push_back(capability);
  const auto *origin =
      llvm::find_if(Origins, [&](const Origin &known) { return known.capability == capability; });
  if (origin == std::end(Origins))
    return;
  if (options.version() < origin->minimum)
    diagnostics.error(loc, fmt::format("{} needs -fspv-target-env={} or later", origin->what.str(),
                                       environmentWith(origin->minimum).str()));
  else
    requireExtension(origin->extension, origin->what, loc, origin->core);
}

void Features::requireExtension(llvm::StringRef name, llvm::StringRef what, ir::SourceLoc loc, Version core) {
  if (options.version() >= core || llvm::is_contained(extensionList, name))
    return;
  extensionList.push_back(name.str());
  if (!allows(name))
    diagnostics.error(loc, fmt::format("{0} needs the extension {1}, which is not among those allowed; add "
                                       "-fspv-extension={1}",
                                       what.str(), name.str()));
}

void Features::declare(Words capabilities, llvm::ArrayRef<std::string> extensions) {
  for (uint32_t capability : capabilities)
    if (!llvm::is_contained(capabilityList, capability))
      capabilityList.push_back(capability);
  for (const std::string &extension : extensions)
    if (!llvm::is_contained(extensionList, extension))
      extensionList.push_back(extension);
}

bool Features::has(spv::Capability capability) const {
  return llvm::is_contained(capabilityList, capability);
}

bool Features::isNamed(llvm::StringRef extension) const {
  return llvm::is_contained(options.extensions, extension);
}

bool Features::allows(llvm::StringRef extension) const {
  return options.extensions.empty() || isNamed(extension) ||
         (extension.starts_with("SPV_KHR_") && isNamed("KHR"));
}

bool Features::usesNvMeshShading() const {
  return !isNamed("SPV_EXT_mesh_shader") &&
         (options.version() < Version::V1_4 || isNamed("SPV_NV_mesh_shader"));
}

bool Features::canDemote() const {
  return options.version() >= Version::V1_6 || isNamed("SPV_EXT_demote_to_helper_invocation");
}

} // namespace hlslc::spirv
