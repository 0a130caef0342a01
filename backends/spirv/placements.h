#pragma once

#include "backends/spirv/compilation.h"

namespace hlslc::spirv {

/// The PlacementsOutput of a module that has been printed: its capabilities, extensions and locations.
std::string placementsJson(const Compilation &compilation);

} // namespace hlslc::spirv
