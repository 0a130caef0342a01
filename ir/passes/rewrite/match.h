#pragma once

#include "ir/core/value.h"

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

} // namespace hlslc::ir
