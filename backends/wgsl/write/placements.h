#pragma once

#include "backends/wgsl/compilation.h"

namespace hlslc::wgsl {

/// The document for PlacementsOutput, of a module that has been written.
std::string placementsJson(const Compilation &compilation);

} // namespace hlslc::wgsl
