#include "backends/dxil/lower/buffer_scalars.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// Constant buffers and tbuffers are read in rows of this many bytes, whatever their layout.
constexpr uint32_t RowBytes = 16;

/// An address as whole rows, and the rest.
struct RowAddress {
  ir::Value *handle;
  ir::Address rows, within;
  uint32_t reach = 0; ///< The largest value of `within`'s terms, saturated at a row.
};

RowAddress rowAddressOf(ir::Value *ref) {
  ir::Address address = ir::addressOf(ref);
  RowAddress split{address.root->operand(0), {address.root, address.constant}, {address.root}};
  for (ir::Address::Term term : address.terms)
    (term.stride % RowBytes == 0 ? split.rows : split.within).terms.push_back(term);
  if (split.within.terms.empty())
    return split;
  for (ir::Value *step : ir::accessPath(ref)) {
    const ir::Type *whole = step->operand(0)->type;
    if (step->is(ir::Op::Element) && !step->operand(1)->isConstant() &&
        whole->layout->partStride() % RowBytes)
      split.reach += uint32_t(
          std::min<uint64_t>(RowBytes, uint64_t(whole->element->count - 1) * whole->layout->partStride()));
  }
  return split;
}

ir::Value *loadRow(ir::Builder &builder, ir::Value *handle, ScalarKind kind, ir::Value *row) {
  if (handle->type->resource->resourceClass == ir::ResourceClass::SRV)
    return emitCall(builder, Op::BufferLoad, kind, {handle, row, builder.module.none()},
                    readEffect(builder.module, handle));
  return emitCall(builder, Op::CBufferLoadLegacy, kind, {handle, row}, ir::Effect::Address);
}

/// The slot of `kind`'s size that holds the byte `offset` past `address`.
ir::Value *loadLane(ir::Builder &builder, RowAddress address, ScalarKind kind, uint32_t offset) {
  uint32_t size = ir::bitWidth(kind) / 8, lanes = RowBytes / size;
  uint32_t start = (address.rows.constant + offset) % RowBytes;
  address.rows.constant += offset - start;
  ir::Value *row = ir::emitOffset(builder, address.rows, RowBytes);
  if (address.within.terms.empty())
    return builder.extract(loadRow(builder, address.handle, kind, row), start / size);

  uint32_t first = start / size, last = (start + address.reach) / size;
  bool staysInRow = last < lanes;
  address.within.constant = staysInRow ? start % size : start;
  ir::Value *lane = ir::emitOffset(builder, address.within, size);
  if (!staysInRow) {
    row = builder.add(row, builder.shift(ir::Op::Shr, lane, builder.module.uint32(llvm::Log2_32(lanes))));
    lane = builder.op(ir::Op::And, {lane, builder.module.uint32(lanes - 1)});
    first = 0;
    last = lanes - 1;
  }
  ir::Value *loaded = loadRow(builder, address.handle, kind, row);
  ir::Values choices;
  for (uint32_t i = first; i <= last; ++i)
    choices.push_back(builder.extract(loaded, i));
  return selectByIndex(builder, lane, choices);
}

/// A tbuffer is a typed buffer of uint4.
ir::Value *loadFromTBuffer(ir::Builder &builder, const RowAddress &address, ScalarKind kind,
                           uint32_t offset) {
  ir::Value *word = loadLane(builder, address, ScalarKind::U32, offset);
  if (ir::bitWidth(kind) == 64)
    return joinWords(builder, kind, word, loadLane(builder, address, ScalarKind::U32, offset + 4));
  if (ir::bitWidth(kind) == 16) {
    ir::Address byte = address.within;
    byte.constant = address.rows.constant + offset;
    ir::Value *bit = builder.mul(ir::emitOffset(builder, byte), builder.module.uint32(8));
    word = builder.convert(builder.shift(ir::Op::Shr, word, bit), ScalarKind::U16);
  }
  return builder.bitcast(word, kind);
}

ir::Value *loadFromRows(ir::Builder &builder, ir::Value *ref) {
  RowAddress address = rowAddressOf(ref);
  bool isTBuffer = address.handle->type->resource->resourceClass == ir::ResourceClass::SRV;
  ir::Values scalars;
  ir::forEachScalar(
      ref->type->element, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t size) {
        // A row of a minimum-precision overload has the same four-byte slots as one of 32 bits.
        bool direct = ir::isMinPrecision(kind) && !builder.module.options.native16BitTypes && size == 4;
        ir::Value *scalar = isTBuffer
                                ? loadFromTBuffer(builder, address, bufferKind(kind, size), offset)
                                : loadLane(builder, address, direct ? kind : bufferKind(kind, size), offset);
        scalars.push_back(fromBuffer(builder, scalar, kind));
      });
  llvm::ArrayRef<ir::Value *> rest = scalars;
  return builder.unflatten(ref->type->element, rest);
}

} // namespace

void lowerConstantBuffers(const Translation &translation) {
  if (!translation.module.mayHave({ir::Op::BlockRef}))
    return;
  rewriteAll(translation, {ir::Op::Load, ir::Op::Status}, [&](ir::Builder &builder, ir::Value *instruction) {
    // Moving bytes is exact, and the flag would keep equal loads apart.
    builder.flags = 0;
    // What stands for a read of a constant buffer is always there.
    if (instruction->is(ir::Op::Status))
      return instruction->operand(0)->effect() == ir::Effect::Pure ? builder.module.uint32(1) : nullptr;
    return readsConstantBuffer(instruction) ? loadFromRows(builder, instruction->operand(0)) : nullptr;
  });
}

} // namespace hlslc::dxil
