#include "backends/api/text/buffer_forms.h"
#include "backends/api/text/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::text {
namespace {

using namespace ir;
using enum ScalarKind;

bool isBufferAccess(Value *instruction) {
  constexpr OpSet Accesses = OpSet::of({OpFamily::Atomic}) | OpSet{Op::Load, Op::Store};
  constexpr OpSet Roots = {Op::BlockRef, Op::RecordRef, Op::RawRef};
  return Accesses.contains(instruction->op) && Roots.contains(rootOf(instruction->operand(0))->op);
}

Value *viewOf(Translation &translation, Builder &builder, Value *handle) {
  const BufferView &view = *translation.views.find(resourceOf(handle));
  const Space space = handle->type->resource->isWritable() ? Space::Buffer : Space::ReadOnlyBuffer;
  return builder.targetOp(OpView, Effect::Address, builder.module.refType(view.type, space, view.layout),
                          {handle});
}

/// Between a value's kind and that of the memory that holds it, where a float may be an integer's bits.
Value *changeKind(Builder &builder, Value *value, ScalarKind kind) {
  const ScalarKind from = value->type->scalar;
  if (from == Bool || kind == Bool || isFloat(from) == isFloat(kind))
    return builder.convert(value, kind);
  const uint32_t bytes = bitWidth(from) / 8;
  return builder.convert(
      builder.bitcast(builder.convert(value, storedKind(from, bytes)), storedKind(kind, bytes)), kind);
}

/// Does what `atomic` does to `ref`, an integer that may stand for another kind.
Value *repeatAtomic(Builder &builder, const Value *atomic, Value *ref) {
  const Type *stored = ref->type->element;
  const ScalarKind kind = atomic->type->isInteger()
                              ? storedKind(atomic->type->scalar, bitWidth(stored->scalar) / 8)
                              : stored->scalar;
  const bool isOrdered =
      atomic->is(Op::Atomic) && llvm::is_contained({AtomicOp::Min, AtomicOp::Max}, atomic->immAs<AtomicOp>());
  Values operands{ref};
  for (Value *operand : atomic->operands.drop_front())
    operands.push_back(changeKind(builder, operand, stored->scalar));
  if (!isOrdered || kind == stored->scalar)
    return changeKind(builder, builder.emit(atomic->op, stored, operands, atomic->imm), atomic->type->scalar);

  // Words are unsigned, so a signed minimum or maximum has to try until no other thread comes between.
  Module &module = builder.module;
  const Builder::Position after = builder.position();
  Construct *loop = builder.createLoop({module.zero(stored)});
  Value *expected = loop->body().params[0];
  builder.appendTo(loop->body());
  Value *best = builder.op(atomic->immAs<AtomicOp>() == AtomicOp::Min ? Op::Min : Op::Max,
                           {builder.bitcast(expected, kind), builder.bitcast(operands[1], kind)});
  Value *found =
      builder.emit(Op::AtomicCompareExchange, stored, {ref, expected, builder.bitcast(best, stored->scalar)});
  builder.continueLoop(loop, {builder.op(Op::NotEqual, {found, expected}), found});
  Value *again = module.addParam(loop->latch(), module.boolType()),
        *old = module.addParam(loop->latch(), stored);
  builder.appendTo(loop->latch());
  builder.terminate(Op::NextIf, {again, old, old}, loop);
  builder.moveTo(after);
  return changeKind(builder, module.addResult(loop, stored), atomic->type->scalar);
}

/// An access through the members of a view.
class TypedAccess {
public:
  TypedAccess(Translation &translation, const BufferForms &forms, Builder &builder, Value *ref)
      : builder(builder), module(builder.module), type(ref->type->element) {
    Value *source = rootOf(ref);
    whole = viewOf(translation, builder, source->operand(0));
    if (source->is(Op::RecordRef))
      whole = builder.element(whole, source->operand(1));
    for (Value *step : accessPath(ref)) {
      if (source->type->element->isNumeric()) {
        picks.push_back(step->operand(1));
        continue;
      }
      whole = step->is(Op::Member) ? builder.member(whole, forms.memberIndex(whole->type->element, step->imm))
                                   : builder.element(whole, step->operand(1));
      source = step;
    }
    isMatrix = source->type->element->isMatrix();
    isTransposed = isMatrix && source->type->layout->orientation == Orientation::ColumnMajor;
  }

