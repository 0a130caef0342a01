// Normalising a vector multiplies each of its components by one scale. Where the vector ends in a few
// scalars, they can take the scale in fewer steps, and a cube map needs none:
//
//   dot(normalize(v), w)          ->  dot(v, w) * rsqrt(dot(v, v))
//   cube.Gather(s, normalize(v))  ->  cube.Gather(s, v)
//
// A walk back from the uses finds what each vector's scale would cost, and a walk forward carries the scales.
// A scale passes through a negation, and through the reflection of one direction by another. So no product
// has more than two unscaled factors, and none overflows if the vectors' squares do not.
//
// The pass also knows that a cosine is at most 1, and `saturate` costs a GPU no step where `max` costs one.

#include "ir/core/value_map.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/optimize/position_sources.h"
#include "ir/passes/rewrite/match.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// The ops whose results may be left without their scales, and the arithmetic that such a result may go to.
constexpr OpSet Carrying = {Op::Normalize, Op::Neg, Op::Reflect};
constexpr OpSet Taking = Carrying | OpSet{Op::Dot, Op::Extract};

constexpr unsigned CoordinatesOperand = 2;

/// Whether only the direction of its coordinates matters. Gradients depend on their length too.
bool readsByDirection(const Value &instruction) {
  constexpr OpSet Reads = {Op::SampleLevel, Op::Gather};
  return Reads.contains(instruction.op) && instruction.operand(CoordinatesOperand)->type->width() == 3 &&
         instruction.operand(0)->type->resource->dimension == Dimension::TextureCube;
}

Value *withoutSign(Value *value) { return negationOf(value) ? resolved(negationOf(value)) : value; }

bool hasUnitLength(Value *vector, unsigned patience = 2) {
  vector = withoutSign(resolved(vector));
  return vector->op == Op::Normalize ||
         (vector->op == Op::Reflect && patience > 0 &&
          llvm::all_of(vector->operands, [&](Value *each) { return hasUnitLength(each, patience - 1); }));
}

bool isCosine(Value *value) {
  value = withoutSign(value);
  return value->op == Op::Dot && hasUnitLength(value->operand(0)) && hasUnitLength(value->operand(1));
}

/// Whether `user` is known to run no more often than `value`.
bool runsAtMostAsOften(const Value &user, const Value &value) {
  const Region *region = user.parent;
  for (unsigned patience = 4; region != value.parent; region = region->owner->parent)
    if (patience-- == 0 || !region->owner || region->owner->op == Op::Loop)
      return false;
  return true;
}

/// `base * scale`, where `scale` is a positive scalar or null.
struct Scaled {
  Value *base = nullptr;
  Value *scale = nullptr;
};

class Regrouper {
public:
  Regrouper(PassContext &context, const PositionSources &positions)
      : module(context.module), builder(module, context.folding) {
    for (Value *source : positions.floats)
      facts[source].isFixed = true;
  }

  bool run(Function &function) {
    forEachInstruction(function.body, [&](Value *instruction) { survey(instruction); });
    for (Value *candidate : llvm::reverse(candidates))
      chargeOperands(candidate);
    for (Value *candidate : candidates)
      visit(candidate);
    return hasChanged;
  }

private:
  struct Facts {
    Scaled parts;      ///< Once it is left without its scale.
    uint32_t cost = 0; ///< The steps that its users would add, if it came without its scale.
    bool isFixed = false;
    bool isNeededWhole = false;
    bool isMirror = false; ///< It is the normal of a reflection.
  };

  void survey(Value *instruction) {
    forwardOperands(instruction);
    const bool isRead = readsByDirection(*instruction);
    const bool isFree = (isRead || ((Taking.contains(instruction->op) || instruction->op == Op::Max) &&
                                    instruction->type->isFloat())) &&
                        !instruction->has(FlagPrecise) && !facts.lookup(instruction).isFixed;
    if (Value *simpler = isFree ? simplifyByLength(instruction) : nullptr) {
      hasChanged = true;
      return replace(instruction, simpler);
    }
    const bool isCandidate = isFree && instruction->op != Op::Max;
    if (isCandidate)
      candidates.push_back(instruction);
    // A reflection of vectors of unknown length could leave the range of a float.
    const bool takesScales = isCandidate && (instruction->op != Op::Reflect || hasUnitLength(instruction));
    for (auto [index, operand] : llvm::enumerate(instruction->operands))
      if (mayCarry(*operand) && !(takesScales && (!isRead || index == CoordinatesOperand) &&
                                  runsAtMostAsOften(*instruction, *operand)))
        facts[operand].isNeededWhole = true;
  }

