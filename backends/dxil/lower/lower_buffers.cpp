#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

/// Constant buffers and tbuffers are read in rows of this many bytes, whatever their layout.
constexpr uint32_t rowBytes = 16;
/// The most components that one raw load or store moves.
constexpr unsigned accessWidth = 4;

/// The kind that a scalar has in a buffer. Integers are unsigned, so that accesses of both signs merge.
ScalarKind bufferKind(ScalarKind kind, uint32_t size) {
  if (!ir::isFloat(kind))
    return ir::unsignedKind(size * 8);
  return size == 2 ? ScalarKind::F16 : size == 4 ? ScalarKind::F32 : ScalarKind::F64;
}

/// One component of a raw access.
struct Piece {
  ScalarKind kind;
  uint32_t offset;
  ir::Value *value = nullptr;

  uint32_t size() const { return ir::bitWidth(kind) / 8; }
};

/// All of a raw address but its constant: two accesses with one Base are a known distance apart.
struct Base {
  ir::Value *handle = nullptr;
  ir::Value *record = nullptr; ///< Null in a byte address buffer.
  llvm::SmallVector<std::pair<ir::Value *, uint32_t>, 2> terms;

  bool operator==(const Base &) const = default;
};

/// A load or store that a later one may join.
struct OpenAccess {
  Base base;
  ir::Value *call = nullptr;
  llvm::SmallVector<Piece, accessWidth> pieces;
};

class BufferLowering {
public:
  BufferLowering(const Context &context, SparseReads &sparseReads)
      : context(context), module(context.module), sparseReads(sparseReads) {}

  ir::Value *lower(ir::Builder &current, ir::Value *instruction) {
    builder = &current;
    closeAccessesBefore(instruction);
    if (!accessesBuffer(instruction))
      return nullptr;
    // Moving bytes is exact, and the flag would keep equal loads apart.
    builder->flags = 0;
    ir::Value *ref = instruction->operand(0);
    if (ir::rootOf(ref)->is(ir::Op::DeviceRef)) {
      context.error(instruction->loc, "DXIL has no access to memory by address");
      return instruction->type->isVoid() ? module.none() : module.undef(instruction->type);
    }
    if (instruction->is(ir::Op::Load))
      return ir::rootOf(ref)->is(ir::Op::BlockRef) ? loadFromRows(ref) : loadRaw(instruction);
    if (instruction->is(ir::Op::Store))
      return storeRaw(ref, instruction->operand(1));
    return atomic(instruction);
  }

private:
  static bool accessesBuffer(const ir::Value *instruction) {
    if (!instruction->is(ir::Op::Load) && !instruction->is(ir::Op::Store) &&
        !instruction->is(ir::Op::Atomic) && !instruction->is(ir::Op::AtomicCompareExchange))
      return false;
    ir::Space space = instruction->operand(0)->type->space;
    return space >= ir::Space::ReadOnlyBuffer;
  }

  /// Accesses merge only within straight-line code, and never across what might see the difference.
  void closeAccessesBefore(const ir::Value *instruction) {
    ir::Effect effect = instruction->effect();
    if (effect == ir::Effect::Pure || effect == ir::Effect::Address)
      return;
    bool isLoad = instruction->is(ir::Op::Load), isStore = instruction->is(ir::Op::Store);
    bool writable = (isLoad || isStore) && instruction->operand(0)->type->space == ir::Space::Buffer;
    if ((isLoad || isStore) && !writable)
      return;
    if (!isStore)
      openStore.call = nullptr;
    if (ir::isControl(effect))
      openLoads.clear();
    else if (effect == ir::Effect::Write || effect == ir::Effect::Wave)
      llvm::erase_if(openLoads,
                     [](const OpenAccess &load) { return load.base.handle->type->resource->isWritable(); });
  }

