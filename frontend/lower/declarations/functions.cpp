#include "frontend/lower/declarations/functions.h"

#include "frontend/lower/code/function.h"

namespace hlslc::lower {

using ast::AttrKind;
using ast::Modifier;
using llvm::cast;
using llvm::dyn_cast;

bool isBulky(const ir::Type *type) {
  if (!type->isStruct())
    return type->isArray();
  return type->leafCount > 256 ||
         llvm::any_of(type->members(), [](const ir::StructMember &member) { return member.type->isArray(); });
}

ir::Value *callUnseen(ir::Builder &builder, ir::Function *callee, llvm::ArrayRef<ir::Value *> arguments) {
  ir::Value *call = builder.call(callee, arguments);
  call->imm = 1;
  return call;
}

bool isNeverCopied(const ast::VarDecl *param) {
  return isStream(param->type) || param->has(Modifier::GroupShared) || param->attr(AttrKind::VkExtReference);
}

bool Functions::isPassedByRef(const ast::VarDecl *param) {
  if (param->has(Modifier::Out) || isNeverCopied(param))
    return true;
  const ir::Type *type = program.types.lower(param->type);
  return isBulky(type) || (type->isStruct() && program.isLibrary());
}

ir::Function *Functions::get(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents) {
  if (!decl->body || llvm::all_of(referents, [](const Referent &referent) { return referent == Referent(); }))
    referents = {};
  ir::Function *&known = instances[{decl, referents}];
  if (!known)
    known = declare(decl, referents);
  return known;
}

ir::Function *Functions::declare(const ast::FunctionDecl *decl, llvm::ArrayRef<Referent> referents) {
  llvm::SmallVector<const ir::Type *, 8> params;
  if (decl->thisStruct)
    params.push_back(
        program.module.refType(program.types.lower(decl->thisStruct->type), ir::Space::Function));
  for (const ast::VarDecl *param : decl->params) {
    const ir::Type *type = program.typeOf(param);
    params.push_back(isPassedByRef(param) ? program.module.refType(type, ir::Space::Function) : type);
  }
  for (auto [position, referent] : llvm::enumerate(referents))
    if (referent.sharing == Sharing::Recorded)
      params.push_back(params[position]);
  program.types.loc = decl->loc;
  ir::Function *function = program.module.createFunction(
      qualifiedName(*decl), program.types.lower(decl->result), params, program.locate(decl->loc));
  function->noInline = decl->attr(AttrKind::NoInline) != nullptr;
  function->isExternal = !decl->body;
  if (program.debug && decl->body)
    function->loc.scope = program.debug->scopeOf(decl);
  if (function->isExternal) {
    function->mangledName = mangle(program, decl, decl->name);
    if (program.isLibrary() && program.target.has(Feature::Linking))
      checkBoundary(program, decl, *function);
  }
  if (function->isExternal || function->noInline)
    describeForms(program, decl, *function);
  program.decorations(*decl);
  if (decl->body) {
    pending.push_back({decl, function, referents});
    reached.insert(decl);
  }
  return function;
}

void Functions::lowerPending() {
  for (size_t next = 0;
       next < pending.size() && program.hasRoomFor(pending[next].decl->loc, "lowering this function");
       ++next) {
    // Lowering adds to the list.
    Pending item = pending[next];
    FunctionLowering lowering(program, item.function);
    if (const auto *var = dyn_cast<ast::VarDecl>(item.decl))
      lowering.lowerInitializer(var);
    else
      lowering.lowerBody(cast<ast::FunctionDecl>(item.decl), item.referents);
  }
  if (std::exchange(dependOnEntry, false))
    for (const Pending &item : pending)
      instances.erase({dyn_cast<ast::FunctionDecl>(item.decl), item.referents});
  pending.clear();
}

} // namespace hlslc::lower
