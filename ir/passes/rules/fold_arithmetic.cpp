// Rewrite rules for arithmetic. A constant operand of a commutative op is already on the right. A rule is
// exact unless it asks for `fast`.

#include "ir/passes/rewrite/expand.h"
#include "ir/passes/rules/match.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>

namespace hlslc::ir {
namespace {

struct ArithmeticRules : Rules {
  using Rules::Rules;

  Value *negate(Value *value) const {
    return canEmit(Op::Neg) || value->isConstant() ? b.op(Op::Neg, {value}) : b.sub(number(-0.0), value);
  }
  Value *negated(Value *value) const {
    return value->op == Op::Neg || canMerge(value) ? negationOf(value) : nullptr;
  }
  /// Folding constants together must not overflow where the original did not.
  static bool isModest(Value *constant) {
    if (constant->op == Op::ConstantComposite)
      return llvm::all_of(constant->operands, isModest);
    if (constant->op != Op::Constant || !constant->type->isFloat())
      return constant->op == Op::Constant;
    double size = std::fabs(constant->floatValue());
    bool isHalf = constant->type->scalar == ScalarKind::F16 || constant->type->scalar == ScalarKind::MinF16;
    return size > (isHalf ? 6.2e-5 : 1.2e-38) && size < (isHalf ? 65504 : 3.4e38);
  }
  std::optional<unsigned> unsignedPowerOfTwo() const {
    Value *scalar = type->isInteger() && !type->isSigned() ? splatConstant(y) : nullptr;
    if (scalar && std::has_single_bit(scalar->bits))
      return std::countr_zero(scalar->bits);
    return std::nullopt;
  }

  Value *add() const {
    if (fast && isNumber(y, 0))
      return x;
    if (y->isConstant() && hasConstant(x, Op::Add))
      return b.add(x->operand(0), b.add(x->operand(1), y));
    if (y->isConstant() && x->op == Op::Sub && x->operand(0)->isConstant() && canMerge(x))
      return b.sub(b.add(x->operand(0), y), x->operand(1));
    if (Value *positive = negated(y))
      return b.sub(x, positive);
    if (Value *positive = negated(x))
      return b.sub(y, positive);
    // (a - y) + y is how shaders round and compensate, so only integers cancel.
    if (type->isInteger() && x->op == Op::Sub && x->operand(1) == y)
      return x->operand(0);
    if (type->isInteger() && y->op == Op::Sub && y->operand(1) == x)
      return y->operand(0);
    return nullptr;
  }

  Value *subtract() const {
    if (y->isConstant())
      return isNumber(y, 0) && fast ? x : b.add(x, negate(y));
    if (Value *positive = negated(y))
      return b.add(x, positive);
    if (x->isConstant() && hasConstant(y, Op::Add))
      return b.sub(b.sub(x, y->operand(1)), y->operand(0));
    if (x->isConstant() && y->op == Op::Sub && y->operand(0)->isConstant() && canMerge(y))
      return b.add(y->operand(1), b.sub(x, y->operand(0)));
    if (fast && isNumber(x, 0) && y->op == Op::Sub && canMerge(y))
      return b.sub(y->operand(1), y->operand(0));
    if (fast && x == y)
      return number(0);
    if (type->isInteger() && x->op == Op::Add && llvm::is_contained(x->operands, y))
      return x->operand(x->operand(0) == y);
    return nullptr;
  }

  Value *multiply() const {
    if (isNumber(y, 1))
      return x;
    if (fast && isNumber(y, 0))
      return y;
    if (isNumber(y, -1))
      return negate(x);
    if (y->isConstant() && hasConstant(x, Op::Mul))
      if (Value *product = b.mul(x->operand(1), y); isModest(product))
        return b.mul(x->operand(0), product);
    if (y->isConstant() && hasConstant(x, Op::Shl))
      return b.mul(x->operand(0), make(Op::Shl, y, x->operand(1)));
    Value *positive = negated(x);
    if (positive && (y->isConstant() || negated(y)))
      return b.mul(positive, negate(y));
    return nullptr;
  }

