#include "runtime-tests/vulkan/samples.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>

namespace hlslc::runtime::vulkan {
namespace {

/// One group for each sample. It is not HLSL, so that the compiler under test has no part in it.
constexpr char CopyShader[] = R"(
OpCapability Shader
OpCapability ImageBuffer
OpCapability StorageImageReadWithoutFormat
OpCapability StorageImageWriteWithoutFormat
OpCapability StorageImageMultisample
OpCapability ImageMSArray
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %group %groups
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %group BuiltIn WorkgroupId
OpDecorate %groups BuiltIn NumWorkgroups
OpDecorate %image DescriptorSet 0
OpDecorate %image Binding 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 1
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%uint3 = OpTypeVector %uint 3
%texel = OpTypeVector %{scalar} 4
%imageType = OpTypeImage %{scalar} 2D 0 1 1 {sampled} Unknown
%bufferType = OpTypeImage %{scalar} Buffer 0 0 0 2 Unknown
%input = OpTypePointer Input %uint3
%imagePointer = OpTypePointer UniformConstant %imageType
%bufferPointer = OpTypePointer UniformConstant %bufferType
%samples = OpConstant %uint {samples}
%group = OpVariable %input Input
%groups = OpVariable %input Input
%image = OpVariable %imagePointer UniformConstant
%buffer = OpVariable %bufferPointer UniformConstant
%main = OpFunction %void None %function
%start = OpLabel
%id = OpLoad %uint3 %group
%size = OpLoad %uint3 %groups
%column = OpCompositeExtract %uint %id 0
%y = OpCompositeExtract %uint %id 1
%layer = OpCompositeExtract %uint %id 2
%columns = OpCompositeExtract %uint %size 0
%rows = OpCompositeExtract %uint %size 1
%firstRow = OpIMul %uint %layer %rows
%row = OpIAdd %uint %firstRow %y
%first = OpIMul %uint %row %columns
%index = OpIAdd %uint %first %column
%x = OpUDiv %uint %column %samples
%sample = OpUMod %uint %column %samples
%position = OpCompositeConstruct %uint3 %x %y %layer
%imageValue = OpLoad %imageType %image
%bufferValue = OpLoad %bufferType %buffer
{copy}
OpReturn
OpFunctionEnd
)";
constexpr char ToImage[] = "%value = OpImageRead %texel %bufferValue %index\n"
                           "OpImageWrite %imageValue %position %value Sample %sample";
constexpr char ToBuffer[] = "%value = OpImageFetch %texel %imageValue %position Sample %sample\n"
                            "OpImageWrite %bufferValue %index %value";

} // namespace

void copySamples(Scope &scope, const Resource &resource, VkImageView image, VkBufferView texels,
                 CopyDirection direction) {
  const bool toImage = direction == CopyDirection::ToImage;
  const ComponentType type = resource.format.type;
  const char *scalar = type == ComponentType::Int32    ? "int"
                       : type == ComponentType::Uint32 ? "uint"
                                                       : "float";
  std::vector<uint32_t> words;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_0)
           .Assemble(fmt::format(CopyShader, fmt::arg("scalar", scalar), fmt::arg("sampled", toImage ? 2 : 1),
                                 fmt::arg("samples", resource.samples),
                                 fmt::arg("copy", toImage ? +ToImage : +ToBuffer)),
                     &words))
    return scope.fail("the shader that copies samples does not assemble");

  const VkDescriptorType imageType =
      toImage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  const DescriptorSet set =
      scope.createDescriptorSet({{0, imageType, 1}, {1, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, 1}});
  VkPipelineLayout layout = scope.create(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set.layout});
  VkPipeline pipeline =
      scope.createComputePipeline(scope.createStage(VK_SHADER_STAGE_COMPUTE_BIT, words, "main"), layout);
  scope.write(set.handle, 0, 0, imageType, {.image = image});
  scope.write(set.handle, 1, 0, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, {.texels = texels});
  scope.execute([&](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set.handle, 0, nullptr);
    vkCmdDispatch(commands, resource.size[0] * resource.samples, resource.size[1], resource.layers);
  });
}

} // namespace hlslc::runtime::vulkan
