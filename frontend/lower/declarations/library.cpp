// A library's entry points, exported functions and subobjects.
#include "frontend/lower/program.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::lower {
namespace {

/// A function that `-exports` lists, and the name to export it under: `f`, or `new1,new2=f`.
struct Export {
  llvm::StringRef function;
  llvm::StringRef name;
  bool isFound = false;
};

std::vector<Export> parseExports(llvm::ArrayRef<std::string> flags) {
  std::vector<Export> exports;
  for (llvm::StringRef flag : flags)
    for (llvm::StringRef item : llvm::split(flag, ';')) {
      auto [names, function] = item.split('=');
      for (llvm::StringRef name : llvm::split(names, ','))
        if (!name.trim().empty())
          exports.push_back({function.empty() ? name.trim() : function.trim(), name.trim()});
    }
  return exports;
}

bool takesStageMemory(const ast::FunctionDecl *decl) {
  return llvm::any_of(
      decl->params, [](const ast::VarDecl *param) { return isPatch(param->type) || isStream(param->type); });
}

/// What a parameter or result holds that cannot pass between modules, or null.
const char *unexportablePart(ProgramLowering &program, const ir::Type *type) {
  if (type->isRef())
    type = type->element;
  if (program.holdsRayQuery(type))
    return "a ray query";
  return type->hasHandles && !program.target.has(Feature::ResourcesInExports) ? "a resource" : nullptr;
}

/// The export calls the function, so that the library's own calls of it are inlined like any others.
void exportFunction(ProgramLowering &program, const ast::FunctionDecl *decl, llvm::StringRef name) {
  ir::Function *callee = program.functions.get(decl);
  llvm::SmallVector<const ir::Type *, 8> params;
  const char *refused = unexportablePart(program, callee->returnType);
  for (const ir::Value *param : callee->body.params) {
    params.push_back(param->type);
    refused = refused ? refused : unexportablePart(program, param->type);
  }
  if (refused)
    return program.error(decl->loc,
                         fmt::format("exported function '{}' cannot take or return {}", name.str(), refused));
  ir::Function *exported = program.module.createFunction(name, callee->returnType, params, callee->loc);
  exported->isExported = true;
  exported->mangledName = mangle(program, decl, name);
  ir::Builder builder(program.module);
  builder.appendTo(exported->body);
  builder.loc = callee->loc;
  callUnseen(builder, program.statics.exportInitializer());
  ir::Value *result = callUnseen(builder, callee, exported->body.params);
  builder.terminate(ir::Op::Return, llvm::ArrayRef(&result, result->type->isVoid() ? 0 : 1));
  program.functions.lowerPending();
}

void addSubobject(ir::Module &module, const ast::SubobjectDecl &decl, ir::SourceLoc loc) {
  using enum ast::SubobjectKind;
  ir::Subobject &subobject = module.subobjects.emplace_back();
  subobject.name = decl.name;
  subobject.kind = static_cast<ir::SubobjectKind>(decl.subobjectKind);
  subobject.loc = loc;
  switch (decl.subobjectKind) {
  case StateObjectConfig: subobject.flags = decl.integers[0]; break;
  case GlobalRootSignature:
  case LocalRootSignature:
    subobject.rootSignatureText = decl.strings[0];
    subobject.rootSignature = module.rootSignatures.size();
    module.rootSignatures.push_back(*decl.rootSignature);
    break;
  case SubobjectToExportsAssociation:
    subobject.associatedSubobject = decl.strings[0];
    for (llvm::StringRef name : decl.strings.drop_front())
      subobject.exports.push_back(name.str());
    break;
  case RaytracingShaderConfig:
    subobject.maxPayloadSize = decl.integers[0];
    subobject.maxAttributeSize = decl.integers[1];
    break;
  case RaytracingPipelineConfig1: subobject.flags = decl.integers[1]; [[fallthrough]];
  case RaytracingPipelineConfig: subobject.maxRecursionDepth = decl.integers[0]; break;
  case ProceduralPrimitiveHitGroup: subobject.intersection = decl.strings[2]; [[fallthrough]];
  case TriangleHitGroup:
    subobject.anyHit = decl.strings[0];
    subobject.closestHit = decl.strings[1];
    break;
  }
}

} // namespace

void lowerLibrary(ProgramLowering &program) {
  std::vector<Export> exports = parseExports(program.language.exports);
  llvm::StringMap<ast::Loc> entryNames;
  for (const ast::FunctionDecl *decl : program.context.unit.functions) {
    if (!decl->body)
      continue;
    std::optional<ir::Stage> stage = declaredStage(program, decl);
    llvm::SmallVector<llvm::StringRef, 1> names;
    if (exports.empty() && (stage || (program.context.isExportedByDefault(*decl) && !takesStageMemory(decl))))
      names.push_back(decl->name);
    for (Export &item : exports)
      if (item.function == decl->name ||
          (item.function.contains('?') &&
           item.function.ends_with(mangle(program, decl, decl->name).substr(1)))) {
        item.isFound = true;
        names.push_back(item.name == item.function ? decl->name : item.name);
      }
    for (llvm::StringRef name : names) {
      if (stage && !entryNames.try_emplace(name, decl->loc).second)
        program.error(decl->loc, fmt::format("the library already has a shader called '{}'; rename this one",
                                             name.str()));
      else if (stage)
        lowerEntryPoint(program, decl, *stage, name);
      else if (!program.options.exportShadersOnly)
        exportFunction(program, decl, name);
    }
  }
  for (const Export &item : exports)
    if (!item.isFound)
      program.error(
          {}, fmt::format("-exports names '{}', which the library does not define", item.function.str()));
  for (const ast::SubobjectDecl *subobject : program.context.unit.subobjects)
    addSubobject(program.module, *subobject, program.locate(subobject->loc));
}

} // namespace hlslc::lower
