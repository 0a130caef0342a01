#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Reports the ops that an entry point's stage does not have. Calls must have been inlined.
void checkStages(const Module &module, Diagnostics &diagnostics);

} // namespace hlslc::ir
