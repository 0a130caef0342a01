#include "frontend/sema/expressions/conversions.h"

#include "frontend/ast/constant.h"
#include "frontend/ast/leaves.h"
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/types.h"
#include "frontend/sema/warnings.h"

#include <llvm/Support/MathExtras.h>

#include <cfloat>
#include <cmath>

namespace hlslc::sema {
namespace {

/// DXC gives it for a number as it is written, and not for one that is worked out.
constexpr lex::Warning LiteralConversion{"literal-conversion"};

/// The width that DXC compares to warn of narrowing.
unsigned declaredWidth(const Type *type) {
  return type->isEnum() || type->isLiteral() || type->scalar == ScalarKind::Bool ? 0 : bitWidth(type->scalar);
}

bool fitsIn(ScalarValue value, ScalarKind from, ScalarKind to) {
  double number = convertScalar(value, from, ScalarKind::Double).real;
  int width = int(bitWidth(to));
  if (isFloat(to))
    return std::fabs(number) <= (width == 32 ? FLT_MAX : 65504.0);
  if (isUnsigned(to))
    return number >= 0 && number < std::ldexp(1.0, width);
  return number >= -std::ldexp(1.0, width - 1) && number < std::ldexp(1.0, width - 1);
}

/// With either sign, as `uint mask = -1` is an idiom.
bool fitsInBits(int64_t value, unsigned bits) {
  return llvm::isIntN(bits, value) || llvm::isUIntN(bits, value);
}

bool holdsDouble(const Type *type) {
  type = type->innermost();
  if (!type->isStruct())
    return type->scalar == ScalarKind::Double;
  const StructDecl *record = type->structDecl;
  return (record->base && holdsDouble(record->base->type)) ||
         llvm::any_of(record->fields, [](const FieldDecl *field) { return holdsDouble(field->type); });
}

} // namespace

const Expr *Conversions::reshape(const Expr *expr, const Type *shape) {
  const Type *from = expr->type;
  if (from->kind == shape->kind && from->rows == shape->rows && from->columns == shape->columns)
    return expr;
  SmallVector<uint16_t, 16> indices;
  bool isSubmatrix = from->isMatrix() && shape->isMatrix();
  for (unsigned i = 0; i < shape->components(); ++i)
    indices.push_back(from->components() == 1 ? 0
                      : isSubmatrix           ? i / shape->columns * from->columns + i % shape->columns
                                              : i);
  return nodes.makeSwizzle(expr, indices, context.withScalar(shape, from->scalar), expr->loc);
}

const Expr *Conversions::convertKind(const Expr *expr, const Type *to) {
  if (sameType(expr->type, to))
    return expr;
  if (const auto *constant = dyn_cast<ConstantExpr>(expr))
    return nodes.makeConstant(to, convertScalar(constant->value, expr->type->scalar, to->scalar), expr->loc);
  if (expr->type->isLiteral())
    expr = literals.retypeLiteral(expr, to->scalar);
  return sameType(expr->type, to) ? expr : nodes.castNode(CastKind::Convert, expr, to);
}

const Type *Conversions::promotedLikeOperands(const Type *result, ArrayRef<const Expr *> operands) {
  const Type *model = nullptr;
  for (const Expr *operand : operands) {
    if (!operand->type->isNumeric() || operand->type->scalar != result->scalar)
      continue;
    if (!operand->type->promotedFrom)
      return result;
    model = model ? model : operand->type;
  }
  return model ? context.promotedLike(result, model) : result;
}

const Expr *Conversions::withPromotionOf(const Expr *expr, const Type *model) {
  if (!expr || expr->type->promotedFrom == model->promotedFrom)
    return expr;
  const Type *type = context.promotedLike(expr->type->canonical, model);
  if (const auto *constant = dyn_cast<ConstantExpr>(expr))
    return nodes.makeConstant(type, constant->value, expr->loc);
  return nodes.castNode(CastKind::Convert, expr, type);
}

const Expr *Conversions::apply(Conversion conversion, const Expr *expr, const Type *to) {
  switch (conversion) {
  case Conversion::None:
  case Conversion::Identity: break;
  case Conversion::Numeric:
    if (const auto *constant = dyn_cast<ConstantExpr>(expr))
      return convertKind(constant, to->canonical);
    // Whichever order converts fewer components.
    if (to->components() > expr->type->components())
      return reshape(convertKind(expr, context.withScalar(expr->type, to->scalar)), to);
    return convertKind(reshape(expr, to), to->canonical);
  case Conversion::ToBase: return nodes.toBase(expr, to->structDecl);
  case Conversion::Flat:
    if (expr->type->scalar == ScalarKind::LiteralFloat && holdsDouble(to))
      expr = literals.retypeLiteral(expr, ScalarKind::Double);
    return nodes.castNode(CastKind::Flat, literals.settleLiteral(expr), to);
  case Conversion::BufferContents: return nodes.openBuffer(expr);
  case Conversion::Object:
    if (expr->type->isNumeric())
      expr = apply(Conversion::Numeric, expr, context.scalarType(ScalarKind::UInt64));
    return nodes.castNode(CastKind::Object, expr, to);
  case Conversion::Retype: return retypeHeapAccess(expr, to);
  case Conversion::ToVoid: return nodes.castNode(CastKind::ToVoid, literals.discard(expr), to);
  }
  return expr;
}

const Expr *Conversions::retypeHeapAccess(const Expr *expr, const Type *to) {
  if (const auto *choice = dyn_cast<ConditionalExpr>(expr)) {
    auto *copy = context.make<ConditionalExpr>();
    *copy = *choice;
    copy->type = to;
    copy->whenTrue = retypeHeapAccess(choice->whenTrue, to);
    copy->whenFalse = retypeHeapAccess(choice->whenFalse, to);
    return copy->whenTrue && copy->whenFalse ? copy : nullptr;
  }
  const auto *access = dyn_cast<BuiltinCallExpr>(expr);
  if (!access)
    return report.error(expr->loc, "an element of a descriptor heap must be given its type where it is read");
  auto *copy = context.make<BuiltinCallExpr>();
  *copy = *access;
  copy->type = context.withConst(to, false);
  return copy;
}

void Conversions::warnOfChangedConstant(const ConstantExpr &constant, const Type *to) {
  const ScalarKind from = constant.type->scalar;
  if (isFloat(from) && to->isScalar()) {
    const bool hasFraction = constant.value.real != std::trunc(constant.value.real);
    if (hasFraction ||
        (declaredWidth(constant.type) <= declaredWidth(to) && !fitsIn(constant.value, from, to->scalar)))
      report.warning(
          {.name = LiteralConversion.name, .isOurOwn = !hasFraction || !report.isWrittenAs(constant)},
          constant.loc,
          hasFraction ? "this number loses its fraction as it becomes " + quote(to)
                      : "this number is beyond the range of " + quote(to));
  } else if (from == ScalarKind::LiteralInt && !mode.isSkipped &&
             !fitsInBits(constant.value.integer, bitWidth(to->scalar))) {
    report.warning({.name = "constant-conversion",
                    .isOurOwn = !to->isScalar() || isMinPrecision(to->scalar) || mode.instantiation},
                   constant.loc,
                   quote(to) + " keeps only the low " + Twine(bitWidth(to->scalar)) + " bits of " +
                       Twine(constant.value.integer) + "; a cast says that this is meant");
  }
}

void Conversions::warnOfBitfieldLoss(const Expr *target, const Expr *value) {
  const auto *member = dyn_cast<MemberExpr>(target);
  const auto *constant = dyn_cast<ConstantExpr>(value);
  if (member && !mode.isSkipped && member->field->bitWidth.value_or(0) != 0 && constant &&
      isInteger(value->type->scalar) && !fitsInBits(constant->value.integer, *member->field->bitWidth))
    report.warning(
        {.name = "bitfield-constant-conversion", .isOurOwn = mode.instantiation != nullptr}, value->loc,
        quote(member->field->name) + " keeps only the low " + counted(*member->field->bitWidth, "bit") +
            " of " + Twine(constant->value.integer) + "; widen the field, or mask the value");
}

void Conversions::warnOfLoss(const Expr *expr, const Type *to, Loc loc) {
  const Type *from = expr->type;
  if (to->components() < from->components())
    report.warning(warnings::Conversion, report.rangeOf(expr, loc),
                   quote(from) + " is truncated to fit " + quote(to) +
                       "; a swizzle or a cast says that this is meant");
  if (from->scalar == to->scalar)
    return;
  if (const auto *constant = dyn_cast<ConstantExpr>(expr); constant && isInteger(to->scalar))
    warnOfChangedConstant(*constant, to);
  if (declaredWidth(to) == 0 || declaredWidth(to) >= declaredWidth(from) ||
      !report.isEnabled(warnings::Conversion, loc))
    return;
  SmallVector<ScalarValue, 4> values;
  if (!evaluate(expr, values) ||
      !llvm::all_of(values, [&](ScalarValue value) { return fitsIn(value, from->scalar, to->scalar); }))
    report.warning(warnings::Conversion, report.rangeOf(expr, loc),
                   quote(from) + " is narrowed to " + quote(to) +
                       ", which may not hold the value; a cast says that this is meant");
}

/// Each includes those before it.
constexpr llvm::StringLiteral CoherenceWords[] = {"", "reordercoherent", "globallycoherent"};

static unsigned coherenceOf(const Type *type) {
  return type->isGloballyCoherent ? 2 : type->isReorderCoherent;
}

void Conversions::warnOfCoherence(const Expr *expr, const Type *to, bool isSeenByDxc) {
  const Type *given = expr->type->innermost(), *wanted = to->innermost();
  // An element of a heap takes whatever type it is given.
  if (coherenceOf(given) == coherenceOf(wanted) || isa<BuiltinCallExpr>(expr))
    return;
  // DXC looks only at some of the places where a resource is copied.
  lex::Warning warning{.name = warnings::Conversion.name,
                       .isOurOwn = !isSeenByDxc || !isa<VarRefExpr>(expr) || to->isArray() ||
                                   !scopes.function() || scopes.function()->isInstantiation};
  if (coherenceOf(wanted) > coherenceOf(given))
    report.warning(warning, report.rangeOf(expr),
                   "this resource is not " + quote(CoherenceWords[coherenceOf(wanted)]) +
                       ", and being copied does not make it so; add the word to its declaration");
  else
    report.warning(warning, report.rangeOf(expr),
                   "this resource is " + quote(CoherenceWords[coherenceOf(given)]) +
                       ", and the type that it is given here loses that; add the word to that type");
}

void Conversions::checkRead(const Expr *expr) {
  const auto *element = dyn_cast<IndexExpr>(expr);
  if (const auto *array = element ? dyn_cast<VarRefExpr>(element->base) : nullptr;
      array && isMeshOutput(*array->var))
    report.error(expr->loc, quote(array->var->name) +
                                " is a mesh output, which is write-only; keep the value in a variable too");
}

const Expr *Conversions::convert(const Expr *expr, const Type *to, Loc loc) {
  if (!expr || !to || to->isDependent())
    return nullptr;
  if (scopes.function() && scopes.function()->hasMeshOutputs)
    checkRead(expr);
  if (sameType(expr->type, to)) {
    if (to->innermost()->isObject())
      warnOfCoherence(expr, to, true);
    return expr;
  }
  if (!loc.valid())
    loc = expr->loc;
  Conversion conversion = classify(context.options, expr->type, to, false);
  if (conversion == Conversion::None) {
    bool castWouldDo = classify(context.options, expr->type, to, true) != Conversion::None;
    return report.error(report.rangeOf(expr, loc), quote(expr->type) + " does not convert to " + quote(to) +
                                                       (castWouldDo ? " without a cast" : ""));
  }
  if (conversion == Conversion::Numeric)
    warnOfLoss(expr, to, loc);
  return apply(conversion, expr, to);
}

const Expr *Conversions::convertPart(const Expr *expr, const Type *to) {
  if (!expr || !to || !to->isObject() || !sameType(expr->type, to))
    return convert(expr, to);
  warnOfCoherence(expr, to, false);
  return expr;
}

const Expr *Conversions::makeCast(const Type *type, const Expr *operand, Loc loc) {
  if (!type || !operand || type->isDependent())
    return nullptr;
  if (!type->isVoid() && !types.requireComplete(type, loc, "the target of a cast"))
    return nullptr;
  Conversion conversion = classify(context.options, operand->type, type, true);
  if (conversion == Conversion::None)
    return report.error(report.rangeOf(operand, loc),
                        quote(operand->type) + " does not convert to " + quote(type) + ", even by a cast");
  return withPromotionOf(apply(conversion, operand, type), type);
}

} // namespace hlslc::sema
