// Preloaded into a Vulkan program beside RenderDoc, it captures each submission to a file of its own, whose
// name starts with $HLSLC_CAPTURE.
#include <dlfcn.h>
#include <renderdoc_app.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

static RENDERDOC_API_1_1_2 *renderdoc(void) {
  void *api = NULL;
  const pRENDERDOC_GetAPI getApi =
      (pRENDERDOC_GetAPI)dlsym(dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD), "RENDERDOC_GetAPI");
  if (!getApi || !getApi(eRENDERDOC_API_Version_1_1_2, &api))
    abort();
  return api;
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t submitCount, const VkSubmitInfo *pSubmits, VkFence fence) {
  renderdoc()->SetCaptureFilePathTemplate(getenv("HLSLC_CAPTURE"));
  renderdoc()->StartFrameCapture(NULL, NULL);
  const VkResult result =
      ((PFN_vkQueueSubmit)dlsym(RTLD_NEXT, "vkQueueSubmit"))(queue, submitCount, pSubmits, fence);
  vkQueueWaitIdle(queue);
  renderdoc()->EndFrameCapture(NULL, NULL);
  return result;
}

/// RenderDoc refuses a device that asks for a feature which is newer than itself, so this one asks for few.
VkResult vkCreateDevice(VkPhysicalDevice physicalDevice, const VkDeviceCreateInfo *pCreateInfo,
                        const VkAllocationCallbacks *pAllocator, VkDevice *pDevice) {
  const VkPhysicalDeviceVulkan12Features features = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .scalarBlockLayout = VK_TRUE};
  const char *extension = VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME;
  VkDeviceCreateInfo info = *pCreateInfo;
  info.pNext = &features;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &extension;
  return ((PFN_vkCreateDevice)dlsym(RTLD_NEXT, "vkCreateDevice"))(physicalDevice, &info, pAllocator, pDevice);
}

/// It also reports an older Vulkan than the runner asks for, of which a dispatch needs nothing.
void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice, VkPhysicalDeviceProperties *pProperties) {
  ((PFN_vkGetPhysicalDeviceProperties)dlsym(RTLD_NEXT, "vkGetPhysicalDeviceProperties"))(physicalDevice,
                                                                                         pProperties);
  pProperties->apiVersion = VK_API_VERSION_1_3;
}