  Value *divide() const {
    if (isNumber(y, 1))
      return x;
    // Direct3D defines this result, but its validator refuses the instruction.
    if (type->isInteger() && isNumber(y, 0))
      return module.constant(type, ~uint64_t{0});
    if (auto shift = unsignedPowerOfTwo())
      return make(Op::Shr, x, module.constant(type, *shift));
    if (!type->isFloat() || !fast)
      return nullptr;
    if (y->isConstant() && type->scalar != ScalarKind::F64)
      if (Value *reciprocal = b.div(number(1), y); isModest(reciprocal))
        return b.mul(x, reciprocal);
    if (isNumber(x, 0))
      return x;
    if (isNumber(x, 1) && y->op == Op::Sqrt && canMerge(y) && canEmit(Op::Rsqrt))
      return b.op(Op::Rsqrt, {y->operand(0)});
    return nullptr;
  }

  Value *remainder() const {
    if (type->isInteger() && isNumber(y, 0))
      return module.constant(type, ~uint64_t{0});
    if (auto shift = unsignedPowerOfTwo())
      return make(Op::And, x, module.constant(type, (uint64_t{1} << *shift) - 1));
    return nullptr;
  }

  Value *shift() const {
    if (isNumber(y, 0) || isNumber(x, 0))
      return x;
    Value *count = splatConstant(y);
    if (count && op == Op::Shl && hasConstant(x, Op::Mul))
      return b.mul(x->operand(0), make(Op::Shl, x->operand(1), y));
    Value *earlier = count && x->op == op ? splatConstant(x->operand(1)) : nullptr;
    // A target may keep only 16 bits of a min-precision value, and then cannot shift it further at once.
    unsigned width = isMinPrecision(type->scalar) ? 16 : bitWidth(type->scalar);
    if (earlier && earlier->bits + count->bits < width)
      return make(op, x->operand(0), b.add(x->operand(1), y));
    return count && op == Op::Shl && hasConstant(x, Op::And) ? moveField(count->bits) : nullptr;
  }

  /// `((a >> from) & mask) << to` needs one shift at most.
  Value *moveField(uint64_t to) const {
    Value *shifted = x->operand(0);
    Value *from = shifted->op == Op::Shr ? splatConstant(shifted->operand(1)) : nullptr;
    if (!from || isMinPrecision(type->scalar) || std::max(from->bits, to) >= bitWidth(type->scalar))
      return nullptr;
    Value *moved = from->bits > to
                       ? make(Op::Shr, shifted->operand(0), module.constant(type, from->bits - to))
                       : make(Op::Shl, shifted->operand(0), module.constant(type, to - from->bits));
    return make(Op::And, moved, make(Op::Shl, x->operand(1), y));
  }

  static bool isNonNegative(Value *value) {
    return value->op == Op::Abs || value->op == Op::Saturate || value->op == Op::Exp2 ||
           value->op == Op::Length;
  }

  Value *minOrMax() const {
    if (x == y || (x->op == op && llvm::is_contained(x->operands, y)))
      return x;
    if (y->isConstant() && hasConstant(x, op))
      return make(op, x->operand(0), make(op, x->operand(1), y));
    if (x->op == Op::Saturate && isNumber(y, op == Op::Min ? 1 : 0))
      return x;
    if (type->isInteger() && !type->isSigned() && isNumber(y, 0))
      return op == Op::Min ? y : x;
    if (op == Op::Min && isNumber(y, 1) && x->op == Op::Max && isNumber(x->operand(1), 0) &&
        type->isFloat() && canEmit(Op::Saturate))
      return b.op(Op::Saturate, {x->operand(0)});
    return nullptr;
  }

  Value *multiplyAdd() const {
    if (x->isConstant() && !y->isConstant())
      return b.op(Op::Mad, {y, x, z});
    if (isNumber(y, 1) || isNumber(y, -1) || (fast && (x->isConstant() || isNumber(y, 0) || isNumber(z, 0))))
      return b.add(b.mul(x, y), z);
    return nullptr;
  }

