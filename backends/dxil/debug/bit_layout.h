// Where a variable's scalars lie among its bits, which is how DXIL's debug information names a part of one.
#pragma once

#include "ir/core/types.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::dxil {

/// How the scalars of the matrices in a type follow each other.
enum class MatrixOrder : uint8_t {
  Source,    ///< Row by row at any depth, which is what debuggers are used to.
  ByRows,    ///< For memory that keeps its structs: their members say for themselves.
  ByColumns, ///< Likewise.
};

inline MatrixOrder orderWithin(const ir::StructMember &member, MatrixOrder outer) {
  return outer == MatrixOrder::Source                      ? outer
         : member.orientation == ir::Orientation::RowMajor ? MatrixOrder::ByRows
                                                           : MatrixOrder::ByColumns;
}

/// Each scalar is aligned to its size. A bool and a handle have 32 bits. A
/// minimum-precision scalar has 16, at the start of 32. No buffer's layout has a part in this.
class BitLayout {
public:
  /// Of one scalar or handle, without its padding.
  static uint32_t widthOf(const ir::Type *leaf);

  uint64_t sizeOf(const ir::Type *type);
  uint32_t alignmentOf(const ir::Type *type);
  /// The distance from one value of the type to the next.
  uint64_t strideOf(const ir::Type *type);
  uint64_t offsetOfPart(const ir::Type *type, uint32_t index);

  struct Leaf {
    const ir::Type *type;
    uint64_t offset;
  };
  Leaf leafOf(const ir::Type *type, uint64_t leaf, MatrixOrder order = MatrixOrder::Source);

private:
  struct StructBits {
    uint64_t size = 0;
    uint32_t alignment = 16;
    std::vector<uint64_t> offsets, firstLeaves;
  };
  const StructBits &ofStruct(const ir::Type *type);

  llvm::DenseMap<const ir::Type *, StructBits> structs;
};

} // namespace hlslc::dxil
