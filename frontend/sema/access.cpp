// Names as values, members, swizzles and subscripts.
#include "frontend/ast/constant.h"
#include "frontend/sema/sema.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::sema {
namespace {

constexpr lex::Warning arrayBounds{"array-bounds", lex::Severity::Error};
constexpr lex::Warning legacyArrayBounds{"array-bounds"};
constexpr lex::Warning deprecatedLength{"deprecated-declarations"};

/// The expression that `expr` is a part of, or null.
const Expr *wholeOf(const Expr *expr) {
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return member->base;
  if (const auto *index = dyn_cast<IndexExpr>(expr))
    return index->base;
  if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr))
    return swizzle->base;
  if (const auto *comma = dyn_cast<CommaExpr>(expr))
    return comma->isLValue ? comma->rhs : nullptr;
  const auto *base = dyn_cast<CastExpr>(expr);
  return base && base->castKind == CastKind::ToBase ? base->operand : nullptr;
}

bool hasDuplicates(ArrayRef<uint8_t> indices) {
  unsigned seen = 0;
  for (uint8_t index : indices) {
    if (seen >> index & 1)
      return true;
    seen |= 1u << index;
  }
  return false;
}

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

/// An assignment or a prefix `++` names its target, as do its parts, but is made an lvalue only if need be.
bool namesAssignedTarget(const Expr *expr) {
  for (; const Expr *whole = wholeOf(expr); expr = whole)
    if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr);
        swizzle && hasDuplicates({swizzle->indices, expr->type->components()}))
      return false;
  const auto *compound = dyn_cast<CompoundAssignExpr>(expr);
  return isa<AssignExpr>(expr) || (compound && !compound->yieldsOldValue);
}

/// It errs towards true.
bool mayHaveEffects(const Expr *expr) {
  if (const auto *index = dyn_cast<IndexExpr>(expr))
    return mayHaveEffects(index->base) || mayHaveEffects(index->index);
  if (const auto *binary = dyn_cast<BinaryExpr>(expr))
    return mayHaveEffects(binary->lhs) || mayHaveEffects(binary->rhs);
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return mayHaveEffects(conversion->operand);
  if (const auto *element = dyn_cast<BuiltinCallExpr>(expr); element && element->isLValue && element->object)
    return mayHaveEffects(element->object) || llvm::any_of(element->args, mayHaveEffects);
  if (const Expr *whole = wholeOf(expr); whole && !isa<CommaExpr>(expr))
    return mayHaveEffects(whole);
  return !isa<ConstantExpr, VarRefExpr, ThisExpr>(expr);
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

const Type *swizzleType(Context &context, const Type *whole, unsigned count) {
  return context.promotedLike(
      count == 1 ? context.scalarType(whole->scalar) : context.vectorType(whole->scalar, count), whole);
}

} // namespace

const VarDecl *rootVariable(const Expr *expr) {
  while (const Expr *whole = wholeOf(expr))
    expr = whole;
  const auto *reference = dyn_cast<VarRefExpr>(expr);
  return reference ? reference->var : nullptr;
}

const Expr *Sema::makeVarRef(const VarDecl *var, Loc loc) {
  if (!var || !var->type || var->type->isDependent())
    return nullptr;
  if (var->parent != state.function &&
      (var->storage == Storage::Local || var->storage == Storage::Parameter)) {
    if (var->type->isConst && llvm::isa_and_nonnull<ConstantExpr>(var->init) &&
        var->storage == Storage::Local)
      return var->init;
    return error(loc, quote(var->name) + " belongs to the function around this one; pass it as an argument");
  }
  const_cast<VarDecl *>(var)->isReferenced = true;
  if (var->storage == Storage::Parameter)
    state.function->unsetOutputs &= ~static_cast<const Parameter *>(var)->outputBit;
  auto *reference = makeExpr<VarRefExpr>(var->type, loc);
  reference->var = var;
  reference->isLValue = true;
  return reference;
}

