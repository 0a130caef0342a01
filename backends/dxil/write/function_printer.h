#pragma once

#include "backends/dxil/translation.h"
#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

class DebugWriter;

/// Prints a lowered function's regions as a control-flow graph with one return.
void printFunction(const ir::Module &module, Symbols &symbols, const Routine &routine, DebugWriter *debug);

} // namespace hlslc::dxil
