// Dominator and post-dominator trees, by the algorithm of Cooper, Harvey and Kennedy.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace hlslc::dxil {

using Adjacency = std::vector<llvm::SmallVector<uint32_t, 2>>;

/// The parent of the root, and of a node that the root does not reach.
constexpr uint32_t NoNode = ~0U;

/// Each node's immediate dominator. Swap the edges to get post-dominators.
std::vector<uint32_t> immediateDominators(const Adjacency &successors, Adjacency predecessors, uint32_t root);

} // namespace hlslc::dxil