const Expr *Sema::makeNameRef(const Name &name) {
  if (!name.found || name.isUnknowable)
    return reportUndeclared(name, "identifier");
  if (reportAmbiguity(name))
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
    return makeInteger(type, constant->value, name.loc);
  }
  if (const auto *field = dyn_cast<FieldDecl>(decl)) {
    if (state.isDryRun)
      return nullptr;
    const StructDecl *self = state.function ? state.function->thisStruct : nullptr;
    if (!self || (self != field->parent && !isDerivedFrom(self, cast<StructDecl>(field->parent))))
      return error(name.loc, quote(field->name) + " is a field, and there is no object here to take it from");
    return makeField(makeThis(name.loc), field, name.loc);
  }
  if (Template *pattern = templateOf(name.found); pattern && pattern->form == Template::Form::Variable)
    return makeVarRef(instantiateVariable(*pattern, name), name.loc);
  return reportUndeclared(name, "value");
}

const Expr *Sema::makeThis(Loc loc) {
  if (state.isDryRun)
    return nullptr;
  if (!state.function || !state.function->thisStruct)
    return error(loc, "'this' exists only in a method that is not static");
  const Type *type = context.withConst(state.function->thisStruct->type, state.function->isConstMethod);
  auto *self = makeExpr<ThisExpr>(type, loc);
  self->isLValue = true;
  return self;
}

const Expr *Sema::makeField(const Expr *base, const FieldDecl *field, Loc loc) {
  if (!field->type)
    return nullptr;
  auto *member = makeExpr<MemberExpr>(field->type, loc);
  member->base = adopt(member, toBase(base, cast<StructDecl>(field->parent)));
  member->field = field;
  member->isLValue = base->isLValue;
  return member;
}

bool Sema::isMemberTemplate(const Expr *base, Identifier *ident) {
  const Type *type = base->type;
  if (type->isObject()) {
    const Type *contents = intrinsics::bufferContents(type);
    if (!contents)
      return intrinsics::hasMethod(type, ident->name);
    type = contents;
  }
  return type->isStruct() && takesTemplateArgs(lookupIn(type->structDecl, ident));
}

const Expr *Sema::makeStructMember(const Expr *base, const Name &member) {
  const StructDecl *record = base->type->structDecl;
  if (!requireComplete(base->type, member.loc, "the object"))
    return nullptr;
  Name found = member;
  if (!member.isQualified)
    found.found = lookupIn(record, member.ident);
  const Decl *decl = found.found ? found.found->decl : nullptr;
  if (!decl || (decl->parent != record && !(llvm::isa_and_nonnull<StructDecl>(decl->parent) &&
                                            isDerivedFrom(record, cast<StructDecl>(decl->parent)))))
    return error(member.loc, quote(record->type) + " has no member " + quote(member.ident->name));
  if (const auto *field = dyn_cast<FieldDecl>(decl))
    return makeField(base, field, member.loc);
  return afterEffectsOf(base, makeNameRef(found));
}

const Expr *Sema::afterEffectsOf(const Expr *object, const Expr *member) {
  if (!member || !mayHaveEffects(object))
    return member;
  auto *comma = makeExpr<CommaExpr>(member->type, member->loc);
  comma->lhs = adopt(comma, object);
  comma->rhs = adopt(comma, member);
  comma->isLValue = member->isLValue;
  return comma;
}

const Expr *Sema::makeMember(const Expr *base, const Name &member) {
  if (!base || member.isUnknowable)
    return nullptr;
  base = openBuffer(base);
  const Type *type = base->type;
  StringRef name = member.ident->name;
  if (type->isStruct())
    return makeStructMember(base, member);
  if (type->isMatrix())
    return makeMatrixSwizzle(base, name, member.loc);
  if (type->isVector() && !options.target->has(Feature::PartialMeshIndices) && isPartOfIndices(base))
    return error(member.loc,
                 options.target->fault("takes a primitive's indices all at once; assign the whole vector"));
  if (type->isNumeric())
    return makeVectorSwizzle(base, name, member.loc);
  const Type *lengthType = context.scalarType(ScalarKind::UInt);
  if (type->isArray() && name == "Length" && type->count != 0) {
    if (options.version > 2016)
      return error(member.loc, "arrays lost 'Length' after HLSL 2016; name the size with a constant");
    warning(deprecatedLength, member.loc,
            "arrays lose 'Length' after HLSL 2016; name the size with a constant");
    return makeInteger(lengthType, type->count, member.loc);
  }
  if (std::optional<uint32_t> value =
          type->isObject() ? intrinsics::constantMember(type, name) : std::nullopt)
    return makeInteger(lengthType, *value, member.loc);
  if (type->isObject() && intrinsics::hasMethod(type, name))
    return error(member.loc, quote(name) + " is a method; add its arguments in parentheses");
  return error(member.loc, quote(type) + " has no member " + quote(name));
}

