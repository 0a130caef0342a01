// Implicit and explicit conversions.
#include "frontend/ast/constant.h"
#include "frontend/ast/leaves.h"
#include "frontend/sema/sema.h"
#include "frontend/sema/warnings.h"

#include <cfloat>
#include <cmath>

namespace hlslc::sema {
namespace {

constexpr lex::Warning literalConversion{"literal-conversion"};

bool isLine(const Type *type) { return type->rows == 1 || type->columns == 1; }

/// Whether one numeric shape can be splatted, truncated or regrouped into another.
bool shapeConverts(const Type *from, const Type *to) {
  if (from->components() == 1 || to->components() == 1)
    return true;
  if (from->kind == to->kind)
    return to->rows <= from->rows && to->columns <= from->columns;
  return from->components() == to->components() ||
         (to->components() < from->components() && isLine(from) && isLine(to));
}

bool isScopedEnum(const Type *type) { return type->isEnum() && type->enumDecl->isScoped; }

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

bool holdsDouble(const Type *type) {
  type = type->innermost();
  if (!type->isStruct())
    return type->scalar == ScalarKind::Double;
  const StructDecl *record = type->structDecl;
  return (record->base && holdsDouble(record->base->type)) ||
         llvm::any_of(record->fields, [](const FieldDecl *field) { return holdsDouble(field->type); });
}

/// Whether each leaf of `to` can be made from the leaf of `from` at its position.
bool leavesConvert(const Type *from, const Type *to, bool mustBeEqual) {
  const Type *fromElement = from->innermost(), *toElement = to->innermost();
  if (sameType(fromElement, toElement) || (!mustBeEqual && !containsObject(from) && !containsObject(to)))
    return true;
  if (fromElement->isNumeric() && toElement->isNumeric())
    return fromElement->scalar == toElement->scalar;
  for (LeafCursor source(from), target(to); !target.atEnd();) {
    const Type *a = source.type(), *b = target.type();
    if (a->isNumeric() && b->isNumeric() ? mustBeEqual && a->scalar != b->scalar : !sameType(a, b))
      return false;
    unsigned run = std::min(source.run(), target.run());
    source.advance(run);
    target.advance(run);
  }
  return true;
}

} // namespace

bool isDerivedFrom(const StructDecl *derived, const StructDecl *base) {
  while ((derived = derived->base))
    if (derived == base)
      return true;
  return false;
}

Sema::Conversion Sema::classify(const Type *from, const Type *to, bool isExplicit) {
  if (sameType(from, to))
    return Conversion::Identity;
  if (from->isNumeric() && to->isNumeric()) {
    if (!isExplicit && (to->isEnum() || isScopedEnum(from)))
      return Conversion::None;
    return shapeConverts(from, to) ? Conversion::Numeric : Conversion::None;
  }
  if (to->isVoid())
    return isExplicit ? Conversion::ToVoid : Conversion::None;
  if (from->isVoid() || from->isString() || to->isString())
    return Conversion::None;
  if (const Type *contents = from->isObject() ? intrinsics::bufferContents(from) : nullptr;
      contents && to->isStruct())
    return sameType(contents, to) ? Conversion::BufferContents : Conversion::None;
  if (from->isStruct() || from->isArray() || to->isStruct() || to->isArray())
    return classifyAggregate(from, to, isExplicit);
  switch (intrinsics::objectConversion(from, to)) {
  case intrinsics::ObjectConversion::None: break;
  case intrinsics::ObjectConversion::Retype: return Conversion::Retype;
  case intrinsics::ObjectConversion::Explicit: return isExplicit ? Conversion::Object : Conversion::None;
  }
  return Conversion::None;
}

Sema::Conversion Sema::classifyAggregate(const Type *from, const Type *to, bool isExplicit) {
  if (from->isStruct() && to->isStruct() && isDerivedFrom(from->structDecl, to->structDecl))
    return Conversion::ToBase;
  if (to->isUnsizedArray() || from->isUnsizedArray())
    return to->isArray() && from->isArray() && sameType(from->element, to->element) &&
                   (to->isUnsizedArray() || containsObject(to))
               ? Conversion::Identity
               : Conversion::None;
  if (!isExplicit) {
    bool bothAggregates = (from->isStruct() || from->isArray()) && (to->isStruct() || to->isArray());
    // From HLSL 2021 a struct does not convert to another for having the same members.
    bool isStrict = options.version >= 2021 && (from->isStruct() || to->isStruct()) &&
                    !(to->isStruct() && to->structDecl->name.empty());
    if (!bothAggregates || isStrict || leafCount(from) != leafCount(to))
      return Conversion::None;
  } else if (from->isNumeric() && from->components() == 1) {
    return containsObject(to) ? Conversion::None : Conversion::Flat;
  }
  return leafCount(from) >= leafCount(to) && leavesConvert(from, to, !isExplicit) ? Conversion::Flat
                                                                                  : Conversion::None;
}

const Expr *Sema::castNode(CastKind kind, const Expr *operand, const Type *type) {
  auto *node = makeExpr<CastExpr>(type, operand->loc);
  node->castKind = kind;
  node->operand = adopt(node, operand);
  node->isLValue = kind == CastKind::BufferContents || (kind == CastKind::ToBase && operand->isLValue);
  return node;
}

const Expr *Sema::toBase(const Expr *expr, const StructDecl *base) {
  while (expr->type->structDecl != base)
    expr = castNode(CastKind::ToBase, expr, expr->type->structDecl->base->type);
  return expr;
}

const Expr *Sema::openBuffer(const Expr *expr) {
  const Type *contents = expr->type->isObject() ? intrinsics::bufferContents(expr->type) : nullptr;
  return contents ? castNode(CastKind::BufferContents, expr, context.withConst(contents)) : expr;
}

const Expr *Sema::reshape(const Expr *expr, const Type *shape) {
  const Type *from = expr->type;
  if (from->kind == shape->kind && from->rows == shape->rows && from->columns == shape->columns)
    return expr;
  SmallVector<uint8_t, 16> indices;
  bool isSubmatrix = from->isMatrix() && shape->isMatrix();
  for (unsigned i = 0; i < shape->components(); ++i)
    indices.push_back(from->components() == 1 ? 0
                      : isSubmatrix           ? i / shape->columns * from->columns + i % shape->columns
                                              : i);
  return makeSwizzle(expr, indices, context.withScalar(shape, from->scalar), expr->loc);
}

const Expr *Sema::convertKind(const Expr *expr, const Type *to) {
  if (sameType(expr->type, to))
    return expr;
  if (const auto *constant = dyn_cast<ConstantExpr>(expr))
    return makeConstant(to, convertScalar(constant->value, expr->type->scalar, to->scalar), expr->loc);
  if (expr->type->isLiteral())
    expr = retypeLiteral(expr, to->scalar);
  return sameType(expr->type, to) ? expr : castNode(CastKind::Convert, expr, to);
}

const Type *Sema::promotedLikeOperands(const Type *result, ArrayRef<const Expr *> operands) {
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

const Expr *Sema::withPromotionOf(const Expr *expr, const Type *model) {
  if (!expr || expr->type->promotedFrom == model->promotedFrom)
    return expr;
  const Type *type = context.promotedLike(expr->type->canonical, model);
  if (const auto *constant = dyn_cast<ConstantExpr>(expr))
    return makeConstant(type, constant->value, expr->loc);
  return castNode(CastKind::Convert, expr, type);
}

const Expr *Sema::apply(Conversion conversion, const Expr *expr, const Type *to) {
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
  case Conversion::ToBase: return toBase(expr, to->structDecl);
  case Conversion::Flat:
    if (expr->type->scalar == ScalarKind::LiteralFloat && holdsDouble(to))
      expr = retypeLiteral(expr, ScalarKind::Double);
    return castNode(CastKind::Flat, settleLiteral(expr), to);
  case Conversion::BufferContents: return openBuffer(expr);
  case Conversion::Object:
    if (expr->type->isNumeric())
      expr = apply(Conversion::Numeric, expr, context.scalarType(ScalarKind::UInt64));
    return castNode(CastKind::Object, expr, to);
  case Conversion::Retype: return retypeHeapAccess(expr, to);
  case Conversion::ToVoid: return castNode(CastKind::ToVoid, discard(expr), to);
  }
  return expr;
}

const Expr *Sema::retypeHeapAccess(const Expr *expr, const Type *to) {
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
    return error(expr->loc, "an element of a descriptor heap must be given its type where it is read");
  auto *copy = context.make<BuiltinCallExpr>();
  *copy = *access;
  copy->type = context.withConst(to, false);
  return copy;
}

void Sema::warnOfLoss(const Expr *expr, const Type *to, Loc loc) {
  const Type *from = expr->type;
  if (to->components() < from->components())
    warning(warnings::conversion, loc,
            quote(from) + " is truncated to fit " + quote(to) +
                "; a swizzle or a cast says that this is meant");
  if (from->scalar == to->scalar)
    return;
  if (const auto *constant = dyn_cast<ConstantExpr>(expr);
      constant && to->isScalar() && isFloat(from->scalar) && isInteger(to->scalar) &&
      constant->value.real != std::trunc(constant->value.real))
    warning(literalConversion, expr->loc, "this number loses its fraction as it becomes " + quote(to));
  if (declaredWidth(to) == 0 || declaredWidth(to) >= declaredWidth(from) ||
      !diagnostics.enabled(warnings::conversion, loc))
    return;
  SmallVector<ScalarValue, 4> values;
  if (!evaluate(expr, values) ||
      !llvm::all_of(values, [&](ScalarValue value) { return fitsIn(value, from->scalar, to->scalar); }))
    warning(warnings::conversion, loc,
            quote(from) + " is narrowed to " + quote(to) +
                ", which may not hold the value; a cast says that this is meant");
}

void Sema::checkRead(const Expr *expr) {
  const auto *element = dyn_cast<IndexExpr>(expr);
  if (const auto *array = element ? dyn_cast<VarRefExpr>(element->base) : nullptr;
      array && isMeshOutput(*array->var))
    error(expr->loc, quote(array->var->name) +
                         " is a mesh output, which is write-only; keep the value in a variable too");
}

const Expr *Sema::convert(const Expr *expr, const Type *to, Loc loc) {
  if (!expr || !to || to->isDependent())
    return nullptr;
  if (state.function && state.function->hasMeshOutputs)
    checkRead(expr);
  if (sameType(expr->type, to))
    return expr;
  if (!loc.valid())
    loc = expr->loc;
  Conversion conversion = classify(expr->type, to, false);
  if (conversion == Conversion::None) {
    bool castWouldDo = classify(expr->type, to, true) != Conversion::None;
    return error(loc, quote(expr->type) + " does not convert to " + quote(to) +
                          (castWouldDo ? " without a cast" : ""));
  }
  if (conversion == Conversion::Numeric)
    warnOfLoss(expr, to, loc);
  return apply(conversion, expr, to);
}

const Expr *Sema::makeCast(const Type *type, const Expr *operand, Loc loc) {
  if (!type || !operand || type->isDependent())
    return nullptr;
  if (!type->isVoid() && !requireComplete(type, loc, "the target of a cast"))
    return nullptr;
  Conversion conversion = classify(operand->type, type, true);
  if (conversion == Conversion::None)
    return error(loc, quote(operand->type) + " does not convert to " + quote(type) + ", even by a cast");
  return withPromotionOf(apply(conversion, operand, type), type);
}

const Type *Sema::commonShape(const Type *a, const Type *b) {
  if (a->components() < b->components())
    std::swap(a, b);
  return shapeConverts(b, a) ? a : shapeConverts(a, b) ? b : nullptr;
}

} // namespace hlslc::sema
