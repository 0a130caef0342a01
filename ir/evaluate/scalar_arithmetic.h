// What each op gives for one scalar. The optimiser and the front end's constant expressions both compute
// here.
#pragma once

#include "ir/core/ops.h"
#include "ir/core/types.h"

namespace hlslc::ir {

/// `a` and `b` are of `kind`, extended to 64 bits by its signedness; a unary op ignores `b`. The caller cuts
/// the result to its width. Where C++ leaves a result undefined, this gives Direct3D's.
std::optional<uint64_t> integerResult(Op op, ScalarKind kind, uint64_t a, uint64_t b);

/// A double holds the exact result of any basic operation on narrower floats closely enough that rounding it
/// once more is right. A bool result is 0 or 1.
std::optional<double> floatResult(Op op, double a, double b);

/// Truncates and saturates. NaN gives 0.
uint64_t floatToInteger(double number, ScalarKind kind);

} // namespace hlslc::ir