  Value *load() {
    if (type->isScalar())
      return changeKind(builder, builder.load(scalarRef()), type->scalar);
    if (type->isVector() && !isTransposed)
      return loadVector(isMatrix ? builder.element(whole, picks[0]) : whole, type->count);
    Values parts;
    if (type->isVector()) {
      for (unsigned column = 0; column < type->count; ++column)
        parts.push_back(builder.load(componentRef(picks[0], module.uint32(column))));
      return changeKind(builder, builder.vector(parts), type->scalar);
    }
    const Type *stored = isTransposed ? module.matrixType(type->scalar, type->columns(), type->rows()) : type;
    for (unsigned index = 0; stored != whole->type->element && index < stored->count; ++index)
      parts.push_back(loadVector(builder.partRef(whole, index), stored->columns()));
    Value *matrix = parts.empty() ? builder.load(whole) : builder.construct(stored, parts);
    return isTransposed ? builder.transpose(matrix) : matrix;
  }

  void store(Value *value) {
    if (type->isScalar())
      return storeVector(scalarRef(), value);
    if (type->isVector() && !isTransposed)
      return storeVector(isMatrix ? builder.element(whole, picks[0]) : whole, value);
    if (type->isVector()) {
      for (unsigned column = 0; column < type->count; ++column)
        storeVector(componentRef(picks[0], module.uint32(column)), builder.extract(value, column));
      return;
    }
    if (isTransposed)
      value = builder.transpose(value);
    if (value->type == whole->type->element)
      return builder.store(whole, value);
    for (unsigned index = 0; index < value->type->count; ++index)
      storeVector(builder.partRef(whole, index), builder.extract(value, index));
  }

  /// An index that the path lacks is zero, which also finds a scalar that was widened to a vector.
  Value *scalarRef() {
    picks.resize(2, module.uint32(0));
    return isMatrix ? componentRef(picks[0], picks[1]) : builder.element(whole, picks[0]);
  }

private:
  Value *componentRef(Value *row, Value *column) {
    return builder.element(builder.element(whole, isTransposed ? column : row), isTransposed ? row : column);
  }

  /// `ref` is to a vector of `count` components or more, or to an array of them.
  Value *loadVector(Value *ref, unsigned count) {
    Value *stored = ref->type->element->isVector() ? builder.load(ref) : nullptr;
    if (!stored || stored->type->count != count) {
      Values components;
      for (unsigned index = 0; index < count; ++index)
        components.push_back(
            stored ? builder.extract(stored, index)
                   : builder.load(builder.element(builder.partRef(ref, index), module.uint32(0))));
      stored = builder.vector(components);
    }
    return changeKind(builder, stored, type->scalar);
  }

  void storeVector(Value *ref, Value *value) {
    const Type *stored = ref->type->element;
    value = changeKind(builder, value, stored->withoutArrays()->scalar);
    if (value->type == stored)
      return builder.store(ref, value);
    for (unsigned index = 0; index < value->type->width(); ++index)
      builder.store(builder.element(builder.partRef(ref, index), module.uint32(0)),
                    builder.extract(value, index));
  }

  Builder &builder;
  Module &module;
  const Type *type;
  Value *whole; ///< What stands for the scalar, vector or matrix at the end of the path.
  Values picks; ///< The indices within that.
  bool isMatrix, isTransposed;
};

/// An access to the words of a view, by address.
class WordAccess {
public:
  WordAccess(Translation &translation, const BufferLanguage &language, Builder &builder, Value *ref)
      : builder(builder), module(builder.module), ref(ref), address(addressOf(ref)),
        words(viewOf(translation, builder, address.root->operand(0))) {
    if (!address.root->is(Op::RecordRef))
      return;
    Value *index = address.root->operand(1);
    const uint32_t stride = address.root->operand(0)->type->resource->layout->stride;
    // The last record that ends within 4 GiB.
    const uint32_t last = language.limitsRecordIndices ? UINT32_MAX / std::max(stride, 1u) - 1 : UINT32_MAX;
    if (index->is(Op::Constant))
      address.constant += std::min(static_cast<uint32_t>(index->bits), last) * stride;
    else
      address.terms.insert(address.terms.begin(),
                           {language.limitsRecordIndices ? with(Op::Min, index, last) : index, stride});
  }

