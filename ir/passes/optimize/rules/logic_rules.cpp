// Rewrite rules for bits, comparisons, selects and conversions.

#include "ir/passes/analysis/ranges.h"
#include "ir/passes/rewrite/rule.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

using enum Accuracy;

/// The bits that can be set in any component of an integer.
uint64_t possibleBits(Value *value, unsigned depth = 0) {
  uint64_t all = llvm::maskTrailingOnes<uint64_t>(bitWidth(value->type->scalar));
  if (Value *scalar = splatConstant(value))
    return scalar->bits;
  if (depth == 4 || isMinPrecision(value->type->scalar))
    return all;
  auto of = [&](unsigned index) { return possibleBits(value->operand(index), depth + 1); };
  Value *count = value->operands.size() == 2 ? splatConstant(value->operand(1)) : nullptr;
  switch (value->op) {
  case Op::And: return of(0) & of(1);
  case Op::Or:
  case Op::Xor: return of(0) | of(1);
  case Op::Select: return of(1) | of(2);
  case Op::Shl: return count && count->bits < 64 ? of(0) << count->bits & all : all;
  case Op::Shr: return count && count->bits < 64 && !value->type->isSigned() ? of(0) >> count->bits : all;
  case Op::FloatToHalf: return 0xFFFF;
  case Op::Bitcast: return value->operand(0)->type->isInteger() ? of(0) : all;
  case Op::Convert: {
    const Type *from = value->operand(0)->type;
    return from->isFloat() || from->isSigned() ? all : of(0) & all;
  }
  default: return all;
  }
}

Value *applyMask(const Match &m) {
  const Value *mask = splatConstant(m.b);
  if (!mask)
    return nullptr;
  uint64_t possible = possibleBits(m.a);
  return (possible & mask->bits) == possible ? m.a : (possible & mask->bits) == 0 ? m.bits(0) : nullptr;
}

bool masksAway(const Match &m, Value *value) {
  return splatConstant(m.c) && (possibleBits(value) & splatConstant(m.c)->bits) == 0;
}
bool masksAwayFirst(const Match &m) { return masksAway(m, m.a); }
bool masksAwaySecond(const Match &m) { return masksAway(m, m.b); }

bool keepsLowHalf(const Match &m) {
  return splatConstant(m.b) && (splatConstant(m.b)->bits & 0xFFFF) == 0xFFFF;
}

bool onBoolPair(const Match &m) { return onBools(m) && m.b->type->isBool(); }

/// With a NaN, neither `a < b` nor `a >= b` holds.
bool isInvertible(const Match &m) { return m.x->op == Op::Equal || m.x->op == Op::NotEqual || !onFloats(m); }
bool areOpposites(const Match &m) { return isInvertible(m) && m.y->op == inverseOf(m.x->op); }
Value *inverse(const Match &m) { return m.make(inverseOf(m.x->op), m.a, m.b); }
Value *mirror(const Match &m) { return m.b->isConstant() ? nullptr : m.make(mirrorOf(m.op), m.b, m.a); }

/// Compares `a ? ifTrue : ifFalse` with y, all three being constants.
Value *compareChoice(const Match &m, Value *ifTrue, Value *ifFalse) {
  Value *whenTrue = splatConstant(m.make(m.op, ifTrue, m.y));
  Value *whenFalse = splatConstant(m.make(m.op, ifFalse, m.y));
  if (!whenTrue || !whenFalse || m.a->type != m.type)
    return nullptr;
  if (whenTrue == whenFalse)
    return m.bits(whenTrue->bits);
  return whenTrue->bits ? m.a : m.complement(m.a);
}

Value *compareBool(const Match &m) {
  return compareChoice(m, m.module().number(m.x->type, 1), m.module().number(m.x->type, 0));
}

Value *compareSelect(const Match &m) { return compareChoice(m, m.b, m.c); }

Value *compareBeforeCast(const Match &m) {
  return m.x->type->isInteger() ? m.make(m.op, m.a, m.builder.bitcast(m.b, m.a->type->scalar)) : nullptr;
}

bool choosesBools(const Match &m) { return m.type == m.a->type; }
bool choosesIntegers(const Match &m) {
  return m.type->isInteger() && m.a->type == m.module().withScalar(m.type, ScalarKind::Bool);
}

