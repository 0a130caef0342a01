// Checks a shader against its root signature, as Direct3D 12 does when it makes a pipeline.
#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// A range of registers that a shader uses.
struct ResourceUse {
  std::string name; ///< Empty if it is not known.
  SourceLoc loc;
  DescriptorKind kind = DescriptorKind::SRV;
  uint32_t space = 0;
  uint32_t firstRegister = 0;
  uint32_t count = 1; ///< 1 for an unbounded array, of which only the start must be bound.
  /// A texture, a typed buffer, or a buffer with a counter: a bare address does not describe it.
  bool needsTable = false;
  /// Of a constant buffer: the end of the last byte that is read, or 0.
  uint32_t bytesRead = 0;
};

/// Reports each use that is not bound, or not visible to `stage`.
void checkRootBindings(const RootSignature &signature, Stage stage, llvm::ArrayRef<ResourceUse> uses,
                       Diagnostics &diagnostics);

/// Checks each entry point that has a root signature. The module is optimised, and has Direct3D's bindings.
void checkRootBindings(const Module &module, Diagnostics &diagnostics);

/// Warns, under -Wall, of a global signature that costs more than Direct3D's 64 DWORDs.
void checkRootSignatureCost(const RootSignature &signature, SourceLoc loc, Diagnostics &diagnostics);

} // namespace hlslc::ir
