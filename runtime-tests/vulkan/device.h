// A Vulkan device with every shader feature that it has turned on, and the objects of one run on it.
#pragma once

#include "runtime-tests/runner/runner.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <vector>

namespace hlslc::runtime::vulkan {

struct Device {
  static llvm::Expected<std::unique_ptr<Device>> open();
  Device() = default;
  Device(const Device &) = delete;
  ~Device();

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  uint32_t queueFamily = 0;
};

/// A buffer in host-visible memory, which stays mapped.
struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void *data = nullptr;
};

/// Owns the objects of one run. After a call fails the later ones do nothing, so callers check once, with
/// `failed()`, before they use the objects in commands.
class Scope {
public:
  explicit Scope(const Device &device) : device(device) {}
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

  Buffer createBuffer(const void *contents, size_t size);
  VkImage createImage(const VkImageCreateInfo &info);
  /// Records commands, submits them and waits. Gives the seconds from submission to the end.
  double execute(llvm::function_ref<void(VkCommandBuffer)> record);

  bool check(VkResult result, const char *action);
  void fail(const llvm::Twine &message);
  bool failed() const { return !error.empty(); }
  llvm::Error status() const { return failed() ? failure(error) : llvm::Error::success(); }

  const Device &device;

private:
  VkDeviceMemory allocate(const VkMemoryRequirements &requirements, VkMemoryPropertyFlags properties);

  std::vector<std::function<void()>> cleanups;
  std::string error;
};

} // namespace hlslc::runtime::vulkan
