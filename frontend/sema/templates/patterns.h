// The stand-in types with which the signature of a template is read.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

/// The forms of a `TypeKind::Dependent`, kept in `Type::rows`.
enum class Pattern : uint8_t {
  Opaque,    ///< Nothing is deduced from it.
  Parameter, ///< Template parameter `count`; as the type of a value argument, that parameter's value.
  Vector,    ///< `args`
  Matrix,    ///< `args`
  Array,     ///< `args`: the element and the count.
  Object,    ///< `object` and `args`
  Instance,  ///< Of template `count`, with `args`.
};
inline Pattern patternOf(const Type *type) { return Pattern(type->rows); }
inline bool anyDependent(llvm::ArrayRef<TemplateArg> args) {
  return llvm::any_of(args, [](const TemplateArg &arg) { return arg.type && arg.type->isDependent(); });
}

const Type *makePattern(Context &context, Pattern form, uint32_t index, ArrayRef<TemplateArg> args,
                        const intrinsics::ObjectInfo *object = nullptr);
/// What a template keeps of a type: whether it is const, a reference or promoted, and no other qualifier.
const Type *asArgument(Context &context, const Type *type, bool isConst);
const Type *opaqueType(Context &context);
const Type *dependentArrayOf(Context &context, const Type *element, TemplateArg count);
/// If `name` is a value parameter that is bound to a stand-in, the argument that it makes.
std::optional<TemplateArg> valueParameter(const Name &name);
Template *templateOf(const Binding *found);

} // namespace hlslc::sema
