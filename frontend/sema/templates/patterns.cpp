#include "frontend/sema/templates/patterns.h"

#include "frontend/intrinsics/lookup.h"

namespace hlslc::sema {

const Type *makePattern(Context &context, Pattern form, uint32_t index, ArrayRef<TemplateArg> args,
                        const intrinsics::ObjectInfo *object) {
  return context.intern(
      {.kind = TypeKind::Dependent, .rows = uint8_t(form), .count = index, .object = object, .args = args});
}

const Type *asArgument(Context &context, const Type *type, bool isConst) {
  const Type *plain = context.withConst(context.promotedLike(type->canonical, type), isConst);
  if (!type->isReference)
    return plain;
  Type reference = *plain;
  reference.isReference = true;
  return context.intern(reference);
}

const Type *opaqueType(Context &context) { return makePattern(context, Pattern::Opaque, 0, {}); }

const Type *dependentArrayOf(Context &context, const Type *element, TemplateArg count) {
  return element ? makePattern(context, Pattern::Array, 0, {TemplateArg::ofType(element), count}) : nullptr;
}

std::optional<TemplateArg> valueParameter(const Name &name) {
  const auto *constant = name.found ? dyn_cast<EnumeratorDecl>(name.found->decl) : nullptr;
  if (!constant || !constant->type || !constant->type->isDependent())
    return std::nullopt;
  return TemplateArg::ofValue(constant->type, 0);
}

Template *templateOf(const Binding *found) {
  for (; found; found = found->next) {
    if (auto *pattern = dyn_cast<Template>(found->decl))
      return pattern;
    // Inside an instance, the name of its template means the instance unless arguments follow.
    if (isa<StructDecl>(found->decl))
      return static_cast<const Record *>(found->decl)->origin;
  }
  return nullptr;
}

} // namespace hlslc::sema
