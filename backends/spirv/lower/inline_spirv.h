#pragma once

#include "backends/spirv/context.h"

namespace hlslc::spirv {

/// Declares the capabilities and extensions that inline SPIR-V asks for, and those that DXC would add
/// unasked. Returns where it is first used, if it is: only the validator can say whether such a module is
/// right.
std::optional<ir::SourceLoc> declareInlineSpirv(Context &context);

} // namespace hlslc::spirv
