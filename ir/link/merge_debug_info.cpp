#include "ir/link/merge_debug_info.h"

#include "ir/core/debug_records.h"
#include "ir/link/records.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::linker {

static void shift(DebugId &id, DebugId earlier) { id += id ? earlier : 0; }

DebugMerger::DebugMerger(DebugInfo &all, DebugInfo own)
    : all(all), own(std::move(own)), types(all.types.size()), blocks(all.blocks.size()),
      scopes(all.scopes.size()), variables(all.variables.size()) {}

void DebugMerger::moveScope(SourceLoc &loc) const { shift(loc.scope, scopes); }

DebugRecord DebugMerger::moved(DebugRecord record) const {
  shift(record.variable, variables);
  shift(record.scope, scopes);
  return record;
}

void DebugMerger::moveRecords(Value &instruction) {
  llvm::ArrayRef<DebugRecord> records = own.before(instruction);
  instruction.records = 0;
  for (const DebugRecord &record : records)
    all.edit(instruction.records).push_back(moved(record));
}

void DebugMerger::addTables(llvm::function_ref<void(SourceLoc &)> move) {
  // A location that was not given stays so.
  forEachLocation(own, [&](SourceLoc &loc) {
    if (loc != SourceLoc())
      move(loc);
  });
  for (DebugType &type : own.types) {
    shift(type.element, types);
    for (DebugMember &member : type.members)
      shift(member.type, types);
    for (DebugTemplateArgument &argument : type.templateArguments)
      shift(argument.type, types);
    all.types.push_back(std::move(type));
  }
  for (DebugBlock &block : own.blocks) {
    shift(block.parent, blocks);
    shift(block.result, types);
    shift(block.owner, types);
    for (DebugId &parameter : block.parameters)
      shift(parameter, types);
    all.blocks.push_back(std::move(block));
  }
  for (DebugScope &scope : own.scopes) {
    shift(scope.block, blocks);
    all.scopes.push_back(scope);
  }
  for (DebugVariable &variable : own.variables) {
    shift(variable.type, types);
    shift(variable.block, blocks);
    all.variables.push_back(std::move(variable));
  }
  for (const DebugRecord &record : own.globals)
    all.globals.push_back(moved(record));
  all.keepsValues |= own.keepsValues;
}

/// A function of a library that has no debug information is still a frame around what it calls. An export's
/// wrapper is one frame with the function that it wraps.
static void giveScope(DebugInfo &debug, Function &function) {
  const Value *first = function.body.first;
  Function &wrapped = first->is(Op::Call) && first->imm ? *first->callee : function;
  if (!wrapped.loc.scope) {
    debug.blocks.push_back({.loc = function.loc, .name = function.name, .mangledName = function.mangledName});
    wrapped.loc.scope = debug.scopeOf(debug.blocks.size());
  }
  function.loc.scope = wrapped.loc.scope;
}

void dropScopes(Function &function) {
  forEachInstruction(function.body, [](Value *instruction) {
    instruction->loc.scope = 0;
    instruction->records = 0;
  });
}

void finishDebugInfo(Module &module) {
  DebugInfo &debug = module.debug;
  debug.keepsValues &= module.options.optimizationLevel == 0;
  if (!module.options.debugInfo)
    return;
  for (Function *function : module.functions) {
    if (!function->isExternal && !function->loc.scope)
      giveScope(debug, *function);
    if (!debug.keepsValues)
      forEachInstruction(function->body, [](Value *instruction) {
        if (instruction->is(Op::DebugStep))
          instruction->parent->remove(instruction);
      });
  }
  const llvm::DenseSet<const Value *> listed(module.globals.begin(), module.globals.end());
  llvm::erase_if(debug.globals,
                 [&](const DebugRecord &record) { return record.value && !listed.contains(record.value); });
  settleRecords(module);
}

} // namespace hlslc::ir::linker
