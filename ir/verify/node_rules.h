#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Reports the code that a node's launch rules out, and the uses of objects that hold nothing. Calls must be
/// inlined.
void checkNodeCode(const Module &module, Diagnostics &diagnostics);

} // namespace hlslc::ir
