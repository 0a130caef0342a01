#include "runtime-tests/vulkan/features.h"

#include "runtime-tests/runner/runner.h"
#include "runtime-tests/vulkan/shader_interface.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include <utility>

namespace hlslc::runtime::vulkan {
namespace {

struct Extension {
  const char *name;
  /// The type of its features structure, if it has one.
  int features = 0;
  /// What it lets a module use.
  llvm::StringLiteral spirv = "";
};

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
/// Numbers stand for the structures that Debian 12's headers lack.
constexpr Extension Extensions[] = {
    {"VK_AMD_shader_early_and_late_fragment_tests",
     FEATURES(SHADER_EARLY_AND_LATE_FRAGMENT_TESTS_FEATURES_AMD),
     "SPV_AMD_shader_early_and_late_fragment_tests"},
    {"VK_EXT_conservative_rasterization", 0, "SPV_EXT_fragment_fully_covered"},
    {"VK_EXT_fragment_shader_interlock", FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT),
     "SPV_EXT_fragment_shader_interlock"},
    {"VK_EXT_mesh_shader", FEATURES(MESH_SHADER_FEATURES_EXT), "SPV_EXT_mesh_shader"},
    {"VK_EXT_mutable_descriptor_type", FEATURES(MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT)},
    {"VK_EXT_post_depth_coverage", 0, "SPV_KHR_post_depth_coverage"},
    {"VK_EXT_robustness2", FEATURES(ROBUSTNESS_2_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float", FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT),
     "SPV_EXT_shader_atomic_float_add"},
    {"VK_EXT_shader_image_atomic_int64", FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT),
     "SPV_EXT_shader_image_int64"},
    {"VK_EXT_shader_stencil_export", 0, "SPV_EXT_shader_stencil_export"},
    {"VK_EXT_shader_viewport_index_layer", 0, "SPV_EXT_shader_viewport_index_layer"},
    {"VK_KHR_acceleration_structure", FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR)},
    {"VK_KHR_compute_shader_derivatives", FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV),
     "SPV_KHR_compute_shader_derivatives"},
    {"VK_KHR_cooperative_matrix", 1000506000, "SPV_KHR_cooperative_matrix"},
    {"VK_KHR_deferred_host_operations"},
    {"VK_KHR_fragment_shader_barycentric", FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR),
     "SPV_KHR_fragment_shader_barycentric"},
    {"VK_KHR_fragment_shading_rate", FEATURES(FRAGMENT_SHADING_RATE_FEATURES_KHR),
     "SPV_KHR_fragment_shading_rate"},
    {"VK_KHR_maintenance5", 1000470000},
    {"VK_KHR_ray_query", FEATURES(RAY_QUERY_FEATURES_KHR), "SPV_KHR_ray_query"},
    {"VK_KHR_ray_tracing_pipeline", FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR), "SPV_KHR_ray_tracing"},
    {"VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR), "SPV_KHR_shader_clock"},
    {"VK_KHR_shader_maximal_reconvergence", 1000434000, "SPV_KHR_maximal_reconvergence"},
    {"VK_KHR_shader_quad_control", 1000235000, "SPV_KHR_quad_control"},
    {"VK_NV_compute_shader_derivatives", FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV),
     "SPV_NV_compute_shader_derivatives"},
    {"VK_NV_mesh_shader", FEATURES(MESH_SHADER_FEATURES_NV), "SPV_NV_mesh_shader"},
    {"VK_NV_ray_tracing", 0, "SPV_NV_ray_tracing"},
    {"VK_NV_shader_subgroup_partitioned", 0, "SPV_NV_shader_subgroup_partitioned"},
    {"VK_NV_viewport_array2", 0, "SPV_NV_viewport_array2"},
};
#undef FEATURES

} // namespace

void Features::query(VkPhysicalDevice physical) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> available(count);
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, available.data());
  core.pNext = &core11;
  core11.pNext = &core12;
  core12.pNext = &core13;
  for (const Extension &wanted : Extensions) {
    if (llvm::none_of(available, [&](const auto &offered) {
          return llvm::StringRef(offered.extensionName) == wanted.name;
        }))
      continue;
    extensions.push_back(wanted.name);
    const auto type = static_cast<VkStructureType>(wanted.features);
    if (wanted.features && llvm::none_of(blocks, [&](const Block &block) { return block.type == type; }))
      core.pNext = &blocks.emplace_back(Block{type, core.pNext});
  }
  vkGetPhysicalDeviceFeatures2(physical, &core);
  properties11.pNext = &properties12;
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties11};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  apiVersion = properties.properties.apiVersion;
}

bool Features::has(llvm::StringRef extension) const { return llvm::is_contained(extensions, extension); }

