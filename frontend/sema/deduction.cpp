// Deduces template arguments by matching patterns against types.
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

/// Whether a parameter that was not given explicitly can be deduced from `pattern`.
bool mentionsParameterFrom(const Type *pattern, size_t first) {
  if (!pattern->isDependent())
    return false;
  if (patternOf(pattern) == Pattern::Parameter)
    return pattern->count >= first;
  return llvm::any_of(pattern->args,
                      [=](const TemplateArg &arg) { return mentionsParameterFrom(arg.type, first); });
}

} // namespace

bool Sema::deduceAll(ArrayRef<TemplateArg> patterns, ArrayRef<TemplateArg> actuals, Deduced &deduced) {
  for (auto [pattern, actual] : llvm::zip(patterns, actuals))
    if (!deduce(pattern, actual, deduced))
      return false;
  return true;
}

bool Sema::deduce(TemplateArg pattern, TemplateArg actual, Deduced &deduced) {
  if (pattern.isValue != actual.isValue)
    return false;
  const Type *form = pattern.type;
  if (!form->isDependent())
    return pattern.isValue ? !actual.type->isDependent() && pattern.value == actual.value
                           : sameType(form, actual.type);
  if (patternOf(form) == Pattern::Opaque)
    return true;
  if (patternOf(form) != Pattern::Parameter)
    return deduceCompound(form, actual.type, deduced);
  if (form->count >= deduced.size() || (form->isConst && !actual.type->isConst))
    return false;
  if (!actual.isValue)
    actual.type = context.withConst(actual.type->canonical, actual.type->isConst && !form->isConst);
  TemplateArg &slot = deduced[form->count];
  if (!slot.type)
    slot = actual;
  return slot.isValue && !slot.type->isDependent() && !actual.type->isDependent() ? slot.value == actual.value
                                                                                  : slot == actual;
}

bool Sema::deduceCompound(const Type *pattern, const Type *actual, Deduced &deduced) {
  Pattern form = patternOf(pattern);
  if (actual->isDependent())
    return patternOf(actual) == form && actual->count == pattern->count &&
           actual->object == pattern->object && deduceAll(pattern->args, actual->args, deduced);
  auto size = [&](unsigned value) {
    return TemplateArg::ofValue(context.scalarType(ScalarKind::Int), value);
  };
  TemplateArg component = TemplateArg::ofType(context.scalarType(actual->scalar));
  switch (form) {
  case Pattern::Vector:
    return actual->isVector() && deduceAll(pattern->args, {component, size(actual->columns)}, deduced);
  case Pattern::Matrix:
    return actual->isMatrix() &&
           deduceAll(pattern->args, {component, size(actual->rows), size(actual->columns)}, deduced);
  case Pattern::Array:
    return actual->isArray() &&
           deduceAll(pattern->args, {TemplateArg::ofType(actual->element), size(actual->count)}, deduced);
  case Pattern::Object:
    return actual->object == pattern->object && deduceAll(pattern->args, actual->args, deduced);
  case Pattern::Instance:
    for (const StructDecl *record = actual->structDecl; record; record = record->base)
      if (static_cast<const Record *>(record)->origin == templates[pattern->count])
        return deduceAll(pattern->args, record->templateArgs, deduced);
    return false;
  case Pattern::Opaque:
  case Pattern::Parameter: break;
  }
  return false;
}

bool Sema::isMoreSpecialized(const Template &first, const Template &second) {
  auto accepts = [&](const Template &general, const Template &special) {
    Deduced deduced(general.declaration.params.size());
    return deduceAll(general.pattern, special.pattern, deduced);
  };
  return accepts(second, first) && !accepts(first, second);
}

Function *Sema::deduceCall(Template &owner, const Name &name, ArrayRef<const Type *> argumentTypes,
                           const Type *result) {
  size_t count = owner.declaration.params.size();
  if (name.args.size() > count || argumentTypes.size() > owner.pattern.size())
    return nullptr;
  Deduced args(count);
  auto deduceFrom = [&](const Type *pattern, const Type *type) {
    if (!mentionsParameterFrom(pattern, name.args.size()))
      return true;
    return deduce(TemplateArg::ofType(pattern), TemplateArg::ofType(type->canonical), args);
  };
  // A literal says what a parameter is only if no other argument does.
  for (auto [pattern, type] : llvm::zip(owner.pattern, argumentTypes))
    if (!type->isLiteral() && !deduceFrom(pattern.type, type))
      return nullptr;
  for (auto [pattern, type] : llvm::zip(owner.pattern, argumentTypes)) {
    Deduced before = args;
    ScalarKind kind = isFloat(type->scalar) ? ScalarKind::Float : ScalarKind::Int;
    if (type->isLiteral() && !deduceFrom(pattern.type, context.withScalar(type, kind)))
      args = before;
  }
  if (result && owner.resultPattern && !deduceFrom(owner.resultPattern, result))
    return nullptr;
  llvm::copy(name.args, args.begin());
  return instantiateSignature(owner, args, name.loc);
}

} // namespace hlslc::sema
