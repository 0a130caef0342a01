#include "frontend/sema/expressions/conversion_rules.h"

#include "frontend/ast/leaves.h"
#include "frontend/intrinsics/resolve.h"

namespace hlslc::sema {
namespace {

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

Conversion classifyAggregate(const lex::LanguageOptions &options, const Type *from, const Type *to,
                             bool isExplicit) {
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

} // namespace

bool isDerivedFrom(const StructDecl *derived, const StructDecl *base) {
  while ((derived = derived->base))
    if (derived == base)
      return true;
  return false;
}

Conversion classify(const lex::LanguageOptions &options, const Type *from, const Type *to, bool isExplicit) {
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
    return classifyAggregate(options, from, to, isExplicit);
  switch (intrinsics::objectConversion(from, to)) {
  case intrinsics::ObjectConversion::None: break;
  case intrinsics::ObjectConversion::Retype: return Conversion::Retype;
  case intrinsics::ObjectConversion::Explicit: return isExplicit ? Conversion::Object : Conversion::None;
  }
  return Conversion::None;
}

const Type *commonShape(const Type *a, const Type *b) {
  if (a->components() < b->components())
    std::swap(a, b);
  return shapeConverts(b, a) ? a : shapeConverts(a, b) ? b : nullptr;
}

const Type *asComposed(Context &context, const Type *type) {
  bool changes = type->scalar == ScalarKind::Half && (type->isVector() || type->isMatrix());
  return changes ? context.withScalar(type, ScalarKind::Float) : type;
}

ScalarKind operandKind(const Type *type, const Type *other) {
  if (!type->isEnum() || other->isEnum() || bitWidth(type->scalar) > 32 ||
      type->enumDecl->greatest > INT32_MAX)
    return type->scalar;
  return other->isLiteral() || other->scalar == ScalarKind::Bool ? ScalarKind::Int : other->scalar;
}

} // namespace hlslc::sema
