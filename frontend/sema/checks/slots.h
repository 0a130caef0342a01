// Numbers the parts of a value that flow checks tell apart. These are its scalars, except that one element
// stands for all of a long array.
#pragma once

#include "frontend/sema/symbols.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::sema {

class Slots {
public:
  uint64_t count(const Type *type);
  /// Whether the array's elements share their slots.
  bool isFolded(const Type *array);
  /// Whether each leaf has a slot of its own.
  bool isExact(const Type *type) { return count(type) == leafCount(type); }
  /// Within the struct that declares it.
  uint64_t offsetOf(const FieldDecl &field);

  /// Shows `visit` each run of slots that is a number, a vector, a matrix or an object.
  void forEachLeaf(const Type *type, uint32_t first, llvm::function_ref<void(const Type *, uint32_t)> visit);
  /// What follows a variable's name to pick these slots, which are in order: `.color.rg`. If they lie in
  /// several members, it is the first of those, and `hasMore` is set.
  std::string pathTo(const Type *type, ArrayRef<uint32_t> slots, bool &hasMore);

private:
  /// The offset of each field, and then the size.
  const std::vector<uint64_t> &offsetsOf(const StructDecl &record);

  llvm::DenseMap<const StructDecl *, std::vector<uint64_t>> offsets;
};

} // namespace hlslc::sema
