#include "runtime-tests/vulkan/device.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <chrono>
#include <cstring>

namespace hlslc::runtime::vulkan {
namespace {

constexpr const char *LayerName = "VK_LAYER_KHRONOS_validation";
constexpr VkDeviceSize LargestAlignment = 256;

VkBool32 noteComplaint(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                       const VkDebugUtilsMessengerCallbackDataEXT *data, void *device) {
  if (std::string &complaint = static_cast<Device *>(device)->complaint; complaint.empty())
    complaint = std::string("the validation layer reports ") + data->pMessageIdName + ": " + data->pMessage;
  return VK_FALSE;
}

VkResult createInstance(Device &device, bool hasLayer) {
  const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  nullptr,
                                  0,
                                  &application,
                                  hasLayer,
                                  &LayerName,
                                  hasLayer,
                                  &extension};
  const VkResult result = vkCreateInstance(&info, nullptr, &device.instance);
  if (result != VK_SUCCESS || !hasLayer)
    return result;
  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = noteComplaint,
      .pUserData = &device};
  return reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(device.instance, "vkCreateDebugUtilsMessengerEXT"))(device.instance, &messenger,
                                                                                nullptr, &device.messenger);
}

std::optional<uint32_t> findQueueFamily(VkPhysicalDevice physical) {
  VkQueueFamilyProperties families[16];
  uint32_t count = std::size(families);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
  constexpr VkQueueFlags Needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (uint32_t i = 0; i < count; ++i)
    if ((families[i].queueFlags & Needed) == Needed)
      return i;
  return std::nullopt;
}

VkResult createLogicalDevice(Device &device) {
  device.features.query(device.physical);
  const std::vector<const char *> &extensions = device.features.extensions;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = device.queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &device.features.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  return vkCreateDevice(device.physical, &info, nullptr, &device.handle);
}

} // namespace

llvm::Expected<std::unique_ptr<Device>> Device::open(ValidationLayer layer) {
  auto device = std::make_unique<Device>();
  VkResult result = createInstance(*device, layer != ValidationLayer::Off);
  if (result == VK_ERROR_LAYER_NOT_PRESENT && layer == ValidationLayer::Required)
    return failure("Khronos's validation layer was not found: run scripts/install-deps test, or name its "
                   "folder in VK_ADD_LAYER_PATH");
  if (result == VK_ERROR_LAYER_NOT_PRESENT)
    result = createInstance(*device, false);
  uint32_t count = 1;
  if (result != VK_SUCCESS || vkEnumeratePhysicalDevices(device->instance, &count, &device->physical) < 0 ||
      count == 0)
    return failure("no Vulkan driver was found: install one (the project's tests use lavapipe, which "
                   "scripts/install-deps installs), or name its ICD file in VK_DRIVER_FILES");

  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device->physical, &properties);
  const std::optional<uint32_t> family = findQueueFamily(device->physical);
  device->queueFamily = family.value_or(0);
  if (properties.apiVersion < VK_API_VERSION_1_3 || !family || createLogicalDevice(*device) != VK_SUCCESS)
    return failure(llvm::Twine("cannot open '") + properties.deviceName + "' as a Vulkan 1.3 device");
  if (!device->complaint.empty())
    return failure(device->complaint);
  vkGetDeviceQueue(device->handle, *family, 0, &device->queue);
  return device;
}

Device::~Device() {
  if (handle)
    vkDestroyDevice(handle, nullptr);
  if (messenger)
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, nullptr);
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
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  // The device's own memory comes first: otherwise a GPU's run time would be that of its bus.
  for (VkMemoryPropertyFlags wanted : {properties | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, properties})
    for (uint32_t type = 0; type < memory.memoryTypeCount; ++type)
      if ((requirements.memoryTypeBits >> type & 1) &&
          (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return create(
            vkAllocateMemory, vkFreeMemory,
            VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, requirements.size, type});
  fail("the Vulkan device has no memory of a suitable type");
  return VK_NULL_HANDLE;
}

