#include "backends/dxil/debug/shown_values.h"

namespace hlslc::dxil {
namespace {

/// Whether what was printed in `earlier` has run by the time that `region` does, in the same turn of every
/// loop.
bool precedes(const ir::Region *earlier, const ir::Region *region) {
  while (region != earlier && region->owner && !region->owner->is(ir::Op::Loop))
    region = region->owner->parent;
  return region == earlier;
}

} // namespace

bool ShownValues::change(const ir::DebugRecord &record, uint32_t leaf, const Value *value,
                         const ir::Region *region) {
  llvm::SmallVectorImpl<Shown> &leaves = variables[record.instance()];
  if (leaves.size() <= leaf)
    leaves.resize(leaf + 1);
  if (leaves[leaf].value == value && precedes(leaves[leaf].region, region))
    return false;
  leaves[leaf] = {value, region};
  return true;
}

void ShownValues::forget(const ir::DebugRecord &record) {
  if (auto found = variables.find(record.instance()); found != variables.end())
    for (size_t leaf = record.firstLeaf; leaf < std::min<size_t>(record.endLeaf(), found->second.size());
         ++leaf)
      found->second[leaf] = {};
}

} // namespace hlslc::dxil
