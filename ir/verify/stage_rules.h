#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Reports the ops that an entry point's stage does not have. Calls must have been inlined.
void checkStages(const Module &module, Diagnostics &diagnostics);

/// Whether shaders of a stage may hold the instruction.
bool isAllowedIn(Stage stage, const Value &instruction);

} // namespace hlslc::ir
