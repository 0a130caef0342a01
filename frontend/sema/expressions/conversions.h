// Applies implicit and explicit conversions.
#pragma once

#include "frontend/sema/expressions/conversion_rules.h"

namespace hlslc::sema {

class Literals;
class Nodes;
class Reporter;
class Scopes;
class Sema;
class Types;

class Conversions {
public:
  explicit Conversions(Sema &sema);

  const Expr *makeCast(const Type *type, const Expr *operand, Loc loc);
  const Expr *apply(Conversion conversion, const Expr *expr, const Type *to);
  void warnOfLoss(const Expr *expr, const Type *to, Loc loc);
  /// An implicit conversion, with its warnings. They point at `loc`, or at `expr` without one.
  const Expr *convert(const Expr *expr, const Type *to, Loc loc = {});
  /// The same for an item of a list or an argument of a method, where DXC gives fewer warnings.
  const Expr *convertPart(const Expr *expr, const Type *to);
  /// For an assignment.
  void warnOfBitfieldLoss(const Expr *target, const Expr *value);
  const Expr *convertKind(const Expr *expr, const Type *to);
  /// A type promoted from minimum precision keeps that name for choosing overloads. This gives it to the
  /// result of an operation, unless an operand has the very type that it was promoted to.
  const Type *promotedLikeOperands(const Type *result, ArrayRef<const Expr *> operands);
  /// `expr`, with the `promotedFrom` of `model`.
  const Expr *withPromotionOf(const Expr *expr, const Type *model);

private:
  void warnOfChangedConstant(const ConstantExpr &constant, const Type *to);
  void warnOfCoherence(const Expr *expr, const Type *to, bool isSeenByDxc);
  void checkRead(const Expr *expr);
  const Expr *reshape(const Expr *expr, const Type *shape);
  const Expr *retypeHeapAccess(const Expr *expr, const Type *to);

  Context &context;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Types &types;
  Nodes &nodes;
  Literals &literals;
};

} // namespace hlslc::sema
