// The conditional operator.
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/expressions/operators.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

/// From HLSL 202x, a choice between two plain scalars is C++'s.
bool followsCpp(const lex::LanguageOptions &options, const Type *a, const Type *b) {
  auto isPlain = [](const Type *type) { return type->isScalar() && !type->isEnum(); };
  auto isMinimum = [](const Type *type) { return isMinPrecision(type->promotedFrom.value_or(type->scalar)); };
  return options.version >= lex::Hlsl202x && isPlain(a) && isPlain(b) && !(isMinimum(a) && isMinimum(b));
}

/// C++'s promotion of a bitfield, which is an `int` if that holds all of its values.
ScalarKind promotedKind(const Expr *arm) {
  const auto *member = dyn_cast<MemberExpr>(arm);
  unsigned width = member ? member->field->bitWidth.value_or(64) : 64;
  if (width == 32 && isUnsigned(arm->type->scalar))
    return ScalarKind::UInt;
  return width <= 32 ? ScalarKind::Int : arm->type->scalar;
}

/// C++'s usual arithmetic conversions. HLSL's own differ: there, one unsigned operand makes the result
/// unsigned.
ScalarKind cppCommonKind(const Expr *first, const Expr *second) {
  if (sameType(first->type, second->type))
    return first->type->scalar;
  ScalarKind a = promotedKind(first), b = promotedKind(second);
  if (a == b || isFloat(a) || isFloat(b))
    return std::max(a, b);
  if (isMinPrecision(a) || isMinPrecision(b) || bitWidth(a) == bitWidth(b))
    return bitWidth(a) < 32 && !isMinPrecision(a) && !isMinPrecision(b) ? ScalarKind::Int : commonKind(a, b);
  ScalarKind wider = bitWidth(a) > bitWidth(b) ? a : b;
  return bitWidth(wider) < 32 ? ScalarKind::Int : wider;
}

} // namespace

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
  // The result has the simplest shape of its size.
  TypeKind kind = shape->components() == 1 ? TypeKind::Scalar
                  : shape->rows == 1       ? TypeKind::Vector
                                           : TypeKind::Matrix;
  ScalarKind scalar = commonKind(operandKind(a, b), operandKind(b, a));
  return asComposed(context, context.numericType(kind, scalar, shape->rows, shape->columns));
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
  bool isCpp = shortCircuits && followsCpp(options, whenTrue->type, whenFalse->type);
  if (shortCircuits && !isCpp && !condition->type->isScalar())
    return report.error(
        loc, "'?:' tests only a scalar from HLSL 2021 on; to choose each component, call 'select'");
  const Type *type = isCpp ? context.scalarType(cppCommonKind(whenTrue, whenFalse))
                           : conditionalType(condition->type, whenTrue->type, whenFalse->type, loc);
  if (!type)
    return nullptr;
  type = conversions.promotedLikeOperands(type, {whenTrue, whenFalse});
  const Type *truth = context.scalarType(ScalarKind::Bool);
  condition = conversions.convert(condition, isCpp || condition->type->components() == 1
                                                 ? truth
                                                 : context.withScalar(type, truth->scalar));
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
