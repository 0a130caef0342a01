#include "backends/dxil/lower/buffer_scalars.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {

using ir::ScalarKind;

namespace {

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
  llvm::SmallVector<Piece, MaxRawComponents> pieces;
};

class RawBufferLowering {
public:
  explicit RawBufferLowering(const Translation &translation)
      : translation(translation), module(translation.module) {}

  ir::Value *lower(ir::Builder &current, ir::Value *instruction) {
    builder = &current;
    closeAccessesBefore(instruction);
    if (instruction->is(ir::Op::Status))
      return sparseReads.lowerStatus(current, instruction);
    if (!accessesRawBuffer(instruction))
      return nullptr;
    // Moving bytes is exact, and the flag would keep equal loads apart.
    builder->flags = 0;
    if (movesWhole(instruction->operand(0)->type))
      return moveVector(instruction);
    return instruction->is(ir::Op::Load) ? loadRaw(instruction)
                                         : storeRaw(instruction->operand(0), instruction->operand(1));
  }

private:
  /// Accesses merge only within straight-line code, and never across what might see the difference.
  void closeAccessesBefore(const ir::Value *instruction) {
    ir::Effect effect = instruction->effect();
    if (ir::isStateless(effect))
      return;
    bool isLoad = instruction->is(ir::Op::Load), isStore = instruction->is(ir::Op::Store);
    if (isLoad || isStore) {
      ir::Space space = instruction->operand(0)->type->space;
      if (space != ir::Space::Buffer &&
          (space != ir::Space::ReadOnlyBuffer || !module.options.resourcesMayAlias))
        return;
    }
    if (!isStore)
      openStore.call = nullptr;
    if (ir::isControl(effect))
      openLoads.clear();
    else if (effect == ir::Effect::Write || effect == ir::Effect::Wave)
      llvm::erase_if(openLoads, [&](const OpenAccess &load) { return mayChange(module, load.base.handle); });
  }

  bool mergesAccesses() const { return module.options.optimizationLevel > 0; }

  /// The rawBuffer operations came with shader model 6.2, and their 64-bit overloads with 6.3.
  bool hasRawOperations() const { return translation.hasShaderModel(2); }
  bool movesAsWords(uint32_t size) const { return size == 8 && !translation.hasShaderModel(3); }

  static Base baseOf(const ir::Address &address) {
    Base base{address.root->operand(0),
              address.root->is(ir::Op::RecordRef) ? address.root->operand(1) : nullptr};
    for (ir::Address::Term term : address.terms)
      base.terms.emplace_back(term.index, term.stride);
    return base;
  }

  ir::Value *alignmentOf(const ir::Address &address, const Piece &piece) {
    return module.uint32(address.root->is(ir::Op::RecordRef) ? piece.size() : std::min(piece.size(), 4u));
  }

  /// Whether a load that starts at `first` can give `piece` too.
  static bool covers(const Piece &first, const Piece &piece) {
    uint32_t distance = piece.offset - first.offset;
    return first.kind == piece.kind && distance < MaxRawComponents * piece.size() &&
           distance % piece.size() == 0;
  }

  static unsigned componentOf(const Piece &first, const Piece &piece) {
    return (piece.offset - first.offset) / piece.size();
  }

  /// Whether a ref names a long vector whose components are adjacent.
  static bool movesWhole(const ir::Type *ref) {
    return ref->element->isLongVector() && ref->layout->stride == ref->layout->element->size;
  }

