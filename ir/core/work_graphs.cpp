#include "ir/core/work_graphs.h"

namespace hlslc::ir {

llvm::StringRef nameOf(NodeKind kind) {
  return listItem("DispatchNodeInputRecord, RWDispatchNodeInputRecord, GroupNodeInputRecords, "
                  "RWGroupNodeInputRecords, ThreadNodeInputRecord, RWThreadNodeInputRecord, EmptyNodeInput, "
                  "NodeOutput, NodeOutputArray, EmptyNodeOutput, EmptyNodeOutputArray, "
                  "ThreadNodeOutputRecords, GroupNodeOutputRecords",
                  static_cast<unsigned>(kind));
}

std::optional<DispatchGrid> findDispatchGrid(const Type *record, const Layout *layout) {
  for (uint32_t index = 0; index < record->count; ++index) {
    const Type *type = record->part(index);
    auto [offset, memberLayout] = layout->members[index];
    if (isDispatchGrid(record->members()[index].semantic) && type->withoutArrays()->isNumeric())
      return DispatchGrid{offset, type->withoutArrays()->scalar, uint32_t(type->leafCount), layout, index};
    if (!type->isStruct() || type->leafCount == 0)
      continue;
    if (std::optional<DispatchGrid> grid = findDispatchGrid(type, memberLayout)) {
      grid->offset += offset;
      return grid;
    }
  }
  return std::nullopt;
}

} // namespace hlslc::ir
