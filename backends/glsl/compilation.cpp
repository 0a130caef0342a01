#include "backends/glsl/compilation.h"

#include "backends/api/text/interface.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {

using namespace ir;

BindingKind bindingKindOf(const Global &resource) {
  const ResourceAttributes &attributes = resource.attributes();
  if (attributes.hasTexels())
    return attributes.isWritable() ? BindingKind::Image : BindingKind::Texture;
  if (attributes.resourceClass == ResourceClass::CBV)
    return BindingKind::UniformBlock;
  return attributes.dimension == Dimension::None || attributes.dimension == Dimension::AccelerationStructure
             ? BindingKind::None
             : BindingKind::StorageBlock;
}

ScalarKind fullKind(ScalarKind kind) {
  if (!isMinPrecision(kind))
    return kind;
  return isFloat(kind) ? ScalarKind::F32 : isSigned(kind) ? ScalarKind::I32 : ScalarKind::U32;
}

Compilation::Compilation(Module &module, const TargetDescription &target, Diagnostics &diagnostics,
                         const TargetRequest &request, const Options &options)
    : Translation(module, target, diagnostics), request(request), options(options), version(options.version),
      entry(module.entryPoints.front()), resources(text::resourcesOf(module)) {}

void Compilation::require(const Facility &facility, SourceLoc loc) {
  if (!version.isEs && !facility.extension.empty())
    extensions.insert(facility.extension);
  if (!version.isEsBefore(facility.esVersion))
    return;
  if (!facility.esExtension.empty() && version.number >= facility.esExtensionVersion)
    extensions.insert(facility.esExtension);
  else
    refuseHere(loc, facility.what);
}

void Compilation::refuseHere(SourceLoc loc, const llvm::Twine &what) {
  refuse(loc.isKnown() ? loc : entry.loc, "has no " + what + " in " + version.name());
}

void Compilation::addSetting(std::string setting) {
  if (!llvm::is_contained(settings, setting))
    settings.push_back(std::move(setting));
}

Value *Compilation::callHelper(Builder &builder, const Helper &helper, const Type *type,
                               llvm::ArrayRef<Value *> operands) {
  const Type *given = operands.front()->type;
  // The minimum-precision kinds are spelt as the others, and must not make a second overload.
  helpers.insert({&helper, module.withScalar(given, fullKind(given->scalar))});
  return call(builder, helper.name, Effect::Pure, type, operands);
}

Value *Compilation::atHighPrecision(Builder &builder, Value *value) const {
  return version.isEs && !value->isLiteral()
             ? builder.targetOp(text::OpCopy, Effect::Pure, value->type, {value})
             : value;
}

void Compilation::wrapEntry(llvm::StringRef oldName, llvm::function_ref<void(Builder &, Function *)> build) {
  Function *old =
      std::exchange(entry.function, module.createFunction(entry.name, module.voidType(), {}, entry.loc));
  old->name = oldName;
  Builder builder(module);
  builder.loc = entry.loc;
  builder.appendTo(entry.function->body);
  builder.insertBefore(builder.terminate(Op::Return));
  build(builder, old);
}

std::string loweredText(const Compilation &compilation) {
  std::string listing = compilation.loweredText();
  for (llvm::StringRef extension : compilation.extensions)
    listing += fmt::format("; #extension {}\n", extension.str());
  for (const std::string &setting : compilation.settings)
    listing += fmt::format("; {}\n", setting);
  for (const StageVariable &variable : compilation.stageVariables)
    listing +=
        fmt::format("; location {}: {}{}\n", variable.location, variable.qualifiers, variable.global->name);
  for (const Global *resource : compilation.resources)
    if (const ResourceUse use = compilation.uses.lookup(resource); use.isRead || use.isWritten)
      listing += fmt::format("; {} is{}{}\n", resource->name, use.isRead ? " read" : "",
                             use.isWritten ? " written" : "");
  return listing;
}

} // namespace hlslc::glsl
