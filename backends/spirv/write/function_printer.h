#pragma once

#include "backends/spirv/write/instruction_printer.h"

namespace hlslc::spirv {

/// Appends a function that has been through every lowering to the module.
FunctionUses printFunction(ModuleTables &tables, const ir::Function &function);

} // namespace hlslc::spirv
