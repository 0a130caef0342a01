#pragma once

#include "backends/spirv/compilation.h"

// What the linked copy of SPIRV-Tools does for us. It may be older than an extension that a module uses; the
// user is then told so, and the module is not refused.

namespace hlslc::spirv {

/// Reports what spirv-val would, at `loc`.
void validate(Compilation &compilation, Words module, ir::SourceLoc loc);

/// Runs the passes of -Oconfig.
void runToolPasses(Compilation &compilation, std::vector<uint32_t> &module);

/// As the specification spells it, or its number if the library does not know it.
std::string capabilityName(uint32_t capability);

/// The module as spirv-dis would show it.
std::string disassemble(Compilation &compilation, Words module);

} // namespace hlslc::spirv
