#pragma once

#include "ir/core/module.h"
#include "ir/core/target_description.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

namespace hlslc::text {

/// What a language can declare in a buffer. It is taken to place members as std430 does, which is also WGSL's
/// way, and to want aggregates and strides in multiples of 16 bytes in a constant buffer, as std140 does.
/// The kit writes out every gap that the language would not leave as members of padding.
struct BufferLanguage {
  /// The scalars that a member may have. With none, every buffer is words.
  EnumSet<ir::ScalarKind> scalars;
  /// In a constant buffer, it spaces arrays of scalars and short vectors 16 bytes apart by itself. If not,
  /// they are declared as arrays of four-component vectors.
  bool widensUniformStrides = false;
  /// In a buffer of words, a record's index is limited so that its address cannot wrap round to another's.
  bool limitsRecordIndices = false;
};

/// How one buffer is declared. Every scalar is at the byte that the front end gave it.
struct BufferView {
  /// For a block, a struct; for a structured buffer, an unbounded array of records. If it `isWords`: an
  /// unbounded array of uint32, or for a constant buffer a bounded one of uint4.
  /// It holds no bools or min-precision kinds. Its matrices keep each row together, as values do: a
  /// column-major one is declared transposed.
  const ir::Type *type = nullptr;
  const ir::Layout *layout = nullptr;
  bool isWords = false;
  bool isUniform = false; ///< A constant buffer.
  bool isAtomic = false;  ///< The scalars of an array that holds no struct are used by atomic ops.
};

struct BufferViews {
  /// For each buffer that is used.
  llvm::DenseMap<const ir::Global *, BufferView> byResource;
  /// The members, in the views' structs, whose scalars are used by atomic ops. They are integers, or arrays
  /// of them.
  llvm::DenseSet<std::pair<const ir::Type *, unsigned>> atomicMembers;

  const BufferView *find(const ir::Global *resource) const {
    auto found = byResource.find(resource);
    return found == byResource.end() ? nullptr : &found->second;
  }
  /// Whether `ref` leads from a view to a scalar that is marked in one of those ways, or is a counter.
  bool isAtomic(ir::Value *ref) const;
};

} // namespace hlslc::text
