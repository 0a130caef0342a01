#pragma once

#include "backends/api/target.h"

namespace hlslc::glsl {

struct Version {
  uint32_t number = 450;
  bool isEs = false;

  /// Whether this is ESSL, and older than `least`.
  bool isEsBefore(uint32_t least) const { return isEs && number < least; }
  /// "GLSL 4.50" or "ESSL 3.10".
  std::string name() const;
};

/// -glsl-binding
struct PinnedBinding {
  std::string name;
  uint32_t slot = 0;
};

struct Options {
  Version version;
  bool flipsY = false;
  bool invertsY = false; ///< As for SPIR-V: only outputs change.
  bool remapsZ = false;
  bool dxPositionW = false;
  bool subtractsBaseVertex = false;
  uint32_t views = 2;
  ir::TessPartitioning partitioning = ir::TessPartitioning::None;
  ir::TessOutput tessOutput = ir::TessOutput::None;
  std::vector<PinnedBinding> bindings;
};

llvm::ArrayRef<TargetOption> optionTable();

/// Nothing if the request names a version that is not known.
std::optional<Version> findVersion(const TargetRequest &request);

std::optional<Options> parseOptions(const TargetRequest &request, ir::Diagnostics &diagnostics);

} // namespace hlslc::glsl