  Value *load() {
    const Type *type = ref->type->element;
    Values scalars, rows;
    bool areWords = true;
    forEachScalar(type, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t bytes) {
      areWords = bytes == 4;
      scalars.push_back(areWords ? loadWord(offset)
                                 : builder.convert(loadOther(offset, storedKind(kind, bytes)), kind));
    });
    const unsigned width = type->isMatrix() ? type->columns() : type->width();
    for (llvm::ArrayRef<Value *> rest = scalars; !rest.empty(); rest = rest.drop_front(width))
      rows.push_back(changeKind(builder, builder.vector(rest.take_front(width)), type->scalar));
    return type->isMatrix() ? builder.construct(type, rows) : rows[0];
  }

  void store(Value *value) {
    Values scalars;
    builder.flatten(value, scalars);
    llvm::SmallVector<std::pair<uint32_t, Value *>, 4> halves;
    unsigned next = 0;
    forEachScalar(value->type, ref->type->layout, [&](ScalarKind kind, uint32_t offset, uint32_t bytes) {
      Value *scalar = scalars[next++];
      if (bytes == 4)
        builder.store(wordRef(offset), changeKind(builder, scalar, U32));
      else if (bytes == 2)
        halves.emplace_back(offset, isFloat(kind)
                                        ? builder.op(Op::FloatToHalf, {builder.convert(scalar, F32)})
                                        : with(Op::And, builder.convert(scalar, U32), 0xFFFF));
      else
        storePair(offset, scalar);
    });
    for (size_t index = 0; index < halves.size(); ++index) {
      const auto [offset, bits] = halves[index];
      if (index + 1 < halves.size() && halves[index + 1].first == offset + 2 &&
          positionWithin(offset, 2, 2) == module.uint32(0)) {
        Value *word = builder.op(Op::Or, {bits, with(Op::Shl, halves[++index].second, 16)});
        builder.store(wordRef(offset), word);
      } else {
        storeHalf(offset, bits);
      }
    }
  }

  Value *wordRef(uint32_t offset) { return builder.element(words, offsetIn(4, offset)); }

private:
  Value *with(Op op, Value *value, uint64_t bits) {
    return builder.op(op, {value, module.constant(value->type, bits)});
  }

  Value *offsetIn(uint32_t unit, uint32_t offset) {
    Address moved = address;
    moved.constant += offset;
    return emitOffset(builder, moved, unit);
  }

  /// `offset / unit % count` for the byte at `offset` in the pointee.
  Value *positionWithin(uint32_t offset, uint32_t unit, uint32_t count) {
    bool isFixed = llvm::all_of(address.terms,
                                [&](const Address::Term &term) { return term.stride % (unit * count) == 0; });
    return isFixed ? module.uint32((address.constant + offset) / unit % count)
                   : with(Op::And, offsetIn(unit, offset), count - 1);
  }

  Value *loadWord(uint32_t offset) {
    const uint32_t rows = words->type->element->count;
    if (rows == 0)
      return builder.load(wordRef(offset));
    Value *row = offsetIn(16, offset);
    if (row->is(Op::Constant) && row->bits >= rows)
      return module.uint32(0);
    Value *four = builder.load(builder.element(words, row)), *position = positionWithin(offset, 4, 4);
    return position->is(Op::Constant) ? builder.extract(four, position->bits)
                                      : builder.extractDynamic(four, position);
  }

  Value *shiftOfHalf(uint32_t offset) { return with(Op::Shl, positionWithin(offset, 2, 2), 4); }

