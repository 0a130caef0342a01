// The plugin's two targets.
#pragma once

#include "backends/api/target.h"

namespace hlslc::native {

/// LLVM IR as text, for any stage.
const Target &llvmTarget();

/// A compute shader as an object file for this machine.
const Target &cpuTarget();

} // namespace hlslc::native
