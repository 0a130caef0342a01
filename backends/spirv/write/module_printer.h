#pragma once

#include "backends/spirv/context.h"

namespace hlslc::spirv {

class BufferViews;

/// Encodes a module that has been through every lowering. The result is of no use after an error.
std::vector<uint32_t> printModule(Context &context, BufferViews &views);

} // namespace hlslc::spirv