  Value *loadOther(uint32_t offset, ScalarKind kind) {
    Value *low = loadWord(offset);
    if (bitWidth(kind) == 16) {
      if (Value *shift = shiftOfHalf(offset); shift != module.uint32(0))
        low = builder.op(Op::Shr, {low, shift});
      return builder.convert(kind == F16 ? builder.emit(Op::HalfToFloat, module.floatType(), {low}) : low,
                             kind);
    }
    Value *high = loadWord(offset + 4);
    if (kind == F64)
      return builder.emit(Op::MakeDouble, module.scalarType(F64), {low, high});
    high = with(Op::Shl, builder.convert(high, U64), 32);
    return builder.op(Op::Or, {high, builder.convert(low, U64)});
  }

  /// Another thread may be storing the other half.
  void storeHalf(uint32_t offset, Value *bits) {
    Value *word = wordRef(offset), *shift = shiftOfHalf(offset);
    Value *others = with(Op::Xor, builder.op(Op::Shl, {module.uint32(0xFFFF), shift}), UINT32_MAX);
    builder.emit(Op::Atomic, module.uintType(), {word, others}, AtomicOp::And);
    builder.emit(Op::Atomic, module.uintType(), {word, builder.op(Op::Shl, {bits, shift})}, AtomicOp::Or);
  }

  void storePair(uint32_t offset, Value *value) {
    Value *pair =
        value->type->isFloat() ? builder.emit(Op::SplitDouble, module.vectorType(U32, 2), {value}) : nullptr;
    for (unsigned index = 0; index < 2; ++index) {
      Value *word =
          pair ? builder.extract(pair, index) : builder.convert(with(Op::Shr, value, 32 * index), U32);
      builder.store(wordRef(offset + 4 * index), word);
    }
  }

  Builder &builder;
  Module &module;
  Value *ref;
  Address address;
  Value *words;
};

class BufferLowering {
public:
  BufferLowering(Translation &translation, const BufferLanguage &language, llvm::StringRef lengthPattern)
      : translation(translation), module(translation.module), language(language),
        forms(module, language, translation.views), lengthPattern(lengthPattern) {}

  void run() {
    for (const Function *function : module.functions)
      forEachInstruction(function->body, [&](Value *instruction) {
        if (isBufferAccess(instruction))
          survey(instruction);
        else if (instruction->is(Op::HeapHandle))
          translation.refuse(instruction, "has no descriptor heaps");
      });
    for (const Global *global : module.globals)
      if (global->space() == Space::Resource && global->resource.used &&
          llvm::is_contained({Dimension::Block, Dimension::Structured, Dimension::Raw},
                             global->attributes().dimension))
        translation.views.byResource[global] = chooseView(global->attributes(), needs.lookup(global));
    if (!translation.views.byResource.empty() && !translation.diagnostics.hasErrors())
      for (Function *function : module.functions)
        rewrite(module, *function,
                [&](Builder &builder, Value *instruction) { return lower(builder, instruction); });
  }

private:
  struct Needs {
    bool hasAtomics = false;
    bool areRecordsAtomic = false;
    bool storesHalves = false;
    bool overruns = false; ///< A constant index is past the end of an array, which only words allow.
  };

  void survey(Value *access) {
    Value *ref = access->operand(0);
    Needs &wanted = needs[resourceOf(rootOf(ref)->operand(0))];
    const Value *member = nullptr;
    for (const Value *step : accessPath(ref)) {
      if (step->is(Op::Member))
        member = step;
      else if (step->operand(1)->is(Op::Constant))
        wanted.overruns |= step->operand(1)->bits >= step->operand(0)->type->element->count;
    }
    const Layout *layout = ref->type->layout;
    wanted.storesHalves |= access->is(Op::Store) && (layout->element ? layout->element : layout)->size == 2;
    if (access->family() != OpFamily::Atomic)
      return;
    wanted.hasAtomics = true;
    wanted.areRecordsAtomic |= !member;
    if (member)
      forms.markAtomic(member->operand(0)->type->layout, member->imm);
  }

  BufferView chooseView(const ResourceAttributes &attributes, Needs wanted) {
    using enum BufferForms::Use;
    BufferForms::Use use = attributes.resourceClass == ResourceClass::CBV ? Uniform
                           : wanted.hasAtomics                            ? WithAtomics
                                                                          : Storage;
    const BufferView typed =
        wanted.overruns ? BufferView() : forms.typedView(attributes, use, wanted.areRecordsAtomic);
    return typed.type ? typed : forms.wordView(attributes, wanted.storesHalves ? WithAtomics : use);
  }

