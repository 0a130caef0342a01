#pragma once

#include "backends/dxil/context.h"
#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

/// Prints a lowered function's regions as a control-flow graph with one return.
void printFunction(const Context &context, Symbols &symbols, const ir::Function &function);

} // namespace hlslc::dxil
