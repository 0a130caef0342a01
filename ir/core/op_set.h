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

  static constexpr OpSet all() {
    OpSet set;
    for (uint64_t &word : set.words)
      word = ~word;
    return set;
  }

  static constexpr OpSet of(std::initializer_list<OpFamily> families) {
    OpSet set;
    for (unsigned op = 0; op < OpCount; ++op)
      for (OpFamily family : families)
        if (familyOf(static_cast<Op>(op)) == family)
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

  constexpr OpSet operator-(OpSet other) const {
    for (unsigned word = 0; word < WordCount; ++word)
      other.words[word] = words[word] & ~other.words[word];
    return other;
  }

private:
  static constexpr unsigned WordCount = (OpCount + 63) / 64;
  static constexpr unsigned wordOf(Op op) { return static_cast<unsigned>(op) / 64; }
  static constexpr uint64_t bitOf(Op op) { return uint64_t{1} << static_cast<unsigned>(op) % 64; }

  uint64_t words[WordCount] = {};
};

/// The ops whose last operand is a ref to a whole variable that another ray shader sees.
inline constexpr OpSet PayloadOps = {Op::TraceRay,  Op::CallShader,    Op::ReportHit,     Op::HitTrace,
                                     Op::HitInvoke, Op::HitAttributes, Op::HitFromQueryAs};

/// The ops that compute numbers from numbers, and nothing else.
inline constexpr OpSet ComputingOps =
    OpSet::of({OpFamily::Arithmetic, OpFamily::Bitwise, OpFamily::BitScan, OpFamily::Comparison,
               OpFamily::FloatClass, OpFamily::Choice, OpFamily::Conversion, OpFamily::Rounding,
               OpFamily::Root, OpFamily::Transcendental, OpFamily::Algebra});

} // namespace hlslc::ir
