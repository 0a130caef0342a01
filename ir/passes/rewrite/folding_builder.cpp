#include "ir/passes/rewrite/folding_builder.h"

#include "ir/core/address.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/evaluate.h"
#include "ir/passes/rewrite/expand.h"
#include "ir/passes/rules/match.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

Effect effectOf(const Prototype &prototype) {
  return prototype.op == Op::Target ? prototype.targetEffect : opInfo(prototype.op).effect;
}

ReuseKey keyOf(const Prototype &prototype) {
  constexpr uint64_t Mixer = ReuseKey::Mixer;
  uint32_t place = prototype.imm;
  uint64_t hash = 0;
  uint64_t weight = isCommutative(prototype.op) ? 1 : Mixer;
  for (Value *operand : prototype.operands) {
    place += operand->id;
    hash = hash * weight + (operand->id * Mixer >> 17);
  }
  hash ^= uint64_t{prototype.imm} << 8 ^ static_cast<uint64_t>(prototype.op) ^
          uint64_t { prototype.type->id } << 20;
  return {place, static_cast<uint32_t>(hash * Mixer >> 32)};
}

bool isSame(const Value *value, const Prototype &prototype) {
  if (value->op != prototype.op || value->type != prototype.type || value->imm != prototype.imm ||
      value->flags != prototype.flags || value->bits != prototype.bits)
    return false;
  return prototype.operands.equals(value->operands) ||
         (isCommutative(value->op) && value->operand(0) == prototype.operands[1] &&
          value->operand(1) == prototype.operands[0]);
}

bool holdsUndef(const Value *value) {
  return value->op == Op::Undef ||
         (value->op == Op::ConstantComposite && llvm::any_of(value->operands, holdsUndef));
}

/// Arithmetic on an uninitialised value or component is given zero. The rules rely on it: they would go round
/// in circles on a constant that cannot be evaluated.
Value *replaceUndef(Builder &builder, const Prototype &prototype) {
  if (llvm::none_of(prototype.operands, holdsUndef))
    return nullptr;
  Values operands(prototype.operands);
  for (Value *&operand : operands)
    operand = withoutUndef(builder.module, operand);
  Prototype defined = prototype;
  defined.operands = operands;
  return builder.emit(defined);
}

/// An op on splats is the splat of one scalar op.
Value *foldSplats(Builder &builder, const Prototype &prototype) {
  Values scalars;
  for (Value *operand : prototype.operands) {
    scalars.push_back(splatValue(operand));
    if (!scalars.back())
      return nullptr;
  }
  const Type *scalarType = builder.module.scalarType(prototype.type->scalar);
  return builder.splat(prototype.type, builder.emit(prototype.op, scalarType, scalars, prototype.imm));
}

Value *foldComputation(FoldingBuilder &builder, const Prototype &prototype) {
  Op op = prototype.op;
  if (op == Op::Precise)
    return prototype.operands[0]->op < Op::Param ? prototype.operands[0] : nullptr;
  if (op != Op::Select) {
    if (Value *defined = replaceUndef(builder, prototype))
      return defined;
    if (llvm::all_of(prototype.operands, [](Value *operand) { return operand->isConstant(); })) {
      if (Value *result = evaluate(builder.module, prototype))
        return result;
      if (Value *result = expand(builder, prototype))
        return result;
    }
    if (isComponentwise(op) && !prototype.type->isScalar()) {
      if (Value *splat = foldSplats(builder, prototype))
        return splat;
      if (prototype.type->isMatrix())
        return splitByPart(builder, prototype);
    }
    if (isCommutative(op) && prototype.operands[0]->isConstant() && !prototype.operands[1]->isConstant())
      return builder.emit(op, prototype.type, {prototype.operands[1], prototype.operands[0]});
  }
  bool isLogic = (op >= Op::And && op <= Op::Not) || (op >= Op::Equal && op <= Op::SplitDouble);
  return isLogic ? foldLogic(builder, prototype) : foldArithmetic(builder, prototype);
}

} // namespace