  ir::Value *moveVector(ir::Value *access) {
    ir::Value *ref = access->operand(0);
    const ir::Type *type = ref->type->element;
    ir::Address address = ir::addressOf(ref);
    Piece first{bufferKind(type->scalar, ref->type->layout->stride), address.constant};
    ir::Values operands = locate(*builder, address, first.offset);
    if (access->is(ir::Op::Store)) {
      openStore.call = nullptr;
      operands.append({builder->convert(access->operand(1), first.kind), alignmentOf(address, first)});
      emitCall(*builder, Op::RawBufferVectorStore, first.kind, operands);
      return module.none();
    }
    operands.push_back(alignmentOf(address, first));
    ir::Value *call = emitVectorLoad(*builder, module.withScalar(type, first.kind), operands);
    ir::Value *result = fromBuffer(*builder, builder->extract(call, 0), type->scalar);
    if (access->has(ir::FlagSparse))
      sparseReads.add(result, call);
    return result;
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
      scalars.push_back(fromBuffer(*builder, scalar, kind));
    });
    llvm::ArrayRef<ir::Value *> rest = scalars;
    ir::Value *result = builder->unflatten(load->type, rest);
    if (load->has(ir::FlagSparse))
      sparseReads.add(result, calls);
    return result;
  }

  /// Sets the value of each piece from one load: an earlier one if that covers them all.
  ir::Value *loadRun(const ir::Address &address, llvm::ArrayRef<Piece *> run, bool isSparse) {
    Base base = baseOf(address);
    bool mayShare = mergesAccesses() && !isSparse && !isCoherent(base.handle);
    const OpenAccess *earlier = llvm::find_if(openLoads, [&](const OpenAccess &open) {
      return mayShare && open.base == base && covers(open.pieces[0], *run.front()) &&
             covers(open.pieces[0], *run.back());
    });
    bool isNew = earlier == openLoads.end();
    Piece first = isNew ? *run[0] : earlier->pieces[0];
    // A load that others may join is whole until narrowLoads sees what they took.
    unsigned count = mayShare ? MaxRawComponents : componentOf(first, *run.back()) + 1;
    ir::Value *call = isNew ? emitLoad(address, first, count) : earlier->call;
    if (isNew && mayShare) {
      if (openLoads.size() == MaxOpenLoads)
        openLoads.erase(openLoads.begin());
      openLoads.push_back({base, call, {first}});
    }
    for (Piece *piece : run)
      piece->value = builder->extract(call, componentOf(first, *piece));
    return call;
  }

  ir::Value *emitLoad(const ir::Address &address, const Piece &first, unsigned count) {
    ir::Values operands = locate(*builder, address, first.offset);
    if (hasRawOperations())
      operands.append({module.uint32(componentMask(count)), alignmentOf(address, first)});
    return emitCall(*builder, hasRawOperations() ? Op::RawBufferLoad : Op::BufferLoad, first.kind, operands,
                    readEffect(module, operands[0]));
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
      while (count < std::min<size_t>(rest.size(), MaxRawComponents) && follows(rest[count - 1], rest[count]))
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
    if (mergesAccesses() && openStore.call && openStore.base == base &&
        follows(openStore.pieces.back(), run.front()) &&
        openStore.pieces.size() + run.size() <= MaxRawComponents)
      openStore.call->parent->remove(openStore.call);
    else
      openStore = {base};
    llvm::append_range(openStore.pieces, run);

    llvm::ArrayRef<Piece> pieces = openStore.pieces;
    ir::Values operands = locate(*builder, address, pieces[0].offset);
    for (unsigned i = 0; i < MaxRawComponents; ++i)
      operands.push_back(i < pieces.size() ? pieces[i].value : module.none());
    operands.push_back(module.uint32(componentMask(pieces.size())));
    if (hasRawOperations())
      operands.push_back(alignmentOf(address, pieces[0]));
    openStore.call = emitCall(*builder, hasRawOperations() ? Op::RawBufferStore : Op::BufferStore,
                              pieces[0].kind, operands);
  }

  /// Bounds the search for a load to join.
  static constexpr size_t MaxOpenLoads = 16;

  const Translation &translation;
  ir::Module &module;
  SparseReads sparseReads;
  ir::Builder *builder = nullptr;
  llvm::SmallVector<OpenAccess, 4> openLoads;
  OpenAccess openStore;
};

} // namespace

void lowerRawBuffers(const Translation &translation) {
  if (!translation.module.mayHave({ir::Op::RecordRef, ir::Op::RawRef}))
    return;
  for (const Routine &routine : translation.routines()) {
    RawBufferLowering lowering(translation);
    ir::rewrite(translation.module, routine.function, [&](ir::Builder &builder, ir::Value *instruction) {
      return lowering.lower(builder, instruction);
    });
  }
}

} // namespace hlslc::dxil
