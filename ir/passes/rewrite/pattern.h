// The notation of rewrite rules, which is read while the compiler is built.
//
//   add(p, q)    an op, by its name in the op table     min|max(p, q)  either op; only at the root
//   Rounding(p)  any op of that family                  same(p, q)     the op at the root
//   a b c d      any value; the same one each time      #a             the same, if it is a constant
//   0 -1 ones    that number in every component         undef          an undefined value
//   -p  ~p       a negation or a complement, in either spelling
//   x y z        the root's operands; only in a result
#pragma once

#include "ir/core/op_set.h"

#include <array>
#include <string_view>

namespace hlslc::ir {

struct PatternNode {
  enum Kind : uint8_t {
    Operation,
    Family,
    Same,
    Negation,
    Complement,
    Variable,
    Constant,
    Operand,
    Number,
    AllOnes,
    Undef
  };

  Kind kind = Undef;
  uint8_t operandCount = 0;
  int16_t value = 0; ///< The op, the family, the number, or the position of the variable or operand.

  constexpr Op op() const { return static_cast<Op>(value); }
  constexpr OpFamily family() const { return static_cast<OpFamily>(value); }
};

/// What a quick look at an operand shows, as a set: its op, or for a constant which numbers it is. Several
/// ops share a bit.
namespace look {
constexpr uint64_t Constant = 1, AllOnes = 2, Anything = ~uint64_t{0};
/// From -1 to 2.
constexpr uint64_t number(int value) { return uint64_t{4} << (value + 1); }
constexpr uint64_t op(Op op) { return uint64_t{64} << static_cast<unsigned>(op) % 58; }
} // namespace look

/// Has no definition, so a pattern that calls it stops the build.
void patternIsMalformed();

/// A tree, with each node before its operands.
class Pattern {
public:
  constexpr Pattern() = default;
  consteval Pattern(const char *source) : text(source) {
    std::string_view rest = text;
    roots = parse(rest, true);
    if (!rest.empty())
      patternIsMalformed();
  }

  const char *text = nullptr;
  std::array<PatternNode, 8> nodes = {};
  uint8_t size = 0;
  /// The ops that a match can have at its root, and how its operands can look.
  OpSet roots;
  std::array<uint64_t, 3> operands = {look::Anything, look::Anything, look::Anything};

private:
  static consteval bool take(std::string_view &rest, std::string_view word) {
    return rest.starts_with(word) && (rest.remove_prefix(word.size()), true);
  }

  static consteval std::string_view takeName(std::string_view &rest) {
    std::string_view name = rest.substr(0, rest.find_first_of("|(,)"));
    rest.remove_prefix(name.size());
    return name;
  }

  static consteval PatternNode nodeNamed(std::string_view name) {
    if (name == "same" || name == "ones" || name == "undef")
      return {name == "same"   ? PatternNode::Same
              : name == "ones" ? PatternNode::AllOnes
                               : PatternNode::Undef};
    for (auto [kind, letters] :
         {std::pair<PatternNode::Kind, std::string_view>(PatternNode::Variable, "abcd"),
          {PatternNode::Operand, "xyz"},
          {PatternNode::Number, "012"}})
      if (name.size() == 1 && letters.find(name) != letters.npos)
        return {kind, 0, static_cast<int16_t>(letters.find(name))};
    for (size_t op = 0; op < OpCount; ++op)
      if (OpTable[op].name.size() == name.size() && name == OpTable[op].name.data())
        return {PatternNode::Operation, 0, static_cast<int16_t>(op)};
    std::string_view families = enumeratorList(OpFamily{}).data();
    for (int16_t family = 0; !families.empty(); ++family, take(families, ", "))
      if (takeName(families) == name)
        return {PatternNode::Family, 0, family};
    patternIsMalformed();
    return {};
  }

  static consteval OpSet opsOf(PatternNode node) {
    switch (node.kind) {
    case PatternNode::Operation: return {node.op()};
    case PatternNode::Family: return OpSet::of({node.family()});
    case PatternNode::Negation: return {Op::Neg, Op::Sub};
    case PatternNode::Complement: return {Op::Not, Op::Xor};
    case PatternNode::Constant:
    case PatternNode::Number:
    case PatternNode::AllOnes: return {Op::Constant, Op::ConstantComposite};
    case PatternNode::Undef: return {Op::Undef};
    case PatternNode::Same:
    case PatternNode::Variable:
    case PatternNode::Operand: break;
    }
    return OpSet::all();
  }

  static consteval uint64_t looksOf(PatternNode node, const OpSet &ops) {
    if (node.kind == PatternNode::Number)
      return look::number(node.value);
    if (node.kind == PatternNode::AllOnes)
      return look::AllOnes;
    uint64_t looks = 0;
    for (unsigned op = 0; op < OpCount; ++op)
      if (ops.contains(Op(op)))
        looks |=
            Op(op) == Op::Constant || Op(op) == Op::ConstantComposite ? look::Constant : look::op(Op(op));
    return looks;
  }

  /// Appends one tree, and gives the ops that it can match.
  consteval OpSet parse(std::string_view &rest, bool isRoot) {
    PatternNode &node = nodes.at(size++);
    if (take(rest, "-1")) {
      node = {PatternNode::Number, 0, -1};
    } else if (take(rest, "#")) {
      node = {PatternNode::Constant, 0, nodeNamed(takeName(rest)).value};
    } else if (rest[0] == '-' || rest[0] == '~') {
      node = {rest[0] == '-' ? PatternNode::Negation : PatternNode::Complement, 1};
      parse(rest = rest.substr(1), false);
    } else {
      node = nodeNamed(takeName(rest));
    }
    OpSet ops = node.kind == PatternNode::Same ? roots : opsOf(node);
    for (; isRoot && take(rest, "|"); node.kind = PatternNode::Same)
      ops = ops | opsOf(nodeNamed(takeName(rest)));
    if (isRoot)
      roots = ops;
    if (take(rest, "(")) {
      do {
        const PatternNode &top = nodes.at(size);
        const OpSet operand = parse(rest, false);
        if (isRoot)
          operands.at(node.operandCount) = looksOf(top, operand);
        ++node.operandCount;
      } while (take(rest, ", "));
      if (!take(rest, ")"))
        patternIsMalformed();
    }
    return ops;
  }
};

} // namespace hlslc::ir
