#pragma once

#include "backends/dxil/context.h"
#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

/// What creating a handle needs to know about each resource that the code uses.
struct ResourceTable {
  struct Entry {
    uint32_t id; ///< Within its class.
    uint32_t lowerBound, upperBound, space;
  };
  llvm::DenseMap<const ir::Global *, Entry> entries;
};

/// Adds the resources that Handle ops name to `info`, with their reflection.
ResourceTable declareResources(const Context &context, Symbols &symbols, ShaderInfo &info);

ResourceKind resourceKindOf(const ir::ResourceAttributes &attributes);

/// The two words that annotateHandle takes.
std::array<uint32_t, 2> resourceProperties(const ir::ResourceAttributes &attributes, bool isCoherent,
                                           bool hasCounter);

} // namespace hlslc::dxil
