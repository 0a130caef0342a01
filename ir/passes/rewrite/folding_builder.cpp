#include "ir/passes/rewrite/folding_builder.h"

#include "ir/core/address.h"
#include "ir/evaluate/evaluate.h"
#include "ir/evaluate/expand.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/rule.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// A target fuses the last product of a sum, so the order of a float sum's terms is part of its meaning.
bool ignoresOrder(const Prototype &prototype) {
  return opInfo(prototype.op).commutes && (prototype.op != Op::Add || !prototype.type->isFloat());
}

ReuseKey keyOf(const Prototype &prototype) {
  constexpr uint64_t Mixer = ReuseKey::Mixer;
  uint32_t place = prototype.imm;
  uint64_t hash = 0;
  uint64_t weight = ignoresOrder(prototype) ? 1 : Mixer;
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
         (ignoresOrder(prototype) && value->operand(0) == prototype.operands[1] &&
          value->operand(1) == prototype.operands[0]);
}

bool holdsUndef(const Value *value) {
  return value->op == Op::Undef ||
         (value->op == Op::ConstantComposite && llvm::any_of(value->operands, holdsUndef));
}

/// Arithmetic on an uninitialised value or component is given zero. The rules rely on it: they would go round
/// in circles on a constant that cannot be evaluated.
Value *replaceUndef(Builder &builder, const Prototype &prototype) {
  if (llvm::none_of(prototype.operands, [](Value *value) { return value->isLiteral() && holdsUndef(value); }))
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

/// Targets have matrices only for linear algebra, and only proper ones.
Value *splitComposites(Builder &builder, const Prototype &prototype) {
  const Op op = prototype.op;
  if (op == Op::Select) {
    bool splits = prototype.type->isAggregate() || prototype.type->isMatrix() ||
                  prototype.operands[0]->op == Op::ConstantComposite;
    return splits ? splitByPart(builder, prototype) : nullptr;
  }
  auto isRefused = [&](const Value *operand) {
    return operand->type->isMatrix() && (op == Op::Any || op == Op::All || !operand->type->isProperMatrix());
  };
  return llvm::any_of(prototype.operands, isRefused) ? expand(builder, prototype) : nullptr;
}

Value *applyRules(FoldingBuilder &builder, const Prototype &prototype) {
  const Looks looks = looksOf(prototype);
  Value *result = LegalizingRules.apply(builder, prototype, looks);
  if (result || !builder.options.has(ApplyRules))
    return result;
  result = ArithmeticRules.apply(builder, prototype, looks);
  result = result ? result : LogicRules.apply(builder, prototype, looks);
  return result || prototype.op != Op::Or ? result : foldBitReversal(builder, prototype);
}

Value *foldComputation(FoldingBuilder &builder, const Prototype &prototype) {
  Op op = prototype.op;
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
      if (Value *splat = builder.options.has(ApplyRules) ? foldSplats(builder, prototype) : nullptr)
        return splat;
      if (prototype.type->isMatrix())
        return splitByPart(builder, prototype);
    }
    if (opInfo(op).commutes && prototype.operands[0]->isConstant() && !prototype.operands[1]->isConstant())
      return builder.emit(op, prototype.type, {prototype.operands[1], prototype.operands[0]});
  }
  Value *result = applyRules(builder, prototype);
  return result ? result : splitComposites(builder, prototype);
}

constexpr OpSet AccessOps =
    OpSet::of({OpFamily::Memory, OpFamily::Atomic, OpFamily::Handle, OpFamily::ResourceRef});

} // namespace

bool FoldOptions::allows(Op op) const {
  constexpr OpSet BasicOps = OpSet::of({OpFamily::Comparison}) |
                             OpSet{Op::Add, Op::Sub, Op::Mul, Op::Div,    Op::And,     Op::Or,
                                   Op::Xor, Op::Shl, Op::Shr, Op::Select, Op::Convert, Op::Bitcast};
  return !canEmit || BasicOps.contains(op) || canEmit(op);
}

Value *FoldingBuilder::fold(const Prototype &prototype) {
  Op op = prototype.op;
  // What a rule makes in place of a precise instruction is precise too.
  uint8_t outerFlags = std::exchange(flags, flags | (prototype.flags & FlagPrecise));
  Value *result = nullptr;
  if (familyOf(op) == OpFamily::Composite)
    result = foldComposite(*this, prototype);
  else if (AccessOps.contains(op))
    result = foldMemory(*this, prototype);
  else if (ComputingOps.contains(op) || familyOf(op) == OpFamily::Derivative)
    result = foldComputation(*this, prototype);
  else if (op == Op::Precise && !prototype.operands[0]->isLocal())
    result = prototype.operands[0];
  else if (op == Op::Discard && isNumber(prototype.operands[0], 0))
    result = module.none();
  else if (prototype.type->isMatrix() && isComponentwise(op))
    result = splitByPart(*this, prototype);
  flags = outerFlags;
  return result;
}

bool FoldingBuilder::mayMerge(const Prototype &prototype) const {
  const Effect effect = prototype.effect();
  if (effect == Effect::Derivative)
    return !module.options.resourcesMayAlias && !options.awaitsPrecise;
  if (!isStateless(effect))
    return isInvariantRead(module, prototype);
  if (options.awaitsPrecise && prototype.type->isFloat() && ComputingOps.contains(prototype.op))
    return false;
  // Ray-tracing stages may move a thread to another lane while it calls a shader.
  return prototype.op != Op::SystemQuery || static_cast<Query>(prototype.imm) != Query::WaveLaneIndex ||
         module.options.stage != Stage::Library;
}

/// The place of the latest equal instruction, or an empty one that the caller must fill; null if instructions
/// of this kind are never reused.
Value **FoldingBuilder::findSlot(const Prototype &prototype) {
  if (!reusesValues || !options.has(MergeValues) || !mayMerge(prototype))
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

static bool mayRunAnywhere(const Value *read) {
  return (isFixedPart(read) && read->type->space == Space::ReadOnlyBuffer) || isFixedInput(read) ||
         readsNamedRecord(read);
}

/// Moves an earlier read out to where `again` can see it. Its operands are those of `again`, so they are
/// there already.
bool FoldingBuilder::shareRead(Value *earlier, const Value &again) {
  if (!recentReads.contains(earlier))
    return false;
  Value *holder = earlier;
  while (holder->parent && !encloses(holder->parent, again.parent))
    holder = holder->parent->owner;
  if (holder->parent)
    moveBefore(earlier, holder);
  return holder->parent;
}

void FoldingBuilder::passLoopBoundary() {
  constexpr size_t MaxCarried = 32; // With the refs that lead to them.
  if (recentReads.size() > MaxCarried)
    recentReads.clear();
}

/// Precision means nothing to an op that computes nothing, and would only keep equal ones apart.
static uint8_t meaningfulFlags(Op op, uint8_t flags) {
  constexpr OpSet Moving =
      AccessOps | OpSet::of({OpFamily::Composite, OpFamily::Barrier}) | OpSet{Op::BufferSize};
  return Moving.contains(op) ? flags & ~FlagPrecise : flags;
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
  if (!*slot || !(makeVisible(*slot) || shareRead(*slot, *instruction))) {
    *slot = instruction;
    if (instruction->parent->owner && mayRunAnywhere(instruction))
      recentReads.insert(instruction);
  }
  return *slot;
}

} // namespace hlslc::ir
