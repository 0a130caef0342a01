#pragma once

#include "backends/api/target.h"
#include "backends/spirv/words.h"

namespace hlslc::spirv {

/// A value of -fspv-target-env.
struct Environment {
  llvm::StringLiteral name;
  Version version;
  bool isVulkan;
};

/// The name of the first Vulkan environment that has `version`.
llvm::StringRef environmentWith(Version version);

/// The target's flags, parsed. See docs/spirv.md.
struct Options {
  const Environment *environment = nullptr;
  std::vector<std::string> extensions; ///< Those allowed; empty allows all.
  std::vector<std::string> toolPasses; ///< Flags of spirv-opt.
  std::string entryPointName;
  uint32_t maxId = 0x3FFFFF;
  bool scalarBlockLayout = false;
  bool flattenResourceArrays = false;
  bool preserveBindings = false;
  bool preserveInterface = false;
  bool reflect = false;
  bool maximalReconvergence = false;
  bool vulkanMemoryModel = false;
  bool unknownImageFormat = false;
  bool invertY = false;
  bool dxPositionW = false;
  bool nonzeroBaseInstance = false;
  bool nonzeroBaseVertex = false;
  bool alphabeticalLocations = false;
  bool packLocations = false;
  bool debugFile = false;
  bool debugSource = false;
  bool debugLines = false;
  bool debugTool = false;
  bool debugVariables = false; ///< NonSemantic.Shader.DebugInfo.100 takes the place of OpSource and OpLine.

  Version version() const { return environment->version; }
};

llvm::ArrayRef<TargetOption> optionTable();

/// The environment that `request` asks for; null if it names none that exists.
const Environment *findEnvironment(const TargetRequest &request);

/// Gives nothing after an error.
std::optional<Options> parseOptions(const TargetRequest &request, const ir::ModuleOptions &moduleOptions,
                                    ir::Diagnostics &diagnostics);

} // namespace hlslc::spirv
