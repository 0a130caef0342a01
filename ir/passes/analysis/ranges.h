// The values that integers can take.
#pragma once

#include "ir/core/builder.h"

namespace hlslc::ir {

/// Holds every component of an integer or a bool, read with the sign of its type.
struct Range {
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;

  /// Min-precision kinds have no fixed width, and 64 bits leave no room to see an overflow.
  static bool suits(const Type *type) {
    return type->isNumeric() && !isFloat(type->scalar) && !isMinPrecision(type->scalar) &&
           bitWidth(type->scalar) <= 32;
  }
  /// All the values of a type that suits.
  static Range of(const Type *type);

  bool isEmpty() const { return low > high; }
  bool isSingle() const { return low == high; }
  bool contains(Range other) const { return other.isEmpty() || (low <= other.low && other.high <= high); }
  Range operator|(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Range operator&(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
};

/// What an op can give. Its type and those of its operands must suit, and no operand's range may be empty.
Range rangeOfResult(Op op, const Type *type, llvm::ArrayRef<Range> operands);

/// What is left of `left` where it is known to compare so with a value of `right`. It may be empty.
Range rangeWhere(Range left, Op comparison, Range right);

/// The comparison that holds with the operands swapped.
Op mirrorOf(Op comparison);
/// The comparison that holds when this one does not, NaNs aside.
Op inverseOf(Op comparison);

} // namespace hlslc::ir