/// Only those that a Vulkan 1.3 device may lack, and that no extension above stands for.
const char *Features::missingCapability(uint32_t capability) const {
  const VkPhysicalDeviceFeatures &core10 = core.features;
  const VkSubgroupFeatureFlags waves = properties11.subgroupSupportedOperations;
#define NEEDS(name, condition)                                                                               \
  case SpvCapability##name: return (condition) ? nullptr : #name
  switch (capability) {
    NEEDS(Float16, core12.shaderFloat16);
    NEEDS(Float64, core10.shaderFloat64);
    NEEDS(Int16, core10.shaderInt16);
    NEEDS(Int64, core10.shaderInt64);
    NEEDS(Int64Atomics, core12.shaderBufferInt64Atomics && core12.shaderSharedInt64Atomics);
    NEEDS(MinLod, core10.shaderResourceMinLod);
    NEEDS(SparseResidency, core10.shaderResourceResidency);
    NEEDS(StorageImageMultisample, core10.shaderStorageImageMultisample);
    NEEDS(StorageImageReadWithoutFormat, core10.shaderStorageImageReadWithoutFormat);
    NEEDS(StorageInputOutput16, core11.storageInputOutput16);
    NEEDS(InterpolationFunction, core10.sampleRateShading);
    NEEDS(RuntimeDescriptorArray, core12.runtimeDescriptorArray);
    NEEDS(ShaderNonUniform, core12.descriptorIndexing);
    NEEDS(SampledImageArrayDynamicIndexing, core10.shaderSampledImageArrayDynamicIndexing);
    NEEDS(StorageBufferArrayDynamicIndexing, core10.shaderStorageBufferArrayDynamicIndexing);
    NEEDS(DenormPreserve, properties12.shaderDenormPreserveFloat32);
    NEEDS(DenormFlushToZero, properties12.shaderDenormFlushToZeroFloat32);
    NEEDS(SignedZeroInfNanPreserve, properties12.shaderSignedZeroInfNanPreserveFloat32);
    NEEDS(GroupNonUniformArithmetic, waves & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT);
    NEEDS(GroupNonUniformBallot, waves & VK_SUBGROUP_FEATURE_BALLOT_BIT);
    NEEDS(GroupNonUniformClustered, waves & VK_SUBGROUP_FEATURE_CLUSTERED_BIT);
    NEEDS(GroupNonUniformQuad, waves & VK_SUBGROUP_FEATURE_QUAD_BIT);
    NEEDS(GroupNonUniformShuffle, waves & VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
    NEEDS(GroupNonUniformVote, waves & VK_SUBGROUP_FEATURE_VOTE_BIT);
  default: return nullptr;
  }
#undef NEEDS
}

/// Debian 12's lavapipe claims these, and then crashes or computes wrong values.
const char *Features::defectFor(llvm::ArrayRef<uint32_t> module) const {
  if (properties12.driverID != VK_DRIVER_ID_MESA_LLVMPIPE || VK_API_VERSION_MINOR(apiVersion) > 3)
    return nullptr;
  std::vector<uint32_t> loopEnds;
  bool blockUsesWave = false, hasShortRows = false;
  for (llvm::ArrayRef<uint32_t> instruction : instructionsOf(module)) {
    const uint32_t opcode = opcodeOf(instruction);
    if (opcode == SpvOpCapability && instruction[1] == SpvCapabilityMultiView)
      return "a working view index";
    if (opcode == SpvOpCapability && instruction[1] == SpvCapabilitySignedZeroInfNanPreserve)
      return "arithmetic that keeps NaN and infinity";
    if (opcode == SpvOpIsHelperInvocationEXT ||
        (opcode == SpvOpDecorate && instruction[2] == SpvDecorationBuiltIn &&
         instruction[3] == SpvBuiltInHelperInvocation))
      return "a working test for helper lanes";
    if (opcode == SpvOpExecutionMode && instruction[2] == SpvExecutionModeLocalSize)
      hasShortRows = instruction[3] % LanesPerWave && instruction[4] * instruction[5] > 1;
    if (opcode == SpvOpLoopMerge)
      loopEnds.push_back(instruction[1]);
    if (opcode == SpvOpLabel)
      llvm::erase(loopEnds, instruction[1]);
    blockUsesWave =
        opcode != SpvOpLabel &&
        (blockUsesWave || (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap));
    if (blockUsesWave && (hasShortRows || !loopEnds.empty()))
      return hasShortRows ? "waves that span the rows of a group" : "working wave operations in loops";
  }
  return nullptr;
}

std::string Features::missingFor(llvm::ArrayRef<uint32_t> module) const {
  for (llvm::ArrayRef<uint32_t> instruction : instructionsOf(module)) {
    if (opcodeOf(instruction) == SpvOpCapability && missingCapability(instruction[1]))
      return std::string("the capability ") + missingCapability(instruction[1]);
    if (opcodeOf(instruction) == SpvOpExtension)
      for (const Extension &extension : Extensions)
        if (extension.spirv == reinterpret_cast<const char *>(&instruction[1]) && !has(extension.name))
          return extension.name;
  }
  const char *defect = defectFor(module);
  return defect ? defect : "";
}

} // namespace hlslc::runtime::vulkan
