#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/Support/MathExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

/// Lowers the accesses through one ref into a buffer or device memory.
class Access {
public:
  Access(Compilation &compilation, Builder &builder, Value *ref)
      : compilation(compilation), module(compilation.module), views(compilation.views), builder(builder),
        ref(ref), root(rootOf(ref)), address(addressOf(ref)) {
    for (Value *step : accessPath(ref))
      path.push_back(step->is(Op::Member) ? module.uint32(step->imm) : step->operand(1));
    if (root->is(Op::DeviceRef)) {
      typedRoot = devicePointer();
      return;
    }
    handle = root->operand(0);
    isUniform = isUniformBuffer(attributes(), resourceOf(handle));
    if (root->is(Op::RecordRef))
      address.terms.push_back({root->operand(1), attributes().layout->stride});
    if (const Type *typed = root->is(Op::RawRef) ? nullptr : views.typedView(attributes(), isUniform)) {
      typedRoot = view(typed);
      if (root->is(Op::RecordRef))
        typedRoot = builder.element(builder.member(typedRoot, 0), root->operand(1));
    }
  }

  Value *load() {
    if (typedRoot)
      return loadTyped(pointee(), 0);
    Values scalars;
    forEachScalar(pointee(), ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t bytes) {
      scalars.push_back(builder.convert(loadAt(offset, storedKind(kind, bytes)), kind));
    });
    llvm::ArrayRef<Value *> rest = scalars;
    return builder.unflatten(pointee(), rest);
  }

  void store(Value *value) {
    if (typedRoot)
      return storeTyped(value, 0);
    Values scalars;
    builder.flatten(value, scalars);
    unsigned next = 0;
    forEachScalar(pointee(), ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t bytes) {
      storeAt(offset, builder.convert(scalars[next++], storedKind(kind, bytes)));
    });
  }

  Value *atomic(Value *instruction) {
    ScalarKind kind = pointee()->scalar;
    bool needsBits = pointee()->isFloat() && instruction->is(Op::AtomicCompareExchange);
    return emitAtomic(compilation, builder, instruction,
                      typedRoot && !needsBits ? follow() : wordRef(0, bitWidth(kind) / 8));
  }

  /// One pointer to the whole pointee, or null if there is none.
  Value *pointer() { return typedRoot ? follow() : nullptr; }

