// A job's resources on the device, and the descriptor sets that bind them.
#pragma once

#include "runtime-tests/vulkan/device.h"
#include "runtime-tests/vulkan/samples.h"
#include "runtime-tests/vulkan/shader_interface.h"

#include <map>
#include <vector>

namespace hlslc::runtime::vulkan {

VkFormat vulkanFormat(const Resource &resource);

/// Each object is made when it is first asked for. Images are always in the general layout.
class DeviceResources {
public:
  DeviceResources(Scope &scope, Job &job) : scope(scope), job(job) { placeAddresses(); }

  VkBuffer buffer(Resource &resource);
  VkImageView imageView(Resource &resource, VkImageViewType type, VkImageUsageFlags usage);

  /// Makes and fills the descriptor sets.
  VkPipelineLayout createLayout(llvm::ArrayRef<Descriptor> descriptors);
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;

  void upload();
  /// Copies what the shaders wrote back into the job.
  void download();

private:
  struct Objects {
    /// The contents of a buffer, or the staging memory of an image.
    Buffer memory;
    Buffer counter;
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkAccelerationStructureKHR scene = VK_NULL_HANDLE;
  };

  void placeAddresses();
  VkImageView createView(const Resource &resource, VkImageViewType type);
  VkBufferView texelView(Resource &resource);
  uint32_t elementCount(const Descriptor &descriptor);
  DescriptorContents contentsOf(const Descriptor &descriptor, Resource &resource);
  void copyAllSamples(CopyDirection direction);

  Scope &scope;
  Job &job;
  std::map<Slot, Objects> objects;
  std::vector<VkDescriptorSet> sets;
  VkPipelineLayout layout = VK_NULL_HANDLE;
};

} // namespace hlslc::runtime::vulkan
