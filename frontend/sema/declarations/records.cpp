#include "frontend/sema/declarations/records.h"

#include "frontend/ast/constant.h"
#include "frontend/sema/declarations/attributes.h"
#include "frontend/sema/declarations/payloads.h"
#include "frontend/sema/limits.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/types.h"

namespace hlslc::sema {
namespace {

Decl *findTag(const Binding *found) {
  for (; found; found = found->next)
    if (isa<StructDecl, EnumDecl>(found->decl))
      return found->decl;
  return nullptr;
}

uint32_t nestingOf(const Type *type) {
  const StructDecl *record = type->innermost()->structDecl;
  return type->depth + (record ? record->depth : 0);
}

unsigned storageBits(const Type *type) {
  return type->scalar == ScalarKind::Bool || isMinPrecision(type->scalar) ? 32 : bitWidth(type->scalar);
}

/// As in Microsoft's C++ layout: neighbours share an integer while they fit and their types are as wide.
void packBitfields(ArrayRef<FieldDecl *> fields) {
  unsigned unitBits = 0, used = 0;
  for (FieldDecl *field : fields) {
    unsigned width = field->bitWidth.value_or(0);
    unsigned bits = width == 0 ? 0 : storageBits(field->type);
    field->bitOffset = bits == unitBits && used + width <= bits ? used : 0;
    used = field->bitOffset + width;
    unitBits = bits;
  }
}

void setUnderlyingKind(Context &context, Enum &enumeration, ScalarKind kind) {
  enumeration.type = context.intern({.kind = TypeKind::Scalar, .scalar = kind, .enumDecl = &enumeration});
}

void widenToHold(Context &context, Enum &enumeration, int64_t value) {
  int64_t least = enumeration.least = std::min(enumeration.least, value);
  int64_t greatest = enumeration.greatest = std::max(enumeration.greatest, value);
  if (least < INT32_MIN || greatest > INT32_MAX)
    setUnderlyingKind(context, enumeration,
                      least >= 0 && greatest <= UINT32_MAX ? ScalarKind::UInt : ScalarKind::Int64);
}

} // namespace

Record *Records::makeRecord(StringRef name, Loc loc) {
  auto *record = scopes.makeDecl<Record>(name, loc);
  record->type = context.intern({.kind = TypeKind::Struct, .structDecl = record});
  record->isDryRun = mode.isDryRun && loc.valid();
  return record;
}

Record *Records::declareRecord(const Name &name, TagUse use, Loc loc) {
  if (!name.ident)
    return makeRecord("", loc);
  bool searchesOutward = use == TagUse::Mention || name.isQualified;
  Decl *previous = findTag(searchesOutward ? name.found : scopes.lookupHere(name.ident));
  if (!previous) {
    if (name.isQualified)
      return scopes.reportUndeclared(name, "struct");
    Record *record = makeRecord(name.ident->name, name.loc);
    scopes.declare(name.ident, record);
    return record;
  }
  if (!isa<StructDecl>(previous))
    return report.error(name.loc, quote(previous->name) + " was declared as an enum, not as a struct");
  auto *record = static_cast<Record *>(previous);
  if (use != TagUse::Definition || !record->isStarted)
    return record;
  scopes.reportRedefinition(record->name, name.loc, record);
  return makeRecord(record->name, name.loc);
}

void Records::addBase(Record &record, const Type *base, Loc loc) {
  if (!base) {
    record.hasHoles = record.lacksBase = true;
    return;
  }
  if (!base->isStruct())
    report.error(loc, "a base must be a struct or an interface, and " + quote(base) + " is not");
  else if (record.isInterface)
    report.error(loc, "an interface has no base; let the struct that implements it name both");
  else if (!types.requireComplete(base, loc, "base") || base->structDecl->isInterface)
    return;
  else if (record.base)
    report.error(loc, quote(record.base->type) +
                          " is the base already, and only interfaces can join it; make " + quote(base) +
                          " a field");
  else
    record.base = base->structDecl;
}

void Records::setBitWidth(FieldDecl &field, const Expr *width) {
  std::optional<int64_t> bits = evaluateInteger(width);
  const Type *type = field.type;
  if (options.version < 2021)
    report.error(field.loc, "a bitfield needs -HV 2021 or later");
  else if (!type->isScalar() || isFloat(type->scalar))
    report.error(field.loc, "only an integer, bool or enum can be cut to a width, and not " + quote(type));
  else if (field.annotations != &NoAnnotations)
    report.error(
        field.loc,
        "a bitfield shares its integer with others, so it takes no semantic, register or packoffset");
  else if (!bits || isFloat(width->type->scalar))
    report.error(width->loc, "the width of a bitfield must be an integer constant");
  else if (unsigned most = type->scalar == ScalarKind::Bool ? 32 : bitWidth(type->scalar);
           *bits < !field.name.empty() || *bits > most)
    report.error(width->loc, "the width of this bitfield must be from 1 to " + Twine(most));
  else
    field.bitWidth = *bits;
}

FieldDecl *Records::declareField(const Declaration &declaration, const Expr *width) {
  attributes.checkModifiers(declaration, Subject::Field, "field");
  auto *field = scopes.makeDecl<FieldDecl>(declaration.name(), declaration.loc);
  field->modifiers = declaration.modifiers;
  field->writtenAs = declaration.writtenAs;
  field->attrs = attributes.attributesFor(declaration.attrs, Subject::Field);
  field->annotations = declaration.annotations;
  if (const Type *type = declaration.type; declaration.isAuto)
    report.error(field->loc, "a field cannot be 'auto'; name its type");
  else if (scopes.currentRecord()->isInterface)
    report.error(field->loc, "an interface cannot have fields");
  else if (type && type->isUnsizedArray())
    report.error(field->loc,
                 "the array " + quote(field->name) + " is a field, so it needs a size between its brackets");
  else if (type && type->isString())
    report.error(field->loc, "a string exists only while compiling; make it a global");
  else if (type && types.requireComplete(type, field->loc, "field"))
    field->type = type;
  if (width && field->type)
    setBitWidth(*field, width);
  if (declaration.ident)
    scopes.declare(declaration.ident, field);
  scopes.currentRecord()->hasHoles |= !field->type;
  return field->type ? field : nullptr;
}

void Records::finishRecord(Record &record, ArrayRef<FieldDecl *> fields) {
  packBitfields(fields);
  if (const StructDecl *base = record.base) {
    record.leafCount = base->leafCount;
    record.depth = base->depth + 1;
    record.containsObject = base->containsObject;
    record.containsLongVector = base->containsLongVector;
  }
  for (auto [index, field] : llvm::enumerate(fields)) {
    field->index = index;
    field->firstLeaf = record.leafCount;
    record.leafCount += field->name.empty() ? 0 : leafCount(field->type);
    record.depth = std::max(record.depth, nestingOf(field->type) + 1);
    record.containsObject |= containsObject(field->type);
    record.containsLongVector |= containsLongVector(field->type);
    const auto *inner = static_cast<const Record *>(field->type->innermost()->structDecl);
    record.hasHoles |= inner && inner->hasHoles;
    record.memberCount += 1 + (inner ? inner->memberCount : 0);
    record.emptyCount += inner ? inner->emptyCount + (inner->leafCount == 0) : 0;
  }
  if (const auto *base = static_cast<const Record *>(record.base)) {
    record.hasHoles |= base->hasHoles;
    record.memberCount += base->memberCount;
    record.emptyCount += base->emptyCount;
  }
  record.fields = context.copy(fields);
  record.isComplete = true;
  if (record.leafCount > MaxTypeLeaves || record.memberCount > MaxTypeLeaves)
    report.limitExceeded(record.loc, "the number of scalars and objects in this struct", MaxTypeLeaves);
  else if (record.emptyCount > MaxEmptyMembers)
    report.limitExceeded(record.loc, "the number of empty structs in this struct", MaxEmptyMembers);
  else if (record.depth > MaxTypeDepth)
    report.limitExceeded(record.loc, "the nesting of this type", MaxTypeDepth);
  checkPayloadStruct(report, options, record);
}

Enum *Records::declareEnum(const Name &name, TagUse use, bool isScoped, const Type *underlying, Loc loc) {
  if (options.version < 2017)
    report.error(loc, "'enum' needs -HV 2017 or later");
  if (underlying && (!underlying->isScalar() || isFloat(underlying->scalar) || underlying->isEnum()))
    underlying = report.error(loc, "an enum is stored as an integer, and not as " + quote(underlying));
  bool searchesOutward = use == TagUse::Mention || name.isQualified;
  Decl *previous =
      !name.ident ? nullptr : findTag(searchesOutward ? name.found : scopes.lookupHere(name.ident));
  if (previous && !isa<EnumDecl>(previous))
    return report.error(name.loc, quote(previous->name) + " was declared as a struct, not as an enum");
  auto *enumeration = static_cast<Enum *>(previous);
  if (enumeration && use == TagUse::Definition && enumeration->isDefined) {
    scopes.reportRedefinition(enumeration->name, name.loc, enumeration);
    return nullptr;
  }
  if (!enumeration) {
    if (use == TagUse::Mention || (use == TagUse::Declaration && !isScoped && !underlying))
      return name.isUnknowable ? nullptr
                               : report.error(name.loc, "an enum must be defined before it is named");
    enumeration = scopes.makeDecl<Enum>(name.ident ? name.ident->name : "", name.ident ? name.loc : loc);
    enumeration->isScoped = isScoped;
    enumeration->isFixed = isScoped || underlying;
    setUnderlyingKind(context, *enumeration, underlying ? underlying->scalar : ScalarKind::Int);
    if (name.ident)
      scopes.declare(name.ident, enumeration);
  }
  enumeration->isDefined |= use == TagUse::Definition;
  return enumeration;
}

void Records::declareEnumerator(Enum &owner, Identifier *ident, Loc loc, const Expr *init, int64_t &value) {
  if (std::optional<int64_t> given = init ? evaluateInteger(init) : std::nullopt;
      given && !isFloat(init->type->scalar))
    value = *given;
  else if (init)
    report.error(init->loc, "the value of an enumerator must be an integer constant");
  if (!owner.isFixed)
    widenToHold(context, owner, value);
  auto *enumerator = scopes.makeDecl<EnumeratorDecl>(ident->name, loc);
  enumerator->type = mode.isDryRun ? nullptr : owner.type;
  enumerator->value = convertScalar({.integer = value}, ScalarKind::Int64, owner.type->scalar).integer;
  owner.greatest = std::max(owner.greatest, enumerator->value);
  ScalarKind kind = init                   ? init->type->scalar
                    : owner.lastEnumerator ? owner.lastEnumerator->ownKind
                                           : ScalarKind::Int;
  bool holdsValue = !isFloat(kind) && kind != ScalarKind::Bool &&
                    convertScalar({.integer = value}, ScalarKind::Int64, kind).integer == value;
  enumerator->ownKind = holdsValue ? kind : owner.type->scalar;
  enumerator->previous = std::exchange(owner.lastEnumerator, enumerator);
  value = int64_t(uint64_t(value) + 1);
  ++owner.enumeratorCount;
  if (const Decl *previous = scopes.declareMember(&owner, ident, enumerator))
    scopes.reportRedefinition(ident->name, loc, previous);
  else if (!owner.isScoped)
    scopes.declare(ident, enumerator);
}

} // namespace hlslc::sema
