#include "ir/passes/analysis/residents.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

void Residents::note(const DebugRecord &record) {
  auto homes = rootsByInstance.find(record.instance());
  if (homes != rootsByInstance.end() && record.leafCount == debug.typeOf(record)->leafCount) {
    for (const Value *root : homes->second)
      llvm::erase_if(byRoot[root],
                     [&](const DebugRecord &old) { return old.instance() == record.instance(); });
    rootsByInstance.erase(homes);
  }
  if (!record.isInMemory())
    return;
  byRoot[record.value].push_back(record);
  if (auto &roots = rootsByInstance[record.instance()]; !llvm::is_contained(roots, record.value))
    roots.push_back(record.value);
}

void Residents::noteBefore(Value &instruction) {
  for (const DebugRecord &record : debug.before(instruction))
    note(record.isInMemory() ? atRoot(record) : record);
  debug.moveToFront(held, instruction.records);
}

void Residents::remove(Value &instruction) {
  held = std::exchange(instruction.records, 0);
  instruction.parent->remove(&instruction);
}

void Residents::describe(const Value *root, uint64_t leaf, Value *value, DebugRecords &records) const {
  if (auto found = byRoot.find(root); found != byRoot.end())
    for (const DebugRecord &resident : found->second)
      describeResident(resident, leaf, value, records);
}

void describeResident(const DebugRecord &resident, uint64_t leaf, Value *value, DebugRecords &records) {
  const uint64_t from = std::max<uint64_t>(leaf, resident.sourceLeaf);
  const uint64_t to =
      std::min<uint64_t>(leaf + value->type->leafCount, resident.sourceLeaf + resident.leafCount);
  if (from >= to)
    return;
  DebugRecord record = partOf(resident, resident.firstLeaf + from - resident.sourceLeaf, to - from);
  record.isUnset = value->op == Op::Undef;
  record.value = record.isUnset ? nullptr : value;
  record.sourceLeaf = record.isUnset ? 0 : from - leaf;
  appendRecord(records, record);
}

} // namespace hlslc::ir
