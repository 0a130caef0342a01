#include "backends/dxil/debug/storage.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {
namespace {

constexpr uint64_t Unmapped = UINT64_MAX;

/// Finds the nested loops that give these offsets, if there are such.
bool findDimensions(llvm::ArrayRef<uint64_t> offsets,
                    llvm::SmallVectorImpl<StorageMap::Dimension> &dimensions) {
  for (size_t step = 1; step < offsets.size(); step *= dimensions.back().count) {
    if (offsets[step] <= offsets[0])
      return false;
    uint64_t stride = offsets[step] - offsets[0], count = 2;
    while (count * step < offsets.size() && offsets[count * step] == offsets[0] + count * stride)
      ++count;
    if (offsets.size() % (count * step) != 0)
      return false;
    dimensions.push_back({stride, count});
  }
  for (auto [index, offset] : llvm::enumerate(offsets)) {
    uint64_t expected = offsets[0], rest = index;
    for (const StorageMap::Dimension &dimension : dimensions)
      expected += std::exchange(rest, rest / dimension.count) % dimension.count * dimension.stride;
    if (offset != expected)
      return false;
  }
  return true;
}

} // namespace

llvm::ArrayRef<ir::DebugRecord> takeOneStorage(llvm::ArrayRef<ir::DebugRecord> &records) {
  llvm::ArrayRef<ir::DebugRecord> taken = records.take_while([&](const ir::DebugRecord &record) {
    return record.instance() == records[0].instance() && record.value == records[0].value;
  });
  records = records.drop_front(taken.size());
  return taken;
}

std::optional<StorageMap> mapStorage(TypeNodes &types, llvm::ArrayRef<ir::DebugRecord> records) {
  BitLayout &layout = types.layout;
  const ir::Type *stored = records[0].value->type->element;
  if (stored->hasHandles || stored->leafCount == 0)
    return std::nullopt;
  std::vector<uint64_t> offsets(stored->leafCount, Unmapped);
  for (const ir::DebugRecord &record : records)
    for (uint32_t leaf = 0; leaf < record.leafCount; ++leaf)
      offsets[record.sourceLeaf + leaf] = types.leafOf(record, record.firstLeaf + leaf).offset;
  if (llvm::is_contained(offsets, Unmapped))
    return std::nullopt;

  StorageMap map{offsets[0], layout.sizeOf(stored)};
  if (llvm::all_of(llvm::enumerate(offsets), [&](auto item) {
        return item.value() == map.offset + layout.leafOf(stored, item.index()).offset;
      }))
    return map;
  if (!stored->withoutArrays()->isNumeric() || !findDimensions(offsets, map.dimensions))
    return std::nullopt;
  map.size = BitLayout::widthOf(layout.leafOf(stored, 0).type);
  return map;
}

void findStoredVariables(const ir::Module &module, TypeNodes &types) {
  auto survey = [&](llvm::ArrayRef<ir::DebugRecord> rest) {
    while (!rest.empty()) {
      llvm::ArrayRef<ir::DebugRecord> records = takeOneStorage(rest);
      if (records[0].isInMemory() && records[0].value->type->element->withoutArrays()->isStruct() &&
          records.size() > 1 && !mapStorage(types, records))
        types.storedVariables.insert(records[0].variable);
    }
  };
  survey(module.debug.globals);
  for (const ir::Function *function : module.functions)
    ir::forEachInstruction(function->body,
                           [&](ir::Value *instruction) { survey(module.debug.before(*instruction)); });
}

} // namespace hlslc::dxil
