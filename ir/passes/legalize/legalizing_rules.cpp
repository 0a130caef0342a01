// The rewrites that legal code needs: they remove what targets need not handle, and they settle the
// conditions and indices that choose a resource or give a texture offset.

#include "ir/passes/rewrite/rule.h"

namespace hlslc::ir {
namespace {

using enum Accuracy;

bool keepsType(const Match &m) { return m.type == m.a->type; }
bool givesBools(const Match &m) { return m.type->isBool(); }
bool onScalars(const Match &m) { return m.a->type->isScalar(); }

Value *onlyComponent(const Match &m) { return splatValue(m.a); }

Value *chosen(const Match &m) {
  const Value *condition = splatConstant(m.a);
  return !condition ? nullptr : condition->bits ? m.b : m.c;
}

constexpr Rule Rules[] = {
    // Direct3D defines this result, but its validator refuses the instruction.
    {Exact, "div|rem(a, 0)", "ones", onIntegers},
    {Exact, "mul|and(a, 0)", "0", notOnFloats},
    {Exact, "or(a, ones)", "ones"},
    {Exact, "abs(a)", "a", onUnsigned},
    // Unlike any other power, it is defined for negative numbers.
    {Exact, "pow(a, 2)", "mul(a, a)"},
    {Exact, "dot(a, b)", "mul(a, b)", onScalars},
    {Exact, "any|all(a)", onlyComponent},
    {Exact, "select(#a, b, c)", chosen},
    {Exact, "select(a, b, b)", "b"},
    {Exact, "select(a, b, undef)", "b"},
    {Exact, "select(a, undef, b)", "b"},
    {Exact, "select(undef, a, b)", "b"},
    {Exact, "convert|bitcast(a)", "a", keepsType},
    {Exact, "convert(a)", "ne(a, 0)", givesBools},
};

} // namespace

constexpr RuleTable LegalizingRules = Rules;

} // namespace hlslc::ir
