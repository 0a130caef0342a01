#include "runtime-tests/interpreter/schedule.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {
namespace {

using Blocks = std::vector<const dxil::Block *>;

Blocks reversePostOrder(const dxil::Function &function, uint32_t blockCount) {
  Blocks order;
  std::vector<bool> seen(blockCount);
  std::vector<std::pair<const dxil::Block *, size_t>> path{{function.blocks.front(), 0}};
  while (!path.empty()) {
    auto &[block, nextEdge] = path.back();
    const llvm::ArrayRef<dxil::Block *> successors = block->terminator()->blocks;
    if (nextEdge == successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const dxil::Block *successor = successors[nextEdge++]; !seen[successor->id]) {
      seen[successor->id] = true;
      path.emplace_back(successor, 0);
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

} // namespace

Schedule::Schedule(const dxil::Module &module) : ranks(module.blockCount()), backEdgeRanks(ranks) {
  for (const dxil::Function *function : module.functions)
    if (!function->isDeclaration())
      add(*function);
}

void Schedule::add(const dxil::Function &function) {
  const uint32_t blockCount = ranks.size();
  const Blocks order = reversePostOrder(function, blockCount);
  std::vector<uint32_t> position(blockCount);
  std::vector<Blocks> predecessors(blockCount);
  for (auto [index, block] : llvm::enumerate(order)) {
    position[block->id] = index;
    for (const dxil::Block *successor : block->terminator()->blocks)
      predecessors[successor->id].push_back(block);
  }

  // A block's key is the position of each loop header around it, outermost first, and then its own.
  using Key = std::vector<uint32_t>;
  std::vector<Key> loops(blockCount);
  std::vector<std::pair<Key, uint32_t *>> keys;
  for (auto [index, block] : llvm::enumerate(order)) {
    Blocks pending;
    llvm::copy_if(predecessors[block->id], std::back_inserter(pending),
                  [&, index = index](const dxil::Block *from) { return position[from->id] >= index; });
    if (!pending.empty()) {
      loops[block->id].push_back(index);
      keys.emplace_back(loops[block->id], &backEdgeRanks[block->id]).first.push_back(UINT32_MAX);
    }
    while (!pending.empty()) {
      const dxil::Block *member = pending.back();
      pending.pop_back();
      if (Key &around = loops[member->id]; around.empty() || around.back() != index) {
        around.push_back(index);
        llvm::append_range(pending, predecessors[member->id]);
      }
    }
    keys.emplace_back(loops[block->id], &ranks[block->id]).first.push_back(index);
  }
  llvm::sort(keys, llvm::less_first());
  for (auto [rank, key] : llvm::enumerate(keys))
    *key.second = rank;
}

} // namespace hlslc::runtime::interpreter