private:
  const Type *pointee() const { return ref->type->element; }
  const ResourceAttributes &attributes() const { return *handle->type->resource; }
  Value *view(const Type *type) { return builder.targetOp(OpBufferView, Effect::Address, type, {handle}); }

  Value *toPointer(Value *location, const Type *type, const Layout *layout) {
    compilation.features.require(spv::CapabilityPhysicalStorageBufferAddresses, builder.loc);
    return pureOp(builder, spv::OpConvertUToPtr, module.refType(type, Space::Device, layout), {location});
  }

  Value *devicePointer() {
    const StoredForm &stored = views.form(root->type->element, root->type->layout, false);
    // Only a struct's member can say how a matrix is laid out.
    if (!stored.type || stored.type->withoutArrays()->isMatrix() ||
        (stored.type->isAggregate() && (stored.straddlingStarts & 1)))
      return nullptr;
    return toPointer(root->operand(0), stored.type, stored.layout);
  }

  /// The memory operands of an access to a `type` in device memory, at `offset` in the pointee.
  void appendAlignment(Values &operands, uint32_t offset, const Type *type) const {
    uint64_t alignment = llvm::MinAlign(root->imm, address.constant + offset);
    for (const Address::Term &term : address.terms)
      alignment = llvm::MinAlign(alignment, term.stride);
    uint32_t mask = spv::MemoryAccessAlignedMask;
    if (compilation.features.usesVulkanMemoryModel())
      mask |= spv::MemoryAccessNonPrivatePointerMask;
    uint32_t least = type->isNumeric() ? bitWidth(type->scalar) / 8 : 1;
    operands.append({module.uint32(mask), module.uint32(std::max<uint32_t>(alignment, least))});
  }

  Value *emitLoad(Value *from, uint32_t offset) {
    if (handle)
      return builder.load(from);
    Values operands{from};
    appendAlignment(operands, offset, from->type->element);
    return builder.targetOp(spv::OpLoad, Effect::Read, from->type->element, operands, literalsFrom(1));
  }

  void emitStore(Value *to, Value *value, uint32_t offset) {
    if (handle)
      return builder.store(to, value);
    Values operands{to, value};
    appendAlignment(operands, offset, value->type);
    effectOp(builder, spv::OpStore, operands, literalsFrom(2));
  }

  // Through the members of a typed view.

  /// The stored form's ref for `path`; null if it names a vector whose components are apart.
  Value *follow() {
    Value *at = typedRoot;
    const Type *type = root->type->element;
    const Layout *layout = root->type->layout;
    for (size_t step = 0; step < path.size(); ++step) {
      unsigned member = type->isStruct() ? path[step]->bits : 0;
      bool isArrayOfVectors = type->isMatrix() && !type->isProperMatrix();
      if (type->isStruct()) {
        const std::vector<uint32_t> &moved = views.form(type, layout, isUniform).memberIndices;
        at = builder.member(at, moved.empty() ? member : moved[member]);
      } else if (isArrayOfVectors && type->rows() > 1 && type->columns() > 1 &&
                 layout->orientation == Orientation::ColumnMajor) {
        return step + 1 == path.size() ? nullptr
                                       : builder.element(builder.element(at, path[step + 1]), path[step]);
      } else if (!isArrayOfVectors || type->rows() > 1) {
        at = builder.element(at, path[step]);
      }
      layout = module.partLayout(type, layout, member);
      type = type->part(member);
    }
    return type->isVector() && !at->type->element->isVector() ? nullptr : at;
  }

  Value *loadTyped(const Type *type, uint32_t offset) {
    if (Value *whole = follow()) {
      Value *stored = emitLoad(whole, offset);
      return type->isNumeric() ? convert(stored, type->scalar) : stored;
    }
    Values components;
    for (unsigned index = 0; index < type->count; ++index) {
      path.push_back(module.uint32(index));
      components.push_back(loadTyped(type->element, index * ref->type->layout->stride));
      path.pop_back();
    }
    return builder.construct(type, components);
  }

  void storeTyped(Value *value, uint32_t offset) {
    if (Value *whole = follow())
      return emitStore(whole, value->type->isNumeric() ? convert(value, whole->type->element->scalar) : value,
                       offset);
    for (unsigned index = 0; index < value->type->count; ++index) {
      path.push_back(module.uint32(index));
      storeTyped(builder.extract(value, index), index * ref->type->layout->stride);
      path.pop_back();
    }
  }

  Value *convert(Value *value, ScalarKind kind) {
    if (!value->type->isMatrix() || value->type->scalar == kind)
      return builder.convert(value, kind);
    Values rows = builder.parts(value);
    for (Value *&row : rows)
      row = builder.convert(row, kind);
    return builder.construct(module.withScalar(value->type, kind), rows);
  }

  // By address.

  Value *offsetIn(uint32_t unit, uint32_t offset) {
    Address moved = address;
    moved.constant += offset;
    return emitOffset(builder, moved, unit);
  }

  /// `offset / unit % count` for the byte at `offset` in the pointee.
  Value *positionWithin(uint32_t offset, uint32_t unit, uint32_t count) {
    bool isFixed =
        llvm::all_of(address.terms, [&](const auto &term) { return term.stride % (unit * count) == 0; });
    return isFixed ? module.uint32((address.constant + offset) / unit % count)
                   : builder.op(Op::And, {offsetIn(unit, offset), module.uint32(count - 1)});
  }

  /// A ref to the unsigned integer of `bytes` bytes at `offset` in the pointee.
  Value *wordRef(uint32_t offset, uint32_t bytes) {
    if (!handle) {
      Value *location = builder.add(root->operand(0), builder.convert(offsetIn(1, offset), ScalarKind::U64));
      return toPointer(location, module.scalarType(unsignedKind(bytes * 8)), views.scalarLayout(bytes));
    }
    Value *words = builder.member(view(views.wordView(attributes(), isUniform, bytes)), 0);
    return builder.element(words, offsetIn(isUniform ? 16 : bytes, offset));
  }

  /// The aligned 32 bits that hold the byte at `offset`.
  Value *loadWord(uint32_t offset) {
    Value *word = emitLoad(wordRef(offset, 4), offset);
    return isUniform ? builder.extractDynamic(word, positionWithin(offset, 4, 4)) : word;
  }

  Value *loadAt(uint32_t offset, ScalarKind kind) {
    unsigned bits = bitWidth(kind);
    if (bits == 32 || !handle)
      return reinterpret(bits == 32 ? loadWord(offset) : emitLoad(wordRef(offset, bits / 8), offset), kind);
    if (bits == 64)
      return pureOp(builder, spv::OpBitcast, module.scalarType(kind),
                    {builder.vector({loadWord(offset), loadWord(offset + 4)})});
    Value *halves = pureOp(builder, spv::OpBitcast, module.vectorType(kind, 2), {loadWord(offset)});
    return builder.extractDynamic(halves, positionWithin(offset, 2, 2));
  }

  void storeAt(uint32_t offset, Value *value) {
    unsigned bits = bitWidth(value->type->scalar);
    if (bits != 64 || !handle)
      return emitStore(wordRef(offset, bits / 8), reinterpret(value, unsignedKind(bits)), offset);
    Value *words = pureOp(builder, spv::OpBitcast, module.vectorType(ScalarKind::U32, 2), {value});
    for (unsigned index = 0; index < 2; ++index)
      builder.store(wordRef(offset + 4 * index, 4), builder.extract(words, index));
  }

  /// A Bitcast that goes through the 32-bit kind of a min-precision value.
  Value *reinterpret(Value *value, ScalarKind kind) {
    auto full = [](ScalarKind narrow) {
      return !isMinPrecision(narrow) ? narrow
             : isFloat(narrow)       ? ScalarKind::F32
             : isSigned(narrow)      ? ScalarKind::I32
                                     : ScalarKind::U32;
    };
    return builder.convert(builder.bitcast(builder.convert(value, full(value->type->scalar)), full(kind)),
                           kind);
  }

  Compilation &compilation;
  Module &module;
  BufferViews &views;
  Builder &builder;
  Value *ref;
  Value *root;
  Address address;
  Values path;
  Value *handle = nullptr;    ///< Null for device memory.
  Value *typedRoot = nullptr; ///< The root in its stored form; null if it is reached by address.
  bool isUniform = false;
};

