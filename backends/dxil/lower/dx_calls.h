// dx.op calls while they are still IR. A call is an ir::Op::Target whose `imm` is the operation and whose
// `bits` are the scalar kind of its overload. An operand that DXIL wants undefined is `none`, one of type i8
// is a uint32 constant, and a struct that DXIL returns is an array.
#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "ir/core/builder.h"

namespace hlslc::dxil {

/// A call with the overload `kind`. The operation's table row gives its type and, unless `effect` is given,
/// how it may be moved.
ir::Value *emitCall(ir::Builder &builder, Op op, ir::ScalarKind kind, llvm::ArrayRef<ir::Value *> operands,
                    std::optional<ir::Effect> effect = std::nullopt);

/// A call of an operation that has one overload, or none.
ir::Value *emitCall(ir::Builder &builder, Op op, llvm::ArrayRef<ir::Value *> operands = {},
                    std::optional<ir::Effect> effect = std::nullopt);

inline bool isCallOf(const ir::Value *value, Op op) {
  return value->is(ir::Op::Target) && value->immAs<Op>() == op;
}
inline ir::ScalarKind overloadOf(const ir::Value *call) { return static_cast<ir::ScalarKind>(call->bits); }

/// The operation that a scalar math instruction is printed as, if it is printed as a call. These stay IR ops
/// to the end, so that they still fold.
std::optional<Op> mathOperation(const ir::Value *instruction);

/// The bits of the DXIL type of `kind`. Minimum precision is spelled with the 16-bit types.
constexpr unsigned dxilBits(ir::ScalarKind kind) {
  return ir::isMinPrecision(kind) ? 16 : ir::bitWidth(kind);
}

/// The 32-bit kind of a minimum-precision one; any other is unchanged.
constexpr ir::ScalarKind fullPrecision(ir::ScalarKind kind) {
  using enum ir::ScalarKind;
  return kind == MinF16 ? F32 : kind == MinI16 ? I32 : kind == MinU16 ? U32 : kind;
}

/// The kind in which memory, signatures and most operations carry `kind`: a bool takes 32 bits.
constexpr ir::ScalarKind storedKind(ir::ScalarKind kind) {
  return kind == ir::ScalarKind::Bool ? ir::ScalarKind::U32 : kind;
}

/// Appends the components of `value`, and then `none` up to `count` operands. `value` may be `none`.
void appendPadded(ir::Builder &builder, ir::Values &operands, ir::Value *value, unsigned count);

/// A scalar, vector or matrix of `type`, whose components `component` gives in any kind.
ir::Value *buildComponents(ir::Builder &builder, const ir::Type *type,
                           llvm::function_ref<ir::Value *(unsigned row, unsigned column)> component);

/// `choices[index]`, as a chain of selects.
ir::Value *selectByIndex(ir::Builder &builder, ir::Value *index, llvm::ArrayRef<ir::Value *> choices);

/// A 64-bit scalar from its two uint32 halves, and back.
ir::Value *joinWords(ir::Builder &builder, ir::ScalarKind kind, ir::Value *low, ir::Value *high);
std::array<ir::Value *, 2> splitWords(ir::Builder &builder, ir::Value *value);

/// A read of what `handle` names may be merged with an equal one only if the resource is read-only.
ir::Effect readEffect(const ir::Value *handle);

/// Whether the resource is globallycoherent.
bool isCoherent(ir::Value *handle);

} // namespace hlslc::dxil
