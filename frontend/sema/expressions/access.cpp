#include "frontend/sema/expressions/access.h"

#include "frontend/ast/constant.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/expressions/calls.h"
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/templates/instantiator.h"
#include "frontend/sema/templates/patterns.h"
#include "frontend/sema/types.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::sema {
namespace {

constexpr lex::Warning ArrayBounds{"array-bounds", lex::Severity::Error};
constexpr lex::Warning LegacyArrayBounds{"array-bounds"};
constexpr lex::Warning DeprecatedLength{"deprecated-declarations"};

/// DXC misses a bad row under a swizzle, as in `m[3].x`, so any of four may be named. It also lets a member
/// array of one element stand for more.
bool isOutOfBounds(const Expr *base, uint64_t index) {
  const Type *type = base->type;
  if (!type->isArray())
    return index >= (type->isMatrix() ? 4 : type->columns);
  return type->count != 0 && index >= type->count && !(type->count == 1 && isa<MemberExpr>(base));
}

bool isPartOfIndices(const Expr *vector) {
  const auto *element = dyn_cast<IndexExpr>(vector);
  const auto *array = element ? dyn_cast<VarRefExpr>(element->base) : nullptr;
  return array && array->var->has(Modifier::Indices);
}

/// 0 to 3 for xyzw, 4 to 7 for rgba, and otherwise -1.
int swizzleLetter(char letter) {
  switch (letter) {
  case 'x': return 0;
  case 'y': return 1;
  case 'z': return 2;
  case 'w': return 3;
  case 'r': return 4;
  case 'g': return 5;
  case 'b': return 6;
  case 'a': return 7;
  default: return -1;
  }
}

const FieldDecl *holderOf(const Decl *owner) {
  return llvm::isa_and_nonnull<StructDecl>(owner) ? static_cast<const Record *>(owner)->holder : nullptr;
}

/// Whether `decl` is a member of `record`, of a base, or of an anonymous struct within either.
bool isMemberOf(const StructDecl *record, const Decl *decl) {
  for (; decl; decl = holderOf(decl->parent))
    if (const auto *owner = llvm::dyn_cast_or_null<StructDecl>(decl->parent);
        owner && (owner == record || isDerivedFrom(record, owner)))
      return true;
  return false;
}

const Type *swizzleType(Context &context, const Type *whole, unsigned count) {
  return context.promotedLike(count == 1 ? context.scalarType(whole->scalar)
                                         : asComposed(context, context.vectorType(whole->scalar, count)),
                              whole);
}

} // namespace

const Expr *Access::makeVarRef(const VarDecl *var, Loc loc) {
  if (!var || !var->type || var->type->isDependent())
    return nullptr;
  if (var->parent != scopes.function() &&
      (var->storage == Storage::Local || var->storage == Storage::Parameter)) {
    if (var->type->isConst && llvm::isa_and_nonnull<ConstantExpr>(var->init) &&
        var->storage == Storage::Local)
      return var->init;
    return report.error(loc, quote(var->name) +
                                 " belongs to the function around this one; pass it as an argument");
  }
  // Lowering warns of the bindings of resources within cbuffers and structs, if any function names them.
  if (!std::exchange(const_cast<VarDecl *>(var)->isReferenced, true) && var->storage == Storage::Uniform &&
      (var->buffer || !var->type->innermost()->isObject()) && containsObject(var->type))
    ++context.lastingEffects;
  if (var->storage == Storage::Parameter)
    scopes.function()->unsetOutputs &= ~static_cast<const Parameter *>(var)->outputBit;
  auto *reference = nodes.makeExpr<VarRefExpr>(var->type, loc);
  reference->var = var;
  reference->isLValue = true;
  return reference;
}

const Expr *Access::makeNameRef(const Name &name) {
  if (!name.found || name.isUnknowable)
    return scopes.reportUndeclared(name, "identifier");
  if (scopes.reportAmbiguity(name))
    return nullptr;
  const Decl *decl = name.found->decl;
  if (const auto *var = dyn_cast<VarDecl>(decl))
    return makeVarRef(var, name.loc);
  if (const auto *constant = dyn_cast<EnumeratorDecl>(decl)) {
    if (!constant->type || constant->type->isDependent())
      return nullptr;
    const auto *owner = static_cast<const Enum *>(constant->type->enumDecl);
    const Type *type = owner ? owner->type : constant->type;
    // Between its enum's braces, an enumerator is a plain integer.
    if (owner && owner->isOpen)
      type = context.scalarType(owner->isFixed ? type->scalar : constant->ownKind);
    return nodes.makeInteger(type, constant->value, name.loc);
  }
  if (const auto *field = dyn_cast<FieldDecl>(decl)) {
    if (mode.isDryRun)
      return nullptr;
    const StructDecl *self = scopes.function() ? scopes.function()->thisStruct : nullptr;
    if (!self || !isMemberOf(self, field))
      return report.error(name.loc,
                          quote(field->name) + " is a field, and there is no object here to take it from");
    return makeField(makeThis(name.loc), field, name.loc);
  }
  if (Template *pattern = templateOf(name.found); pattern && pattern->form == Template::Form::Variable)
    return makeVarRef(instantiator.instantiateVariable(*pattern, name), name.loc);
  return scopes.reportUndeclared(name, "value");
}

