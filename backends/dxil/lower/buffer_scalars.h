// What the lowerings of buffers share.
#pragma once

#include "ir/core/address.h"

namespace hlslc::dxil {

/// The kind that a scalar has in a buffer. Integers are unsigned, so that accesses of both signs merge.
inline ir::ScalarKind bufferKind(ir::ScalarKind kind, uint32_t size) {
  using enum ir::ScalarKind;
  return !ir::isFloat(kind) ? ir::unsignedKind(size * 8) : size == 2 ? F16 : size == 4 ? F32 : F64;
}

/// A narrow signed integer is extended by its sign, though it was loaded as unsigned.
inline ir::Value *fromBuffer(ir::Builder &builder, ir::Value *scalar, ir::ScalarKind kind) {
  if (ir::isSigned(kind) && scalar->type->scalar == ir::ScalarKind::U16)
    scalar = builder.bitcast(scalar, ir::ScalarKind::I16);
  return builder.convert(scalar, kind);
}

/// The handle and the two coordinates of a structured or byte address buffer's `address`, with `constant` in
/// place of its own.
inline ir::Values locate(ir::Builder &builder, ir::Address address, uint32_t constant) {
  address.constant = constant;
  ir::Value *handle = address.root->operand(0), *byte = ir::emitOffset(builder, address);
  if (address.root->is(ir::Op::RecordRef))
    return {handle, address.root->operand(1), byte};
  return {handle, byte, builder.module.none()};
}

} // namespace hlslc::dxil
