#include "frontend/lower/declarations/debug_tables.h"

#include "frontend/ast/stmt.h"
#include "frontend/lower/program.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::lower {

using ir::DebugId;
using ir::DebugTypeKind;

DebugTables::DebugTables(ProgramLowering &program) : program(program), debug(program.module.debug) {}

DebugId DebugTables::add(ir::DebugType type) {
  debug.types.push_back(std::move(type));
  return debug.types.size();
}

DebugId DebugTables::aliasOf(const ast::TypedefDecl *alias) {
  if (DebugId known = aliases.lookup(alias))
    return known;
  const DebugId meaning = typeOf(alias->type, alias->writtenAs);
  const DebugId id = add({.kind = DebugTypeKind::Alias,
                          .name = alias->name.str(),
                          .type = debug.type(meaning).type,
                          .element = meaning,
                          .loc = program.locate(alias->loc)});
  return aliases[alias] = id;
}

DebugId DebugTables::typeOf(const ast::Type *type, const ast::TypedefDecl *writtenAs) {
  // Built-in names such as float3 are aliases too, and have no place.
  if (writtenAs && (!writtenAs->type || !writtenAs->loc.valid()))
    writtenAs = nullptr;
  if (writtenAs && type == writtenAs->type)
    return aliasOf(writtenAs);
  if (DebugId known = types.lookup({type, writtenAs}))
    return known;
  const ir::Type *lowered = program.types.lower(type);
  DebugId id = 0;
  if (type->isArray() && !(writtenAs && sameType(type, writtenAs->type)))
    id = add({.kind = DebugTypeKind::Array, .type = lowered, .element = typeOf(type->element, writtenAs)});
  else if (type->isConst)
    id = add({.kind = DebugTypeKind::Const,
              .type = lowered,
              .element = typeOf(program.context.withConst(type, false), writtenAs)});
  else
    id = writtenAs ? typeOf(type) : add(describe(type));
  return types[{type, writtenAs}] = id;
}

DebugId DebugTables::typeOf(const ast::Decl &decl, const ast::Type *type) {
  return typeOf(type, decl.writtenAs);
}

void DebugTables::addMembers(const ast::StructDecl *decl, ir::DebugType &described) {
  for (const types::Part &part : program.types.parts(decl))
    described.members.push_back({.name = (part.field ? part.field->name : decl->base->name).str(),
                                 .type = part.field ? typeOf(*part.field, part.type) : typeOf(part.type),
                                 .index = part.member,
                                 .bitOffset = part.bitOffset,
                                 .bitWidth = part.bitWidth,
                                 .isBase = !part.field,
                                 .loc = program.locate(part.field ? part.field->loc : decl->loc)});
}

void DebugTables::addArguments(llvm::ArrayRef<ast::TemplateArg> arguments, ir::DebugType &described) {
  for (const ast::TemplateArg &argument : arguments) {
    // An argument need not be the type of any value, and a struct may hold an instance that names it.
    const ast::Type *leaf = argument.type ? argument.type->innermost() : nullptr;
    const bool isShown =
        leaf && (leaf->isNumeric() ||
                 (leaf->isStruct() && leaf->structDecl->isComplete && !containsObject(leaf) &&
                  leaf->structDecl->templateArgs.empty() && !openStructs.contains(leaf->structDecl)));
    described.templateArguments.push_back(
        {isShown ? typeOf(argument.type) : 0,
         argument.isValue ? std::optional<uint64_t>(argument.value) : std::nullopt});
  }
}

ir::DebugType DebugTables::describe(const ast::Type *type) {
  ir::DebugType described{.name = toString(type->canonical), .type = program.types.lower(type)};
  if (type->isStruct()) {
    described.kind = DebugTypeKind::Struct;
    described.loc = program.locate(type->structDecl->loc);
    openStructs.insert(type->structDecl);
    addMembers(type->structDecl, described);
    addArguments(type->structDecl->templateArgs, described);
    openStructs.erase(type->structDecl);
  } else if (isPatch(type)) {
    return {.kind = DebugTypeKind::Array, .type = described.type, .element = typeOf(type->args[0].type)};
  } else if (!type->isNumeric()) {
    described.kind = DebugTypeKind::Object;
    addArguments(type->args, described);
  } else if (type->isEnum() || !type->isScalar()) {
    described.kind = type->isEnum()     ? DebugTypeKind::Enum
                     : type->isVector() ? DebugTypeKind::Vector
                                        : DebugTypeKind::Matrix;
    described.element = typeOf(program.context.scalarType(type->scalar));
    if (type->isMatrix() && program.context.isRowMajor(type))
      described.orientation = ir::Orientation::RowMajor;
  }
  if (type->isEnum()) {
    described.loc = program.locate(type->enumDecl->loc);
    for (const ast::EnumeratorDecl *each = type->enumDecl->lastEnumerator; each; each = each->previous)
      described.enumerators.push_back({each->name.str(), static_cast<uint64_t>(each->value)});
    std::ranges::reverse(described.enumerators);
  }
  return described;
}