const Expr *Access::makeThis(Loc loc) {
  if (mode.isDryRun)
    return nullptr;
  if (!scopes.function() || !scopes.function()->thisStruct)
    return report.error(loc, "'this' exists only in a method that is not static");
  const Type *type = context.withConst(scopes.function()->thisStruct->type, scopes.function()->isConstMethod);
  auto *self = nodes.makeExpr<ThisExpr>(type, loc);
  self->isLValue = true;
  return self;
}

const Expr *Access::makeField(const Expr *base, const FieldDecl *field, Loc loc) {
  if (!field->type)
    return nullptr;
  if (const FieldDecl *holder = holderOf(field->parent); holder && base->type->structDecl != field->parent)
    base = makeField(base, holder, loc);
  auto *member = nodes.makeExpr<MemberExpr>(field->type, loc);
  member->base = nodes.adopt(member, nodes.toBase(base, cast<StructDecl>(field->parent)));
  member->field = field;
  member->isLValue = base->isLValue;
  return member;
}

bool Access::isMemberTemplate(const Expr *base, Identifier *ident) {
  const Type *type = base->type;
  if (type->isObject()) {
    const Type *contents = intrinsics::bufferContents(type);
    if (!contents)
      return intrinsics::hasMethod(type, ident->name);
    type = contents;
  }
  return type->isStruct() && types.takesTemplateArgs(scopes.lookupIn(type->structDecl, ident));
}

const Expr *Access::makeStructMember(const Expr *base, const Name &member) {
  const StructDecl *record = base->type->structDecl;
  if (!types.requireComplete(base->type, member.loc, "the object"))
    return nullptr;
  Name found = member;
  if (!member.isQualified)
    found.found = scopes.lookupIn(record, member.ident);
  const Decl *decl = found.found ? found.found->decl : nullptr;
  if (!decl && static_cast<const Record *>(record)->lacksBase)
    return report.repeatError();
  if (!isMemberOf(record, decl))
    return scopes.reportUnknown(member, record,
                                quote(record->type) + " has no member " + quote(member.ident->name),
                                [&](Identifier *other) { return scopes.lookupIn(record, other) != nullptr; });
  if (const auto *field = dyn_cast<FieldDecl>(decl))
    return makeField(base, field, member.loc);
  return nodes.afterEffectsOf(base, makeNameRef(found));
}

const Expr *Access::makeMember(const Expr *base, const Name &member) {
  if (!base || member.isUnknowable)
    return nullptr;
  base = nodes.openBuffer(base);
  const Type *type = base->type;
  StringRef name = member.ident->name;
  if (type->isStruct())
    return makeStructMember(base, member);
  if (type->isMatrix())
    return makeMatrixSwizzle(base, name, member.loc);
  if (type->isVector() && !options.target->has(Feature::PartialMeshIndices) && isPartOfIndices(base))
    return report.error(member.loc, options.target->fault(
                                        "takes a primitive's indices all at once; assign the whole vector"));
  if (type->isLongVector())
    return report.error(member.loc, quote(type) + " is too long for swizzles; take a component with '[]', or "
                                                  "several with 'hlsl::slice' from <vector_utils>");
  if (type->isNumeric())
    return makeVectorSwizzle(base, name, member.loc);
  const Type *lengthType = context.scalarType(ScalarKind::UInt);
  if (type->isArray() && name == "Length" && type->count != 0) {
    if (options.version > 2016)
      return report.error(member.loc, "arrays lost 'Length' after HLSL 2016; name the size with a constant");
    report.warning(DeprecatedLength, member.loc,
                   "arrays lose 'Length' after HLSL 2016; name the size with a constant");
    return nodes.makeInteger(lengthType, type->count, member.loc);
  }
  if (std::optional<uint32_t> value =
          type->isObject() ? intrinsics::constantMember(type, name) : std::nullopt)
    return nodes.makeInteger(lengthType, *value, member.loc);
  if (type->isObject() && intrinsics::hasMethod(type, name))
    return report.error(member.loc, quote(name) + " is a method; add its arguments in parentheses");
  auto isMethod = [&](Identifier *other) {
    return type->isObject() && intrinsics::hasMethod(type, other->name);
  };
  return scopes.reportUnknown(member, type->canonical, quote(type) + " has no member " + quote(name),
                              isMethod);
}

