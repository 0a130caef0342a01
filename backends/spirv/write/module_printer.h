#pragma once

#include "backends/spirv/compilation.h"

namespace hlslc::spirv {

/// Encodes a module that has been through every lowering. The result is of no use after an error.
std::vector<uint32_t> printModule(Compilation &compilation);

} // namespace hlslc::spirv
