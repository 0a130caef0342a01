// Seeded chains of stages that pass each other random data, with the values that each must see.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>

namespace hlslc::runtime {

struct PipelineOptions {
  /// Vulkan feeds matrices to a vertex shader in another way than Direct3D, and its test driver has fewer
  /// types.
  bool isVulkan = false;
  /// Some of the stages, and never all, are marked for another compiler.
  bool isMixed = false;
};

/// A case file. The same seed and options always give the same text.
std::string randomPipeline(uint64_t seed, const PipelineOptions &options);

/// The same pipeline, with each choice undone whose undoing leaves `stillFails` true of the case file.
std::string reduceRandomPipeline(uint64_t seed, const PipelineOptions &options,
                                 llvm::function_ref<bool(const std::string &)> stillFails);

} // namespace hlslc::runtime
