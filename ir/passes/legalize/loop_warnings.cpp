#include "ir/passes/legalize/loop_warnings.h"

#include "ir/passes/legalize/trip_counter.h"

#include <fmt/core.h>

namespace hlslc::ir {
namespace {

/// A marked loop is followed for this many instructions.
constexpr uint64_t MaxFollowedWork = 400'000;

/// Whether `holds` for `value`, or for something that it is computed from within one function.
bool dependsOn(Value *value, llvm::function_ref<bool(const Value *)> holds) {
  constexpr size_t MaxInputs = 256;
  llvm::SmallSetVector<Value *, 16> inputs;
  inputs.insert(resolved(value));
  for (size_t next = 0; next < std::min(inputs.size(), MaxInputs); ++next) {
    Value *input = inputs[next];
    if (holds(input))
      return true;
    if (input->op == Op::Result && input->target->op == Op::If) {
      inputs.insert(resolved(input->target->operand(0)));
      for (Region *arm : input->target->regions)
        if (exitsTo(arm->last, *input->target))
          inputs.insert(resolved(arm->last->operand(input->imm)));
    } else if (input->isInstruction()) {
      for (Value *operand : input->operands)
        inputs.insert(resolved(operand));
    }
  }
  return false;
}

/// Looks through one turn of a loop for the constant indices that it gets to.
class BoundsChecker {
public:
  BoundsChecker(PassContext &context, TripCounter &counter) : context(context), counter(counter) {}

  void check(Construct &loop) {
    walk(loop.body());
    for (const Fault &fault : faults) {
      // Without short circuits, `i > 0 ? a[i - 1] : 0` reads what it then drops.
      auto isFault = [&](const Value *value) { return value == fault.access; };
      if (llvm::none_of(dropped, [&](Value *value) { return dependsOn(value, isFault); }))
        context.diagnostics.warning(
            fault.access->loc, "array-bounds",
            fmt::format("a turn of this loop makes the index {}, which is out of bounds: "
                        "there are {} elements",
                        fault.index, fault.count));
    }
  }

private:
  struct Fault {
    const Value *access;
    int32_t index;
    uint64_t count;
  };
  static constexpr size_t MaxFaults = 8;

  /// Whether the condition compares the loop's counter with something unknown, which may keep it in bounds.
  bool isGuard(Value *condition) {
    return dependsOn(condition, [&](const Value *value) {
      return value->isInstruction() && value->family() == OpFamily::Comparison &&
             llvm::any_of(value->operands, [&](Value *operand) {
               return resolved(operand)->isLocal() && counter.valueOf(operand);
             });
    });
  }

  void noteIndex(Value *instruction) {
    const Type *whole = instruction->operand(0)->type;
    whole = whole->isRef() ? whole->element : whole;
    Value *index = resolved(instruction->operands.back());
    // An array of one element may stand for more.
    if (!index->isLocal() || whole->count < 2 || faults.size() == MaxFaults)
      return;
    uint64_t count = instruction->op == Op::Handle ? whole->leafCount : whole->count;
    if (Value *known = counter.valueOf(index); known && known->op == Op::Constant && known->bits >= count)
      faults.push_back({instruction, int32_t(known->bits), count});
  }

  void noteChoice(Value *instruction) {
    if (instruction->op != Op::Select) {
      for (unsigned side : {0, 1})
        if (counter.valueOf(instruction) || isGuard(instruction->operand(side)))
          dropped.push_back(instruction->operand(1 - side));
    } else if (Value *known = counter.valueOf(instruction->operand(0)); known && known->op == Op::Constant) {
      dropped.push_back(instruction->operand(known->bits ? 2 : 1));
    } else if (isGuard(instruction->operand(0))) {
      dropped.push_back(instruction);
    }
  }

  /// Each returns whether what follows is reached.
  bool walkIf(Construct &branch) {
    auto completes = [&](Region *arm) { return exitsTo(arm->last, branch); };
    if (Value *known = counter.valueOf(branch.operand(0))) {
      Region *arm = chosenArm(branch, known);
      return walk(*arm) && completes(arm);
    }
    if (isGuard(branch.operand(0)))
      return llvm::all_of(branch.regions, completes);
    bool thenGoesOn = walk(branch.thenRegion());
    return walk(branch.elseRegion()) && thenGoesOn;
  }

  bool walk(Region &region) {
    for (Value *instruction : region) {
      const Op op = instruction->op;
      if (op == Op::If && !walkIf(*instruction->asConstruct()))
        return false;
      if (op == Op::Loop || op == Op::Block)
        walk(instruction->asConstruct()->body());
      else if (op == Op::Element || op == Op::ExtractDynamic || op == Op::InsertDynamic || op == Op::Handle)
        noteIndex(instruction);
      else if (!faults.empty() && (op == Op::Select || ((op == Op::And || op == Op::Or) &&
                                                        instruction->type == context.module.boolType())))
        noteChoice(instruction);
    }
    return true;
  }

