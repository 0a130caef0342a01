#include "runtime-tests/vulkan/device_resources.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime::vulkan {
namespace {

constexpr Slot pushConstantSlot{SlotKind::PushConstants};

VkImageAspectFlags aspect(const Resource &resource) {
  return resource.format.type == ComponentType::Depth32 ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                        : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageSubresourceRange wholeImage(const Resource &resource) {
  return {aspect(resource), 0, resource.mips, 0, resource.layers};
}

std::vector<VkBufferImageCopy> mipCopies(const Resource &resource) {
  std::vector<VkBufferImageCopy> copies;
  for (uint32_t mip = 0; mip < resource.mips; ++mip) {
    auto [width, height, depth] = resource.mipSize(mip);
    copies.push_back({.bufferOffset = resource.mipOffset(mip),
                      .imageSubresource = {aspect(resource), mip, 0, resource.layers},
                      .imageExtent = {width, height, depth}});
  }
  return copies;
}

VkSamplerCreateInfo samplerInfo(SamplerState state) {
  const VkFilter filter = state.linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode address = state.address == AddressMode::Wrap
                                           ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                                           : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .mipmapMode = state.linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
          .addressModeU = address,
          .addressModeV = address,
          .addressModeW = address,
          .compareEnable = state.comparison != Comparison::None,
          .compareOp = state.comparison == Comparison::Less ? VK_COMPARE_OP_LESS : VK_COMPARE_OP_GREATER,
          .maxLod = VK_LOD_CLAMP_NONE};
}

Slot elementSlot(const Descriptor &descriptor, uint32_t element) {
  Slot slot = *descriptor.slot;
  slot.index += element;
  return slot;
}

} // namespace

VkFormat vulkanFormat(Format format) {
  // The 32- and 64-bit formats are numbered unsigned, signed, float for each count of components in turn.
  const auto widen = [&](VkFormat single) {
    return static_cast<VkFormat>(single + 3 * (format.components - 1));
  };
  constexpr VkFormat unorm8[] = {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8_UNORM,
                                 VK_FORMAT_R8G8B8A8_UNORM};
  switch (format.type) {
  case ComponentType::Float32: return widen(VK_FORMAT_R32_SFLOAT);
  case ComponentType::Int32: return widen(VK_FORMAT_R32_SINT);
  case ComponentType::Uint32: return widen(VK_FORMAT_R32_UINT);
  case ComponentType::Int64: return widen(VK_FORMAT_R64_SINT);
  case ComponentType::Uint64: return widen(VK_FORMAT_R64_UINT);
  case ComponentType::Unorm8: return unorm8[format.components - 1];
  case ComponentType::Depth32: break;
  }
  return VK_FORMAT_D32_SFLOAT;
}

VkBuffer DeviceResources::buffer(Resource &resource) {
  Buffer &memory = objects[resource.slot].memory;
  if (!memory.handle)
    memory = scope.createBuffer(resource.bytes.data(), resource.bytes.size());
  return memory.handle;
}

VkImageView DeviceResources::imageView(Resource &resource, VkImageViewType type, VkImageUsageFlags usage) {
  Objects &image = objects[resource.slot];
  if (image.view)
    return image.view;
  if (resource.bytes.size() < resource.mipOffset(resource.mips))
    scope.fail(resource.slot.name() + " holds fewer texels than its size says");
  buffer(resource);
  const bool line = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  const bool cube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  const VkImageType notLine = type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
  image.image =
      scope.createImage({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0u,
                         .imageType = line ? VK_IMAGE_TYPE_1D : notLine,
                         .format = vulkanFormat(resource.format),
                         .extent = {resource.size[0], resource.size[1], resource.size[2]},
                         .mipLevels = resource.mips,
                         .arrayLayers = resource.layers,
                         .samples = VK_SAMPLE_COUNT_1_BIT,
                         .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  image.view = scope.create(vkCreateImageView, vkDestroyImageView,
                            VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                                  .image = image.image,
                                                  .viewType = type,
                                                  .format = vulkanFormat(resource.format),
                                                  .subresourceRange = wholeImage(resource)});
  return image.view;
}

/// An unbounded array has as many elements as the job has consecutive registers for it.
uint32_t DeviceResources::elementCount(const Descriptor &descriptor) {
  uint32_t count = descriptor.count;
  if (count == 0)
    for (count = 1; job.find(elementSlot(descriptor, count));)
      ++count;
  return count;
}

void DeviceResources::writeDescriptor(const Descriptor &descriptor, uint32_t element) {
  Resource *resource = job.find(elementSlot(descriptor, element));
  // What the job leaves unbound is presumably declared and never accessed.
  if (!resource)
    return;
  VkDescriptorBufferInfo bufferInfo{.range = VK_WHOLE_SIZE};
  VkDescriptorImageInfo imageInfo{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkBufferView texels = VK_NULL_HANDLE;
  switch (descriptor.type) {
  case VK_DESCRIPTOR_TYPE_SAMPLER:
    imageInfo.sampler = scope.create(vkCreateSampler, vkDestroySampler, samplerInfo(resource->sampler));
    break;
  case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    imageInfo.imageView = imageView(*resource, descriptor.view, VK_IMAGE_USAGE_SAMPLED_BIT);
    break;
  case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    imageInfo.imageView = imageView(*resource, descriptor.view, VK_IMAGE_USAGE_STORAGE_BIT);
    break;
  case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
  case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
    texels = scope.create(vkCreateBufferView, vkDestroyBufferView,
                          VkBufferViewCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                                 .buffer = buffer(*resource),
                                                 .format = vulkanFormat(resource->format),
                                                 .range = VK_WHOLE_SIZE});
    break;
  default:
    if (Buffer &counter = objects[resource->slot].counter; descriptor.isCounter) {
      if (!counter.handle)
        counter = scope.createBuffer(&resource->counter, sizeof resource->counter);
      bufferInfo.buffer = counter.handle;
    } else {
      bufferInfo.buffer = buffer(*resource);
    }
  }
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   nullptr,
                                   sets[descriptor.set],
                                   descriptor.binding,
                                   element,
                                   1,
                                   descriptor.type,
                                   &imageInfo,
                                   &bufferInfo,
                                   &texels};
  if (!scope.failed())
    vkUpdateDescriptorSets(scope.device.handle, 1, &write, 0, nullptr);
}

