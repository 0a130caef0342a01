#include "frontend/ast/context.h"

#include "ir/core/root_signature.h"

#include <algorithm>

namespace hlslc::ast {
namespace {

/// The small fields of a type, side by side.
uint64_t smallFields(const Type &type) {
  uint64_t bits = type.promotedFrom ? 1 + unsigned(*type.promotedFrom) : 0;
  for (unsigned field : {unsigned(type.kind), unsigned(type.scalar), unsigned(type.rows),
                         unsigned(type.orientation), unsigned(type.norm), unsigned(type.isConst),
                         unsigned(type.isGloballyCoherent) | unsigned(type.isReorderCoherent) << 1,
                         unsigned(type.isReference)})
    bits = bits << 6 | field;
  return bits;
}

/// Applies `change` to the innermost element of `type`.
template <typename Change>
const Type *requalify(Context &context, const Type *type, Change change) {
  if (type->isArray())
    return context.arrayType(requalify(context, type->element, change), type->count);
  Type changed = *type;
  change(changed);
  return smallFields(changed) == smallFields(*type) ? type : context.intern(changed);
}

} // namespace

unsigned Context::TypeInfo::getHashValue(const Type *type) {
  uint64_t hash = smallFields(*type);
  auto mix = [&hash](uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  mix(uint64_t(type->columns) << 32 | type->count);
  mix(uintptr_t(type->element) ^ uintptr_t(type->structDecl) ^ uintptr_t(type->enumDecl) ^
      uintptr_t(type->object));
  for (const TemplateArg &arg : type->args)
    mix(uintptr_t(arg.type) + uint64_t(arg.value));
  return unsigned(hash);
}

bool Context::TypeInfo::isEqual(const Type *a, const Type *b) {
  if (a == b)
    return true;
  if (b == getEmptyKey() || b == getTombstoneKey() || a == getEmptyKey() || a == getTombstoneKey())
    return false;
  return smallFields(*a) == smallFields(*b) && a->columns == b->columns && a->count == b->count &&
         a->element == b->element && a->structDecl == b->structDecl && a->enumDecl == b->enumDecl &&
         a->object == b->object && a->args == b->args;
}

Context::Context(const lex::LanguageOptions &options, Meter *shared)
    : options(options), meter(shared ? *shared : ownMeter_), void_(intern({.kind = TypeKind::Void})),
      string_(intern({.kind = TypeKind::String})) {}

Context::~Context() = default;

const Type *Context::intern(const Type &prototype) {
  if (auto found = types_.find(&prototype); found != types_.end())
    return *found;
  Type *type = make<Type>();
  *type = prototype;
  type->args = copy(prototype.args);
  types_.insert(type);

  Type plain = prototype;
  plain.orientation = Orientation::Default;
  plain.norm = Norm::None;
  plain.promotedFrom.reset();
  plain.isConst = plain.isGloballyCoherent = plain.isReorderCoherent = plain.isReference = false;
  type->depth = 0;
  if (type->element) {
    plain.element = type->element->canonical;
    type->depth = type->element->depth + 1;
  }
  llvm::SmallVector<TemplateArg, 4> plainArgs(prototype.args);
  for (TemplateArg &arg : plainArgs) {
    type->depth = std::max(type->depth, arg.type->depth + 1);
    arg.type = arg.type->canonical;
  }
  plain.args = plainArgs;
  type->canonical = intern(plain);
  return type;
}

const Type *Context::makeNumeric(TypeKind shape, ScalarKind kind, unsigned rows, unsigned columns) {
  return intern({.kind = shape, .scalar = kind, .rows = uint8_t(rows), .columns = uint16_t(columns)});
}

const Type *Context::arrayType(const Type *element, uint32_t count) {
  return intern({.kind = TypeKind::Array, .isConst = element->isConst, .count = count, .element = element});
}

const Type *Context::objectType(const intrinsics::ObjectInfo *info, llvm::StringRef name,
                                llvm::ArrayRef<TemplateArg> args) {
  return intern({.kind = TypeKind::Object, .object = info, .objectName = name, .args = args});
}

const Type *Context::withConst(const Type *type, bool isConst) {
  if (type->isConst == isConst)
    return type;
  return requalify(*this, type, [=](Type &element) { element.isConst = isConst; });
}

const Type *Context::withOrientation(const Type *type, Orientation orientation) {
  return requalify(*this, type, [=](Type &element) { element.orientation = orientation; });
}

const Type *Context::promotedLike(const Type *type, const Type *model) {
  if (!model->promotedFrom || !type->isNumeric() || type->scalar != model->scalar)
    return type;
  return requalify(*this, type, [=](Type &element) { element.promotedFrom = model->promotedFrom; });
}

const Type *Context::withNorm(const Type *type, Norm norm) {
  return requalify(*this, type, [=](Type &element) { element.norm = norm; });
}

const Type *Context::withReorderCoherence(const Type *type) {
  return requalify(*this, type, [](Type &element) { element.isReorderCoherent = true; });
}

const Type *Context::withCoherence(const Type *type, bool isGloballyCoherent) {
  return requalify(*this, type, [=](Type &element) { element.isGloballyCoherent = isGloballyCoherent; });
}

bool Context::isExportedByDefault(const FunctionDecl &function) const {
  if (function.has(Modifier::Export))
    return true;
  const bool isMember = llvm::isa_and_nonnull<StructDecl>(function.parent);
  if ((function.has(Modifier::Static) && !isMember) || function.has(Modifier::Inline) ||
      options.target->has(Feature::NoLinker))
    return false;
  // Only mangled names tell these apart.
  if ((isMember || function.isInstantiation) &&
      !(function.isDefinedApart && options.target->has(Feature::Linking)))
    return false;
  return options.isExternalByDefault.value_or(!options.modelAtLeast(6, 3));
}

const ir::RootSignature *Context::keep(ir::RootSignature signature) {
  return rootSignatures_.emplace_back(std::make_unique<ir::RootSignature>(std::move(signature))).get();
}

} // namespace hlslc::ast