bool FoldingBuilder::isInvariantRead(const Prototype &prototype) {
  if (effectOf(prototype) != Effect::Read || prototype.operands.empty())
    return false;
  const Type *source = prototype.operands[0]->type;
  if (!source->isRef())
    return source->isResource() && !source->resource->isWritable();
  if (source->space != Space::Private)
    return isReadOnly(source->space);
  const Global *global = rootOf(prototype.operands[0])->asGlobal();
  return global && global->isConstant;
}

Value *FoldingBuilder::fold(const Prototype &prototype) {
  Op op = prototype.op;
  // What a rule makes in place of a precise instruction is precise too.
  uint8_t outerFlags = std::exchange(flags, flags | (prototype.flags & FlagPrecise));
  Value *result = nullptr;
  if (op >= Op::Construct && op <= Op::InsertDynamic)
    result = foldComposite(*this, prototype);
  else if (op >= Op::Member && op <= Op::TexelRef)
    result = foldMemory(*this, prototype);
  else if (op >= Op::Add && op <= Op::Ddy)
    result = foldComputation(*this, prototype);
  else if (op == Op::Discard && isNumber(prototype.operands[0], 0))
    result = module.none();
  else if (prototype.type->isMatrix() && isComponentwise(op))
    result = splitByPart(*this, prototype);
  flags = outerFlags;
  return result;
}

/// The place of the latest equal instruction, or an empty one that the caller must fill; null if instructions
/// of this kind are never reused.
Value **FoldingBuilder::findSlot(const Prototype &prototype) {
  if (!reusesValues || (effectOf(prototype) > Effect::Derivative && !isInvariantRead(prototype)))
    return nullptr;
  // Ray-tracing stages may move a thread to another lane while it calls a shader.
  if (prototype.op == Op::SystemQuery && static_cast<Query>(prototype.imm) == Query::WaveLaneIndex &&
      module.options.stage == Stage::Library)
    return nullptr;
  return &earlierValues.find(keyOf(prototype),
                             [&](const Value &earlier) { return isSame(&earlier, prototype); });
}

/// Whether the code from the start of a region up to and including `last` is known to run straight through.
static bool runsStraightTo(const Value *last) {
  constexpr unsigned Patience = 200;
  for (unsigned steps = 0; last; last = last->previous)
    if (last->isConstruct() || ++steps > Patience)
      return false;
  return true;
}

bool FoldingBuilder::makeVisible(Value *earlier) {
  if (encloses(earlier->parent, &region()))
    return true;
  // What both arms of an If compute is computed before it. That speculates nothing.
  Construct *owner = region().owner;
  if (!owner || owner->op != Op::If || earlier->parent != &owner->thenRegion() || !owner->parent ||
      earlier->effect() == Effect::Derivative)
    return false;
  if (earlier->effect() != Effect::Pure && !(runsStraightTo(earlier) && runsStraightTo(lastEmitted())))
    return false;
  // Its operands are those of the instruction in the else arm, so they come from outside the If.
  moveBefore(earlier, owner);
  return true;
}

/// Precision means nothing to an op that computes nothing, and would only keep equal ones apart.
static uint8_t meaningfulFlags(Op op, uint8_t flags) {
  return op >= Op::Construct && op <= Op::BufferSize ? flags & ~FlagPrecise : flags;
}

Value *FoldingBuilder::emit(const Prototype &prototype) {
  Value *folded = fold(prototype);
  return folded ? folded : emitUnfolded(prototype);
}

Value *FoldingBuilder::emitUnfolded(const Prototype &given) {
  Prototype prototype = given;
  prototype.flags = meaningfulFlags(given.op, given.flags | flags);
  Value **slot = findSlot(prototype);
  if (slot && *slot && makeVisible(*slot))
    return *slot;
  Value *created = create(prototype);
  created->flags = prototype.flags;
  if (slot)
    *slot = created;
  return created;
}

Value *FoldingBuilder::revisit(Value *instruction) {
  insertBefore(instruction);
  loc = instruction->loc;
  instruction->flags = meaningfulFlags(instruction->op, instruction->flags);
  Prototype prototype = Prototype::of(instruction, instruction->operands);
  if (Value *folded = fold(prototype))
    return folded;
  Value **slot = findSlot(prototype);
  if (!slot)
    return instruction;
  if (!*slot || !makeVisible(*slot))
    *slot = instruction;
  return *slot;
}

} // namespace hlslc::ir