VkPipelineLayout DeviceResources::createLayout(llvm::ArrayRef<Descriptor> descriptors) {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> bindings(1);
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Descriptor &descriptor : descriptors) {
    if (!descriptor.slot) {
      scope.fail("'" + descriptor.name +
                 "' cannot be bound: it has no register, or is of a kind the runner lacks");
      return VK_NULL_HANDLE;
    }
    bindings.resize(std::max<size_t>(bindings.size(), descriptor.set + 1));
    // Stages, and the aliased views of one buffer, repeat a binding.
    if (llvm::any_of(bindings[descriptor.set],
                     [&](const auto &b) { return b.binding == descriptor.binding; }))
      continue;
    const uint32_t count = elementCount(descriptor);
    bindings[descriptor.set].push_back({descriptor.binding, descriptor.type, count, VK_SHADER_STAGE_ALL});
    sizes.push_back({descriptor.type, count});
  }

  const auto setCount = static_cast<uint32_t>(bindings.size());
  std::vector<VkDescriptorSetLayout> setLayouts;
  for (const auto &set : bindings)
    setLayouts.push_back(scope.create(
        vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                        static_cast<uint32_t>(set.size()), set.data()}));
  VkDescriptorPool pool =
      scope.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                   VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0,
                                              setCount, static_cast<uint32_t>(sizes.size()), sizes.data()});
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                               setCount, setLayouts.data()};
  sets.resize(setCount);
  if (!scope.failed())
    scope.check(vkAllocateDescriptorSets(scope.device.handle, &allocation, sets.data()),
                "allocating descriptors");
  for (const Descriptor &descriptor : descriptors)
    for (uint32_t element = 0, count = elementCount(descriptor); element < count; ++element)
      writeDescriptor(descriptor, element);

  const Resource *push = job.find(pushConstantSlot);
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0,
                                  push ? static_cast<uint32_t>(push->bytes.size()) : 0};
  layout = scope.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                                   setCount, setLayouts.data(), push ? 1u : 0u, &range});
  return layout;
}

void DeviceResources::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  vkCmdBindDescriptorSets(commands, point, layout, 0, sets.size(), sets.data(), 0, nullptr);
  if (const Resource *push = job.find(pushConstantSlot))
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, push->bytes.size(), push->bytes.data());
}

void DeviceResources::upload() {
  scope.execute([&](VkCommandBuffer commands) {
    for (const auto &[slot, object] : objects) {
      if (!object.image)
        continue;
      const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = object.image,
                                         .subresourceRange = wholeImage(job.at(slot))};
      vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                           nullptr, 0, nullptr, 1, &barrier);
      const std::vector<VkBufferImageCopy> copies = mipCopies(job.at(slot));
      vkCmdCopyBufferToImage(commands, object.memory.handle, object.image, VK_IMAGE_LAYOUT_GENERAL,
                             copies.size(), copies.data());
    }
  });
}

void DeviceResources::download() {
  scope.execute([&](VkCommandBuffer commands) {
    for (const auto &[slot, object] : objects) {
      if (!object.image)
        continue;
      const std::vector<VkBufferImageCopy> copies = mipCopies(job.at(slot));
      vkCmdCopyImageToBuffer(commands, object.image, VK_IMAGE_LAYOUT_GENERAL, object.memory.handle,
                             copies.size(), copies.data());
    }
  });
  for (const auto &[slot, object] : objects) {
    Resource &resource = job.at(slot);
    if (object.memory.data)
      std::memcpy(resource.bytes.data(), object.memory.data, resource.bytes.size());
    if (object.counter.data)
      std::memcpy(&resource.counter, object.counter.data, sizeof resource.counter);
  }
}

} // namespace hlslc::runtime::vulkan
