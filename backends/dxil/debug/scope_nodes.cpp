#include "backends/dxil/debug/scope_nodes.h"

namespace hlslc::dxil {
namespace {

/// The field of a DISubprogram that names the function which it still is.
constexpr unsigned FunctionField = 14;

} // namespace

ScopeNodes::ScopeNodes(const ir::Module &module, Module &output, TypeNodes &types)
    : module(module), debug(module.debug), output(output), types(types) {}

bool ScopeNodes::enter(const ir::Function &source, Function &printed) {
  if (source.loc.scope == 0)
    return false;
  root = debug.functionOf(debug.scope(source.loc.scope).block);
  calls.clear();
  callsOfScopes.clear();
  instances.clear();
  lastLoc = {};
  // A node describes one function, and one of the source may have become several.
  if (block(root)->operands[FunctionField]) {
    blocks.clear();
    variables.clear();
    blocksInFiles.clear();
  }
  block(root)->operands[FunctionField] = output.metadata(&printed);
  return true;
}

Metadata *ScopeNodes::subprogram(const ir::DebugBlock &function) {
  llvm::SmallVector<Metadata *, 8> signature{types.type(function.result)};
  for (ir::DebugId parameter : function.parameters)
    signature.push_back(types.type(parameter));
  auto [scope, name] = types.unqualified(function.name, function.loc);
  Metadata *file = types.file(function.loc.file);
  return subprograms.emplace_back(types.create(
      DebugKind::Subprogram, {function.owner ? types.type(function.owner)
                              : scope        ? scope
                                             : file,
                              name,
                              types.text(function.mangledName),
                              file,
                              function.loc.line,
                              types.create(DebugKind::SubroutineType, {{}, output.node(signature)}),
                              /*isLocal*/ false,
                              /*isDefinition*/ true,
                              function.bodyLine,
                              {},
                              {},
                              {},
                              DebugFlag::Prototyped,
                              module.options.optimizationLevel != 0}));
}

Metadata *ScopeNodes::block(ir::DebugId id) {
  if (Metadata *known = blocks.lookup(id))
    return known;
  const ir::DebugBlock &source = debug.block(id);
  Metadata *node = source.parent == 0 ? subprogram(source)
                                      : types.create(DebugKind::LexicalBlock,
                                                     {block(source.parent), types.file(source.loc.file),
                                                      source.loc.line, source.loc.column});
  // A macro may open several blocks in one place.
  node->isDistinct = source.parent != 0;
  return blocks[id] = node;
}

Metadata *ScopeNodes::blockInFile(ir::DebugId id, uint32_t file) {
  Metadata *whole = block(id);
  if (file == debug.block(id).loc.file)
    return whole;
  Metadata *&node = blocksInFiles[{id, file}];
  return node ? node : node = types.create(DebugKind::LexicalBlockFile, {whole, types.file(file)});
}

Metadata *ScopeNodes::inlinedAt(ir::DebugId scope) {
  if (auto known = callsOfScopes.find(scope); known != callsOfScopes.end())
    return known->second;
  ir::SourceLoc call = debug.scope(scope).inlinedAt;
  if (call.scope == 0 && debug.functionOf(debug.scope(scope).block) == root)
    return callsOfScopes[scope] = nullptr;
  // Every chain must end in this function, even that of code which no call of it brought here.
  if (call.scope == 0) {
    call = debug.block(root).loc;
    call.scope = 0;
  }
  std::pair key(call.scope, uint64_t(call.line) << 32 | uint64_t(call.column) << 16 | call.file);
  if (!calls.contains(key)) {
    DebugLocation at = resolve(call);
    Metadata *node = types.create(DebugKind::Location, {at.line, at.column, at.scope, at.inlinedAt});
    node->isDistinct = true;
    calls[key] = node;
  }
  return callsOfScopes[scope] = calls.lookup(key);
}

DebugLocation ScopeNodes::resolve(ir::SourceLoc loc) {
  if (loc.scope == 0)
    return {loc.line, loc.column, blockInFile(root, loc.file), nullptr};
  return {loc.line, loc.column, blockInFile(debug.scope(loc.scope).block, loc.file), inlinedAt(loc.scope)};
}

const DebugLocation *ScopeNodes::location(ir::SourceLoc loc) {
  if (!loc.isKnown())
    return nullptr;
  if (std::exchange(lastLoc, loc) != loc)
    lastLocation = output.save(resolve(loc));
  return lastLocation;
}

ScopeNodes::Variable ScopeNodes::variable(const ir::DebugRecord &record) {
  if (auto known = instances.find(record.instance()); known != instances.end())
    return known->second;
  const ir::DebugVariable &source = debug.variable(record.variable);
  // PIX shows a local of the function that has this prefix as a global.
  bool isStatic = source.block == 0 || record.scope == 0;
  Metadata *scope = block(isStatic ? root : source.block);
  Metadata *node = isStatic ? nullptr : variables.lookup(record.variable);
  if (!node)
    node = types.create(DebugKind::LocalVariable,
                        {source.parameter || isStatic ? DebugTag::ArgumentVariable : DebugTag::AutoVariable,
                         scope, types.text(isStatic ? "global." + source.name : source.name),
                         types.file(source.loc.file), source.loc.line, types.typeOfVariable(record.variable),
                         source.parameter});
  if (!isStatic)
    variables[record.variable] = node;
  DebugLocation at{source.loc.line, source.loc.column, scope, isStatic ? nullptr : inlinedAt(record.scope)};
  return instances[record.instance()] = {node, output.save(at)};
}

} // namespace hlslc::dxil
