// Unary, binary and conditional operators.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Calls;
class Conversions;
class Literals;
class Nodes;
class Reporter;
class Sema;

class Operators {
public:
  explicit Operators(Sema &sema);

  const Expr *makeUnary(lex::Tok op, const Expr *operand, Loc loc);
  const Expr *makeIncrement(lex::Tok op, const Expr *operand, bool isPostfix, Loc loc);
  /// Assignments and the comma included.
  const Expr *makeBinary(lex::Tok op, const Expr *lhs, const Expr *rhs, Loc loc);
  const Expr *makeConditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse, Loc loc);
  const Expr *conditionalNode(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                              bool shortCircuits, Loc loc);

private:
  const Expr *makeAssign(const Expr *target, const Expr *value, Loc loc);
  const Expr *makeCompoundAssign(BinaryOp op, const Expr *target, const Expr *value, Loc loc);
  const Expr *makeArithmetic(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  const Expr *makeLogical(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  const Expr *binaryNode(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  bool checkOperand(const Expr *operand, bool needsInteger, Loc loc);
  const Type *conditionalType(const Type *condition, const Type *a, const Type *b, Loc loc);
  std::optional<ScalarKind> computationKind(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);

  Context &context;
  const lex::LanguageOptions &options;
  const Mode &mode;
  Reporter &report;
  Nodes &nodes;
  Literals &literals;
  Conversions &conversions;
  Calls &calls;
};

} // namespace hlslc::sema
