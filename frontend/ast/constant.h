// Evaluates expressions at compile time.
#pragma once

#include "frontend/ast/expr.h"
#include "ir/core/ops.h"
#include "ir/support/meter.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::ast {

/// Wraps or rounds as the conversion would at run time.
ScalarValue convertScalar(ScalarValue value, ScalarKind from, ScalarKind to);
ir::Op opFor(BinaryOp op);
/// What the IR's evaluator gives, in `kind`; a literal kind has 64 bits. Nothing for an op that it leaves to
/// run.
std::optional<ScalarValue> foldOp(ir::Op op, ScalarKind kind, ScalarValue a, ScalarValue b);
ScalarValue foldUnary(UnaryOp op, ScalarKind kind, ScalarValue operand);
/// `kind` is that of the operands. Nothing for an integer division by zero.
std::optional<ScalarValue> foldBinary(BinaryOp op, ScalarKind kind, ScalarValue lhs, ScalarValue rhs);

/// The const variables that evaluation has met, so that each is evaluated once in a unit.
struct ConstantCache {
  explicit ConstantCache(Meter &meter) : meter(meter) {}

  Meter &meter;
  /// Nothing for one that is not constant.
  llvm::DenseMap<const VarDecl *, std::optional<std::vector<ScalarValue>>> leaves;
};

/// Appends the leaves of `expr` in flattened order, and returns whether it is constant. It sees through const
/// locals and statics, and through operators, casts and lists, but not through calls.
bool evaluate(const Expr *expr, llvm::SmallVectorImpl<ScalarValue> &leaves);
/// The value of a constant with one component, converted to an integer.
std::optional<int64_t> evaluateInteger(const Expr *expr);

} // namespace hlslc::ast
