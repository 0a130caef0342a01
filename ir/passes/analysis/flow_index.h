#pragma once

#include "ir/core/module.h"
#include "ir/core/value_map.h"

namespace hlslc::ir {

/// The edges that values do not carry themselves: from a construct to the terminators that name it, and from
/// a Var to its stores. With them, a pass can follow data backwards. It also has a mark for each value.
class FlowIndex {
public:
  using Visitor = llvm::function_ref<void(Value *)>;

  /// Also forwards every operand, and shows each instruction to `visit`.
  explicit FlowIndex(Function &function, Visitor visit = nullptr);

  /// The terminators whose target is a construct, or the stores into a Var.
  void forEachWriter(const Value *constructOrVar, Visitor visit);
  /// The values that a Result or a loop's Param can take.
  void forEachIncoming(const Value *merged, Visitor visit);

  /// Returns whether the mark is new.
  bool mark(Value *value) { return !std::exchange(entries[value].isMarked, true); }
  bool isMarked(const Value *value) { return entries.lookup(value).isMarked; }
  /// A small number for the value, for a table beside this one.
  uint32_t numberOf(Value *value) { return entries.numberOf(value); }

private:
  struct Entry {
    uint32_t lastLink = 0; ///< From 1.
    bool isMarked = false;
  };
  struct Link {
    Value *writer;
    uint32_t previous;
  };
  ValueMap<Entry> entries;
  std::vector<Link> links;
};

} // namespace hlslc::ir
