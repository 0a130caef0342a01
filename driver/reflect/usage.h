// Which inputs, and which members of constant buffers, a module's code reads.
#pragma once

#include "ir/core/module.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::reflect {

class Usage {
public:
  explicit Usage(const ir::Module &module);

  bool mentions(const ir::Global &global) const { return mentioned.contains(&global); }
  bool readsMember(const ir::Global &block, uint32_t member) const;

private:
  static constexpr uint32_t AllMembers = ~0U;

  llvm::DenseSet<const ir::Value *> mentioned;
  /// By a block's global, or by its type where a handle could be of any such block.
  llvm::DenseSet<std::pair<const void *, uint32_t>> readMembers;
};

} // namespace hlslc::reflect
