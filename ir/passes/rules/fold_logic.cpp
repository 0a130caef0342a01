// Rewrite rules for bits, comparisons, selects and conversions. All are exact, NaNs included.

#include "ir/passes/rewrite/expand.h"
#include "ir/passes/rules/match.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

bool isComparison(Op op) { return op >= Op::Equal && op <= Op::GreaterEqual; }

/// The comparison that holds with the operands swapped.
Op mirrored(Op op) {
  constexpr Op Mirrors[] = {Op::Equal, Op::NotEqual, Op::Greater, Op::GreaterEqual, Op::Less, Op::LessEqual};
  return Mirrors[static_cast<int>(op) - static_cast<int>(Op::Equal)];
}

/// The comparison that holds when this one does not, NaNs aside.
Op inverted(Op op) {
  constexpr Op Inverses[] = {Op::NotEqual, Op::Equal, Op::GreaterEqual, Op::Greater, Op::LessEqual, Op::Less};
  return Inverses[static_cast<int>(op) - static_cast<int>(Op::Equal)];
}

/// Whether inverting a comparison is exact: with a NaN, neither `a < b` nor `a >= b` holds.
bool isInvertible(const Value *value) {
  return isComparison(value->op) && (value->op <= Op::NotEqual || !value->operand(0)->type->isFloat());
}

bool areOpposites(Value *a, Value *b) {
  return complementOf(a) == b || complementOf(b) == a ||
         (isInvertible(a) && b->op == inverted(a->op) && llvm::equal(a->operands, b->operands));
}

/// The bool that `value` is the 0 or 1 of; or null.
Value *widenedBool(Value *value) {
  return value->op == Op::Convert && value->operand(0)->type->isBool() ? value->operand(0) : nullptr;
}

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

struct LogicRules : Rules {
  using Rules::Rules;

  Value *complement(Value *value) const {
    if (canEmit(Op::Not))
      return b.op(Op::Not, {value});
    return make(Op::Xor, value, module.constant(value->type, ~uint64_t{0}));
  }

  Value *complementRule() const {
    if (Value *original = complementOf(x))
      return original;
    if (isInvertible(x))
      return b.op(inverted(x->op), x->operands);
    return nullptr;
  }

  Value *bitwise() const {
    if (x == y)
      return op == Op::Xor ? number(0) : x;
    if (isNumber(y, 0))
      return op == Op::And ? y : x;
    if (isAllOnes(y))
      return op == Op::And ? x : op == Op::Or ? y : complementRule();
    if (y->isConstant() && hasConstant(x, op))
      return make(op, x->operand(0), make(op, x->operand(1), y));
    if (op != Op::Xor && x->op == op && llvm::is_contained(x->operands, y))
      return x;
    if (widenedBool(x) && widenedBool(y))
      return b.convert(make(op, widenedBool(x), widenedBool(y)), type->scalar);
    if (areOpposites(x, y))
      return module.constant(type, op == Op::And ? 0 : ~uint64_t{0});
    if (Value *mask = op == Op::And ? splatConstant(y) : nullptr) {
      uint64_t possible = possibleBits(x);
      if ((possible & mask->bits) == possible)
        return x;
      if ((possible & mask->bits) == 0)
        return number(0);
      // The unpacking of what was just packed.
      for (unsigned side = 0; x->op == Op::Or && side < 2; ++side)
        if ((possibleBits(x->operand(side)) & mask->bits) == 0)
          return make(Op::And, x->operand(1 - side), y);
    }
    return nullptr;
  }

  /// Compares `condition ? ifTrue : ifFalse` with y, all three being constants.
  Value *compareChoice(Value *condition, Value *ifTrue, Value *ifFalse) const {
    Value *whenTrue = splatConstant(make(op, ifTrue, y)), *whenFalse = splatConstant(make(op, ifFalse, y));
    if (!whenTrue || !whenFalse || condition->type != type)
      return nullptr;
    if (whenTrue == whenFalse)
      return module.constant(type, whenTrue->bits);
    return whenTrue->bits ? condition : complement(condition);
  }

