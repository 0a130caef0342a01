#pragma once

#include "ir/core/ops.h"

namespace hlslc::ir {

/// The enumerators that Value::imm may hold for `op`, as a list for listItem; empty if it is a plain number.
constexpr llvm::StringLiteral immediateNames(Op op) {
  if (op >= Op::If && op <= Op::Block)
    return enumeratorList(ControlHint{});
  if (op == Op::Atomic)
    return enumeratorList(AtomicOp{});
  if (op == Op::WaveReduce || op == Op::WavePrefix || op == Op::WaveMultiPrefix)
    return enumeratorList(WaveOp{});
  if (op == Op::QuadSwap)
    return enumeratorList(QuadDirection{});
  if (op == Op::Ddx || op == Op::Ddy)
    return enumeratorList(DerivativePrecision{});
  if (op == Op::Pack8)
    return enumeratorList(PackMode{});
  if (op == Op::Interpolate)
    return enumeratorList(InterpolateAt{});
  if (op == Op::SystemQuery)
    return enumeratorList(Query{});
  if (op == Op::RayQueryCandidate || op == Op::RayQueryCommitted)
    return enumeratorList(RayProperty{});
  return "";
}

} // namespace hlslc::ir
