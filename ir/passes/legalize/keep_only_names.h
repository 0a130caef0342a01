#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Cuts the debug information down to what findSourceNames needs, for a target that asked only for names. The
/// rest would nearly double the text that a plugin has to read.
void keepOnlyNames(Module &module);

} // namespace hlslc::ir