/// Whether every value of one kind is a value of the other.
bool isLossless(ScalarKind from, ScalarKind to) {
  if (isMinPrecision(to) || isFloat(from) != isFloat(to))
    return from == ScalarKind::Bool;
  return bitWidth(from) < bitWidth(to)
             ? isSigned(from) <= isSigned(to)
             : isMinPrecision(from) && bitWidth(to) == 32 && isSigned(from) == isSigned(to);
}

bool needsNoFirstStep(const Match &m) {
  return isLossless(m.a->type->scalar, m.x->type->scalar) && (m.a->type == m.type || onBools(m));
}

bool givesIntegers(const Match &m) { return m.type->isInteger(); }
bool recastsBool(const Match &m) { return onBools(m) && m.x->type->isInteger() && givesIntegers(m); }

constexpr Rule Rules[] = {
    {Exact, "~~a", "a"},
    {Exact, "~Comparison(a, b)", inverse, isInvertible},

    {Exact, "and|or(a, a)", "a"},
    {Exact, "xor(a, a)", "0"},
    {Exact, "or|xor(a, 0)", "a"},
    {Exact, "and(a, ones)", "a"},
    {Exact, "and|or|xor(same(a, #b), #c)", "same(a, same(b, c))"},
    {Exact, "and|or(same(a, b), a)", "x"},
    {Exact, "and|or(same(a, b), b)", "x"},
    {Exact, "and|or|xor(convert(a), convert(b))", "convert(same(a, b))", onBoolPair},
    {Exact, "and(a, ~a)", "0"},
    {Exact, "and(~a, a)", "0"},
    {Exact, "and(Comparison(a, b), Comparison(a, b))", "0", areOpposites},
    {Exact, "or|xor(a, ~a)", "ones"},
    {Exact, "or|xor(~a, a)", "ones"},
    {Exact, "or|xor(Comparison(a, b), Comparison(a, b))", "ones", areOpposites},
    {Exact, "and(a, #b)", applyMask},
    // The unpacking of what was just packed.
    {Exact, "and(or(a, b), #c)", "and(b, c)", masksAwayFirst},
    {Exact, "and(or(a, b), #c)", "and(a, c)", masksAwaySecond},

    {Exact, "Comparison(#a, b)", mirror},
    {Exact, "eq|le|ge(a, a)", "1", notOnFloats},
    {Exact, "ne|lt|gt(a, a)", "0", notOnFloats},
    {Exact, "eq|ne(convert(a), convert(b))", "same(a, b)", onBoolPair},
    {Exact, "eq|ne(a, #b)", compareBool, onBools},
    {Exact, "Comparison(convert(a), #b)", compareBool, onBools},
    {Exact, "Comparison(select(a, #b, #c), #d)", compareSelect},
    {Exact, "eq|ne(bitcast(a), #b)", compareBeforeCast, onIntegers},
    {Exact, "lt(a, 0)", "0", onUnsigned},
    {Exact, "ge(a, 0)", "1", onUnsigned},
    {Exact, "gt(a, 0)", "ne(a, 0)", onUnsigned},
    {Exact, "le(a, 0)", "eq(a, 0)", onUnsigned},

    {Exact, "select(~a, b, c)", "select(a, c, b)"},
    {Exact, "select(a, select(a, b, c), d)", "select(a, b, d)"},
    {Exact, "select(a, b, select(a, c, d))", "select(a, b, d)"},
    {Exact, "select(a, b, 0)", "and(a, b)", choosesBools},
    {Exact, "select(a, b, a)", "and(a, b)"},
    {Exact, "select(a, 1, b)", "or(a, b)", choosesBools},
    {Exact, "select(a, a, b)", "or(a, b)"},
    {Exact, "select(a, 0, 1)", "~a", choosesBools},
    {Exact, "select(a, 1, 0)", "convert(a)", choosesIntegers},

    {Exact, "convert(convert(a))", "convert(a)", needsNoFirstStep},
    {Exact, "convert(select(a, #b, #c))", "select(a, convert(b), convert(c))"},
    {Exact, "convert(trunc(a))", "convert(a)", givesIntegers},
    {Exact, "bitcast(bitcast(a))", "bitcast(a)"},
    {Exact, "bitcast(convert(a))", "convert(a)", recastsBool},
    {Exact, "half_to_float(and(a, #b))", "same(a)", keepsLowHalf},
};

} // namespace

constexpr RuleTable LogicRules = Rules;

} // namespace hlslc::ir
