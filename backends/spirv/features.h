#pragma once

#include "backends/spirv/options.h"

namespace hlslc::spirv {

/// The capabilities and extensions of one module. Asking for one that the environment lacks, or that
/// -fspv-extension leaves out, is an error at the first place that needs it.
class Features {
public:
  Features(const Options &options, ir::Diagnostics &diagnostics)
      : options(options), diagnostics(diagnostics) {}

  /// Adds the capability, and the extension that it comes from.
  void require(spv::Capability capability, ir::SourceLoc loc);
  /// `what` names the feature for a message. From version `core` on, the extension is not needed.
  void requireExtension(llvm::StringRef name, llvm::StringRef what, ir::SourceLoc loc,
                        Version core = Version::Never);
  /// Adds what inline SPIR-V asks for, with no questions.
  void declare(Words capabilities, llvm::ArrayRef<std::string> extensions);

  bool has(spv::Capability capability) const;
  /// Whether -fspv-extension names it.
  bool isNamed(llvm::StringRef extension) const;
  /// Whether -fspv-extension leaves it free to use.
  bool allows(llvm::StringRef extension) const;
  /// Whether the module has a ray-tracing stage, or a function for one to call.
  bool tracesRays() const { return has(spv::CapabilityRayTracingKHR) || has(spv::CapabilityRayTracingNV); }
  bool usesVulkanMemoryModel() const { return has(spv::CapabilityVulkanMemoryModel); }
  /// Whether `discard` can leave a helper lane; otherwise it ends the lane.
  bool canDemote() const;
  /// Whether ray tracing uses NVIDIA's extension, which came before Khronos's.
  bool usesNvRayTracing() const { return isNamed("SPV_NV_ray_tracing"); }
  spv::Capability rayTracingCapability() const {
    return usesNvRayTracing() ? spv::CapabilityRayTracingNV : spv::CapabilityRayTracingKHR;
  }
  /// Whether mesh shaders use NVIDIA's extension, which is the only choice before SPIR-V 1.4.
  bool usesNvMeshShading() const;

  Words capabilities() const { return capabilityList; }
  llvm::ArrayRef<std::string> extensions() const { return extensionList; }

private:
  const Options &options;
  ir::Diagnostics &diagnostics;
  WordList capabilityList = {spv::CapabilityShader};
  std::vector<std::string> extensionList;
};

} // namespace hlslc::spirv
