#include "ir/core/debug_records.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/legalize/loop_warnings.h"
#include "ir/passes/legalize/trip_counter.h"
#include "ir/passes/rewrite/cloner.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// The most instructions that a loop may become. A longer one is left as it is, which means the same.
struct SizeLimits {
  uint64_t plain;
  uint64_t readingArray; ///< Unrolling it may free a local array from memory.
  uint64_t fillingArray; ///< The same, where each store to the array would be a select for every element.
  uint64_t marked;
};
constexpr uint64_t MaxUnrolled = 400'000;
constexpr SizeLimits UsualLimits = {24, 96, 256, MaxUnrolled};
/// Tuned on real shaders' machine code: a higher limit for filling shortens some, and lengthens others.
constexpr SizeLimits LimitsIfDriverUnrolls = {12, 96, 40, 40};

bool isDynamicLocalIndex(const Value *instruction) {
  return instruction->op == Op::Element && instruction->type->space == Space::Function &&
         !instruction->operand(1)->isConstant();
}

/// What a loop holds that bears on unrolling it.
struct LoopContents {
  /// Drivers keep an array of no more scalars in registers, and select from them.
  static constexpr uint64_t MaxSmallArray = 16;

  uint64_t size = 0;
  unsigned branches = 0;
  Values indexedVariables; ///< The Vars that it indexes dynamically.
  Values filledVariables;  ///< Those that it also stores to so.
  bool hasLoops = false;
  bool hasIndices = false;     ///< Any that is not constant.
  bool needsConstants = false; ///< It has an operand that targets need to be constant.

  explicit LoopContents(const Construct &loop) {
    for (Region *region : loop.regions)
      forEachInstruction(*region, [&](Value *instruction) { add(instruction); });
  }

  void add(const Value *instruction) {
    ++size;
    hasLoops |= instruction->op == Op::Loop;
    hasIndices |=
        OpSet{Op::Element, Op::ExtractDynamic, Op::InsertDynamic, Op::Handle}.contains(instruction->op) &&
        instruction->operands.back()->isLocal();
    branches += instruction->op == Op::If || instruction->op == Op::Switch;
    if (isDynamicLocalIndex(instruction)) {
      indexedVariables.push_back(rootOf(instruction->operand(0)));
      needsConstants |= instruction->type->element->hasHandles;
    }
    if (instruction->op == Op::Store && instruction->operand(0)->type->space == Space::Function &&
        llvm::any_of(accessPath(instruction->operand(0)), isDynamicLocalIndex))
      filledVariables.push_back(rootOf(instruction->operand(0)));
    bool samples = instruction->family() == OpFamily::Sample;
    if (samples || instruction->op == Op::TexelLoad)
      needsConstants |= instruction->operand(samples ? 3 : 2)->isLocal();
  }

  /// What an unmarked loop may become, given the variables that unrolling may free.
  uint64_t sizeLimit(const SizeLimits &limits, llvm::function_ref<bool(Value *)> mayBeFreed) const {
    if (llvm::any_of(filledVariables, mayBeFreed))
      return limits.fillingArray;
    // Copies of a branch, beside the loop's own test, cost more than a few selects.
    auto isWorthIt = [&](Value *variable) {
      return mayBeFreed(variable) && (branches < 2 || variable->type->element->leafCount > MaxSmallArray);
    };
    return llvm::any_of(indexedVariables, isWorthIt) ? limits.readingArray : limits.plain;
  }
};

/// Finds the Vars that stay in memory whatever is unrolled, as one of their indices is not made constant.
class StuckVariables {
public:
  StuckVariables(Module &module, const Function &function, const SizeLimits &limits)
      : module(module), limits(limits) {
    forEachInstruction(function.body, [&](Value *instruction) {
      if (isDynamicLocalIndex(instruction) && instruction->operand(0)->type->element->isArray() &&
          !mayBecomeConstant(instruction->operand(1)))
        stuck.insert(rootOf(instruction));
    });
  }

