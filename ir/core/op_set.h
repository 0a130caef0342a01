#pragma once

#include "ir/core/ops.h"

#include <initializer_list>

namespace hlslc::ir {

class OpSet {
public:
  constexpr OpSet(std::initializer_list<Op> ops = {}) {
    for (Op op : ops)
      add(op);
  }

  /// From `first` to `last` inclusive, in the order of ops.def.
  static constexpr OpSet range(Op first, Op last) {
    OpSet set;
    for (auto op = static_cast<unsigned>(first); op <= static_cast<unsigned>(last); ++op)
      set.add(static_cast<Op>(op));
    return set;
  }

  constexpr void add(Op op) { words[wordOf(op)] |= bitOf(op); }
  constexpr bool contains(Op op) const { return (words[wordOf(op)] & bitOf(op)) != 0; }

  constexpr bool overlaps(const OpSet &other) const {
    for (unsigned word = 0; word < WordCount; ++word)
      if (words[word] & other.words[word])
        return true;
    return false;
  }

  constexpr OpSet operator|(OpSet other) const {
    for (unsigned word = 0; word < WordCount; ++word)
      other.words[word] |= words[word];
    return other;
  }

private:
  static constexpr unsigned WordCount = (OpCount + 63) / 64;
  static constexpr unsigned wordOf(Op op) { return static_cast<unsigned>(op) / 64; }
  static constexpr uint64_t bitOf(Op op) { return uint64_t{1} << static_cast<unsigned>(op) % 64; }

  uint64_t words[WordCount] = {};
};

} // namespace hlslc::ir
