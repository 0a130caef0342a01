#pragma once

#include "ir/core/builder.h"

namespace hlslc::ir {

/// Emits simpler ops that compute `instruction`, or gives null if it is primitive.
Value *expand(Builder &builder, const Prototype &instruction);

/// Emits a componentwise op or a Select once for each part of its result.
Value *splitByPart(Builder &builder, const Prototype &instruction);

} // namespace hlslc::ir
