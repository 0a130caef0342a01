// The variables that have no function: resources, constant buffers, groupshared memory and statics.
#include "backends/dxil/debug/debug_writer.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::dxil {

/// The node of a global cannot say that its memory has another order than the variable, and a dbg.declare
/// can.
void DebugWriter::declareSplitGlobals() {
  for (llvm::ArrayRef<ir::DebugRecord> rest = debug.globals; !rest.empty();) {
    llvm::ArrayRef<ir::DebugRecord> records = takeOneStorage(rest);
    if (records[0].isInMemory() && records[0].leafCount != debug.typeOf(records[0])->leafCount)
      printDeclaration(records);
  }
}

/// A global that holds a part of a variable has a node of its own. Its type is a member of the variable's if
/// the part is one run of bits, as in DXC, and otherwise that of what it stores.
Metadata *DebugWriter::globalPiece(const ir::DebugVariable &variable, const ir::DebugRecord &record,
                                   const StorageMap &map, Value *memory) {
  const ir::Type *stored = record.value->type->element;
  uint64_t size = types.layout.sizeOf(stored);
  uint32_t alignment = types.layout.alignmentOf(stored);
  Metadata *type = nullptr;
  if (map.dimensions.empty())
    type = types.member(memory->name, nullptr, types.typeOfVariable(record.variable), variable.loc, size,
                        alignment, map.offset);
  else
    type = types.array(types.scalar(stored->withoutArrays()->scalar), uint32_t(stored->leafCount), size,
                       alignment);
  return types.create(DebugKind::GlobalVariable,
                      {unit, types.text(memory->name), types.text(memory->name),
                       types.file(variable.loc.file), variable.loc.line, type, /*isLocal*/ false,
                       /*isDefinition*/ true, output.metadata(memory)});
}

std::vector<Metadata *> DebugWriter::globalNodes() {
  std::vector<Metadata *> nodes;
  // For each variable, the global that holds all of it, if there is one.
  llvm::MapVector<ir::DebugId, Value *> homes;
  for (auto [index, variable] : llvm::enumerate(debug.variables))
    if (variable.block == 0)
      homes[index + 1] = nullptr;
  for (llvm::ArrayRef<ir::DebugRecord> rest = debug.globals; !rest.empty();) {
    llvm::ArrayRef<ir::DebugRecord> records = takeOneStorage(rest);
    const ir::DebugRecord &first = records[0];
    Value *&home = homes[first.variable];
    const ir::Global *global = first.value ? first.value->asGlobal() : nullptr;
    Value *memory = global ? symbols.findGlobal(global) : nullptr;
    if (!memory || !memory->as<GlobalVariable>())
      continue;
    std::optional<StorageMap> map = mapStorage(types, records);
    if (global->space() == ir::Space::Resource ||
        (map && map->dimensions.empty() && global->valueType()->leafCount == debug.typeOf(first)->leafCount))
      home = memory;
    else if (map)
      nodes.push_back(globalPiece(debug.variable(first.variable), first, *map, memory));
  }
  std::vector<Metadata *> all;
  for (auto [id, home] : homes) {
    const ir::DebugVariable &variable = debug.variable(id);
    // The source names the members of a `cbuffer`, and not the buffer.
    if (const ir::DebugType &type = debug.plainType(variable.type);
        type.kind == ir::DebugTypeKind::Object && type.element) {
      for (const ir::DebugMember &member : debug.plainType(type.element).members)
        all.push_back(types.create(DebugKind::GlobalVariable, {unit,
                                                               types.text(member.name),
                                                               {},
                                                               types.file(member.loc.file),
                                                               member.loc.line,
                                                               types.type(member.type),
                                                               /*isLocal*/ false,
                                                               /*isDefinition*/ true}));
      continue;
    }
    auto [scope, name] = types.unqualified(variable.name, variable.loc);
    const auto *global = home ? home->as<GlobalVariable>() : nullptr;
    if (name)
      all.push_back(types.create(DebugKind::GlobalVariable,
                                 {scope ? scope : unit, name, home ? types.text(home->name) : nullptr,
                                  types.file(variable.loc.file), variable.loc.line, types.typeOfVariable(id),
                                  global && global->linkage == Linkage::Internal, /*isDefinition*/ true,
                                  home ? output.metadata(home) : nullptr}));
  }
  llvm::append_range(all, nodes);
  return all;
}

} // namespace hlslc::dxil
