#pragma once

#include "backends/spirv/context.h"

// What the linked copy of SPIRV-Tools does for us. It may be older than an extension that a module uses; the
// user is then told so, and the module is not refused.

namespace hlslc::spirv {

/// Reports what spirv-val would, at `loc`.
void validate(Context &context, Words module, ir::SourceLoc loc);

/// The module as spirv-dis would show it.
std::string disassemble(Context &context, Words module);

} // namespace hlslc::spirv