  Value *compare() const {
    if (x->isConstant() && !y->isConstant())
      return make(mirrored(op), y, x);
    if (x == y && !x->type->isFloat())
      return number(op == Op::Equal || op == Op::LessEqual || op == Op::GreaterEqual);
    if (op <= Op::NotEqual && widenedBool(x) && widenedBool(y))
      return make(op, widenedBool(x), widenedBool(y));
    if (!y->isConstant())
      return nullptr;
    if (x->type->isBool())
      return compareChoice(x, number(1), number(0));
    if (widenedBool(x))
      return compareChoice(x->operand(0), module.number(x->type, 1), module.number(x->type, 0));
    if (x->op == Op::Select && x->operand(1)->isConstant() && x->operand(2)->isConstant())
      return compareChoice(x->operand(0), x->operand(1), x->operand(2));
    if (!x->type->isInteger())
      return nullptr;
    if (op <= Op::NotEqual && x->op == Op::Bitcast && x->operand(0)->type->isInteger())
      return make(op, x->operand(0), b.bitcast(y, x->operand(0)->type->scalar));
    if (op > Op::NotEqual && !x->type->isSigned() && isNumber(y, 0)) {
      if (op == Op::Less || op == Op::GreaterEqual)
        return number(op == Op::GreaterEqual);
      return make(op == Op::Greater ? Op::NotEqual : Op::Equal, x, y);
    }
    return nullptr;
  }

  Value *select() const {
    if (Value *condition = splatConstant(x))
      return condition->bits ? y : z;
    if (y == z || z->op == Op::Undef)
      return y;
    if (y->op == Op::Undef || x->op == Op::Undef)
      return z;
    if (Value *original = complementOf(x))
      return b.select(original, z, y);
    if (y->op == Op::Select && y->operand(0) == x)
      return b.select(x, y->operand(1), z);
    if (z->op == Op::Select && z->operand(0) == x)
      return b.select(x, y, z->operand(2));
    if (!type->isNumeric() || x->type != module.withScalar(type, ScalarKind::Bool))
      return nullptr;
    if (type->isBool()) {
      if (isNumber(z, 0) || z == x)
        return make(Op::And, x, y);
      if (isNumber(y, 1) || y == x)
        return make(Op::Or, x, z);
      if (isNumber(y, 0) && isNumber(z, 1))
        return complement(x);
    }
    if (type->isInteger() && isNumber(y, 1) && isNumber(z, 0))
      return b.convert(x, type->scalar);
    return nullptr;
  }

  /// Whether every value of one kind is a value of the other.
  static bool isLossless(ScalarKind from, ScalarKind to) {
    if (isMinPrecision(to) || isFloat(from) != isFloat(to))
      return from == ScalarKind::Bool;
    return bitWidth(from) < bitWidth(to)
               ? isSigned(from) <= isSigned(to)
               : isMinPrecision(from) && bitWidth(to) == 32 && isSigned(from) == isSigned(to);
  }

  Value *convert() const {
    if (type == x->type)
      return x;
    if (type->isBool())
      return make(Op::NotEqual, x, module.zero(x->type));
    if (x->op == Op::Convert && isLossless(x->operand(0)->type->scalar, x->type->scalar) &&
        (x->operand(0)->type == type || x->operand(0)->type->isBool()))
      return b.convert(x->operand(0), type->scalar);
    if (x->op == Op::Select && x->operand(1)->isConstant() && x->operand(2)->isConstant())
      return b.select(x->operand(0), b.convert(x->operand(1), type->scalar),
                      b.convert(x->operand(2), type->scalar));
    if (x->op == Op::Trunc && type->isInteger())
      return b.convert(x->operand(0), type->scalar);
    return nullptr;
  }

  Value *bitcast() const {
    if (type == x->type)
      return x;
    if (x->op == Op::Bitcast)
      return b.bitcast(x->operand(0), type->scalar);
    if (widenedBool(x) && x->type->isInteger() && type->isInteger())
      return b.convert(x->operand(0), type->scalar);
    return nullptr;
  }

  Value *halfToFloat() const {
    Value *mask = x->op == Op::And ? splatConstant(x->operand(1)) : nullptr;
    return mask && (mask->bits & 0xFFFF) == 0xFFFF ? b.emit(op, type, {x->operand(0)}) : nullptr;
  }
};

} // namespace

Value *foldLogic(FoldingBuilder &builder, const Prototype &instruction) {
  LogicRules rules(builder, instruction);
  switch (instruction.op) {
  case Op::And:
  case Op::Or:
  case Op::Xor: return rules.bitwise();
  case Op::Not: return rules.complementRule();
  case Op::Select:
    if (Value *simpler = rules.select())
      return simpler;
    if (rules.type->isAggregate() || rules.type->isMatrix() || rules.x->op == Op::ConstantComposite)
      return splitByPart(builder, instruction);
    return nullptr;
  case Op::Any:
  case Op::All:
    if (Value *scalar = splatValue(rules.x))
      return scalar;
    return rules.x->type->isMatrix() ? expand(builder, instruction) : nullptr;
  case Op::Convert: return rules.convert();
  case Op::Bitcast: return rules.bitcast();
  case Op::HalfToFloat: return rules.halfToFloat();
  default: return isComparison(instruction.op) ? rules.compare() : nullptr;
  }
}

} // namespace hlslc::ir
