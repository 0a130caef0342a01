// Rewrite rules as data. pattern.h gives their notation.
#pragma once

#include "ir/passes/rewrite/folding_builder.h"
#include "ir/passes/rewrite/match.h"
#include "ir/passes/rewrite/pattern.h"

namespace hlslc::ir {

/// An instruction that fits a pattern. A constant operand of an op that commutes is on the right.
struct Match {
  FoldingBuilder &builder;
  Op op;
  const Type *type;
  Value *x, *y, *z; ///< Its operands.
  Value *a = nullptr, *b = nullptr, *c = nullptr, *d = nullptr;

  Module &module() const { return builder.module; }
  Value *make(Op other, Value *left, Value *right) const { return builder.op(other, {left, right}); }
  Value *bits(uint64_t value) const { return module().constant(type, value); }
  /// These use the spelling that the target has.
  Value *negate(Value *value) const;
  Value *complement(Value *value) const;
};

enum class Accuracy : uint8_t {
  Exact, ///< It keeps every result, NaNs and the sign of zero included.
  Fast,  ///< It is exact on integers. On floats it is not, so it leaves precise code alone.
};

struct Rule {
  using Condition = bool (*)(const Match &);
  /// Gives null where the rule does not hold.
  using Maker = Value *(*)(const Match &);

  consteval Rule(Accuracy accuracy, Pattern from, Pattern to, Condition when = nullptr)
      : accuracy(accuracy), from(from), to(to), when(when) {}
  consteval Rule(Accuracy accuracy, Pattern from, Maker make, Condition when = nullptr)
      : accuracy(accuracy), from(from), make(make), when(when) {}

  /// What replaces the instruction, or null.
  Value *apply(FoldingBuilder &builder, const Prototype &instruction) const;

  Accuracy accuracy;
  Pattern from;
  Pattern to;
  Maker make = nullptr;
  Condition when;
};

// Conditions on the type of `a`.
inline bool onFloats(const Match &match) { return match.a->type->isFloat(); }
inline bool onIntegers(const Match &match) { return match.a->type->isInteger(); }
inline bool onUnsigned(const Match &match) { return onIntegers(match) && !match.a->type->isSigned(); }
inline bool onBools(const Match &match) { return match.a->type->isBool(); }
inline bool notOnFloats(const Match &match) { return !onFloats(match); }

/// How the first operands of an instruction look; see `look`.
using Looks = std::array<uint64_t, 3>;
Looks looksOf(const Prototype &instruction);

/// Rules, with those of each op ready to hand. The first that applies wins.
class RuleTable {
public:
  template <size_t Count>
  consteval RuleTable(const Rule (&all)[Count]) : rules(all) {
    uint8_t size = 0;
    for (size_t op = 0; op < OpCount; starts[++op] = size)
      for (size_t rule = 0; rule < Count; ++rule)
        if (all[rule].from.roots.contains(static_cast<Op>(op)))
          byOp.at(size++) = {all[rule].from.operands, uint8_t(rule)};
  }

  Value *apply(FoldingBuilder &builder, const Prototype &instruction, const Looks &looks) const {
    const auto op = static_cast<size_t>(instruction.op);
    for (size_t index = starts[op]; index != starts[op + 1]; ++index) {
      const Entry &entry = byOp[index];
      // One branch, which is seldom taken, costs less than three that are hard to foresee.
      if (std::min({entry.looks[0] & looks[0], entry.looks[1] & looks[1], entry.looks[2] & looks[2]}) != 0)
        if (Value *result = rules[entry.rule].apply(builder, instruction))
          return result;
    }
    return nullptr;
  }

  llvm::ArrayRef<Rule> rules;

private:
  struct Entry {
    Looks looks;
    uint8_t rule;
  };

  std::array<uint8_t, OpCount + 1> starts = {};
  std::array<Entry, 160> byOp = {};
};

/// Those without which code may be illegal. They apply at every optimisation level.
extern const RuleTable LegalizingRules;
extern const RuleTable ArithmeticRules;
extern const RuleTable LogicRules;

/// A rule that is too large for a pattern. Gives what replaces the instruction, or null.
Value *foldBitReversal(FoldingBuilder &builder, const Prototype &instruction);

} // namespace hlslc::ir
