// Which variables of the source live in which memory, for the passes that take values out of memory.
#pragma once

#include "ir/core/debug_records.h"

namespace hlslc::ir {

/// Follows the debug records that a walk in program order meets. Several variables may share memory, as an
/// `inout` parameter does with its argument.
class Residents {
public:
  explicit Residents(DebugInfo &debug) : debug(debug) {}

  /// One that lives in memory must name the root of that.
  void note(const DebugRecord &record);
  /// Notes an instruction's records, and gives it those of the instructions that `remove` took away.
  void noteBefore(Value &instruction);
  /// Removes an instruction so that its records are not met again.
  void remove(Value &instruction);

  bool hasAny(const Value *root) const { return byRoot.contains(root); }
  /// Adds a record for each variable that changes as `value` is stored to the memory `root`, from `leaf` on.
  void describe(const Value *root, uint64_t leaf, Value *value, DebugRecords &records) const;

private:
  DebugInfo &debug;
  llvm::DenseMap<const Value *, DebugRecords> byRoot;
  llvm::DenseMap<uint64_t, llvm::SmallVector<const Value *, 1>> rootsByInstance;
  DebugId held = 0;
};

/// The same for one variable, whose record in that memory is `resident`.
void describeResident(const DebugRecord &resident, uint64_t leaf, Value *value, DebugRecords &records);

} // namespace hlslc::ir
