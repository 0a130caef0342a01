// The order in which lanes that have parted run their blocks, which decides where they meet again.
#pragma once

#include "backends/dxil/binary/model/module.h"

#include <vector>

namespace hlslc::runtime::interpreter {

/// The lanes with the lowest rank always run next. Ranks follow the control-flow graph alone, as a driver's
/// analysis does: a block runs after all that can reach it, and a block that leaves a natural loop runs after
/// the whole loop, whatever the source looked like.
class Schedule {
public:
  explicit Schedule(const dxil::Module &module);

  /// The rank of a lane that takes this edge. On a back edge it waits for the rest of the iteration.
  uint32_t rank(const dxil::Block *from, const dxil::Block *to) const {
    return ranks[to->id] <= ranks[from->id] ? backEdgeRanks[to->id] : ranks[to->id];
  }

private:
  void add(const dxil::Function &function);

  /// By Block::id.
  std::vector<uint32_t> ranks, backEdgeRanks;
};

} // namespace hlslc::runtime::interpreter
