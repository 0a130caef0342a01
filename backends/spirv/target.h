#pragma once

#include "backends/api/target.h"

namespace hlslc::spirv {

/// SPIR-V for Vulkan, with DXC's interface.
const Target &target();

} // namespace hlslc::spirv
