#pragma once

#include "ir/core/builder.h"

namespace hlslc::ir {

/// The result of a primitive componentwise op whose operands are all constants, or null if it has to run.
/// Where C++ leaves a result undefined, this gives Direct3D's.
Value *evaluate(Module &module, const Prototype &instruction);

/// `value` with zero for itself, or for each part of a constant, that is Undef. Validators refuse undefined
/// operands, and all targets should give one result for them.
Value *withoutUndef(Module &module, Value *value);

} // namespace hlslc::ir
