#include "runtime-tests/vulkan/draw.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::vulkan {
namespace {

struct Targets {
  std::vector<VkRenderingAttachmentInfo> colors;
  std::vector<VkFormat> formats;
  VkRenderingAttachmentInfo depth{VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
  VkRenderingAttachmentInfo stencil = depth;
  VkRect2D area{{0, 0}, {1, 1}};
  uint32_t layers = 1, samples = 1;
};

struct VertexInputs {
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkBuffer> buffers;
};

Targets createTargets(Job &job, DeviceResources &resources) {
  Targets targets;
  const auto attach = [&](Resource &resource, VkImageUsageFlags usage) {
    targets.area.extent = {resource.size[0], resource.size[1]};
    targets.layers = resource.layers;
    targets.samples = resource.samples;
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView =
                                         resources.imageView(resource, VK_IMAGE_VIEW_TYPE_2D_ARRAY, usage),
                                     .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  };
  for (uint32_t i = 0; Resource *color = job.find({SlotKind::RenderTarget, i}); ++i) {
    targets.colors.push_back(attach(*color, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
    targets.formats.push_back(vulkanFormat(*color));
  }
  if (Resource *depth = job.find({SlotKind::DepthTarget}))
    targets.depth = attach(*depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  if (Resource *stencil = job.find({SlotKind::StencilTarget}))
    targets.stencil = attach(*stencil, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  return targets;
}

VertexInputs createVertexInputs(Job &job, DeviceResources &resources) {
  VertexInputs inputs;
  for (Resource &resource : job.resources) {
    if (resource.slot.kind != SlotKind::VertexInput)
      continue;
    const auto binding = static_cast<uint32_t>(inputs.buffers.size());
    inputs.bindings.push_back({binding, resource.format.texelBytes(), VK_VERTEX_INPUT_RATE_VERTEX});
    inputs.attributes.push_back({resource.slot.index, binding, vulkanFormat(resource)});
    inputs.buffers.push_back(resources.buffer(resource));
  }
  return inputs;
}

VkPrimitiveTopology vulkanTopology(const Draw &draw) {
  switch (draw.topology) {
  case Topology::Points: return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  case Topology::Lines:
    return draw.hasAdjacency ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY
                             : VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
  case Topology::Patches: return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
  case Topology::Triangles: break;
  }
  return draw.hasAdjacency ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY
                           : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

uint32_t viewMask(const Draw &draw) { return draw.views > 1 ? (1u << draw.views) - 1 : 0; }

VkPipeline createPipeline(Scope &scope, const Draw &draw, const Targets &targets, const VertexInputs &inputs,
                          VkPipelineLayout layout, llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages) {
  const auto inputCount = static_cast<uint32_t>(inputs.buffers.size());
  const auto colorCount = static_cast<uint32_t>(targets.colors.size());
  const bool hasDepth = targets.depth.imageView != VK_NULL_HANDLE,
             hasStencil = targets.stencil.imageView != VK_NULL_HANDLE;
  const VkStencilOpState replace{
      .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff};
  const float width = targets.area.extent.width, height = targets.area.extent.height;
  const VkViewport flipped{0, height, width, -height, 0, 1};
  const std::vector<VkPipelineColorBlendAttachmentState> writeAll(colorCount, {.colorWriteMask = 0xf});

  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                nullptr,
                                                viewMask(draw),
                                                colorCount,
                                                targets.formats.data(),
                                                hasDepth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED,
                                                hasStencil ? VK_FORMAT_S8_UINT : VK_FORMAT_UNDEFINED};
  const VkPipelineVertexInputStateCreateInfo vertex{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                    nullptr,
                                                    0,
                                                    inputCount,
                                                    inputs.bindings.data(),
                                                    inputCount,
                                                    inputs.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0, vulkanTopology(draw)};
  const VkPipelineTessellationStateCreateInfo tessellation{
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, nullptr, 0, draw.patchSize};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &flipped, 1, &targets.area};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .frontFace = VK_FRONT_FACE_CLOCKWISE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     nullptr, 0,
                                                     static_cast<VkSampleCountFlagBits>(targets.samples)};
  const VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      nullptr,
      0,
      hasDepth,
      hasDepth,
      VK_COMPARE_OP_LESS,
      false,
      hasStencil,
      replace,
      replace};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = colorCount,
      .pAttachments = writeAll.data()};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          &rendering,
                                          0,
                                          static_cast<uint32_t>(stages.size()),
                                          stages.data(),
                                          &vertex,
                                          &assembly,
                                          &tessellation,
                                          &viewport,
                                          &raster,
                                          &samples,
                                          &depth,
                                          &blend,
                                          nullptr,
                                          layout};
  return scope.createPipeline([&](VkPipeline *made) {
    return vkCreateGraphicsPipelines(scope.device.handle, VK_NULL_HANDLE, 1, &info, nullptr, made);
  });
}

} // namespace

void draw(Scope &scope, Job &job, DeviceResources &resources, VkPipelineLayout layout,
          llvm::ArrayRef<VkPipelineShaderStageCreateInfo> stages) {
  const bool isMesh =
      llvm::any_of(job.shaders, [](const Shader &shader) { return shader.stage == Stage::Mesh; });
  const Targets targets = createTargets(job, resources);
  const VertexInputs inputs = createVertexInputs(job, resources);
  VkPipeline pipeline = createPipeline(scope, job.draw, targets, inputs, layout, stages);
  resources.upload();
  job.seconds = scope.execute([&](VkCommandBuffer commands) {
    const VkRenderingInfo rendering{VK_STRUCTURE_TYPE_RENDERING_INFO,
                                    nullptr,
                                    0,
                                    targets.area,
                                    targets.layers,
                                    viewMask(job.draw),
                                    static_cast<uint32_t>(targets.colors.size()),
                                    targets.colors.data(),
                                    &targets.depth,
                                    &targets.stencil};
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    resources.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    const VkDeviceSize offset = 0;
    for (uint32_t i = 0; i < inputs.buffers.size(); ++i)
      vkCmdBindVertexBuffers(commands, i, 1, &inputs.buffers[i], &offset);
    if (isMesh)
      DEVICE_FUNCTION(scope.device, vkCmdDrawMeshTasksEXT)(commands, job.groups[0], job.groups[1],
                                                           job.groups[2]);
    else
      vkCmdDraw(commands, job.draw.vertices, job.draw.instances, 0, 0);
    vkCmdEndRendering(commands);
  });
}

} // namespace hlslc::runtime::vulkan