Buffer Scope::createBuffer(const void *contents, size_t size) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                             VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                             VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                             VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                             VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  if (device.features.has(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME))
    usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
             VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
  if (device.features.has(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME))
    usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
  Buffer buffer{create(
      vkCreateBuffer, vkDestroyBuffer,
      VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})};
  if (failed())
    return buffer;
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device.handle, buffer.handle, &requirements);
  VkDeviceMemory memory =
      allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  if (failed() || !check(vkBindBufferMemory(device.handle, buffer.handle, memory, 0), "binding memory") ||
      !check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &buffer.data), "mapping memory"))
    return buffer;
  if (contents)
    std::memcpy(buffer.data, contents, size);
  const VkBufferDeviceAddressInfo query{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, buffer.handle};
  buffer.address = vkGetBufferDeviceAddress(device.handle, &query);
  return buffer;
}

VkDeviceAddress Scope::placeAligned(const void *contents, size_t size) {
  const Buffer buffer = createBuffer(nullptr, size + LargestAlignment);
  const VkDeviceAddress address = llvm::alignTo(buffer.address, LargestAlignment);
  if (contents && buffer.data)
    std::memcpy(static_cast<char *>(buffer.data) + (address - buffer.address), contents, size);
  return address;
}

DescriptorSet Scope::createDescriptorSet(llvm::ArrayRef<Binding> bindings) {
  std::vector<VkDescriptorSetLayoutBinding> described;
  std::vector<VkMutableDescriptorTypeListEXT> lists;
  // A pool cannot be empty.
  std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
  for (const Binding &binding : bindings) {
    // Vulkan does not require this of a device, and lavapipe crashes at random.
    if (llvm::is_contained(binding.alternatives, VK_DESCRIPTOR_TYPE_SAMPLER))
      fail("one heap cannot hold both samplers and other resources");
    described.push_back({binding.number, binding.type, binding.count, VK_SHADER_STAGE_ALL});
    lists.push_back({static_cast<uint32_t>(binding.alternatives.size()), binding.alternatives.data()});
    sizes.push_back({binding.type, binding.count});
  }
  const auto count = static_cast<uint32_t>(bindings.size());
  const VkMutableDescriptorTypeCreateInfoEXT alternatives{
      VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, nullptr, count, lists.data()};
  // A job leaves out what its shaders declare and never reach.
  const std::vector<VkDescriptorBindingFlags> partial(
      count,
      device.features.core12.descriptorBindingPartiallyBound ? VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT : 0);
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      device.features.has(VK_EXT_MUTABLE_DESCRIPTOR_TYPE_EXTENSION_NAME) ? &alternatives : nullptr, count,
      partial.data()};
  DescriptorSet set{
      create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
             VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags, 0,
                                             count, described.data()})};
  VkDescriptorPool pool = create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                 VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                            nullptr, 0, 1, count + 1, sizes.data()});
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool,
                                               1, &set.layout};
  if (!failed())
    check(vkAllocateDescriptorSets(device.handle, &allocation, &set.handle), "allocating descriptors");
  return set;
}

void Scope::write(VkDescriptorSet set, uint32_t binding, uint32_t element, VkDescriptorType type,
                  const DescriptorContents &contents) {
  const VkDescriptorBufferInfo buffer{contents.buffer, 0, VK_WHOLE_SIZE};
  const VkDescriptorImageInfo image{contents.sampler, contents.image, VK_IMAGE_LAYOUT_GENERAL};
  const VkWriteDescriptorSetAccelerationStructureKHR scene{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &contents.scene};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   contents.scene ? &scene : nullptr,
                                   set,
                                   binding,
                                   element,
                                   1,
                                   type,
                                   &image,
                                   &buffer,
                                   &contents.texels};
  if (!failed())
    vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
}

VkPipelineShaderStageCreateInfo Scope::createStage(VkShaderStageFlagBits stage,
                                                   llvm::ArrayRef<uint32_t> words, const char *entry) {
  VkShaderModule module = create(vkCreateShaderModule, vkDestroyShaderModule,
                                 VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                          nullptr, 0, words.size() * 4, words.data()});
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, entry};
}

VkPipeline Scope::createPipeline(llvm::function_ref<VkResult(VkPipeline *)> make) {
  VkPipeline pipeline = VK_NULL_HANDLE;
  if (!failed() && check(make(&pipeline), "creating the pipeline"))
    own(pipeline, vkDestroyPipeline);
  return pipeline;
}

VkPipeline Scope::createComputePipeline(const VkPipelineShaderStageCreateInfo &stage,
                                        VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0, stage,
                                         layout};
  return createPipeline([&](VkPipeline *made) {
    return vkCreateComputePipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, made);
  });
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
