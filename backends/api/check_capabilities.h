#pragma once

#include "ir/core/module.h"
#include "ir/core/target_description.h"
#include "ir/passes/pass.h"

namespace hlslc {

/// Reports what an optimised module needs and the target lacks. It runs before every target, as a `.hir` file
/// may have been made for another, and as only the code that is left says which types and memory are used.
void checkCapabilities(const ir::Module &module, const TargetDescription &target,
                       ir::Diagnostics &diagnostics);

/// The same, after splitting the long vectors if the target has none, and expanding the Base ops that it does
/// not take.
void fitToTarget(ir::Module &module, const TargetDescription &target, const ir::PassControl &passes,
                 ir::Diagnostics &diagnostics);

} // namespace hlslc
