#include "runtime-tests/vulkan/device_resources.h"

#include "runtime-tests/vulkan/rays.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime::vulkan {
namespace {

constexpr Slot PushConstantSlot{SlotKind::PushConstants};

VkImageAspectFlags aspect(const Resource &resource) {
  if (resource.slot.kind == SlotKind::StencilTarget)
    return VK_IMAGE_ASPECT_STENCIL_BIT;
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

/// Whether an element of a heap is of the type that this variable takes from it.
bool fitsHeap(const Descriptor &descriptor, const Resource &resource) {
  constexpr VkDescriptorType Types[] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                        VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                                        VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                        VK_DESCRIPTOR_TYPE_SAMPLER};
  if (!resource.scene.empty())
    return descriptor.type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
  const bool isSampler = resource.slot.kind == SlotKind::SamplerHeap && resource.heapView == HeapView::Buffer;
  const bool hasLayers = descriptor.view >= VK_IMAGE_VIEW_TYPE_CUBE;
  return descriptor.type == Types[static_cast<size_t>(isSampler ? HeapView::Sampler : resource.heapView)] &&
         (descriptor.view == VK_IMAGE_VIEW_TYPE_3D) == (resource.size[2] > 1) &&
         hasLayers == (resource.layers > 1);
}

/// Stages, the views of one buffer and the types in one heap all repeat a binding.
void addBinding(std::vector<Binding> &bindings, const Descriptor &descriptor, uint32_t count) {
  const auto found =
      llvm::find_if(bindings, [&](const Binding &binding) { return binding.number == descriptor.binding; });
  if (found == bindings.end())
    return bindings.push_back({descriptor.binding, descriptor.type, count});
  if (!descriptor.isHeap() || found->type == descriptor.type ||
      llvm::is_contained(found->alternatives, descriptor.type))
    return;
  if (found->alternatives.empty())
    found->alternatives.push_back(std::exchange(found->type, VK_DESCRIPTOR_TYPE_MUTABLE_EXT));
  found->alternatives.push_back(descriptor.type);
}

} // namespace