const Expr *Sema::makeSwizzle(const Expr *base, ArrayRef<uint8_t> indices, const Type *type, Loc loc) {
  if (const auto *constant = dyn_cast<ConstantExpr>(base))
    return makeConstant(type, constant->value, loc);
  if (type->isScalar() && sameType(type, base->type))
    return base;
  auto *swizzle = makeExpr<SwizzleExpr>(type, loc);
  swizzle->isLValue = base->isLValue && !hasDuplicates(indices);
  const auto *inner = dyn_cast<SwizzleExpr>(base);
  for (size_t i = 0; i < indices.size(); ++i)
    swizzle->indices[i] = inner ? inner->indices[indices[i]] : indices[i];
  swizzle->base = adopt(swizzle, inner ? inner->base : base);
  return swizzle;
}

const Expr *Sema::makeVectorSwizzle(const Expr *base, StringRef text, Loc loc) {
  SmallVector<uint8_t, 4> indices;
  int set = swizzleLetter(text[0]) & 4;
  for (char letter : text) {
    int position = swizzleLetter(letter);
    if (position < 0 || (position & 4) != set)
      return error(loc, quote(text) + " is no swizzle of " + quote(base->type) +
                            "; use letters of xyzw, or else of rgba");
    indices.push_back(position & 3);
  }
  if (indices.size() > 4)
    return error(loc, "the swizzle " + quote(text) + " picks " + Twine(indices.size()) +
                          " components, and four is the most");
  if (*llvm::max_element(indices) >= base->type->columns)
    return error(loc,
                 "the swizzle " + quote(text) + " picks a component that " + quote(base->type) + " lacks");
  return makeSwizzle(base, indices, swizzleType(context, base->type, indices.size()), loc);
}

const Expr *Sema::makeMatrixSwizzle(const Expr *base, StringRef text, Loc loc) {
  SmallVector<uint8_t, 4> indices;
  bool isZeroBased = text.starts_with("_m");
  for (StringRef rest = text; !rest.empty(); rest = rest.drop_front(2)) {
    bool hasPrefix = rest.consume_front("_");
    if (hasPrefix && rest.consume_front("m") != isZeroBased)
      return error(loc, "the swizzle " + quote(text) +
                            " must keep to one form: '_m00' counts from 0, and '_11' from 1");
    if (!hasPrefix || rest.size() < 2 || !llvm::isDigit(rest[0]) || !llvm::isDigit(rest[1]))
      return error(loc, quote(text) + " is no swizzle of " + quote(base->type) +
                            "; name elements as in '_m00_m01' or '_11_12'");
    char first = isZeroBased ? '0' : '1';
    unsigned row = rest[0] - first, column = rest[1] - first;
    if (row >= base->type->rows || column >= base->type->columns)
      return error(loc,
                   "the swizzle " + quote(text) + " picks an element that " + quote(base->type) + " lacks");
    indices.push_back(row * base->type->columns + column);
  }
  if (indices.size() > 4)
    return error(loc, "the swizzle " + quote(text) + " picks " + Twine(indices.size()) +
                          " components, and four is the most");
  return makeSwizzle(base, indices, swizzleType(context, base->type, indices.size()), loc);
}

