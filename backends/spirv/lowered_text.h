#pragma once

#include "backends/spirv/compilation.h"

namespace hlslc::spirv {

/// What -passes shows: the IR, with the capabilities and extensions so far. Comments give each Target op's
/// name and each descriptor's variable.
std::string loweredText(Compilation &compilation);

} // namespace hlslc::spirv