VkFormat vulkanFormat(const Resource &resource) {
  if (resource.slot.kind == SlotKind::StencilTarget)
    return VK_FORMAT_S8_UINT;
  const Format format = resource.format;
  // The 32- and 64-bit formats are numbered unsigned, signed, float for each count of components in turn.
  const auto widen = [&](VkFormat single) {
    return static_cast<VkFormat>(single + 3 * (format.components - 1));
  };
  constexpr VkFormat Unorm8Formats[] = {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8_UNORM,
                                        VK_FORMAT_R8G8B8A8_UNORM};
  switch (format.type) {
  case ComponentType::Float32: return widen(VK_FORMAT_R32_SFLOAT);
  case ComponentType::Int32: return widen(VK_FORMAT_R32_SINT);
  case ComponentType::Uint32: return widen(VK_FORMAT_R32_UINT);
  case ComponentType::Int64: return widen(VK_FORMAT_R64_SINT);
  case ComponentType::Uint64: return widen(VK_FORMAT_R64_UINT);
  case ComponentType::Unorm8: return Unorm8Formats[format.components - 1];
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
  if (resource.samples > 1)
    usage |= VK_IMAGE_USAGE_SAMPLED_BIT |
             (aspect(resource) == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
  const bool line = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  const bool cube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  const VkImageType notLine = type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
  image.image =
      scope.createImage({.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0u,
                         .imageType = line ? VK_IMAGE_TYPE_1D : notLine,
                         .format = vulkanFormat(resource),
                         .extent = {resource.size[0], resource.size[1], resource.size[2]},
                         .mipLevels = resource.mips,
                         .arrayLayers = resource.layers,
                         .samples = static_cast<VkSampleCountFlagBits>(resource.samples),
                         .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  return image.view = createView(resource, type);
}

VkImageView DeviceResources::createView(const Resource &resource, VkImageViewType type) {
  return scope.create(vkCreateImageView, vkDestroyImageView,
                      VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = objects[resource.slot].image,
                                            .viewType = type,
                                            .format = vulkanFormat(resource),
                                            .subresourceRange = wholeImage(resource)});
}

VkBufferView DeviceResources::texelView(Resource &resource) {
  const bool isDepth = resource.format.type == ComponentType::Depth32;
  return scope.create(
      vkCreateBufferView, vkDestroyBufferView,
      VkBufferViewCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                             .buffer = buffer(resource),
                             .format = isDepth ? VK_FORMAT_R32_SFLOAT : vulkanFormat(resource),
                             .range = VK_WHOLE_SIZE});
}

void DeviceResources::placeAddresses() {
  for (Resource &resource : job.resources) {
    for (const Address &address : resource.addresses) {
      Resource *target = job.find(address.buffer);
      if (!target)
        return scope.fail("nothing is in " + address.buffer.name() + ", whose address is taken");
      buffer(*target);
      std::memcpy(&resource.bytes[address.offset], &objects[target->slot].memory.address,
                  sizeof(VkDeviceAddress));
    }
    if (void *data = objects[resource.slot].memory.data)
      std::memcpy(data, resource.bytes.data(), resource.bytes.size());
  }
}

/// An unbounded array has as many elements as the job has consecutive registers for it. A heap may have gaps.
uint32_t DeviceResources::elementCount(const Descriptor &descriptor) {
  if (descriptor.count)
    return descriptor.count;
  uint32_t count = 1;
  while (job.find(elementSlot(descriptor, count)))
    ++count;
  for (const Resource &resource : job.resources)
    if (descriptor.isHeap() && resource.slot.kind == descriptor.slot->kind)
      count = std::max(count, resource.slot.index + 1);
  return count;
}

DescriptorContents DeviceResources::contentsOf(const Descriptor &descriptor, Resource &resource) {
  Objects &made = objects[resource.slot];
  switch (descriptor.type) {
  case VK_DESCRIPTOR_TYPE_SAMPLER:
    return {.sampler = scope.create(vkCreateSampler, vkDestroySampler, samplerInfo(resource.sampler))};
  case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    return {.image = imageView(resource, descriptor.view, VK_IMAGE_USAGE_SAMPLED_BIT)};
  case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    return {.image = imageView(resource, descriptor.view, VK_IMAGE_USAGE_STORAGE_BIT)};
  case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
  case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return {.texels = texelView(resource)};
  case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
    if (!made.scene)
      made.scene = buildScene(scope, resource.scene);
    return {.scene = made.scene};
  default:
    if (descriptor.isCounter && !made.counter.handle)
      made.counter = scope.createBuffer(&resource.counter, sizeof resource.counter);
    return {descriptor.isCounter ? made.counter.handle : buffer(resource)};
  }
}

VkPipelineLayout DeviceResources::createLayout(llvm::ArrayRef<Descriptor> descriptors) {
  std::vector<std::vector<Binding>> bindings(1);
  for (const Descriptor &descriptor : descriptors) {
    if (!descriptor.slot) {
      scope.fail("'" + descriptor.name +
                 "' cannot be bound: it has no register, or is of a kind the runner lacks");
      return VK_NULL_HANDLE;
    }
    bindings.resize(std::max<size_t>(bindings.size(), descriptor.set + 1));
    addBinding(bindings[descriptor.set], descriptor, elementCount(descriptor));
  }
  const auto setCount = static_cast<uint32_t>(bindings.size());
  std::vector<VkDescriptorSetLayout> setLayouts;
  for (const std::vector<Binding> &ofSet : bindings) {
    const DescriptorSet set = scope.createDescriptorSet(ofSet);
    setLayouts.push_back(set.layout);
    sets.push_back(set.handle);
  }
  for (const Descriptor &descriptor : descriptors)
    for (uint32_t element = 0, count = elementCount(descriptor); element < count; ++element)
      if (Resource *resource = job.find(elementSlot(descriptor, element));
          resource && (!descriptor.isHeap() || fitsHeap(descriptor, *resource)))
        scope.write(sets[descriptor.set], descriptor.binding, element, descriptor.type,
                    contentsOf(descriptor, *resource));

  const Resource *push = job.find(PushConstantSlot);
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0,
                                  push ? static_cast<uint32_t>(push->bytes.size()) : 0};
  layout = scope.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                        VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                                   setCount, setLayouts.data(), push ? 1u : 0u, &range});
  return layout;
}

void DeviceResources::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  vkCmdBindDescriptorSets(commands, point, layout, 0, sets.size(), sets.data(), 0, nullptr);
  if (const Resource *push = job.find(PushConstantSlot))
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, push->bytes.size(), push->bytes.data());
}

void DeviceResources::copyAllSamples(CopyDirection direction) {
  for (Resource &resource : job.resources)
    if (resource.samples > 1 && objects[resource.slot].image &&
        (direction == CopyDirection::ToBuffer || aspect(resource) == VK_IMAGE_ASPECT_COLOR_BIT))
      copySamples(scope, resource, createView(resource, VK_IMAGE_VIEW_TYPE_2D_ARRAY), texelView(resource),
                  direction);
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
      const Resource &resource = job.at(slot);
      if (resource.samples == 1) {
        const std::vector<VkBufferImageCopy> copies = mipCopies(resource);
        vkCmdCopyBufferToImage(commands, object.memory.handle, object.image, VK_IMAGE_LAYOUT_GENERAL,
                               copies.size(), copies.data());
      } else if (aspect(resource) != VK_IMAGE_ASPECT_COLOR_BIT) {
        // No compute shader can write depth, so all samples start as the first.
        VkClearDepthStencilValue value{};
        std::memcpy(&value.depth, resource.bytes.data(), sizeof value.depth);
        vkCmdClearDepthStencilImage(commands, object.image, VK_IMAGE_LAYOUT_GENERAL, &value, 1,
                                    &barrier.subresourceRange);
      }
    }
  });
  copyAllSamples(CopyDirection::ToImage);
}

void DeviceResources::download() {
  copyAllSamples(CopyDirection::ToBuffer);
  scope.execute([&](VkCommandBuffer commands) {
    for (const auto &[slot, object] : objects) {
      if (!object.image || job.at(slot).samples > 1)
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
