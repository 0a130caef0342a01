#include "frontend/lower/program.h"

#include "frontend/lex/source.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;

layout::RuleSet ruleSetOf(const ir::Module &module, const Options &options) {
  layout::RuleSet named = layout::parseRuleSet(module.options.ruleSet).value_or(layout::RuleSet::Dx);
  return named == layout::RuleSet::Dx && options.keepsDxcLayouts ? layout::RuleSet::VkDx : named;
}

} // namespace

bool ProgramLowering::holdsRayQuery(const ir::Type *type) {
  type = type->withoutArrays();
  if (!type->isStruct() || !type->hasHandles)
    return type->kind == ir::TypeKind::RayQuery;
  if (auto known = rayQueryStructs.find(type); known != rayQueryStructs.end())
    return known->second;
  bool result = llvm::any_of(type->members(),
                             [&](const ir::StructMember &member) { return holdsRayQuery(member.type); });
  return rayQueryStructs[type] = result;
}

bool isAlias(const ast::VarDecl *var) {
  return var->type->isUnsizedArray() && var->init && var->storage != ast::Storage::Parameter;
}

ProgramLowering::ProgramLowering(ast::Context &context, const lex::Source &source, const Options &options,
                                 ir::Module &module, ir::Diagnostics &diagnostics)
    : context(context), language(context.options), options(options), module(module), diagnostics(diagnostics),
      types(context, module, ruleSetOf(module, options), *this), source(source) {
  types.rowMajorRawMatrices = options.rowMajorRawMatrices;
  module.files.clear();
  if (!source.files().empty())
    fileIndex(source.files().front().path);
  if (module.options.debugInfo)
    for (const lex::IncludedFile &file : source.files())
      if (ir::SourceFile &listed = module.files[fileIndex(file.path)]; listed.name == file.path)
        listed.text = file.text;
  if ((module.options.debugInfo || target.has(Feature::SourceNames)) && !module.files.empty())
    debug.emplace(*this);
  module.debug.keepsValues =
      module.options.debugInfo && module.options.optimizationLevel == 0 && target.has(Feature::DebugSteps);
}

uint16_t ProgramLowering::fileIndex(llvm::StringRef name) {
  if (module.files.size() > UINT16_MAX)
    return fileIndices.lookup(name);
  auto [entry, isNew] = fileIndices.try_emplace(name, module.files.size());
  if (isNew)
    module.files.push_back({name.str()});
  return entry->second;
}

ir::SourceLoc ProgramLowering::locate(ast::Loc loc) {
  if (loc == lastLoc)
    return lastLocated;
  lex::Position position = source.position(loc);
  if (position.line == 0)
    return {};
  if (position.file.data() != lastFileName)
    lastLocated.file = fileIndex(position.file);
  lastFileName = position.file.data();
  lastLoc = loc;
  lastLocated.line = position.line;
  lastLocated.column = std::min<unsigned>(position.column, UINT16_MAX);
  return lastLocated;
}

void ProgramLowering::error(ast::Loc loc, const std::string &message) {
  diagnostics.error(locate(loc), message);
}

void ProgramLowering::warning(ast::Loc loc, llvm::StringRef group, const std::string &message) {
  diagnostics.warning(locate(loc), group, message);
}

const ir::Type *ProgramLowering::typeOf(const ast::VarDecl *var) {
  types.loc = var->loc;
  const ir::Type *type = types.lower(var->type);
  bool isOwnedByThread = var->storage != ast::Storage::Uniform && var->storage != ast::Storage::GroupShared;
  if (isOwnedByThread && !canHold(type->leafCount))
    hasRoomFor(var->loc, fmt::format("the size of '{}'", var->name.str()), Meter::MaxBytes);
  return type;
}

bool ProgramLowering::hasRoomFor(ast::Loc loc, llvm::StringRef work, uint64_t bytes) {
  if (module.meter.spend(bytes))
    return true;
  if (!std::exchange(isMeterReported, true))
    error(loc, Meter::tooLarge(work));
  return false;
}

bool ProgramLowering::isOneResource(const ast::Type *type) const {
  return intrinsics::isResource(target.hasDescriptorSets() ? type->innermost() : type);
}

std::vector<ir::SpirvAnnotation> ProgramLowering::decorations(const ast::Decl &decl) {
  std::vector<ir::SpirvAnnotation> result;
  for (const ast::Attr &attr : decl.attrs) {
    if (attr.kind == AttrKind::VkExtCapability) {
      if (!llvm::is_contained(module.spirvCapabilities, attr.args[0].integer))
        module.spirvCapabilities.push_back(attr.args[0].integer);
    } else if (attr.kind == AttrKind::VkExtExtension) {
      if (!llvm::is_contained(module.spirvExtensions, attr.args[0].string))
        module.spirvExtensions.push_back(attr.args[0].string.str());
    } else if (llvm::is_contained(
                   {AttrKind::VkExtDecorate, AttrKind::VkExtDecorateId, AttrKind::VkExtDecorateString},
                   attr.kind)) {
      ir::SpirvAnnotation &decoration = result.emplace_back();
      decoration.kind = attr.args[0].integer;
      for (const ast::AttrArg &argument : attr.args.drop_front()) {
        if (attr.kind == AttrKind::VkExtDecorate)
          decoration.literals.push_back(argument.integer);
        else if (attr.kind == AttrKind::VkExtDecorateString)
          decoration.strings.push_back(argument.string.str());
        else if (ir::Value *id = constants.idOf(argument.expr))
          decoration.ids.push_back(id);
      }
    }
  }
  return result;
}

} // namespace hlslc::lower
