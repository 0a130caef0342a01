#pragma once

#include "backends/wgsl/compilation.h"

namespace hlslc::wgsl {

/// Prints a lowered module. It adds to Compilation::extensions, and reports what passes WGSL's limits.
std::string writeModule(Compilation &compilation);

/// For -passes: what the lowerings have decided outside the IR, as comments.
std::string declarationsText(const Compilation &compilation);

} // namespace hlslc::wgsl