  // Constant buffers and tbuffers.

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
      (term.stride % rowBytes == 0 ? split.rows : split.within).terms.push_back(term);
    if (split.within.terms.empty())
      return split;
    for (ir::Value *step : ir::accessPath(ref)) {
      const ir::Type *whole = step->operand(0)->type;
      if (step->is(ir::Op::Element) && !step->operand(1)->isConstant() &&
          whole->layout->partStride() % rowBytes)
        split.reach += uint32_t(
            std::min<uint64_t>(rowBytes, uint64_t(whole->element->count - 1) * whole->layout->partStride()));
    }
    return split;
  }

  ir::Value *loadFromRows(ir::Value *ref) {
    RowAddress address = rowAddressOf(ref);
    bool isTBuffer = address.handle->type->resource->resourceClass == ir::ResourceClass::SRV;
    ir::Values scalars;
    ir::forEachScalar(
        ref->type->element, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t size) {
          // A row of a minimum-precision overload has the same four-byte slots as one of 32 bits.
          bool direct = ir::isMinPrecision(kind) && !module.options.native16BitTypes && size == 4;
          ir::Value *scalar = isTBuffer ? loadFromTBuffer(address, bufferKind(kind, size), offset)
                                        : loadLane(address, direct ? kind : bufferKind(kind, size), offset);
          scalars.push_back(fromBuffer(scalar, kind));
        });
    llvm::ArrayRef<ir::Value *> rest = scalars;
    return builder->unflatten(ref->type->element, rest);
  }

  ir::Value *loadRow(ir::Value *handle, ScalarKind kind, ir::Value *row) {
    if (handle->type->resource->resourceClass == ir::ResourceClass::SRV)
      return emitCall(*builder, Op::BufferLoad, kind, {handle, row, module.none()}, ir::Effect::Address);
    return emitCall(*builder, Op::CBufferLoadLegacy, kind, {handle, row}, ir::Effect::Address);
  }

  /// The slot of `kind`'s size that holds the byte `offset` past `address`.
  ir::Value *loadLane(RowAddress address, ScalarKind kind, uint32_t offset) {
    uint32_t size = ir::bitWidth(kind) / 8, lanes = rowBytes / size;
    uint32_t start = (address.rows.constant + offset) % rowBytes;
    address.rows.constant += offset - start;
    ir::Value *row = ir::emitOffset(*builder, address.rows, rowBytes);
    if (address.within.terms.empty())
      return builder->extract(loadRow(address.handle, kind, row), start / size);

    uint32_t first = start / size, last = (start + address.reach) / size;
    bool staysInRow = last < lanes;
    address.within.constant = staysInRow ? start % size : start;
    ir::Value *lane = ir::emitOffset(*builder, address.within, size);
    if (!staysInRow) {
      row = builder->add(row, builder->shift(ir::Op::Shr, lane, module.uint32(llvm::Log2_32(lanes))));
      lane = builder->op(ir::Op::And, {lane, module.uint32(lanes - 1)});
      first = 0;
      last = lanes - 1;
    }
    ir::Value *loaded = loadRow(address.handle, kind, row);
    ir::Values choices;
    for (uint32_t i = first; i <= last; ++i)
      choices.push_back(builder->extract(loaded, i));
    return selectByIndex(*builder, lane, choices);
  }

  /// A tbuffer is a typed buffer of uint4.
  ir::Value *loadFromTBuffer(const RowAddress &address, ScalarKind kind, uint32_t offset) {
    ir::Value *word = loadLane(address, ScalarKind::U32, offset);
    if (ir::bitWidth(kind) == 64)
      return joinWords(*builder, kind, word, loadLane(address, ScalarKind::U32, offset + 4));
    if (ir::bitWidth(kind) == 16) {
      ir::Address byte = address.within;
      byte.constant = address.rows.constant + offset;
      ir::Value *bit = builder->mul(ir::emitOffset(*builder, byte), module.uint32(8));
      word = builder->convert(builder->shift(ir::Op::Shr, word, bit), ScalarKind::U16);
    }
    return builder->bitcast(word, kind);
  }

  /// A narrow signed integer is extended by its sign, though it was loaded as unsigned.
  ir::Value *fromBuffer(ir::Value *scalar, ScalarKind kind) {
    if (ir::isSigned(kind) && scalar->type->scalar == ScalarKind::U16)
      scalar = builder->bitcast(scalar, ScalarKind::I16);
    return builder->convert(scalar, kind);
  }

  // Structured and byte address buffers.

  /// The rawBuffer operations came with shader model 6.2, and their 64-bit overloads with 6.3.
  bool hasRawOperations() const { return context.hasShaderModel(2); }
  bool movesAsWords(uint32_t size) const { return size == 8 && !context.hasShaderModel(3); }

  static Base baseOf(const ir::Address &address) {
    Base base{address.root->operand(0),
              address.root->is(ir::Op::RecordRef) ? address.root->operand(1) : nullptr};
    for (ir::Address::Term term : address.terms)
      base.terms.emplace_back(term.index, term.stride);
    return base;
  }

  /// The handle and the two coordinates of byte `offset` from the base of `address`.
  ir::Values locate(ir::Address address, uint32_t offset) {
    address.constant = offset;
    ir::Value *handle = address.root->operand(0), *byte = ir::emitOffset(*builder, address);
    if (address.root->is(ir::Op::RecordRef))
      return {handle, address.root->operand(1), byte};
    return {handle, byte, module.none()};
  }

  ir::Value *alignmentOf(const Base &base, const Piece &piece) {
    return module.uint32(base.record ? piece.size() : std::min(piece.size(), 4u));
  }

  /// Whether a load that starts at `first` can give `piece` too.
  static bool covers(const Piece &first, const Piece &piece) {
    uint32_t distance = piece.offset - first.offset;
    return first.kind == piece.kind && distance < accessWidth * piece.size() && distance % piece.size() == 0;
  }

  ir::Value *loadRaw(ir::Value *load) {
    ir::Value *ref = load->operand(0);
    ir::Address address = ir::addressOf(ref);
    llvm::SmallVector<Piece, 16> pieces;
    ir::forEachScalar(load->type, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t size) {
      pieces.push_back(
          {movesAsWords(size) ? ScalarKind::U32 : bufferKind(kind, size), address.constant + offset});
      if (movesAsWords(size))
        pieces.push_back({ScalarKind::U32, address.constant + offset + 4});
    });
    llvm::SmallVector<Piece *, 16> ascending(llvm::make_pointer_range(pieces));
    llvm::sort(ascending, [](const Piece *a, const Piece *b) { return a->offset < b->offset; });
    llvm::SmallVector<ir::Value *, 1> calls;
    for (llvm::ArrayRef<Piece *> rest = ascending; !rest.empty();) {
      llvm::ArrayRef<Piece *> run =
          rest.take_while([&](const Piece *piece) { return covers(*rest[0], *piece); });
      calls.push_back(loadRun(address, run, load->has(ir::FlagSparse)));
      rest = rest.drop_front(run.size());
    }

    ir::Values scalars;
    const Piece *next = pieces.data();
    ir::forEachScalar(load->type, ref->type->layout, [&](ScalarKind kind, uint32_t, uint32_t size) {
      ir::Value *scalar = (next++)->value;
      if (movesAsWords(size))
        scalar = joinWords(*builder, bufferKind(kind, size), scalar, (next++)->value);
      scalars.push_back(fromBuffer(scalar, kind));
    });
    llvm::ArrayRef<ir::Value *> rest = scalars;
    ir::Value *result = builder->unflatten(load->type, rest);
    if (load->has(ir::FlagSparse))
      sparseReads[result] = calls;
    return result;
  }

  /// Sets the value of each piece from one load: an earlier one if that covers them all.
  ir::Value *loadRun(const ir::Address &address, llvm::ArrayRef<Piece *> run, bool isSparse) {
    Base base = baseOf(address);
    bool mayShare = !isSparse && !isCoherent(base.handle);
    const OpenAccess *access = llvm::find_if(openLoads, [&](const OpenAccess &open) {
      return mayShare && open.base == base && covers(open.pieces[0], *run.front()) &&
             covers(open.pieces[0], *run.back());
    });
    if (access == openLoads.end()) {
      ir::Values operands = locate(address, run[0]->offset);
      // finishInstructions narrows the mask.
      if (hasRawOperations())
        operands.append({module.uint32(15), alignmentOf(base, *run[0])});
      ir::Value *call = emitCall(*builder, hasRawOperations() ? Op::RawBufferLoad : Op::BufferLoad,
                                 run[0]->kind, operands, readEffect(base.handle));
      if (openLoads.size() == maxOpenLoads)
        openLoads.erase(openLoads.begin());
      access = &openLoads.emplace_back(OpenAccess{base, call, {*run[0]}});
    }
    for (Piece *piece : run)
      piece->value =
          builder->extract(access->call, (piece->offset - access->pieces[0].offset) / piece->size());
    return access->call;
  }

  ir::Value *storeRaw(ir::Value *ref, ir::Value *value) {
    ir::Address address = ir::addressOf(ref);
    ir::Values scalars;
    builder->flatten(value, scalars);
    llvm::SmallVector<Piece, 16> pieces;
    ir::Value **next = scalars.data();
    ir::forEachScalar(value->type, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t size) {
      ir::Value *scalar = builder->convert(*next++, bufferKind(kind, size));
      offset += address.constant;
      if (movesAsWords(size)) {
        auto [low, high] = splitWords(*builder, scalar);
        pieces.append({{ScalarKind::U32, offset, low}, {ScalarKind::U32, offset + 4, high}});
      } else {
        pieces.push_back({scalar->type->scalar, offset, scalar});
      }
    });
    llvm::sort(pieces, [](const Piece &a, const Piece &b) { return a.offset < b.offset; });
    for (llvm::ArrayRef<Piece> rest = pieces; !rest.empty();) {
      size_t count = 1;
      while (count < std::min<size_t>(rest.size(), accessWidth) && follows(rest[count - 1], rest[count]))
        ++count;
      storeRun(address, rest.take_front(count));
      rest = rest.drop_front(count);
    }
    return module.none();
  }

  static bool follows(const Piece &before, const Piece &after) {
    return before.kind == after.kind && before.offset + before.size() == after.offset;
  }

  /// Stores adjacent pieces, together with those of the previous store if they continue it.
  void storeRun(const ir::Address &address, llvm::ArrayRef<Piece> run) {
    Base base = baseOf(address);
    if (openStore.call && openStore.base == base && follows(openStore.pieces.back(), run.front()) &&
        openStore.pieces.size() + run.size() <= accessWidth)
      openStore.call->parent->remove(openStore.call);
    else
      openStore = {base};
    llvm::append_range(openStore.pieces, run);

    llvm::ArrayRef<Piece> pieces = openStore.pieces;
    ir::Values operands = locate(address, pieces[0].offset);
    for (unsigned i = 0; i < accessWidth; ++i)
      operands.push_back(i < pieces.size() ? pieces[i].value : module.none());
    operands.push_back(module.uint32((1u << pieces.size()) - 1));
    if (hasRawOperations())
      operands.push_back(alignmentOf(base, pieces[0]));
    openStore.call = emitCall(*builder, hasRawOperations() ? Op::RawBufferStore : Op::BufferStore,
                              pieces[0].kind, operands);
  }

  // Atomics, on buffers and on texels.

  static uint32_t atomicCode(ir::AtomicOp op, bool isSigned) {
    switch (op) {
    case ir::AtomicOp::Add: return 0;
    case ir::AtomicOp::And: return 1;
    case ir::AtomicOp::Or: return 2;
    case ir::AtomicOp::Xor: return 3;
    case ir::AtomicOp::Min: return isSigned ? 4 : 6;
    case ir::AtomicOp::Max: return isSigned ? 5 : 7;
    case ir::AtomicOp::Exchange: break;
    }
    return 8;
  }

  ir::Value *atomic(ir::Value *instruction) {
    ir::Value *ref = instruction->operand(0);
    ir::Values operands;
    if (ir::Value *root = ir::rootOf(ref); root->is(ir::Op::TexelRef)) {
      if (root != ref)
        context.error(instruction->loc, "an atomic operation needs a texel with one component");
      operands.push_back(root->operand(0));
      appendPadded(*builder, operands, root->operand(1), 3);
    } else {
      ir::Address address = ir::addressOf(ref);
      operands = locate(address, address.constant);
      operands.push_back(module.none());
    }
    ScalarKind kind = instruction->type->scalar, full = fullPrecision(kind);
    ScalarKind bits = ir::unsignedKind(ir::bitWidth(kind));
    for (ir::Value *value : instruction->operands.drop_front())
      operands.push_back(builder->bitcast(builder->convert(value, full), bits));
    bool compares = instruction->is(ir::Op::AtomicCompareExchange);
    if (!compares) {
      auto op = instruction->immAs<ir::AtomicOp>();
      if (ir::isFloat(kind) && op != ir::AtomicOp::Exchange)
        context.error(instruction->loc, "DXIL has no atomic arithmetic on floats");
      operands.insert(operands.begin() + 1, module.uint32(atomicCode(op, ir::isSigned(kind))));
    }
    ir::Value *old =
        emitCall(*builder, compares ? Op::AtomicCompareExchange : Op::AtomicBinOp, bits, operands);
    return builder->convert(builder->bitcast(old, full), kind);
  }

  /// Bounds the search for a load to join.
  static constexpr size_t maxOpenLoads = 16;

  const Context &context;
  ir::Module &module;
  SparseReads &sparseReads;
  ir::Builder *builder = nullptr;
  llvm::SmallVector<OpenAccess, 4> openLoads;
  OpenAccess openStore;
};

} // namespace

void lowerBuffers(const Context &context, ir::Function &function, SparseReads &sparseReads) {
  BufferLowering lowering(context, sparseReads);
  ir::rewrite(context.module, function, [&](ir::Builder &builder, ir::Value *instruction) {
    return lowering.lower(builder, instruction);
  });
}

} // namespace hlslc::dxil
