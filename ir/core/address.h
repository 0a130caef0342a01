#pragma once

#include "ir/core/builder.h"

namespace hlslc::ir {

/// Whether it is a ref to a part of its first operand.
inline bool isPartRef(const Value *value) {
  return value->op == Op::Member || value->op == Op::Base || value->op == Op::Element;
}

/// What a chain of such ops starts from.
inline Value *rootOf(Value *ref) {
  while (isPartRef(ref))
    ref = ref->operand(0);
  return ref;
}

/// Those ops, from the root of `ref` to `ref` itself.
Values accessPath(Value *ref);
/// The type that one of them gives for a ref of type `ref`.
const Type *typeOfStep(Builder &builder, Op op, uint32_t imm, const Type *ref);
/// The ref to the same part of `ref` as `step` is of its own.
Value *repeatStep(Builder &builder, Value *ref, const Value &step);

/// The Global behind a Handle op, or null for any other handle.
Global *resourceOf(Value *handle);

/// Whether a HeapHandle op indexes SamplerDescriptorHeap, and not ResourceDescriptorHeap.
inline bool indexesSamplerHeap(const Value *handle) {
  return (handle->type->resource->resourceClass == ResourceClass::Sampler) != (handle->imm != 0);
}

/// The byte that a ref with a layout points at: `constant + sum(index * stride)` from the start of its root.
struct Address {
  struct Term {
    Value *index; ///< A uint32 that is not a constant.
    uint32_t stride;
  };
  /// A BlockRef, RecordRef, RawRef or DeviceRef. A RawRef's own offset is part of the sum; a RecordRef's
  /// index and a DeviceRef's address are not.
  Value *root = nullptr;
  uint32_t constant = 0;
  llvm::SmallVector<Term, 2> terms;
};

/// The one place where offsets are added up.
Address addressOf(Value *ref);

/// The sum, as a uint32 that counts units of `unit` bytes, rounded down. It is cheapest when `unit` divides
/// every stride.
Value *emitOffset(Builder &builder, const Address &address, uint32_t unit = 1);

/// Visits the scalars of a `type` that has `layout`, in the order of Builder::flatten, giving each one's
/// kind, its offset from the start, and its size in bytes.
void forEachScalar(const Type *type, const Layout *layout,
                   llvm::function_ref<void(ScalarKind, uint32_t offset, uint32_t size)> visit);

} // namespace hlslc::ir