  /// Gives null if the lengths of its operands do not help.
  Value *simplifyByLength(Value *instruction) {
    if (instruction->op == Op::Normalize && hasUnitLength(instruction->operand(0)))
      return instruction->operand(0);
    if (instruction->op != Op::Max || !isNumber(instruction->operand(1), 0) ||
        !isCosine(instruction->operand(0)))
      return nullptr;
    Builder plain(module);
    plain.insertBefore(instruction);
    plain.loc = instruction->loc;
    return plain.op(Op::Saturate, {instruction->operand(0)});
  }

  /// Smaller floats could overflow.
  static bool mayCarry(const Value &value) {
    return Carrying.contains(value.op) && value.type->isVector() && value.type->scalar == ScalarKind::F32;
  }

  /// Whether its users can take a scale in fewer steps than it can.
  bool passesScaleOn(Value *value) {
    const Facts known = facts.lookup(value);
    return mayCarry(*value) && !known.isNeededWhole && known.cost < value->type->width();
  }

  void chargeOperands(Value *user) {
    for (auto [index, operand] : llvm::enumerate(user->operands)) {
      if (!mayCarry(*operand))
        continue;
      const bool isMirror = user->op == Op::Reflect && index == 1;
      const uint32_t cost = user->op == Op::Normalize || readsByDirection(*user) ? 0
                            : isMirror                                           ? 1
                            : passesScaleOn(user)                                ? facts.lookup(user).cost
                                                                                 : user->type->width();
      facts[operand].cost += cost;
      facts[operand].isMirror |= isMirror;
    }
  }

  Scaled partsOf(Value *value) {
    const Scaled parts = facts.lookup(value).parts;
    return parts.scale ? parts : Scaled{value};
  }

  Value *times(Value *value, Value *scale) {
    return scale ? builder.mul(value, builder.splat(value->type, scale)) : value;
  }

  void visit(Value *instruction) {
    forwardOperands(instruction);
    // Lighting reflects the opposite of a direction whose dot product with the normal it has already.
    const bool hasWork = instruction->op == Op::Normalize
                             ? passesScaleOn(instruction)
                             : instruction->op == Op::Reflect && negationOf(instruction->operand(0));
    if (!hasWork && llvm::none_of(instruction->operands, [&](Value *each) { return partsOf(each).scale; }))
      return;
    hasChanged = true;
    if (readsByDirection(*instruction)) {
      Value *&coordinates = instruction->operands[CoordinatesOperand];
      coordinates = partsOf(coordinates).base;
      return;
    }
    builder.insertBefore(instruction);
    builder.loc = instruction->loc;
    if (const Scaled result = compute(instruction); result.scale && passesScaleOn(instruction))
      facts[instruction].parts = result;
    else
      replace(instruction, times(result.base, result.scale));
  }

  Scaled compute(Value *instruction) {
    Scaled first = partsOf(instruction->operand(0));
    if (instruction->op == Op::Normalize)
      return passesScaleOn(instruction)
                 ? Scaled{first.base, builder.op(Op::Rsqrt, {builder.op(Op::Dot, {first.base, first.base})})}
                 : Scaled{builder.op(Op::Normalize, {first.base})};
    if (instruction->operands.size() == 1)
      return {builder.emit(Prototype::of(instruction, first.base)), first.scale};
    Scaled second = partsOf(instruction->operand(1));
    if (instruction->op == Op::Reflect)
      return {reflect(first.base, second), first.scale};
    Value *dot = builder.op(Op::Dot, {first.base, second.base});
    // A mirror's scale comes first, as in `reflect`, so that the two share that product.
    if (facts.lookup(instruction->operand(1)).isMirror)
      std::swap(first, second);
    return {times(dot, first.scale), second.scale};
  }

  Value *reflect(Value *incident, Scaled mirror) {
    Value *outward = withoutSign(incident);
    Value *dot = builder.op(Op::Dot, {outward, mirror.base});
    Value *share = times(times(dot, mirror.scale), mirror.scale);
    Value *along = times(mirror.base, builder.mul(share, module.number(share->type, 2)));
    return outward == incident ? builder.sub(incident, along) : builder.sub(along, outward);
  }

  Module &module;
  FoldingBuilder builder;
  ValueMap<Facts> facts;
  Values candidates;
  bool hasChanged = false;
};

} // namespace

void regroupDirections(PassContext &context, Function &function) {
  if (const auto positions = findPositionSources(context, function);
      positions && Regrouper(context, *positions).run(function))
    removeDeadCode(context.module, function);
}

} // namespace hlslc::ir
