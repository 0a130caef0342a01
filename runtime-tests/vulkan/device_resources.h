// A job's resources on the device, and the descriptor sets that bind them.
#pragma once

#include "runtime-tests/vulkan/device.h"
#include "runtime-tests/vulkan/shader_interface.h"

#include <map>
#include <vector>

namespace hlslc::runtime::vulkan {

VkFormat vulkanFormat(Format format);

/// Each object is made when it is first asked for. Images are always in the general layout.
class DeviceResources {
public:
  DeviceResources(Scope &scope, Job &job) : scope(scope), job(job) {}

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
  };

  uint32_t elementCount(const Descriptor &descriptor);
  void writeDescriptor(const Descriptor &descriptor, uint32_t element);

  Scope &scope;
  Job &job;
  std::map<Slot, Objects> objects;
  std::vector<VkDescriptorSet> sets;
  VkPipelineLayout layout = VK_NULL_HANDLE;
};

} // namespace hlslc::runtime::vulkan
