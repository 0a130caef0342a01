#include "backends/dxil/binary/facts/dominators.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {

namespace {

std::vector<uint32_t> postOrder(const Adjacency &successors, uint32_t root) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<uint32_t, size_t>> stack{{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    auto &[node, next] = stack.back();
    if (next == successors[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (uint32_t successor = successors[node][next++]; !seen[successor]) {
      seen[successor] = true;
      stack.emplace_back(successor, 0);
    }
  }
  return order;
}

} // namespace

std::vector<uint32_t> immediateDominators(const Adjacency &successors, Adjacency predecessors,
                                          uint32_t root) {
  std::vector<uint32_t> order = postOrder(successors, root), rank(successors.size()),
                        parent(successors.size(), NoNode);
  for (auto [index, node] : llvm::enumerate(order))
    rank[node] = index;
  // Deepest first, so that the arms of a long else-if chain are each a step from the last.
  for (auto &nodes : predecessors)
    llvm::sort(nodes, [&](uint32_t a, uint32_t b) { return rank[a] < rank[b]; });
  auto commonAncestor = [&](uint32_t a, uint32_t b) {
    while (a != b)
      if (rank[a] < rank[b])
        a = parent[a];
      else
        b = parent[b];
    return a;
  };

  parent[root] = root;
  order.pop_back();
  for (bool changed = true; std::exchange(changed, false);)
    for (uint32_t node : llvm::reverse(order)) {
      uint32_t best = NoNode;
      for (uint32_t predecessor : predecessors[node])
        if (parent[predecessor] != NoNode)
          best = best == NoNode ? predecessor : commonAncestor(best, predecessor);
      changed |= std::exchange(parent[node], best) != best;
    }
  parent[root] = NoNode;
  return parent;
}

} // namespace hlslc::dxil
