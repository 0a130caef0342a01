#pragma once

#include "ir/core/types.h"

namespace hlslc::ir {

HLSLC_NAMED_ENUM(LayoutKind, Scalar, Vector, Matrix, Array, Struct)

struct MemberLayout {
  uint32_t offset = 0;
  const Layout *layout = nullptr;
  bool operator==(const MemberLayout &) const = default;
};

/// Where the bytes of a type are. It has the same shape as the type it describes, and is interned by
/// Module::layout, so a struct's annotation exists once for each rule set. Targets read offsets and strides
/// from it and derive nothing: any values are possible in which no scalars overlap and each is aligned to its
/// own size.
struct Layout {
  LayoutKind kind = LayoutKind::Scalar;
  Orientation orientation = Orientation::ColumnMajor; ///< Of a matrix.
  /// The bytes that the rule set gives it. A scalar's is 2, 4 or 8, and is 4 for Bool and the Min kinds
  /// unless the rule set stores them narrower.
  uint32_t size = 0;
  uint32_t alignment = 1;
  /// The distance between a vector's components, an array's elements, or a matrix's rows (RowMajor) or
  /// columns (ColumnMajor). In the other direction a matrix's scalars are adjacent.
  uint32_t stride = 0;
  const Layout *element = nullptr; ///< A vector's or matrix's scalar, or an array's element.

  const Type *structType = nullptr;
  llvm::StringRef ruleSet;              ///< The rules that made a struct's annotation, for reports alone.
  llvm::ArrayRef<MemberLayout> members; ///< One for each member of structType; not sorted by offset.

  uint32_t id = 0; ///< Dense within the module, for side tables. Output must not depend on it.

  /// The distance between the parts (components, rows or elements) that Element steps over.
  uint32_t partStride() const {
    return kind == LayoutKind::Matrix && orientation == Orientation::ColumnMajor ? element->size : stride;
  }
};

} // namespace hlslc::ir
