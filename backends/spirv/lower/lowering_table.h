#pragma once

#include "backends/spirv/compilation.h"
#include "ir/passes/pass.h"

namespace hlslc::spirv {

/// Every step before the printer, in order.
llvm::ArrayRef<ir::Lowering<Compilation>> loweringTable();

} // namespace hlslc::spirv
