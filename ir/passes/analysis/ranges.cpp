#include "ir/passes/analysis/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <functional>

namespace hlslc::ir {
namespace {

struct Relation {
  Op op, mirror, inverse;
};

const Relation &relationOf(Op op) {
  static constexpr Relation Relations[] = {
      {Op::Equal, Op::Equal, Op::NotEqual},      {Op::NotEqual, Op::NotEqual, Op::Equal},
      {Op::Less, Op::Greater, Op::GreaterEqual}, {Op::LessEqual, Op::GreaterEqual, Op::Greater},
      {Op::Greater, Op::Less, Op::LessEqual},    {Op::GreaterEqual, Op::LessEqual, Op::Less}};
  return *llvm::find_if(Relations, [&](const Relation &relation) { return relation.op == op; });
}

/// Exact results, cut to the type's width. They stay a range if they all wrap alike.
Range wrapped(Range exact, const Type *type) {
  const Range all = Range::of(type);
  const int64_t turns = (exact.low - all.low) & ~(all.high - all.low);
  const Range cut = {exact.low - turns, exact.high - turns};
  return all.contains(cut) ? cut : all;
}

/// For an operation that has its extremes where its operands have theirs.
template <class Operation>
Range atCorners(Range a, Range b, Operation operation) {
  auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low),
                                  operation(a.high, b.high)});
  return {low, high};
}

Range product(Range a, Range b, const Type *type) {
  auto bitsIn = [](Range range) { return std::bit_width(uint64_t(std::max(-range.low, range.high))); };
  return bitsIn(a) + bitsIn(b) > 60 ? Range::of(type) : wrapped(atCorners(a, b, std::multiplies()), type);
}

Range compared(Range a, Op comparison, Range b) {
  return {rangeWhere(a, inverseOf(comparison), b).isEmpty(), !rangeWhere(a, comparison, b).isEmpty()};
}

Range bitwise(Op op, Range a, Range b, const Type *type) {
  if (a.isSingle() && b.isSingle()) {
    const int64_t bits = op == Op::And ? a.low & b.low : op == Op::Or ? a.low | b.low : a.low ^ b.low;
    return {bits, bits};
  }
  if (op == Op::And && (a.low >= 0 || b.low >= 0))
    return {0, a.low < 0 ? b.high : b.low < 0 ? a.high : std::min(a.high, b.high)};
  if (a.low < 0 || b.low < 0)
    return Range::of(type);
  return {op == Op::Or ? std::max(a.low, b.low) : 0,
          int64_t(std::bit_ceil(uint64_t(a.high | b.high) + 1)) - 1};
}

Range ofTwo(Op op, const Type *type, Range a, Range b) {
  const Range all = Range::of(type), counts = {0, int64_t{bitWidth(type->scalar)} - 1};
  switch (op) {
  case Op::Add: return wrapped({a.low + b.low, a.high + b.high}, type);
  case Op::Sub: return wrapped({a.low - b.high, a.high - b.low}, type);
  case Op::Mul: return product(a, b, type);
  case Op::Div: return b.low > 0 ? atCorners(a, b, std::divides()) : all;
  case Op::Rem:
    return b.low > 0
               ? Range{std::clamp<int64_t>(a.low, 1 - b.high, 0), std::clamp<int64_t>(a.high, 0, b.high - 1)}
               : all;
  case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
  case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
  case Op::And:
  case Op::Or:
  case Op::Xor: return bitwise(op, a, b, type);
  case Op::Shl:
    return counts.contains(b) ? product(a, {int64_t{1} << b.low, int64_t{1} << b.high}, type) : all;
  case Op::Shr:
    return counts.contains(b) ? atCorners(a, b, [](int64_t value, int64_t count) { return value >> count; })
                              : all;
  default: return familyOf(op) == OpFamily::Comparison ? compared(a, op, b) : all;
  }
}

} // namespace

Range Range::of(const Type *type) {
  const int64_t count = int64_t{1} << bitWidth(type->scalar);
  return type->isSigned() ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

Range rangeOfResult(Op op, const Type *type, llvm::ArrayRef<Range> operands) {
  const Range all = Range::of(type), a = operands.empty() ? all : operands[0];
  switch (op) {
  case Op::Construct: {
    Range parts;
    for (Range part : operands)
      parts = parts | part;
    return parts;
  }
  case Op::Extract:
  case Op::NonUniform:
  case Op::Any:
  case Op::All: return a;
  case Op::Convert: return type->isBool() ? compared(a, Op::NotEqual, {0, 0}) : wrapped(a, type);
  case Op::Bitcast: return wrapped(a, type);
  case Op::Neg: return wrapped({-a.high, -a.low}, type);
  case Op::Not: return wrapped({~a.high, ~a.low}, type);
  case Op::Select: return a.isSingle() ? operands[a.low ? 1 : 2] : operands[1] | operands[2];
  case Op::Clamp: return ofTwo(Op::Min, type, ofTwo(Op::Max, type, a, operands[1]), operands[2]);
  default: return operands.size() == 2 ? ofTwo(op, type, a, operands[1]) : all;
  }
}

Range rangeWhere(Range left, Op comparison, Range right) {
  switch (comparison) {
  case Op::Equal: return left & right;
  case Op::Less: return left & Range{left.low, right.high - 1};
  case Op::LessEqual: return left & Range{left.low, right.high};
  case Op::Greater: return left & Range{right.low + 1, left.high};
  case Op::GreaterEqual: return left & Range{right.low, left.high};
  default:
    return right.isSingle() ? Range{left.low + (left.low == right.low), left.high - (left.high == right.low)}
                            : left;
  }
}

Op mirrorOf(Op comparison) { return relationOf(comparison).mirror; }
Op inverseOf(Op comparison) { return relationOf(comparison).inverse; }

} // namespace hlslc::ir
