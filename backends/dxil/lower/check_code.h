#pragma once

#include "backends/dxil/context.h"
#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

/// Reports, at its source line, what Microsoft's validator would refuse in a function that is lowered but for
/// its handles.
void checkCode(const Context &context, Symbols &symbols, const Unit &unit);

} // namespace hlslc::dxil
