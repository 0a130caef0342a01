#pragma once

#include "backends/glsl/compilation.h"

namespace hlslc::glsl {

/// Prints a module that has been through every lowering, and records the names that reflection reports.
std::string writeModule(Compilation &compilation);

} // namespace hlslc::glsl