  bool contains(const Value *variable) const { return stuck.contains(variable); }

private:
  bool mayBecomeConstant(Value *index, unsigned depth = 0) {
    constexpr unsigned Patience = 4;
    if (index->op == Op::Param)
      return index->parent->owner && mayBeUnrolled(*index->parent->owner);
    if (index->op == Op::Load)
      return index->operand(0)->type->space == Space::Function ||
             index->operand(0)->type->space == Space::Private;
    if (depth == Patience || !index->isInstruction())
      return true;
    return index->effect() == Effect::Pure && llvm::all_of(index->operands, [&](Value *operand) {
             return mayBecomeConstant(operand, depth + 1);
           });
  }

  bool mayBeUnrolled(Construct &loop) {
    if (loop.hint() == ControlHint::DontUnroll)
      return false;
    auto [known, isNew] = loops.try_emplace(&loop, true);
    if (isNew && loop.hint() != ControlHint::Unroll) {
      TripCounter counter(module, loop);
      const uint64_t limit = LoopContents(loop).sizeLimit(limits, [](Value *) { return true; });
      known->second =
          counter.count(std::max(limit, limits.readingArray) / counter.workPerTurn() + 1).has_value();
    }
    return known->second;
  }

  Module &module;
  const SizeLimits &limits;
  llvm::DenseSet<const Value *> stuck;
  llvm::DenseMap<const Construct *, bool> loops;
};

class Unroller {
public:
  Unroller(PassContext &context, Function &function, bool takesSmallLoops)
      : context(context), unsettled(&function), takesSmallLoops(takesSmallLoops),
        limits(context.options.keepsUnrollHints ? LimitsIfDriverUnrolls : UsualLimits), cloner(context) {
    if (takesSmallLoops && !std::exchange(context.hasUnrolled, true) && context.module.mayHave({Op::Var}))
      stuck.emplace(context.module, function, limits);
  }

  /// Inner loops go first, so that they are copied already unrolled.
  void visit(Region &region) {
    for (Value *instruction : region) {
      forwardOperands(instruction);
      Construct *construct = instruction->asConstruct();
      if (!construct || context.diagnostics.hasErrors())
        continue;
      for (Region *inner : construct->regions)
        visit(*inner);
      if (construct->op == Op::Loop && construct->hint() != ControlHint::DontUnroll)
        consider(*construct);
    }
  }

private:
  /// The instructions that can still be made, and taken through the later passes.
  uint64_t affordable() const { return context.module.meter.bytesLeft() / 512; }

  uint64_t allowedSize(const Construct &loop, const LoopContents &contents) const {
    if (contents.needsConstants || loop.hint() == ControlHint::Unroll)
      return std::min(contents.needsConstants ? MaxUnrolled : limits.marked, affordable() / 4);
    if (!takesSmallLoops || contents.hasLoops)
      return 0;
    return contents.sizeLimit(limits, [&](Value *variable) { return stuck && !stuck->contains(variable); });
  }

  void consider(Construct &loop) {
    const LoopContents contents(loop);
    uint64_t allowed = allowedSize(loop, contents);
    if (allowed == 0)
      return;
    // The last turn of a loop that tests first does no work.
    TripCounter counter(context.module, loop);
    auto turns = counter.count(allowed / counter.workPerTurn() + 1);
    if (!turns || *turns * contents.size > affordable() / 2) {
      context.hasRolledMarkedLoops |= loop.hint() == ControlHint::Unroll;
      return;
    }
    checkTurns(context, loop, *turns, contents.hasIndices);
    if (unsettled)
      settleRecords(context.module, *std::exchange(unsettled, nullptr));
    Construct *whole = cloner.unroll(loop, *turns);
    for (auto [result, replacement] : llvm::zip(loop.results, whole->results))
      result->replacement = replacement;
    loop.parent->remove(&loop);
    context.hasProgress = true;
  }

  PassContext &context;
  Function *unsettled; ///< Until its debug records have been made ready for copying.
  const bool takesSmallLoops;
  const SizeLimits &limits;
  Cloner cloner;
  std::optional<StuckVariables> stuck; ///< Absent if arrays do not count.
};

} // namespace

void unrollRequiredLoops(PassContext &context, Function &function) {
  Unroller(context, function, false).visit(function.body);
}

void unrollLoops(PassContext &context, Function &function) {
  Unroller(context, function, true).visit(function.body);
}

} // namespace hlslc::ir