const Expr *Sema::makeIndex(const Expr *base, const Expr *index, Loc loc) {
  if (!base || !index)
    return nullptr;
  base = settleLiteral(base);
  const Type *whole = base->type;
  if (whole->isObject() && !intrinsics::bufferContents(whole))
    return makeObjectSubscript(base, "", index, loc);
  if (std::optional<const Expr *> call = tryOperator("[]", base, index, loc))
    return *call;
  // Headers that print text compare with "a"[0], in templates that most shaders never use.
  if (whole->isString() && state.isDryRun)
    return nullptr;
  if (!whole->isArray() && !whole->isVector() && !whole->isMatrix())
    return error(loc, quote(whole) + " has no elements for '[]' to choose from");
  if (!index->type->isNumeric() || (whole->isArray() && index->type->components() != 1))
    return error(index->loc, "a subscript must be a scalar, not " + quote(index->type));
  index = settleLiteral(index);
  if (!index->type->isScalar() || !isInteger(index->type->scalar)) {
    ScalarKind kind = isInteger(index->type->scalar) ? index->type->scalar : ScalarKind::UInt;
    if (!(index = convert(index, context.scalarType(kind))))
      return nullptr;
  }

  // A template may guard the access with a test of its parameters.
  if (const auto *constant = dyn_cast<ConstantExpr>(index);
      constant && !state.instantiation && isOutOfBounds(base, constant->value.integer)) {
    StringRef what = whole->isArray()    ? " has no element "
                     : whole->isMatrix() ? " has no row "
                                         : " has no component ";
    warning(options.version == 2016 && whole->isArray() ? legacyArrayBounds : arrayBounds, index->loc,
            "out of bounds: " + quote(whole) + what + Twine(constant->value.integer));
  }
  if (whole->isVector() && !options.target->has(Feature::PartialMeshIndices) && isPartOfIndices(base))
    return error(loc,
                 options.target->fault("takes a primitive's indices all at once; assign the whole vector"));
  const Type *type = whole->isArray()    ? whole->element
                     : whole->isMatrix() ? context.vectorType(whole->scalar, whole->columns)
                                         : context.scalarType(whole->scalar);
  auto *element = makeExpr<IndexExpr>(context.promotedLike(type, whole), loc);
  element->base = adopt(element, base);
  element->index = adopt(element, index);
  element->isLValue = base->isLValue;
  return element;
}

const Expr *Sema::makeObjectSubscript(const Expr *base, StringRef member, ArrayRef<const Expr *> indices,
                                      Loc loc) {
  if (llvm::is_contained(indices, nullptr))
    return nullptr;
  intrinsics::Failure failure;
  std::optional<intrinsics::Call> call = intrinsics::resolveSubscript(context, base->type, member, failure);
  if (!call)
    return error(loc, failure.message);
  for (auto [index, param] : llvm::zip(indices, call->parameters))
    if (index->type->isNumeric() && index->type->components() > param.type->components())
      return error(index->loc,
                   quote(base->type) + " is indexed by " + quote(param.type) + ", not " + quote(index->type));
  return builtinCallNode(*call, {Name{.loc = loc}, base, indices});
}

std::string Sema::whyNotModifiable(const Expr *expr) const {
  if (!expr->isLValue && !namesAssignedTarget(expr)) {
    const auto *swizzle = dyn_cast<SwizzleExpr>(expr);
    return swizzle && swizzle->base->isLValue
               ? "a swizzle that repeats a component cannot be written to"
               : "this value is temporary and cannot be written to; store it in a variable";
  }
  for (const Expr *part = expr; part; part = wholeOf(part)) {
    const auto *reference = dyn_cast<VarRefExpr>(part);
    if (part->type->isConst)
      return reference ? quote(reference->var->name) + " is const, so it cannot be written to"
                       : "this " + quote(part->type->canonical) + " is read-only, so it cannot be written to";
    if (reference && reference->var->storage == Storage::Uniform && !options.backwardCompatible &&
        !expr->type->innermost()->isObject())
      return quote(reference->var->name) +
             " is a constant that the application sets; declare it 'static' to write to it";
  }
  return {};
}

bool Sema::requireModifiable(const Expr *expr, Loc loc) {
  std::string reason = whyNotModifiable(expr);
  if (!reason.empty())
    return bool(error(loc, reason));
  for (; expr && !expr->isLValue; expr = wholeOf(expr))
    const_cast<Expr *>(expr)->isLValue = true;
  return true;
}

} // namespace hlslc::sema