  Value *power() const {
    if (isNumber(y, 2))
      return b.mul(x, x);
    if (fast && (isNumber(y, 1) || isNumber(y, 0)))
      return isNumber(y, 1) ? x : number(1);
    return nullptr;
  }

  /// Drops the components in which either side is zero.
  Value *dot() const {
    if (x->type->isScalar())
      return b.mul(x, y);
    auto isZeroAt = [](Value *vector, unsigned index) {
      bool listsParts = vector->op == Op::Construct || vector->op == Op::ConstantComposite;
      return listsParts && isNumber(vector->operand(index), 0);
    };
    llvm::SmallVector<unsigned, 4> kept;
    for (unsigned index = 0; index < x->type->count; ++index)
      if (!isZeroAt(x, index) && !isZeroAt(y, index))
        kept.push_back(index);
    // Shortening a vector that exists as a whole would cost more than it saves.
    bool isFree = kept.size() < 2 || (x->op == Op::Construct && (y->op == Op::Construct || y->isConstant()));
    if (!fast || kept.size() == x->type->count || !isFree)
      return nullptr;
    if (kept.empty())
      return number(0);
    Value *left = b.swizzle(x, kept);
    return make(Op::Dot, left, b.swizzle(y, kept));
  }

  Value *unary() const {
    switch (op) {
    case Op::Neg:
      if (Value *positive = negated(x))
        return positive;
      return hasConstant(x, Op::Mul) ? b.mul(x->operand(0), negate(x->operand(1))) : nullptr;
    case Op::Abs:
      if ((type->isInteger() && !type->isSigned()) || (type->isFloat() && isNonNegative(x)))
        return x;
      return negationOf(x) ? b.op(Op::Abs, {negationOf(x)}) : nullptr;
    case Op::Saturate:
      if (x->op == Op::Max && isNumber(x->operand(1), 0))
        return b.op(Op::Saturate, {x->operand(0)});
      return x->op == Op::Saturate ? x : nullptr;
    case Op::Floor:
    case Op::Ceil:
    case Op::Round:
    case Op::Trunc: return x->op >= Op::Floor && x->op <= Op::Trunc ? x : nullptr;
    default: return nullptr;
    }
  }
};

} // namespace

Value *foldArithmetic(FoldingBuilder &builder, const Prototype &instruction) {
  ArithmeticRules rules(builder, instruction);
  auto isImproperMatrix = [](Value *operand) {
    return operand->type->isMatrix() && !operand->type->isProperMatrix();
  };
  switch (instruction.op) {
  case Op::Add: return rules.add();
  case Op::Sub: return rules.subtract();
  case Op::Mul: return rules.multiply();
  case Op::Div: return rules.divide();
  case Op::Rem: return rules.remainder();
  case Op::Shl:
  case Op::Shr: return rules.shift();
  case Op::Min:
  case Op::Max: return rules.minOrMax();
  case Op::Mad: return rules.multiplyAdd();
  case Op::Pow: return rules.power();
  case Op::Dot: return rules.dot();
  case Op::Clamp:
    if (rules.type->isFloat() && isNumber(rules.y, 0) && isNumber(rules.z, 1) && rules.canEmit(Op::Saturate))
      return builder.op(Op::Saturate, {rules.x});
    return nullptr;
  case Op::Lerp:
    if (rules.fast && (isNumber(rules.z, 0) || rules.x == rules.y))
      return rules.x;
    return rules.fast && isNumber(rules.z, 1) ? rules.y : nullptr;
  case Op::Transpose:
    if (rules.x->op == Op::Transpose)
      return rules.x->operand(0);
    [[fallthrough]];
  case Op::MatMul:
  case Op::Determinant:
    return llvm::any_of(instruction.operands, isImproperMatrix) ? expand(builder, instruction) : nullptr;
  default: return rules.unary();
  }
}

} // namespace hlslc::ir