const Expr *Access::makeVectorSwizzle(const Expr *base, StringRef text, Loc loc) {
  SmallVector<uint16_t, 4> indices;
  int set = swizzleLetter(text[0]) & 4;
  for (char letter : text) {
    int position = swizzleLetter(letter);
    if (position < 0 || (position & 4) != set)
      return report.error(loc, quote(text) + " is no swizzle of " + quote(base->type) +
                                   "; use letters of xyzw, or else of rgba");
    indices.push_back(position & 3);
  }
  if (indices.size() > 4)
    return report.error(loc, "the swizzle " + quote(text) + " picks " + Twine(indices.size()) +
                                 " components, and four is the most");
  if (*llvm::max_element(indices) >= base->type->columns)
    return report.error(loc, "the swizzle " + quote(text) + " picks a component that " + quote(base->type) +
                                 " lacks");
  return nodes.makeSwizzle(base, indices, swizzleType(context, base->type, indices.size()), loc);
}

const Expr *Access::makeMatrixSwizzle(const Expr *base, StringRef text, Loc loc) {
  SmallVector<uint16_t, 4> indices;
  bool isZeroBased = text.starts_with("_m");
  for (StringRef rest = text; !rest.empty(); rest = rest.drop_front(2)) {
    bool hasPrefix = rest.consume_front("_");
    if (hasPrefix && rest.consume_front("m") != isZeroBased)
      return report.error(loc, "the swizzle " + quote(text) +
                                   " must keep to one form: '_m00' counts from 0, and '_11' from 1");
    if (!hasPrefix || rest.size() < 2 || !llvm::isDigit(rest[0]) || !llvm::isDigit(rest[1]))
      return report.error(loc, quote(text) + " is no swizzle of " + quote(base->type) +
                                   "; name elements as in '_m00_m01' or '_11_12'");
    char first = isZeroBased ? '0' : '1';
    unsigned row = rest[0] - first, column = rest[1] - first;
    if (row >= base->type->rows || column >= base->type->columns)
      return report.error(loc, "the swizzle " + quote(text) + " picks an element that " + quote(base->type) +
                                   " lacks");
    indices.push_back(row * base->type->columns + column);
  }
  if (indices.size() > 4)
    return report.error(loc, "the swizzle " + quote(text) + " picks " + Twine(indices.size()) +
                                 " components, and four is the most");
  return nodes.makeSwizzle(base, indices, swizzleType(context, base->type, indices.size()), loc);
}

const Expr *Access::makeIndex(const Expr *base, const Expr *index, Loc loc) {
  if (!base || !index)
    return nullptr;
  base = literals.settleLiteral(base);
  const Type *whole = base->type;
  if (whole->isObject() && !intrinsics::bufferContents(whole))
    return calls.makeObjectSubscript(base, "", index, loc);
  if (std::optional<const Expr *> call = calls.tryOperator("[]", base, index, loc))
    return *call;
  // Headers that print text compare with "a"[0], in templates that most shaders never use.
  if (whole->isString() && mode.isDryRun)
    return nullptr;
  if (!whole->isArray() && !whole->isVector() && !whole->isMatrix())
    return report.error(loc, quote(whole) + " has no elements for '[]' to choose from");
  if (!index->type->isNumeric() || (whole->isArray() && index->type->components() != 1))
    return report.error(report.rangeOf(index), "a subscript must be a scalar, not " + quote(index->type));
  index = literals.settleLiteral(index);
  if (!index->type->isScalar() || !isInteger(index->type->scalar)) {
    ScalarKind kind = isInteger(index->type->scalar) ? index->type->scalar : ScalarKind::UInt;
    if (!(index = conversions.convert(index, context.scalarType(kind))))
      return nullptr;
  }

  // A template may guard the access with a test of its parameters.
  if (const auto *constant = dyn_cast<ConstantExpr>(index);
      constant && !mode.instantiation && !mode.isSkipped && isOutOfBounds(base, constant->value.integer)) {
    StringRef what = whole->isArray()    ? " has no element "
                     : whole->isMatrix() ? " has no row "
                                         : " has no component ";
    report.warning(options.version == 2016 && whole->isArray() ? LegacyArrayBounds : ArrayBounds, index->loc,
                   "out of bounds: " + quote(whole) + what + Twine(constant->value.integer));
  }
  if (whole->isVector() && !options.target->has(Feature::PartialMeshIndices) && isPartOfIndices(base))
    return report.error(
        loc, options.target->fault("takes a primitive's indices all at once; assign the whole vector"));
  const Type *type = whole->isArray()    ? whole->element
                     : whole->isMatrix() ? context.vectorType(whole->scalar, whole->columns)
                                         : context.scalarType(whole->scalar);
  auto *element = nodes.makeExpr<IndexExpr>(context.promotedLike(type, whole), loc);
  element->base = nodes.adopt(element, base);
  element->index = nodes.adopt(element, index);
  element->isLValue = base->isLValue;
  return element;
}

} // namespace hlslc::sema