DebugId DebugTables::scopeOf(const ast::FunctionDecl *decl) {
  if (DebugId known = scopes.lookup(decl))
    return known;
  ir::DebugBlock block{.loc = program.locate(decl->loc),
                       .name = qualifiedName(*decl),
                       .mangledName =
                           program.module.options.debugInfo ? mangle(program, decl, decl->name) : "",
                       .result = decl->result->isVoid() ? 0 : typeOf(decl->result),
                       .bodyLine = program.locate(decl->body->loc).line};
  if (decl->thisStruct)
    block.parameters.push_back(block.owner = typeOf(decl->thisStruct->type));
  for (const ast::VarDecl *param : decl->params)
    block.parameters.push_back(typeOf(*param, param->type));
  debug.blocks.push_back(std::move(block));
  return scopes[decl] = debug.scopeOf(debug.blocks.size());
}

DebugId DebugTables::scopeOf(const void *statement, ast::Loc loc, DebugId outer) {
  DebugId &known = scopes[statement];
  if (!known) {
    debug.blocks.push_back({.parent = debug.scope(outer).block, .loc = program.locate(loc)});
    known = debug.scopeOf(debug.blocks.size());
  }
  return known;
}

ir::DebugRecord DebugTables::whole(ir::DebugVariable variable, const void *key, DebugId scope,
                                   ir::Value *value) {
  const uint64_t leafCount = debug.type(variable.type).type->leafCount;
  DebugId &id = variables[key];
  if (!id) {
    variable.block = scope ? debug.scope(scope).block : 0;
    debug.variables.push_back(std::move(variable));
    id = debug.variables.size();
  }
  const ir::Type *source = value->type->isRef() ? value->type->element : value->type;
  const bool fits = leafCount == source->leafCount && leafCount <= UINT32_MAX;
  return {.variable = id,
          .scope = scope,
          .leafCount = static_cast<uint32_t>(std::min<uint64_t>(leafCount, UINT32_MAX)),
          .value = fits ? value : nullptr};
}

ir::DebugRecord DebugTables::record(const ast::VarDecl *var, DebugId scope, ir::Value *value,
                                    uint32_t parameter) {
  return whole({.name = scope ? var->name.str() : qualifiedName(*var),
                .type = typeOf(*var, var->type),
                .parameter = parameter,
                .loc = program.locate(var->loc)},
               var, scope, value);
}

ir::DebugRecord DebugTables::recordOfThis(const ast::FunctionDecl *method, DebugId scope, ir::Value *ref) {
  return whole({.name = "this",
                .type = typeOf(method->thisStruct->type),
                .parameter = 1,
                .loc = program.locate(method->loc)},
               method, scope, ref);
}

void DebugTables::addGlobal(const ast::VarDecl *var, ir::Global *memory) {
  const ir::DebugRecord described = record(var, 0, memory);
  debug.globals.push_back(described);
}

void DebugTables::addConstant(const ast::VarDecl *var, ir::Value *constant) {
  constexpr uint64_t MaxShownLeaves = 256;
  // One in a function has been described where it is declared.
  if (!program.module.options.debugInfo || variables.contains(var) ||
      llvm::isa_and_present<ast::FunctionDecl>(var->parent) || var->storage != ast::Storage::Static)
    return;
  if (constant->type->leafCount <= MaxShownLeaves)
    constants.push_back(record(var, 0, constant));
  else if (constant->type->isAggregate())
    addGlobal(var, program.constants.table(constant, var->name));
}

void DebugTables::showConstants() {
  for (const ir::EntryPoint &entry : program.module.entryPoints)
    for (ir::Function *function : {entry.function, entry.patchConstantFunction})
      if (function && function->loc.scope && function->body.first)
        for (ir::DebugRecord shown : constants) {
          shown.scope = function->loc.scope;
          debug.edit(function->body.first->records).push_back(shown);
        }
}

void DebugTables::addUniforms() {
  llvm::MapVector<ir::Global *, std::vector<ir::DebugMember>> blocks;
  for (const ast::Decl *decl : program.context.unit.globals) {
    const auto *var = llvm::dyn_cast<ast::VarDecl>(decl);
    auto found = program.uniforms.find(var);
    if (found == program.uniforms.end() || !found->second.global)
      continue;
    const Uniform &uniform = found->second;
    if (uniform.kind == Uniform::Kind::Direct)
      addGlobal(var, uniform.global);
    else if (uniform.kind == Uniform::Kind::BlockMember && !containsObject(var->type))
      blocks[uniform.global].push_back({.name = var->name.str(),
                                        .type = typeOf(*var, var->type),
                                        .index = uniform.member,
                                        .loc = program.locate(var->loc)});
    else if (uniform.kind == Uniform::Kind::WholeBlock)
      addBlock(uniform.global, typeOf(*var, var->type));
  }
  for (auto &[global, members] : blocks)
    addBlock(global, add({.kind = DebugTypeKind::Struct,
                          .name = global->name,
                          .type = global->attributes().contained,
                          .members = std::move(members),
                          .loc = global->loc}));
}

/// The variable is the buffer's handle, which is shown as what it holds.
void DebugTables::addBlock(ir::Global *global, DebugId contents) {
  const DebugId type = add({.kind = DebugTypeKind::Object,
                            .name = "ConstantBuffer<" + debug.plainType(contents).name + ">",
                            .type = global->valueType(),
                            .element = contents,
                            .templateArguments = {{contents}}});
  const ir::DebugRecord described =
      whole({.name = global->name, .type = type, .loc = global->loc}, global, 0, global);
  debug.globals.push_back(described);
}

} // namespace hlslc::lower
