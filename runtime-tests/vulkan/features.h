// What a Vulkan device can do, and what a SPIR-V module needs of it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <vulkan/vulkan_core.h>

#include <deque>
#include <string>
#include <vector>

namespace hlslc::runtime::vulkan {

/// All the features that the device has, of the core and of the extensions that shaders can use.
class Features {
public:
  Features() = default;
  Features(const Features &) = delete;

  void query(VkPhysicalDevice physical);
  bool has(llvm::StringRef extension) const;
  /// The first capability or extension of the module that the device lacks, or gets wrong; or nothing.
  std::string missingFor(llvm::ArrayRef<uint32_t> module) const;

  std::vector<const char *> extensions;
  /// The head of the chain that turns them on.
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features core11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features core12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features core13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan11Properties properties11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties properties12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};

private:
  /// An extension's features structure: a header, then at most this many flags.
  struct Block {
    VkStructureType type;
    void *next = nullptr;
    VkBool32 flags[32] = {};
  };

  const char *missingCapability(uint32_t capability) const;
  const char *defectFor(llvm::ArrayRef<uint32_t> module) const;

  uint32_t apiVersion = 0;
  std::deque<Block> blocks;
};

} // namespace hlslc::runtime::vulkan
