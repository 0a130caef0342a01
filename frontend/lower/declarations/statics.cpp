#include "frontend/lower/declarations/statics.h"

#include "frontend/lower/program.h"
#include "ir/support/export_list.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using llvm::dyn_cast;

// From the SPIR-V specification.
constexpr uint32_t StorageClassInput = 1, StorageClassOutput = 3, DecorationBuiltIn = 11,
                   DecorationBinding = 33, DecorationDescriptorSet = 34;

} // namespace

bool Statics::needsInitializerCode(const ast::VarDecl *var) {
  ir::Global *memory = memoryOf(var);
  if (var->init)
    return memory->space() == ir::Space::Private && !memory->initializer;
  return memory->valueType()->hasOpaqueValues || program.holdsRayQuery(memory->valueType());
}

void Statics::declareStatic(const ast::VarDecl *var, ir::Global *global) {
  const ir::Type *type = global->valueType();
  if (!program.canHold(type->leafCount))
    return;
  if (var->init)
    global->initializer = program.constants.valueOf(var->init);
  else if (!type->hasHandles && !global->spirvStorageClass && type->kind != ir::TypeKind::Spirv)
    global->initializer = program.module.zero(type);
  bool isInFunction = var->parent && llvm::isa<ast::FunctionDecl>(var->parent);
  if (!isInFunction && needsInitializerCode(var))
    addInitializer(var, global);
}

void Statics::addInitializer(const ast::VarDecl *var, const ir::Global *global) {
  ir::Function *initializer =
      program.module.createFunction("init." + global->name, program.module.voidType(), {}, global->loc);
  initializers[var] = initializer;
  program.functions.addInitializer(var, initializer);
}

bool Statics::hasWritableCopy(const ast::VarDecl *var) const {
  if (!program.language.backwardCompatible || var->type->isConst || containsObject(var->type))
    return false;
  auto uniform = program.uniforms.find(var);
  return uniform != program.uniforms.end() && uniform->second.kind == Uniform::Kind::BlockMember;
}

ir::Global *Statics::memoryOf(const ast::VarDecl *var) {
  if (ir::Global *known = globals.lookup(var))
    return known;
  const ast::Attr *input = var->attr(AttrKind::VkExtBuiltinInput);
  const ast::Attr *builtin = input ? input : var->attr(AttrKind::VkExtBuiltinOutput);
  ir::Space space = var->storage == ast::Storage::GroupShared ? ir::Space::Workgroup : ir::Space::Private;
  if (builtin)
    space = input ? ir::Space::Input : ir::Space::Output;
  ir::Global *global =
      program.module.createGlobal(qualifiedName(*var), program.typeOf(var), space, program.locate(var->loc));
  globals[var] = global;
  if (program.debug && (var->storage == ast::Storage::Static || var->storage == ast::Storage::GroupShared))
    program.debug->addGlobal(var, global);
  global->decorations = program.decorations(*var);
  if (const ast::Attr *storageClass = var->attr(AttrKind::VkExtStorageClass))
    global->spirvStorageClass = storageClass->args[0].integer;
  if (const ast::Attr *binding = global->spirvStorageClass ? var->attr(AttrKind::VkBinding) : nullptr) {
    uint32_t slot = binding->args[0].integer, set = binding->args.size() > 1 ? binding->args[1].integer : 0;
    global->decorations.push_back({DecorationBinding, {slot}});
    global->decorations.push_back({DecorationDescriptorSet, {set}});
  }
  if (builtin) {
    global->spirvStorageClass = input ? StorageClassInput : StorageClassOutput;
    global->decorations.push_back({DecorationBuiltIn, {static_cast<uint32_t>(builtin->args[0].integer)}});
  } else if (space == ir::Space::Workgroup) {
    global->mangledName = mangle(program, var);
    if (global->valueType()->hasHandles || global->valueType()->hasOpaqueValues)
      program.error(var->loc,
                    fmt::format("groupshared variable '{}' cannot hold an object", var->name.str()));
  } else if (var->storage == ast::Storage::Static) {
    declareStatic(var, global);
  } else if (hasWritableCopy(var)) {
    addInitializer(var, global);
  }
  return global;
}

ir::Function *Statics::entryInitializer() {
  if (initializeAll)
    return initializeAll;
  initializeAll = program.module.createFunction("init.statics", program.module.voidType(), {});
  // A static is made when code first names it. One that nothing names may still have an effect.
  for (const ast::Decl *decl : program.context.unit.globals) {
    const auto *var = dyn_cast<ast::VarDecl>(decl);
    if (var && var->storage == ast::Storage::Static && var->init && program.effects.hasEffect(var->init))
      memoryOf(var);
  }
  return initializeAll;
}

ir::Function *Statics::exportInitializer() {
  entryInitializer();
  if (!initializeForExport)
    initializeForExport = program.module.createFunction("init.export", program.module.voidType(), {});
  return initializeForExport;
}

void Statics::emitOnce(ir::Builder &builder, const ir::Global *variable, llvm::function_ref<void()> body) {
  ir::Global *&flag = onceFlags[variable];
  if (!flag) {
    flag = program.module.createGlobal((variable ? variable->name : "statics") + ".first",
                                       program.module.boolType(), ir::Space::Private);
    flag->initializer = program.module.boolean(true);
  }
  ir::Global *isFirst = flag;
  ir::Construct *once = builder.createIf(builder.load(isFirst));
  ir::Builder::Position after = builder.position();
  builder.appendTo(once->thenRegion());
  builder.store(isFirst, program.module.boolean(false));
  body();
  builder.exit(once);
  builder.appendTo(once->elseRegion());
  builder.exit(once);
  builder.moveTo(after);
}

void Statics::finish() {
  ir::Builder builder(program.module);
  auto callInitializers = [&](bool ofObjectsAlone) {
    for (const ast::Decl *decl : program.context.unit.globals) {
      const auto *var = dyn_cast<ast::VarDecl>(decl);
      ir::Function *initializer = initializers.lookup(var);
      if (initializer && (!ofObjectsAlone || containsObject(var->type))) {
        builder.loc = initializer->loc;
        callUnseen(builder, initializer);
      }
    }
    builder.terminate(ir::Op::Return);
  };
  if (initializeForExport) {
    builder.appendTo(initializeForExport->body);
    if (!initializers.empty())
      emitOnce(builder, nullptr, [&] { callUnseen(builder, initializeAll); });
    // No memory can hold a handle from one call to the next.
    callInitializers(true);
  }
  if (initializeForExport && !initializers.empty() && program.target.has(Feature::Linking)) {
    ir::Function *forLink =
        program.module.createFunction(StaticsInitializerName, program.module.voidType(), {});
    forLink->mangledName = StaticsInitializerName;
    forLink->isExported = true;
    builder.appendTo(forLink->body);
    builder.loc = {};
    emitOnce(builder, nullptr, [&] { callUnseen(builder, initializeAll); });
    builder.terminate(ir::Op::Return);
  }
  if (!initializeAll)
    return;
  builder.appendTo(initializeAll->body);
  // A shader may reach an export of its own library through another library.
  if (ir::Global *isFirst = onceFlags.lookup(nullptr))
    builder.store(isFirst, program.module.boolean(false));
  callInitializers(false);
}

} // namespace hlslc::lower
