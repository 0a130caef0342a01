#pragma once

#include "ir/core/value.h"

namespace hlslc::ir {

/// Whether two values are constants that are in order in every component, and if `strictly`, differ.
bool areOrdered(const Value *low, const Value *high, bool strictly);

} // namespace hlslc::ir
