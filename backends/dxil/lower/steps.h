#pragma once

#include "backends/dxil/translation.h"
#include "ir/passes/pass.h"

namespace hlslc::dxil {

/// The lowerings, in their order. The last leaves only what the printer knows.
llvm::ArrayRef<ir::Lowering<const Translation>> steps();

} // namespace hlslc::dxil
