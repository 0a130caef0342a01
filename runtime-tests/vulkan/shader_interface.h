// The descriptors that a SPIR-V module declares, and the registers that they stand for.
#pragma once

#include "runtime-tests/runner/job.h"

#include <llvm/ADT/ArrayRef.h>
#include <vulkan/vulkan_core.h>

#include <optional>
#include <string>
#include <vector>

namespace hlslc::runtime::vulkan {

struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;
  /// 0 for an unbounded array.
  uint32_t count = 1;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkImageViewType view = VK_IMAGE_VIEW_TYPE_2D;
  /// The register of the first element; none if the shader did not name one.
  std::optional<Slot> slot;
  /// This is the counter of the buffer in `slot`.
  bool isCounter = false;
  std::string name;

  bool isHeap() const { return slot->kind == SlotKind::ResourceHeap || slot->kind == SlotKind::SamplerHeap; }
};

std::vector<llvm::ArrayRef<uint32_t>> instructionsOf(llvm::ArrayRef<uint32_t> module);
uint32_t opcodeOf(llvm::ArrayRef<uint32_t> instruction);

/// The flags that move each class of register to a range of bindings of its own.
std::vector<std::string> bindingFlags();

/// `words` must be valid SPIR-V, compiled with `bindingFlags()`.
std::vector<Descriptor> findDescriptors(llvm::ArrayRef<uint32_t> words);

} // namespace hlslc::runtime::vulkan
