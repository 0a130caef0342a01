#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

constexpr uint64_t MaxScalarOperations = 4'000'000;

/// Bounds the code that targets receive. They may split each instruction into many, and need no limit of
/// their own for that.
class SizeCheck {
public:
  explicit SizeCheck(Diagnostics &diagnostics) : diagnostics(diagnostics) {}

  /// Reports an error at the instruction that passes the limit.
  void add(const Value &instruction);

private:
  Diagnostics &diagnostics;
  uint64_t size = 0;
};

} // namespace hlslc::ir
