#include "runtime-tests/vulkan/device.h"

#include <llvm/ADT/STLExtras.h>

#include <chrono>
#include <cstring>

namespace hlslc::runtime::vulkan {
namespace {

/// A features structure: a header, then at most this many flags. The runner wants them all, whatever they
/// are.
struct FeatureBlock {
  VkStructureType type;
  void *next = nullptr;
  VkBool32 flags[64] = {};
};

struct Extension {
  const char *name;
  VkStructureType features;
};

constexpr Extension wantedExtensions[] = {
    {VK_EXT_MESH_SHADER_EXTENSION_NAME, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT},
    {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
    {VK_EXT_SHADER_IMAGE_ATOMIC_INT64_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT},
    {VK_EXT_FRAGMENT_SHADER_INTERLOCK_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT},
    {VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT},
    {VK_KHR_SHADER_CLOCK_EXTENSION_NAME, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR},
    {VK_NV_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME,
     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV},
};

std::optional<uint32_t> findQueueFamily(VkPhysicalDevice physical) {
  VkQueueFamilyProperties families[16];
  uint32_t count = std::size(families);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (uint32_t i = 0; i < count; ++i)
    if ((families[i].queueFlags & needed) == needed)
      return i;
  return std::nullopt;
}

VkResult createLogicalDevice(Device &device) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(device.physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> available(count);
  vkEnumerateDeviceExtensionProperties(device.physical, nullptr, &count, available.data());

  std::vector<const char *> extensions;
  std::vector<FeatureBlock> blocks{{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES},
                                   {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
                                   {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES}};
  for (const Extension &wanted : wantedExtensions) {
    if (llvm::any_of(available,
                     [&](const auto &e) { return std::strcmp(e.extensionName, wanted.name) == 0; })) {
      extensions.push_back(wanted.name);
      blocks.push_back({wanted.features});
    }
  }
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  for (FeatureBlock &block : blocks)
    block.next = std::exchange(features.pNext, &block);
  vkGetPhysicalDeviceFeatures2(device.physical, &features);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = device.queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  return vkCreateDevice(device.physical, &info, nullptr, &device.handle);
}

} // namespace

llvm::Expected<std::unique_ptr<Device>> Device::open() {
  auto device = std::make_unique<Device>();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  uint32_t count = 1;
  if (vkCreateInstance(&info, nullptr, &device->instance) != VK_SUCCESS ||
      vkEnumeratePhysicalDevices(device->instance, &count, &device->physical) < 0 || count == 0)
    return failure("no Vulkan driver was found: install one (the project's tests use lavapipe, which "
                   "scripts/install-deps installs), or name its ICD file in VK_DRIVER_FILES");

  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device->physical, &properties);
  const std::optional<uint32_t> family = findQueueFamily(device->physical);
  device->queueFamily = family.value_or(0);
  if (properties.apiVersion < VK_API_VERSION_1_3 || !family || createLogicalDevice(*device) != VK_SUCCESS)
    return failure(llvm::Twine("cannot open '") + properties.deviceName + "' as a Vulkan 1.3 device");
  vkGetDeviceQueue(device->handle, *family, 0, &device->queue);
  return device;
}

Device::~Device() {
  if (handle)
    vkDestroyDevice(handle, nullptr);
  if (instance)
    vkDestroyInstance(instance, nullptr);
}

Scope::~Scope() {
  for (const std::function<void()> &cleanup : llvm::reverse(cleanups))
    cleanup();
}

bool Scope::check(VkResult result, const char *action) {
  if (result != VK_SUCCESS)
    fail(llvm::Twine("Vulkan gave error ") + llvm::Twine(static_cast<int>(result)) + " while " + action);
  return result == VK_SUCCESS;
}

void Scope::fail(const llvm::Twine &message) {
  if (!failed())
    error = message.str();
}

VkDeviceMemory Scope::allocate(const VkMemoryRequirements &requirements, VkMemoryPropertyFlags properties) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device.physical, &memory);
  // The device's own memory comes first: otherwise a GPU's run time would be that of its bus.
  for (VkMemoryPropertyFlags wanted : {properties | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, properties})
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
      if ((requirements.memoryTypeBits >> type & 1) &&
          (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return create(
            vkAllocateMemory, vkFreeMemory,
            VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, type});
  fail("the Vulkan device has no memory of a suitable type");
  return VK_NULL_HANDLE;
}

Buffer Scope::createBuffer(const void *contents, size_t size) {
  constexpr VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                       VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                       VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                                       VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
  Buffer buffer{create(
      vkCreateBuffer, vkDestroyBuffer,
      VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})};
  if (failed())
    return buffer;
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device.handle, buffer.handle, &requirements);
  VkDeviceMemory memory =
      allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  if (!failed() && check(vkBindBufferMemory(device.handle, buffer.handle, memory, 0), "binding memory") &&
      check(vkMapMemory(device.handle, memory, 0, size, 0, &buffer.data), "mapping memory"))
    std::memcpy(buffer.data, contents, size);
  return buffer;
}

VkImage Scope::createImage(const VkImageCreateInfo &info) {
  VkImage image = create(vkCreateImage, vkDestroyImage, info);
  if (failed())
    return image;
  VkMemoryRequirements requirements;
  vkGetImageMemoryRequirements(device.handle, image, &requirements);
  VkDeviceMemory memory = allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  if (!failed())
    check(vkBindImageMemory(device.handle, image, memory, 0), "binding memory");
  return image;
}

double Scope::execute(llvm::function_ref<void(VkCommandBuffer)> record) {
  VkCommandPool pool = create(vkCreateCommandPool, vkDestroyCommandPool,
                              VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                      .queueFamilyIndex = device.queueFamily});
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands;
  if (failed() || !check(vkAllocateCommandBuffers(device.handle, &allocation, &commands), "recording") ||
      !check(vkBeginCommandBuffer(commands, &begin), "recording"))
    return 0;
  record(commands);
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                    VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);

  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const auto start = std::chrono::steady_clock::now();
  if (check(vkEndCommandBuffer(commands), "recording") &&
      check(vkQueueSubmit(device.queue, 1, &submit, VK_NULL_HANDLE), "submitting"))
    check(vkQueueWaitIdle(device.queue), "running");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace hlslc::runtime::vulkan
