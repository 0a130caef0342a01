// A library's entry points, exported functions and subobjects.
#include "frontend/lower/program.h"
#include "ir/support/export_list.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

bool holdsNodeObject(const ir::Type *type) {
  type = type->withoutArrays();
  return type->isNode() || (type->hasOpaqueValues && type->isStruct() &&
                            llvm::any_of(type->members(), [](const ir::StructMember &each) {
                              return holdsNodeObject(each.type);
                            }));
}

/// Whether it has a parameter that stands for memory of its caller's, which only inlining can give it.
bool takesCallersMemory(ProgramLowering &program, const ast::FunctionDecl *decl) {
  const bool isAskedFor = decl->has(ast::Modifier::Export);
  auto isOfNode = [&](const ast::Type *type) {
    return !isAskedFor && ast::containsObject(type) && holdsNodeObject(program.types.lower(type));
  };
  return llvm::any_of(decl->params,
                      [&](const ast::VarDecl *param) {
                        return isPatch(param->type) || isStream(param->type) ||
                               (!isAskedFor &&
                                (param->has(ast::Modifier::GroupShared) || param->type->isUnsizedArray())) ||
                               isOfNode(param->type);
                      }) ||
         isOfNode(decl->result) || (decl->thisStruct && isOfNode(decl->thisStruct->type));
}

/// What a parameter or result holds that cannot pass between modules, or null.
const char *unexportablePart(ProgramLowering &program, const ir::Type *type) {
  if (type->isRef())
    type = type->element;
  if (holdsNodeObject(type))
    return "a node's object";
  if (type->hasOpaqueValues && !program.module.options.isForLinking)
    return "a hit object, unless the profile is lib_6_x";
  if (!type->hasHandles)
    return nullptr;
  if (!program.target.has(Feature::Linking)) {
    if (program.holdsRayQuery(type))
      return "a ray query";
    return program.target.has(Feature::ResourcesInExports) ? nullptr : "a resource";
  }
  if (type->isArray() && type->count == 0)
    return "an array of resources with no size";
  if (!program.module.options.isForLinking && ir::holdsResource(type))
    return "a resource, unless the profile is lib_6_x";
  program.module.options.passesHandles = true;
  return nullptr;
}

/// The export calls the function, so that the library's own calls of it are inlined like any others.
void exportFunction(ProgramLowering &program, const ast::FunctionDecl *decl, llvm::StringRef name) {
  ir::Function *callee = program.functions.get(decl);
  if (!checkBoundary(program, decl, *callee))
    return;
  llvm::SmallVector<const ir::Type *, 8> params;
  for (const ir::Value *param : callee->body.params)
    params.push_back(param->type);
  ir::Function *exported = program.module.createFunction(name, callee->returnType, params, callee->loc);
  describeForms(program, decl, *exported);
  exported->isExported = true;
  exported->noInline = callee->noInline;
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

void describeForms(ProgramLowering &program, const ast::FunctionDecl *decl, ir::Function &function) {
  if (!program.target.has(Feature::Linking))
    return;
  function.forms = {program.types.formOf(decl->result)};
  if (decl->thisStruct)
    function.forms.emplace_back();
  for (const ast::VarDecl *param : decl->params)
    function.forms.push_back(program.types.formOf(param->type));
  while (!function.forms.empty() && function.forms.back() == ir::ParameterForm())
    function.forms.pop_back();
}

bool checkBoundary(ProgramLowering &program, const ast::FunctionDecl *decl, const ir::Function &function) {
  const char *refused = unexportablePart(program, function.returnType);
  for (const ir::Value *param : function.body.params)
    refused = refused ? refused : unexportablePart(program, param->type);
  // Other compilers would give such a function a copy, or take one.
  if (program.target.has(Feature::Linking) && llvm::any_of(decl->params, [](const ast::VarDecl *param) {
        return param->has(ast::Modifier::GroupShared);
      }))
    refused = "a groupshared parameter";
  if (refused)
    program.error(decl->loc,
                  fmt::format("{} function '{}' cannot take or return {}",
                              decl->body ? "exported" : "another library's", decl->name.str(), refused));
  return !refused;
}

void lowerLibrary(ProgramLowering &program) {
  std::vector<Export> exports = parseExports(program.language.exports);
  llvm::StringMap<ast::Loc> entryNames;
  for (const ast::FunctionDecl *decl : program.context.unit.functions) {
    if (!decl->body)
      continue;
    std::optional<ir::Stage> stage = declaredStage(program, decl);
    llvm::SmallVector<llvm::StringRef, 1> names;
    if (exports.empty() &&
        (stage || (program.context.isExportedByDefault(*decl) && !takesCallersMemory(program, decl))))
      names.push_back(decl->name);
    for (Export &item : exports)
      if (item.function == decl->name ||
          (item.isMangled() && item.hasMangledName(mangle(program, decl, decl->name)))) {
        item.isFound = true;
        names.push_back(item.renames() ? item.name : decl->name);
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
