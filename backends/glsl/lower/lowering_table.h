#pragma once

#include "backends/glsl/compilation.h"

namespace hlslc::glsl {

/// The steps from a legal module to one that the writer can print, in order.
llvm::ArrayRef<ir::Lowering<Compilation>> loweringTable();

} // namespace hlslc::glsl
