// How the scalars of a piece of memory map to the bits of the variable that lives in it.
#pragma once

#include "backends/dxil/debug/type_nodes.h"

#include <optional>

namespace hlslc::dxil {

struct StorageMap {
  struct Dimension {
    uint64_t stride, count;
  };

  /// In the variable, of the memory's first scalar.
  uint64_t offset = 0;
  /// Of the bits that the first run of neighbours covers.
  uint64_t size = 0;
  /// The innermost first. Empty if the memory is one run of the variable's bits.
  llvm::SmallVector<Dimension, 3> dimensions;
};

/// Takes from the front of `records` those that put one variable in one piece of memory.
llvm::ArrayRef<ir::DebugRecord> takeOneStorage(llvm::ArrayRef<ir::DebugRecord> &records);

/// Null if DXIL has no way to say what those records do: they must fill the memory, in a regular pattern.
std::optional<StorageMap> mapStorage(TypeNodes &types, llvm::ArrayRef<ir::DebugRecord> records);

/// Finds the variables that live in a struct with a column-major matrix. No pattern describes that, so their
/// types must.
void findStoredVariables(const ir::Module &module, TypeNodes &types);

} // namespace hlslc::dxil
