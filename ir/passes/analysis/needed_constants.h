#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::ir {

/// Some code is legal only once it is folded: a texture offset must become a constant, a choice of resources
/// must be decided, and an op that the stage lacks must turn out to be dead. Gives the calls that would keep
/// a constant from getting there, if they stayed. It takes the front end's functions, with their variables
/// promoted; `stage` is absent if they may run in several.
llvm::DenseSet<const Value *> callsThatHideConstants(const Module &module, std::optional<Stage> stage);

} // namespace hlslc::ir
