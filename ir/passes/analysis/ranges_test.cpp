#include "ir/passes/analysis/ranges.h"

#include "ir/evaluate/evaluate.h"

#include <doctest/doctest.h>

#include <random>

using namespace hlslc::ir;

namespace {

/// A range near zero or one of the type's ends, where arithmetic wraps, and a value within it.
std::pair<Range, Value *> pick(Module &module, const Type *type, std::mt19937_64 &random) {
  const Range all = Range::of(type);
  auto bound = [&] {
    const int64_t anchors[] = {all.low, 0, 0, 0, all.high / 2, all.high};
    const int64_t anchor = anchors[random() % std::size(anchors)];
    return std::clamp(anchor + int64_t(random() % 25) - 8, all.low, all.high);
  };
  const int64_t a = bound(), b = random() % 4 ? bound() : a;
  const Range range = {std::min(a, b), std::max(a, b)};
  const int64_t inner = range.low + int64_t(random() % (range.high - range.low + 1));
  return {range, module.constant(type, random() % 3 ? (random() % 2 ? a : b) : inner)};
}

bool holds(Range range, const Value *constant) {
  return range.contains({constant->intValue(), constant->intValue()});
}

} // namespace

TEST_CASE("the range of a result holds what the evaluator gives") {
  using enum Op;
  using enum ScalarKind;
  constexpr ScalarKind Kinds[] = {I32, U32, I16, U16};
  Module module;
  std::mt19937_64 random(1);
  for (Op op : {Add, Sub, Mul, Div, Rem, Min, Max, And, Or, Xor, Shl, Shr, Equal, NotEqual, Less, LessEqual,
                Greater, GreaterEqual, Convert}) {
    unsigned wrong = 0, narrow = 0;
    for (unsigned round = 0; round < 2000; ++round) {
      const Type *type = module.scalarType(Kinds[random() % 4]);
      const bool compares = familyOf(op) == OpFamily::Comparison;
      const Type *result = compares        ? module.boolType()
                           : op == Convert ? module.scalarType(Kinds[random() % 4])
                                           : type;
      const auto [left, a] = pick(module, type, random);
      const auto [right, b] = pick(module, type, random);
      const size_t count = op == Convert ? 1 : 2;
      const Range ranges[] = {left, right};
      Value *operands[] = {a, b};
      const Range range = rangeOfResult(op, result, llvm::ArrayRef(ranges, count));
      const Value *value = evaluate(module, {op, result, llvm::ArrayRef(operands, count)});
      narrow += !range.contains(Range::of(result));
      wrong += value && !holds(range, value);
      wrong += compares && !holds(rangeWhere(left, value->bits ? op : inverseOf(op), right), a);
    }
    CAPTURE(opInfo(op).name.str());
    CHECK(wrong == 0);
    CHECK(narrow > 40);
  }
}
