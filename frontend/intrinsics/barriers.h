// `Barrier(memory, semantics)`, whose first argument is a set of memory types, a resource or a node's
// records.
#pragma once

#include "frontend/intrinsics/table.h"

namespace hlslc::intrinsics {

bool checkBarrierFlags(const Candidate &candidate);

/// A barrier for one object of records orders all memory of its type, which is stronger.
ir::Value *emitGeneralBarrier(const Site &site);

} // namespace hlslc::intrinsics