  Value *lowerSize(Builder &builder, const Value *size) {
    Value *handle = size->operand(0);
    const BufferView *view = translation.views.find(resourceOf(handle));
    if (!view)
      return nullptr;
    if (lengthPattern.empty())
      return translation.refuse(size, "cannot ask for the size of a buffer");
    Value *length = translation.spell(builder, lengthPattern, Effect::Address, module.uintType(),
                                      {viewOf(translation, builder, handle)});
    if (!view->isWords)
      return length;
    Value *bytes = builder.mul(length, module.uint32(4));
    const Layout *records = handle->type->resource->layout;
    return records ? builder.div(bytes, module.uint32(std::max(records->stride, 1u))) : bytes;
  }

  Value *lowerCounter(Builder &builder, Value *instruction) {
    const Type *type = module.refType(module.uintType(), Space::Buffer, forms.scalarLayout(4));
    Value *counter = builder.targetOp(OpCounterView, Effect::Address, type, {instruction->operand(0)});
    const bool increments = instruction->is(Op::CounterIncrement);
    Value *step = module.uint32(increments ? 1 : UINT32_MAX);
    Value *old = builder.emit(Op::Atomic, module.uintType(), {counter, step}, AtomicOp::Add);
    return increments ? old : builder.add(old, step);
  }

  /// A column-major matrix is declared transposed, so its product with a vector only changes sides.
  static Value *lowerProduct(Builder &builder, const Value *product) {
    Value *left = product->operand(0), *right = product->operand(1);
    if (left->is(Op::Transpose) && right->is(Op::Transpose))
      return builder.transpose(builder.matMul(right->operand(0), left->operand(0)));
    if (left->is(Op::Transpose) && right->type->isVector())
      return builder.matMul(right, left->operand(0));
    return right->is(Op::Transpose) && left->type->isVector() ? builder.matMul(right->operand(0), left)
                                                              : nullptr;
  }

  template <class Access>
  Value *move(Access &access, const Value *instruction) {
    if (instruction->is(Op::Load))
      return access.load();
    access.store(instruction->operand(1));
    return module.none();
  }

  Value *lower(Builder &builder, Value *instruction) {
    if (instruction->is(Op::MatMul))
      return lowerProduct(builder, instruction);
    if (instruction->family() == OpFamily::Buffer)
      return instruction->is(Op::BufferSize) ? lowerSize(builder, instruction)
                                             : lowerCounter(builder, instruction);
    if (!isBufferAccess(instruction))
      return nullptr;
    Value *ref = instruction->operand(0);
    const bool isAtomic = instruction->family() == OpFamily::Atomic;
    if (!translation.views.find(resourceOf(rootOf(ref)->operand(0)))->isWords) {
      TypedAccess access(translation, forms, builder, ref);
      return isAtomic ? repeatAtomic(builder, instruction, access.scalarRef()) : move(access, instruction);
    }
    if (isAtomic && ref->type->layout->size != 4)
      return translation.refuse(instruction,
                                "has only 32-bit atomic operations on a buffer that is read as words");
    WordAccess access(translation, language, builder, ref);
    return isAtomic ? repeatAtomic(builder, instruction, access.wordRef(0)) : move(access, instruction);
  }

  Translation &translation;
  Module &module;
  const BufferLanguage &language;
  BufferForms forms;
  llvm::StringRef lengthPattern;
  llvm::DenseMap<const Global *, Needs> needs;
};

} // namespace

bool BufferViews::isAtomic(Value *ref) const {
  while (ref->is(Op::Element))
    ref = ref->operand(0);
  if (ref->is(Op::Member))
    return atomicMembers.contains({ref->operand(0)->type->element, ref->imm});
  return isKitOp(ref, OpCounterView) || (isKitOp(ref, OpView) && find(resourceOf(ref->operand(0)))->isAtomic);
}

void lowerBuffers(Translation &translation, const BufferLanguage &language, llvm::StringRef lengthPattern) {
  BufferLowering(translation, language, lengthPattern).run();
}

} // namespace hlslc::text
