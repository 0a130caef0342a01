// dx.op calls while they are still IR. A call is an ir::Op::Target whose `imm` is the operation and whose
// `bits` are the scalar kind of its overload. An operand that DXIL wants undefined is `none`, one of type i8
// is a uint32 constant, and a struct that DXIL returns is an array. A read's status is no part of that array:
// CheckAccessFullyMapped takes the read itself. A call with a long vector has that vector's overload.
#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/translation.h"
#include "ir/core/builder.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::dxil {

/// A call with the overload `kind`. The operation's table row gives its type and, unless `effect` is given,
/// how it may be moved.
ir::Value *emitCall(ir::Builder &builder, Op op, ir::ScalarKind kind, llvm::ArrayRef<ir::Value *> operands,
                    std::optional<ir::Effect> effect = std::nullopt);

/// A call of an operation that has one overload, or none.
ir::Value *emitCall(ir::Builder &builder, Op op, llvm::ArrayRef<ir::Value *> operands = {},
                    std::optional<ir::Effect> effect = std::nullopt);

/// A RawBufferVectorLoad, which gives an array of one `vector`.
ir::Value *emitVectorLoad(ir::Builder &builder, const ir::Type *vector, llvm::ArrayRef<ir::Value *> operands);

/// The operands, with each short vector spread out into its components.
ir::Values spread(ir::Builder &builder, llvm::ArrayRef<ir::Value *> operands);

/// A call that takes an op's operands, spread out. Gives what replaces the op.
ir::Value *emitSpread(ir::Builder &builder, Op op, llvm::ArrayRef<ir::Value *> operands);

/// The result of `query`, from one call of `op` for each of its components.
ir::Value *readByComponent(ir::Builder &builder, Op op, const ir::Value *query, ir::Effect effect);

/// `ir::rewrite`, on every function with a body.
void rewriteAll(const Translation &translation, const ir::OpSet &ops,
                llvm::function_ref<ir::Value *(ir::Builder &, ir::Value *)> lower);

inline bool isCallOf(const ir::Value *value, Op op) {
  return value->is(ir::Op::Target) && value->immAs<Op>() == op;
}
inline ir::ScalarKind overloadOf(const ir::Value *call) { return static_cast<ir::ScalarKind>(call->bits); }

/// For the IR's text: the operation, and its overload if it has a choice of them.
std::string nameOfCall(const ir::Value &call);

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

/// Whether the shader's own writes can change what `handle` names.
bool mayChange(const ir::Module &module, const ir::Value *handle);

/// A read of what `handle` names may be merged with an equal one only if that cannot change.
inline ir::Effect readEffect(const ir::Module &module, const ir::Value *handle) {
  return mayChange(module, handle) ? ir::Effect::Volatile : ir::Effect::Address;
}

/// Whether the resource is globallycoherent.
bool isCoherent(ir::Value *handle);

/// The most components that one raw load or store moves, and where a load says which.
constexpr unsigned MaxRawComponents = 4, RawLoadMaskOperand = 3;

/// The mask of the first `count` components. Drivers expect one with no gaps.
constexpr uint32_t componentMask(size_t count) { return (1u << count) - 1; }

/// The calls that each read with the Sparse flag was lowered to.
class SparseReads {
public:
  void add(ir::Value *result, llvm::ArrayRef<ir::Value *> calls) {
    callsOf[result].assign(calls.begin(), calls.end());
  }

  /// DXIL's status may only be tested at once, so the shader's own copy is the result of that test. Gives
  /// null for the status of another read.
  ir::Value *lowerStatus(ir::Builder &builder, const ir::Value *status) const;

private:
  llvm::DenseMap<const ir::Value *, llvm::SmallVector<ir::Value *, 1>> callsOf;
};

/// The bits of the two arguments of barrierByMemoryType.
struct BarrierOf {
  static constexpr uint32_t Uav = 1, GroupShared = 2, NodeInput = 4, NodeOutput = 8;
  static constexpr uint32_t GroupSync = 1, GroupScope = 2, DeviceScope = 4, ReorderScope = 8;
};

} // namespace hlslc::dxil
