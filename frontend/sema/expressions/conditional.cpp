// The conditional operator.
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/expressions/operators.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {

const Type *Operators::conditionalType(const Type *condition, const Type *a, const Type *b, Loc loc) {
  if (!a->isNumeric() || !b->isNumeric()) {
    if (a->isObject() && b->isObject() && condition->components() == 1) {
      if (classify(options, b, a, false) != Conversion::None)
        return a;
      if (classify(options, a, b, false) != Conversion::None)
        return b;
    }
    return report.error(loc, "'?:' cannot choose between " + quote(a) + " and " + quote(b) +
                                 "; it takes numbers, or two objects of one type, so write an 'if'");
  }
  const Type *shape = commonShape(a, b);
  if (!shape)
    return report.error(loc,
                        "the arms of '?:' have shapes that do not meet: " + quote(a) + " and " + quote(b));
  if (condition->components() != 1) {
    if (shape->components() == 1)
      shape = condition;
    else if (shape->rows != condition->rows || shape->columns != condition->columns)
      return report.error(loc, "a condition of type " + quote(condition) +
                                   " cannot choose the components of " + quote(shape) +
                                   "; give both one shape");
  }
  if (shape->isEnum() && sameType(a, b))
    return a->canonical;
  return context.withScalar(shape, commonKind(operandKind(a, b), operandKind(b, a)));
}

const Expr *Operators::makeConditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                                       Loc loc) {
  if (!condition || !whenTrue || !whenFalse)
    return nullptr;
  return conditionalNode(condition, whenTrue, whenFalse, options.version >= 2021, loc);
}

const Expr *Operators::conditionalNode(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                                       bool shortCircuits, Loc loc) {
  if (!condition->type->isNumeric())
    return report.error(loc, quote(condition->type) + " is neither true nor false, so '?:' cannot test it");
  if (shortCircuits && !condition->type->isScalar())
    return report.error(
        loc, "'?:' tests only a scalar from HLSL 2021 on; to choose each component, call 'select'");
  const Type *type = conditionalType(condition->type, whenTrue->type, whenFalse->type, loc);
  if (!type)
    return nullptr;
  type = conversions.promotedLikeOperands(type, {whenTrue, whenFalse});
  const Type *truth = context.scalarType(ScalarKind::Bool);
  condition = conversions.convert(
      condition, condition->type->components() == 1 ? truth : context.withScalar(type, truth->scalar));
  whenTrue = conversions.convert(whenTrue, type);
  whenFalse = conversions.convert(whenFalse, type);
  if (!condition || !whenTrue || !whenFalse)
    return nullptr;
  if (const auto *known = dyn_cast<ConstantExpr>(condition);
      known && isa<ConstantExpr>(whenTrue) && isa<ConstantExpr>(whenFalse))
    return conversions.withPromotionOf(known->value.integer ? whenTrue : whenFalse, type);
  auto *node = nodes.makeExpr<ConditionalExpr>(type, loc);
  node->shortCircuits = shortCircuits;
  node->condition = nodes.adopt(node, condition);
  node->whenTrue = nodes.adopt(node, whenTrue);
  node->whenFalse = nodes.adopt(node, whenFalse);
  return node;
}

} // namespace hlslc::sema
