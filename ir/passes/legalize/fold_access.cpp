// Brings composites and accesses to the forms that the other passes know.

#include "ir/core/address.h"
#include "ir/evaluate/expand.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/rewrite/folding_builder.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// A part of such a load can be loaded by itself, later, so the whole is never copied.
bool isDeferrableLoad(const Module &module, const Value *value) {
  return isInvariantLoad(module, value) && !value->has(FlagSparse);
}

Value *foldConstruct(Builder &builder, const Prototype &instruction) {
  auto parts = instruction.operands;
  if (llvm::all_of(parts, [](Value *part) { return part->isConstant() || part->op == Op::Undef; }))
    return builder.module.constantComposite(instruction.type, parts);
  if (parts[0]->op != Op::Extract || parts[0]->operand(0)->type != instruction.type)
    return nullptr;
  Value *whole = parts[0]->operand(0);
  for (auto [index, part] : llvm::enumerate(parts))
    if (part->op != Op::Extract || part->imm != index || part->operand(0) != whole)
      return nullptr;
  return whole;
}

Value *foldExtract(Builder &builder, const Prototype &instruction) {
  Value *whole = instruction.operands[0];
  const Type *type = whole->type;
  unsigned index = instruction.imm;
  if (whole->op == Op::Insert) {
    while (whole->op == Op::Insert && whole->imm != index)
      whole = resolved(whole->operand(0));
    return whole->op == Op::Insert ? resolved(whole->operand(1)) : builder.extract(whole, index);
  }
  if (whole->op == Op::Construct || whole->op == Op::ConstantComposite)
    return whole->operand(index);
  if (whole->op == Op::Undef)
    return builder.module.undef(instruction.type);
  if (whole->op == Op::Precise && !type->isVector()) {
    Value *part = builder.extract(whole->operand(0), index);
    return builder.emit(Op::Precise, part->type, {part});
  }
  if (!type->isVector() && !type->isProperMatrix() && isDeferrableLoad(builder.module, whole))
    return builder.load(builder.partRef(whole->operand(0), index));
  return nullptr;
}

/// Whether so many Inserts lead to `whole` that Extracts would be slow to look through them.
bool endsLongChain(Value *whole) {
  uint32_t links = 2 * whole->type->count;
  for (; links > 0 && whole->op == Op::Insert; --links)
    whole = resolved(whole->operand(0));
  return links == 0;
}

/// A long vector keeps its Insert, since listing its components at each would take quadratic room.
Value *foldInsert(Builder &builder, const Prototype &instruction) {
  Value *whole = instruction.operands[0], *part = instruction.operands[1];
  if (!instruction.type->isLongVector() || (whole->isLiteral() && part->isLiteral()) || endsLongChain(whole))
    return expand(builder, instruction);
  bool putsBack = part->op == Op::Extract && part->operand(0) == whole && part->imm == instruction.imm;
  return putsBack || part->op == Op::Undef ? whole : nullptr;
}

/// The constant that a ref into a constant table points at, or null.
Value *tableEntry(Value *ref) {
  if (const Global *table = ref->asGlobal())
    return table->isConstant ? table->initializer : nullptr;
  if (!isPartRef(ref) || (ref->op == Op::Element && ref->operand(1)->op != Op::Constant))
    return nullptr;
  Value *entry = tableEntry(ref->operand(0));
  const uint64_t index = ref->op == Op::Element  ? ref->operand(1)->bits
                         : ref->op == Op::Member ? ref->imm
                                                 : 0;
  for (uint32_t steps = ref->op == Op::Base ? ref->imm : 1; entry && steps != 0; --steps)
    entry = index < entry->operands.size() ? entry->operand(index) : nullptr;
  return entry;
}

/// Unrolling leaves these in branches that never run, and validators refuse them.
bool isOutOfRange(Value *ref) {
  for (; isPartRef(ref); ref = ref->operand(0)) {
    const Type *whole = ref->operand(0)->type;
    bool isBounded = whole->space != Space::Resource && !(whole->layout && whole->element->isArray());
    if (ref->op == Op::Element && ref->operand(1)->op == Op::Constant && isBounded &&
        ref->operand(1)->bits >= whole->element->count)
      return true;
  }
  return false;
}