  PassContext &context;
  TripCounter &counter;
  llvm::SmallVector<Fault, 2> faults;
  Values dropped;
};

std::optional<uint32_t> givenCount(const PassContext &context, const Construct &loop) {
  for (auto [loc, count] : context.options.unrollCounts)
    if (loc.line == loop.loc.line && loc.column == loop.loc.column && loc.file == loop.loc.file)
      return count;
  return std::nullopt;
}

void warnOfCount(PassContext &context, const Construct &loop, uint32_t count) {
  if (context.options.warnsOfUnrollCounts)
    context.diagnostics.warning(
        loop.loc, "dxc-difference",
        fmt::format(
            "this loop runs until its test ends it, and in DXC's DXIL at most {0} times; add that limit "
            "to its test, or replace [unroll({0})] with [loop]",
            count));
}

bool hasTestOn(Construct &loop, llvm::function_ref<bool(const Value *)> holds) {
  return llvm::any_of(loop.regions, [&](Region *region) {
    for (Value *instruction : *region)
      if ((instruction->op == Op::If || instruction->op == Op::NextIf) &&
          dependsOn(instruction->operand(0), holds))
        return true;
    return false;
  });
}

/// A driver that is handed the hint knows these.
bool isSpecConstant(const Value *value) {
  return value->op == Op::Global && value->type->space == Space::SpecConstant;
}

/// Whether the value is held down by a constant, as `min(n, 4)` and `n & 3` are.
bool isAtMost(const Value *value, uint32_t most) {
  if (!OpSet{Op::Min, Op::Clamp, Op::And, Op::Rem}.contains(value->op) || value->type->isBool())
    return false;
  return llvm::any_of(value->operands.take_back(value->op == Op::Min || value->op == Op::And ? 2 : 1),
                      [&](Value *operand) {
                        const Value *limit = resolved(operand);
                        return limit->op == Op::Constant &&
                               (limit->type->isFloat() ? limit->floatValue() : double(limit->bits)) <=
                                   double(most) + (value->op == Op::Rem);
                      });
}

bool mayCrossCall(const Value *value) {
  return value->op == Op::Call || value->op == Op::Var || (value->op == Op::Param && !value->parent->owner) ||
         (value->op == Op::Global && value->type->space == Space::Private);
}

void checkRolledLoop(PassContext &context, Construct &loop) {
  TripCounter counter(context.module, loop);
  std::optional<uint64_t> turns = counter.count(MaxFollowedWork / counter.workPerTurn() + 1);
  // Only the optimiser sees through `i < n && i < 4`, and into every call.
  if (!turns && context.module.options.optimizationLevel == 0 && hasTestOn(loop, [](const Value *value) {
        return value->op == Op::Result || (value->op == Op::Param && !value->parent->owner);
      }))
    return;
  // Where calls stay, the driver may still find the bound by inlining them.
  if (!turns && context.module.keepsFunctions && hasTestOn(loop, mayCrossCall))
    return;
  std::optional<uint32_t> given = givenCount(context, loop);
  if (turns)
    checkTurns(context, loop, *turns, true);
  else if (given && !hasTestOn(loop, [&](const Value *value) { return isAtMost(value, *given); }))
    warnOfCount(context, loop, *given);
  if (given || (context.options.keepsUnrollHints && (turns || hasTestOn(loop, isSpecConstant))))
    return;
  context.diagnostics.warning(loop.loc, "loop-not-unrolled",
                              turns || counter.wasCutShort()
                                  ? "this loop is too large to unroll, so it stays a loop; remove [unroll]"
                                  : "the number of turns is not known when compiling, so this loop is not "
                                    "unrolled; give it a constant bound, or remove [unroll]");
}

/// The bounds of a loop within a marked one may depend on that, so only the outer is reported.
void checkOutermost(PassContext &context, Region &region) {
  for (Value *instruction : region) {
    Construct *construct = instruction->asConstruct();
    if (construct && construct->op == Op::Loop && construct->hint() == ControlHint::Unroll)
      checkRolledLoop(context, *construct);
    else if (construct)
      for (Region *inner : construct->regions)
        checkOutermost(context, *inner);
  }
}

} // namespace

void checkTurns(PassContext &context, Construct &loop, uint64_t turns, bool hasIndices) {
  std::optional<uint32_t> given = givenCount(context, loop);
  if (!given && !hasIndices)
    return;
  TripCounter counter(context.module, loop);
  // An index is nearly always least or greatest at one end. The last turn may only test.
  counter.count(turns, [&](uint64_t turn) {
    if (hasIndices && (turn == 1 || turn + 1 >= turns))
      BoundsChecker(context, counter).check(loop);
  });
  if (given && turns - counter.endsByTest() > *given)
    warnOfCount(context, loop, *given);
}

void checkRolledLoops(PassContext &context, Function &function) { checkOutermost(context, function.body); }

} // namespace hlslc::ir
