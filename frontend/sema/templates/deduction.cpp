#include "frontend/sema/templates/deduction.h"

#include "frontend/sema/templates/patterns.h"

namespace hlslc::sema {
namespace {

bool deduceCompound(Context &context, const Type *pattern, const Type *actual, Deduced &deduced) {
  Pattern form = patternOf(pattern);
  if (actual->isDependent())
    return patternOf(actual) == form && actual->count == pattern->count &&
           actual->object == pattern->object && deduceAll(context, pattern->args, actual->args, deduced);
  auto size = [&](unsigned value) {
    return TemplateArg::ofValue(context.scalarType(ScalarKind::Int), value);
  };
  TemplateArg component =
      TemplateArg::ofType(context.promotedLike(context.scalarType(actual->scalar), actual));
  switch (form) {
  case Pattern::Vector:
    return actual->isVector() &&
           deduceAll(context, pattern->args, {component, size(actual->columns)}, deduced);
  case Pattern::Matrix:
    return actual->isMatrix() &&
           deduceAll(context, pattern->args, {component, size(actual->rows), size(actual->columns)}, deduced);
  case Pattern::Array:
    return actual->isArray() &&
           deduceAll(context, pattern->args, {TemplateArg::ofType(actual->element), size(actual->count)},
                     deduced);
  case Pattern::Object:
    return actual->object == pattern->object && deduceAll(context, pattern->args, actual->args, deduced);
  case Pattern::Instance:
    for (const StructDecl *record = actual->structDecl; record; record = record->base)
      if (const Template *origin = static_cast<const Record *>(record)->origin;
          origin && origin->index == pattern->count)
        return deduceAll(context, pattern->args, record->templateArgs, deduced);
    return false;
  case Pattern::Opaque:
  case Pattern::Parameter: break;
  }
  return false;
}

} // namespace

bool deduceAll(Context &context, ArrayRef<TemplateArg> patterns, ArrayRef<TemplateArg> actuals,
               Deduced &deduced) {
  for (auto [pattern, actual] : llvm::zip(patterns, actuals))
    if (!deduce(context, pattern, actual, deduced))
      return false;
  return true;
}

bool deduce(Context &context, TemplateArg pattern, TemplateArg actual, Deduced &deduced) {
  if (pattern.isValue != actual.isValue)
    return false;
  const Type *form = pattern.type;
  if (!form->isDependent())
    return pattern.isValue ? !actual.type->isDependent() && pattern.value == actual.value
                           : sameType(form, actual.type);
  if (patternOf(form) == Pattern::Opaque)
    return true;
  if (patternOf(form) != Pattern::Parameter)
    return deduceCompound(context, form, actual.type, deduced);
  if (form->count >= deduced.size() || (form->isConst && (!actual.type->isConst || actual.type->isReference)))
    return false;
  if (!actual.isValue)
    actual.type = asArgument(context, actual.type, actual.type->isConst && !form->isConst);
  TemplateArg &slot = deduced[form->count];
  if (!slot.type)
    slot = actual;
  return slot.isValue && !slot.type->isDependent() && !actual.type->isDependent() ? slot.value == actual.value
                                                                                  : slot == actual;
}

bool isMoreSpecialized(Context &context, const Template &first, const Template &second) {
  auto accepts = [&](const Template &general, const Template &special) {
    Deduced deduced(general.declaration.params.size());
    return deduceAll(context, general.pattern, special.pattern, deduced);
  };
  return accepts(second, first) && !accepts(first, second);
}

} // namespace hlslc::sema
