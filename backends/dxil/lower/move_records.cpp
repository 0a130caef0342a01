#include "backends/dxil/lower/move_records.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <functional>

namespace hlslc::dxil {
namespace {

/// Appends the leaves of a type, counted from `first`, in the order in which they are stored.
void listStoredLeaves(const ir::Type *type, ir::Orientation orientation, uint32_t first,
                      std::vector<uint32_t> &leaves) {
  if (type->isStruct()) {
    for (const ir::StructMember &member : type->members()) {
      listStoredLeaves(member.type, member.orientation, first, leaves);
      first += member.type->leafCount;
    }
  } else if (type->isArray()) {
    for (uint32_t index = 0; index < type->count; ++index)
      listStoredLeaves(type->element, orientation, first + index * type->element->leafCount, leaves);
  } else {
    bool isTransposed = type->isMatrix() && orientation == ir::Orientation::ColumnMajor;
    for (uint32_t index = 0; index < type->leafCount; ++index)
      leaves.push_back(
          first + (isTransposed ? index % type->rows() * type->columns() + index / type->rows() : index));
  }
}

/// Extends the last record if the leaf follows it on both sides.
void appendLeaf(ir::DebugRecords &records, const ir::DebugRecord &leaf) {
  if (!records.empty() && records.back().instance() == leaf.instance() &&
      records.back().value == leaf.value && records.back().endLeaf() == leaf.firstLeaf &&
      records.back().sourceLeaf + records.back().leafCount == leaf.sourceLeaf)
    ++records.back().leafCount;
  else
    records.push_back(leaf);
}

/// The records of each new root stand together.
void move(llvm::ArrayRef<const ir::DebugRecord *> records, const ir::Type *type, const StoredScalars &stored,
          ir::DebugRecords &moved) {
  std::vector<uint32_t> leaves;
  listStoredLeaves(type, ir::Orientation::ColumnMajor, 0, leaves);
  // By the old memory's leaf: the variable's, plus one.
  std::vector<uint32_t> owners(leaves.size());
  for (const ir::DebugRecord *record : records)
    for (uint32_t leaf = 0; leaf < record->leafCount; ++leaf)
      owners[record->sourceLeaf + leaf] = record->firstLeaf + leaf + 1;
  size_t rootCount = stored.isSplit ? type->withoutArrays()->leafCount : 1;
  for (size_t component = 0; component < rootCount; ++component) {
    ir::Value *root = component < stored.roots.size() ? stored.roots[component] : nullptr;
    for (size_t position = component; position < leaves.size(); position += rootCount)
      if (uint32_t owner = owners[leaves[position]])
        appendLeaf(moved, {records[0]->variable, records[0]->scope, owner - 1, 1, root,
                           uint32_t(position / rootCount)});
  }
}

} // namespace

void moveRecords(ir::Module &module, llvm::function_ref<std::optional<StoredScalars>(ir::Value *root)> find) {
  auto movedList = [&](llvm::ArrayRef<ir::DebugRecord> records) {
    // The records of one piece of memory may lie among others. They move together, where the last of them is.
    llvm::SmallDenseMap<std::pair<uint64_t, const ir::Value *>, llvm::SmallVector<const ir::DebugRecord *, 1>>
        groups;
    for (const ir::DebugRecord &record : records)
      if (record.isInMemory())
        groups[{record.instance(), record.value}].push_back(&record);
    ir::DebugRecords moved;
    for (const ir::DebugRecord &record : records) {
      ir::Value *root = record.isInMemory() ? ir::resolved(record.value) : nullptr;
      std::optional<StoredScalars> stored = root ? find(root) : std::nullopt;
      if (!stored)
        moved.push_back(record);
      else if (const auto &group = groups[{record.instance(), record.value}]; group.back() == &record)
        move(group, root->type->element, *stored, moved);
    }
    return moved;
  };
  for (const ir::Function *function : module.functions)
    ir::forEachInstruction(function->body, [&](ir::Value *instruction) {
      llvm::ArrayRef<ir::DebugRecord> records = module.debug.before(*instruction);
      if (llvm::any_of(records, std::mem_fn(&ir::DebugRecord::isInMemory)))
        module.debug.edit(instruction->records) = movedList(records);
    });
  module.debug.globals = movedList(module.debug.globals);
}

} // namespace hlslc::dxil
