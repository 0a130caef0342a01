// Records often say again what a variable already holds: where paths meet, and when a whole struct is written
// for the sake of one member. Leaving those out makes a debug module far smaller.
#pragma once

#include "backends/dxil/binary/model/module.h"
#include "ir/core/debug_info.h"

namespace hlslc::dxil {

/// What the last dbg.value of each scalar of one function's variables said, and where.
class ShownValues {
public:
  /// Notes that one leaf of the record's variable is `value` in `region`. Returns false if every path to
  /// there has said so already.
  bool change(const ir::DebugRecord &record, uint32_t leaf, const Value *value, const ir::Region *region);
  /// Something else was said of the record's leaves.
  void forget(const ir::DebugRecord &record);
  void clear() { variables.clear(); }

private:
  struct Shown {
    const Value *value = nullptr;
    const ir::Region *region = nullptr;
  };
  /// By instance, and then by leaf.
  llvm::DenseMap<uint64_t, llvm::SmallVector<Shown, 1>> variables;
};

} // namespace hlslc::dxil
