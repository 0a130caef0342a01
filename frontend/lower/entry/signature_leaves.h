// Pairs the parts of a stage's variable with the rows of its signature.
#pragma once

#include "ir/core/builder.h"

namespace hlslc::lower {

/// One scalar, vector or matrix of a stage input or output. Within an array, each element is a leaf.
struct Leaf {
  ir::Value *ref;
  const ir::SignatureElement *element;
  /// Those of the element's that are this leaf's: one for each of its rows.
  llvm::ArrayRef<uint32_t> semanticIndices;

  /// What the row is matched by: `TEXCOORD3`, or the name of a Vulkan built-in.
  std::string rowName(size_t row) const;
  const ir::Type *rowType(ir::Module &module) const;
};

/// The leaves of the variable, or of the one vertex, that `ref` points at and `elements` describe.
std::vector<Leaf> leavesOf(ir::Builder &builder, ir::Value *ref,
                           llvm::ArrayRef<ir::SignatureElement> elements);

ir::Values loadRows(ir::Builder &builder, const Leaf &leaf);
void storeRows(ir::Builder &builder, const Leaf &leaf, llvm::ArrayRef<ir::Value *> rows);

} // namespace hlslc::lower
