#pragma once

#include "ir/passes/rewrite/folding_builder.h"

#include <llvm/Support/MathExtras.h>

// What the rewrite rules ask about values. A vector or matrix counts as a constant only if it is a splat.

namespace hlslc::ir {

inline Value *splatConstant(Value *value) {
  Value *scalar = value->isConstant() ? splatValue(value) : nullptr;
  return scalar && scalar->op == Op::Constant ? scalar : nullptr;
}

inline bool isNumber(Value *value, int number) {
  Value *scalar = splatConstant(value);
  return scalar && (scalar->type->isFloat() ? scalar->floatValue() == number : scalar->intValue() == number);
}

inline bool isAllOnes(Value *value) {
  Value *scalar = splatConstant(value);
  return scalar && scalar->bits == llvm::maskTrailingOnes<uint64_t>(bitWidth(scalar->type->scalar));
}

/// The x of -x, in either spelling; or null.
inline Value *negationOf(Value *value) {
  if (value->op == Op::Neg)
    return value->operand(0);
  return value->op == Op::Sub && isNumber(value->operand(0), 0) ? value->operand(1) : nullptr;
}

/// The x of ~x or !x, in either spelling; or null.
inline Value *complementOf(Value *value) {
  bool isComplement = value->op == Op::Not || (value->op == Op::Xor && isAllOnes(value->operand(1)));
  return isComplement ? value->operand(0) : nullptr;
}

inline bool isCommutative(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::Min || op == Op::Max || op == Op::And || op == Op::Or ||
         op == Op::Xor || op == Op::Equal || op == Op::NotEqual || op == Op::Dot;
}

/// The state that rules share: the instruction, with its operands named x, y and z.
struct Rules {
  Rules(FoldingBuilder &builder, const Prototype &instruction)
      : b(builder), module(builder.module), op(instruction.op), type(instruction.type),
        x(instruction.operands[0]), y(instruction.operands.size() > 1 ? instruction.operands[1] : nullptr),
        z(instruction.operands.size() > 2 ? instruction.operands[2] : nullptr),
        fast(!x->type->isFloat() || (builder.options.inexact && (builder.flags & FlagPrecise) == 0)) {}

  bool canEmit(Op wanted) const { return !b.options.canEmit || b.options.canEmit(wanted); }
  /// Whether a rule may look through `inner`, and so change how it is computed.
  bool canMerge(const Value *inner) const {
    return fast && (!inner->type->isFloat() || !inner->has(FlagPrecise));
  }
  /// Whether `value` is `something inner constant`, and may be looked through.
  bool hasConstant(Value *value, Op inner) const {
    return value->op == inner && value->operand(1)->isConstant() && canMerge(value);
  }
  Value *number(double value) const { return module.number(type, value); }
  Value *make(Op other, Value *left, Value *right) const { return b.op(other, {left, right}); }

  FoldingBuilder &b;
  Module &module;
  Op op;
  const Type *type;
  Value *x, *y, *z;
  /// Inexact rules apply. Integer rules are all exact, so it is always true of integers.
  bool fast;
};

} // namespace hlslc::ir
