// Two passes over one mesh must give the same depth. So a rewrite whose choice depends on the rest of a
// shader must leave alone all that a position or a depth is computed from.
#pragma once

#include "ir/passes/passes.h"

#include <optional>

namespace hlslc::ir {

struct PositionSources {
  bool givesDepth = false; ///< The function writes a position or a depth.
  Values floats;           ///< The arithmetic among the sources.
};

/// Nothing if no float of the function may be regrouped. No ValueMap may be live.
std::optional<PositionSources> findPositionSources(const PassContext &context, Function &function);

} // namespace hlslc::ir