Value *loadHandle(Builder &builder, Value *ref) {
  Value *root = rootOf(ref), *index = nullptr;
  if (root->op != Op::Global)
    return nullptr;
  for (Value *step : accessPath(ref)) {
    uint32_t count = step->operand(0)->type->element->count;
    index = index ? builder.add(builder.mul(index, builder.module.uint32(count)), step->operand(1))
                  : step->operand(1);
  }
  return builder.emit(Op::Handle, ref->type->element, {root, index ? index : builder.module.none()});
}

Value *foldLoad(Builder &builder, const Prototype &instruction) {
  Value *ref = instruction.operands[0];
  if (isOutOfRange(ref))
    return builder.module.undef(instruction.type);
  if (ref->type->space == Space::Resource && ref->type->element->isResource())
    return loadHandle(builder, ref);
  if (Value *entry = ref->type->space == Space::Private ? tableEntry(ref) : nullptr)
    return entry;
  return instruction.type != ref->type->element ? builder.load(ref) : nullptr;
}

bool changesNothing(FoldingBuilder &builder, Value *ref, Value *stored) {
  bool putsBack = stored->op == Op::Load && stored->operand(0) == ref && stored == builder.lastEmitted() &&
                  !ref->type->layout;
  return putsBack || stored->op == Op::Undef || stored->type->leafCount == 0 || isOutOfRange(ref);
}

} // namespace

Value *foldComposite(FoldingBuilder &builder, const Prototype &instruction) {
  if (instruction.op == Op::Construct)
    return foldConstruct(builder, instruction);
  if (instruction.op == Op::Extract)
    return foldExtract(builder, instruction);
  if (instruction.op == Op::Insert)
    return foldInsert(builder, instruction);

  Value *whole = instruction.operands.front(), *index = instruction.operands.back();
  bool extracts = instruction.op == Op::ExtractDynamic;
  if (index->op == Op::Constant || index->op == Op::Undef) {
    if (index->bits >= whole->type->count)
      return extracts ? builder.module.undef(instruction.type) : whole;
    return extracts ? builder.extract(whole, index->bits)
                    : builder.insert(whole, instruction.operands[1], index->bits);
  }
  bool isMatrix = whole->type->isMatrix();
  if (extracts && (isMatrix || whole->type->isLongVector()) && isDeferrableLoad(builder.module, whole))
    return builder.load(builder.element(whole->operand(0), index));
  return isMatrix ? expand(builder, instruction) : extracts ? splatValue(whole) : nullptr;
}

// A ref parameter takes a ref of any space and layout, so the types of the refs made from it are worked out
// again once it has been replaced.
Value *foldMemory(FoldingBuilder &builder, const Prototype &instruction) {
  if (instruction.operands.empty())
    return nullptr;
  Value *source = instruction.operands[0];
  const Type *type = instruction.type;
  switch (instruction.op) {
  case Op::Member:
  case Op::Base:
  case Op::Element: {
    bool isPlain = !type->layout && !source->type->layout && !type->element->hasHandles;
    if (isPlain && type->space == source->type->space)
      return nullptr;
    const Type *actual = typeOfStep(builder, instruction.op, instruction.imm, source->type);
    return actual == type ? nullptr
                          : builder.emit(instruction.op, actual, instruction.operands, instruction.imm);
  }
  case Op::BlockRef:
    return type->layout == source->type->resource->layout ? nullptr : builder.blockRef(source);
  case Op::RecordRef:
    if (type->layout == source->type->resource->layout->element)
      return nullptr;
    return builder.recordRef(source, instruction.operands[1]);
  case Op::Load: return foldLoad(builder, instruction);
  case Op::Store:
    return changesNothing(builder, source, instruction.operands[1]) ? builder.module.none() : nullptr;
  case Op::Atomic:
  case Op::AtomicCompareExchange: return isOutOfRange(source) ? builder.module.undef(type) : nullptr;
  case Op::NonUniform:
    if (source->isConstant() || source->op == Op::NonUniform)
      return source;
    return type->isMatrix() ? splitByPart(builder, instruction) : nullptr;
  default: return nullptr;
  }
}

} // namespace hlslc::ir
