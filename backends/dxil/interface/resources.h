#pragma once

#include "backends/dxil/translation.h"
#include "backends/dxil/write/symbols.h"

namespace hlslc::dxil {

/// The registers of a resource. A library may leave them unassigned.
struct RegisterRange {
  uint32_t lowerBound, upperBound, space;
};
RegisterRange registersOf(const ir::Global &resource);

/// Reports what Direct3D does not allow of a resource with this type.
void checkResource(const Translation &translation, const ir::ResourceAttributes &attributes,
                   ir::SourceLoc loc);

/// The resources that are `used`, in the order that numbers them within their classes.
llvm::SmallVector<const ir::Global *, 16> usedResources(const ir::Module &module);

/// Adds those to `info`, with their reflection.
void declareResources(const Translation &translation, Symbols &symbols, ShaderInfo &info);

ResourceKind resourceKindOf(const ir::ResourceAttributes &attributes);

/// The two words that annotateHandle takes.
std::array<uint32_t, 2> resourceProperties(const ir::ResourceAttributes &attributes, bool isCoherent,
                                           bool hasCounter, bool isReorderCoherent = false);

} // namespace hlslc::dxil
