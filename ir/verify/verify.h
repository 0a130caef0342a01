#pragma once

#include "ir/core/module.h"
#include "ir/verify/contract.h"

namespace hlslc::ir {

/// Checks all that passes and targets assume, so that a module from a file is as safe as one from the front
/// end. If the module says that it is optimised, it must be legal too. Reports the first fault, at the source
/// location of what holds it, and returns false.
bool verifyModule(Module &module, Diagnostics &diagnostics);

/// The same, for a module that is between two passes.
bool verifyModule(Module &module, Diagnostics &diagnostics, const Contract &contract);

} // namespace hlslc::ir
