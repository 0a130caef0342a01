// Debug records follow a variable to the storage that `lowerMemory` gives it.
#pragma once

#include "ir/core/module.h"

#include <optional>

namespace hlslc::dxil {

/// Where the scalars of one old variable are now.
struct StoredScalars {
  /// One for each component of its vectors or matrices if it was split, and otherwise one. Null stands for
  /// what is no longer stored.
  llvm::SmallVector<ir::Value *, 4> roots;
  bool isSplit = false;
};

/// `find` gives nothing for memory that stays as it was.
void moveRecords(ir::Module &module, llvm::function_ref<std::optional<StoredScalars>(ir::Value *root)> find);

} // namespace hlslc::dxil
