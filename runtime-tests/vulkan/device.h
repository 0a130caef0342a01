// A Vulkan device with every shader feature that it has turned on, and the objects of one run on it.
#pragma once

#include "runtime-tests/runner/runner.h"
#include "runtime-tests/vulkan/features.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <vector>

namespace hlslc::runtime::vulkan {

/// An extension's function, which the loader does not export.
#define DEVICE_FUNCTION(device, name)                                                                        \
  reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((device).handle, #name))

struct Device {
  static llvm::Expected<std::unique_ptr<Device>> open(ValidationLayer layer);
  Device() = default;
  Device(const Device &) = delete;
  ~Device();

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t queueFamily = 0;
  Features features;
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  /// The validation layer's first error since this was cleared.
  std::string complaint;
};

/// A buffer in host-visible memory, which stays mapped.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void *data = nullptr;
  VkDeviceAddress address = 0;
};

struct Binding {
  uint32_t number;
  VkDescriptorType type;
  uint32_t count;
  /// Of a mutable binding: what its elements may be.
  std::vector<VkDescriptorType> alternatives;
};

struct DescriptorSet {
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;
  VkDescriptorSet handle = VK_NULL_HANDLE;
};

/// What a descriptor refers to; its type says which counts.
struct DescriptorContents {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkBufferView texels = VK_NULL_HANDLE;
  VkImageView image = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;
  VkAccelerationStructureKHR scene = VK_NULL_HANDLE;
};

/// Owns the objects of one run. After a call fails the later ones do nothing, so callers check once, with
/// `failed()`, before they use the objects in commands.
class Scope {
public:
  explicit Scope(Device &device) : device(device) { device.complaint.clear(); }
  Scope(const Scope &) = delete;
  ~Scope();

  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks *), const Info &info) {
    Handle object = VK_NULL_HANDLE;
    if (!failed() && check(make(device.handle, &info, nullptr, &object), "creating an object"))
      own(object, destroy);
    return object;
  }

  template <class Handle>
  void own(Handle object, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks *)) {
    cleanups.push_back([this, object, destroy] { destroy(device.handle, object, nullptr); });
  }

  /// `contents` may be null.
  Buffer createBuffer(const void *contents, size_t size);
  /// Likewise, at an address that is aligned for any use.
  VkDeviceAddress placeAligned(const void *contents, size_t size);
  DescriptorSet createDescriptorSet(llvm::ArrayRef<Binding> bindings);
  void write(VkDescriptorSet set, uint32_t binding, uint32_t element, VkDescriptorType type,
             const DescriptorContents &contents);
  VkPipelineShaderStageCreateInfo createStage(VkShaderStageFlagBits stage, llvm::ArrayRef<uint32_t> words,
                                              const char *entry);
  VkPipeline createPipeline(llvm::function_ref<VkResult(VkPipeline *)> make);
  VkPipeline createComputePipeline(const VkPipelineShaderStageCreateInfo &stage, VkPipelineLayout layout);
  VkImage createImage(const VkImageCreateInfo &info);
  /// Records commands, submits them and waits. Gives the seconds from submission to the end.
  double execute(llvm::function_ref<void(VkCommandBuffer)> record);

  bool check(VkResult result, const char *action);
  void fail(const llvm::Twine &message);
  bool failed() const { return !error.empty() || !device.complaint.empty(); }
  llvm::Error status() const {
    return failed() ? failure(error.empty() ? device.complaint : error) : llvm::Error::success();
  }

  const Device &device;

private:
  VkDeviceMemory allocate(const VkMemoryRequirements &requirements, VkMemoryPropertyFlags properties);

  std::vector<std::function<void()>> cleanups;
  std::string error;
};

} // namespace hlslc::runtime::vulkan
