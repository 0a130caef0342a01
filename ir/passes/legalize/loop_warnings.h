// The warnings that need to know how many turns a loop makes.
#pragma once

#include "ir/passes/passes.h"

namespace hlslc::ir {

/// For a loop that starts `turns` turns, before it is unrolled. Warns of an index that is then out of bounds,
/// and of an [unroll(n)] that DXC would cut short.
void checkTurns(PassContext &context, Construct &loop, uint64_t turns, bool hasIndices);

/// For a function in which nothing more will be unrolled.
void checkRolledLoops(PassContext &context, Function &function);

} // namespace hlslc::ir
