#pragma once

#include "ir/core/globals.h"

// The names that reflection tools expect to find in a module.

namespace hlslc::spirv {

/// Of a buffer's block type, by which they know a cbuffer. `global` is null for a buffer from a heap.
std::string blockName(const ir::Global *global, const ir::ResourceAttributes &attributes);

/// The text of a resource's UserTypeGOOGLE decoration.
std::string userTypeName(const ir::Global &resource);

} // namespace hlslc::spirv