Value *lowerBufferSize(BufferViews &views, Builder &builder, Value *handle) {
  Module &module = builder.module;
  const ResourceAttributes &attributes = *handle->type->resource;
  const Type *typed = views.typedView(attributes, false);
  Value *view = builder.targetOp(OpBufferView, Effect::Address,
                                 typed ? typed : views.wordView(attributes, false), {handle});
  Value *length = builder.targetOp(spv::OpArrayLength, Effect::Address, module.uintType(),
                                   {view, module.uint32(0)}, literalAt(1));
  if (typed)
    return length;
  Value *bytes = builder.mul(length, module.uint32(4));
  return attributes.layout ? builder.div(bytes, module.uint32(std::max(attributes.layout->stride, 1u)))
                           : bytes;
}

Value *lowerCounter(BufferViews &views, Builder &builder, Value *instruction) {
  Module &module = builder.module;
  bool increments = instruction->is(Op::CounterIncrement);
  Value *view =
      builder.targetOp(OpCounterView, Effect::Address, views.counterView(), {instruction->operand(0)});
  Value *step = module.int32(increments ? 1 : -1);
  Value *old = builder.emit(Op::Atomic, module.intType(), {builder.member(view, 0), step}, AtomicOp::Add);
  return builder.bitcast(increments ? old : builder.add(old, step), ScalarKind::U32);
}

} // namespace

bool isBufferRef(Value *value) {
  if (!value->type->isRef())
    return false;
  Op root = rootOf(value)->op;
  return root == Op::BlockRef || root == Op::RecordRef || root == Op::RawRef || root == Op::DeviceRef;
}

void lowerBuffers(Compilation &compilation, StagedFunction staged) {
  rewrite(compilation.module, staged.function, [&](Builder &builder, Value *instruction) -> Value * {
    if (instruction->is(Op::BufferSize))
      return lowerBufferSize(compilation.views, builder, instruction->operand(0));
    if (instruction->is(Op::CounterIncrement) || instruction->is(Op::CounterDecrement))
      return lowerCounter(compilation.views, builder, instruction);
    if (instruction->is(Op::Spirv)) {
      for (Value *&operand : instruction->operands) {
        Value *pointer = isBufferRef(operand) ? Access(compilation, builder, operand).pointer() : operand;
        if (!pointer)
          return compilation.refuse(instruction,
                                    "inline SPIR-V cannot point into this buffer, as decorations cannot "
                                    "express its layout");
        operand = pointer;
      }
      return nullptr;
    }
    bool isAtomic = instruction->is(Op::Atomic) || instruction->is(Op::AtomicCompareExchange);
    if (!(isAtomic || instruction->is(Op::Load) || instruction->is(Op::Store)) ||
        !isBufferRef(instruction->operand(0)))
      return nullptr;
    Access access(compilation, builder, instruction->operand(0));
    if (!instruction->is(Op::Store))
      return isAtomic ? access.atomic(instruction) : access.load();
    access.store(instruction->operand(1));
    return compilation.module.none();
  });
}

} // namespace hlslc::spirv
