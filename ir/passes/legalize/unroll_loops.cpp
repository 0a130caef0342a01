#include "ir/core/debug_records.h"
#include "ir/evaluate/evaluate.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/cloner.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::ir {
namespace {

/// The most instructions that a loop may become. A longer one is left as it is, which means the same.
struct SizeLimits {
  uint64_t plain;
  uint64_t withLocalArray; ///< Unrolling it may free the array from memory.
  uint64_t marked;
};
constexpr uint64_t MaxUnrolled = 400'000;
constexpr SizeLimits UsualLimits = {24, 96, MaxUnrolled};
constexpr SizeLimits LimitsIfDriverUnrolls = {12, 24, 40};

/// Runs a loop on constants alone, to find a turn in which it is sure to end.
class TripCounter {
public:
  TripCounter(Module &module, Construct &loop) : module(module), loop(loop) {
    forEachInstruction(loop.body(), [&](Value *instruction) {
      if (instruction->op == Op::Continue && instruction->target == &loop)
        continues.push_back(instruction);
      // A test counts only if no Continue can skip it.
      if (instruction->op == Op::If && instruction->parent == &loop.body() && continues.empty())
        tests.push_back(instruction->asConstruct());
    });
  }

  /// The instructions that a copy of the first turn would keep.
  uint64_t workPerTurn() {
    startTurn(initialState());
    uint64_t work = 0;
    for (Region *region : loop.regions) {
      forEachInstruction(*region, [&](Value *instruction) {
        bool isFree = isControl(instruction->effect()) || instruction->type->isRef() ||
                      valueOf(instruction->op == Op::Select ? instruction->operand(0) : instruction);
        work += !isFree;
      });
    }
    return std::max<uint64_t>(work, 1);
  }

  /// The turns that it starts, if there are no more than `most`.
  std::optional<uint64_t> count(uint64_t most) {
    Values state = initialState();
    for (uint64_t turns = 1; turns <= most; ++turns) {
      startTurn(state);
      if (llvm::any_of(tests, [&](Construct *test) { return leaves(*test); }))
        return turns;
      Value *next = loop.latch().last;
      if (Value *repeats = next->op == Op::NextIf ? valueOf(next->operand(0)) : nullptr;
          repeats && !repeats->bits)
        return turns;
      if (turns == TurnsBeforeDoubt && !mayEnd())
        break;
      Values following;
      for (Value *value : nextValues(next))
        following.push_back(valueOf(value));
      if (following == state)
        break;
      state = following;
    }
    return std::nullopt;
  }

private:
  static constexpr uint64_t TurnsBeforeDoubt = 16;

  Values initialState() const {
    Values state;
    for (Value *initial : loop.operands)
      state.push_back(resolved(initial)->isConstant() ? resolved(initial) : nullptr);
    return state;
  }

  void startTurn(llvm::ArrayRef<Value *> state) {
    known.clear();
    for (auto [param, value] : llvm::zip(loop.body().params, state))
      known[param] = value;
  }

  bool isLeaving(Construct &test, Region *arm) const {
    return arm->last->target != &test && (arm->last->op != Op::Continue || arm->last->target != &loop) &&
           !holdsConstructs(*arm);
  }

  bool mayLeave(Construct &test) const {
    return llvm::any_of(test.regions, [&](Region *arm) { return isLeaving(test, arm); });
  }

  bool leaves(Construct &test) {
    Value *condition = mayLeave(test) ? valueOf(test.operand(0)) : nullptr;
    return condition && isLeaving(test, chosenArm(test, condition));
  }

  /// Whether a way out rests on any test that is known in this turn: `i < n && i < 100` does. If none does,
  /// as in `i < n`, further turns would only count `i` up.
  bool mayEnd() {
    llvm::SmallSetVector<Value *, 16> inputs;
    for (Construct *test : tests)
      if (mayLeave(*test))
        inputs.insert(resolved(test->operand(0)));
    if (loop.latch().last->op == Op::NextIf)
      inputs.insert(resolved(loop.latch().last->operand(0)));
    for (size_t next = 0; next < inputs.size(); ++next) {
      Value *value = inputs[next];
      if (value->isLocal() && value->type == module.boolType() && valueOf(value))
        return true;
      if (value->op == Op::Result && value->target->op == Op::If)
        inputs.insert(resolved(value->target->operand(0)));
      else if (value->isInstruction() && value->effect() == Effect::Pure && !isVisibleIn(value, loop.parent))
        for (Value *operand : value->operands)
          inputs.insert(resolved(operand));
    }
    return false;
  }

  /// The constant that `value` is in this turn, or null.
  Value *valueOf(Value *value) {
    value = resolved(value);
    if (!value->isLocal())
      return value->isConstant() ? value : nullptr;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Value *result = compute(value);
    return known[value] = result && result->isConstant() ? result : nullptr;
  }

  Value *compute(Value *value) {
    if (value->op == Op::Param && value->parent == &loop.latch() && !continues.empty()) {
      Value *first = valueOf(continues[0]->operand(value->imm));
      auto agrees = [&](Value *other) { return valueOf(other->operand(value->imm)) == first; };
      return llvm::all_of(continues, agrees) ? first : nullptr;
    }
    if (value->op == Op::Result && value->target->op == Op::If) {
      Value *condition = valueOf(value->target->operand(0));
      Region *arm = condition ? chosenArm(*value->target, condition) : nullptr;
      bool isBare = arm && arm->first == arm->last && arm->last->target == value->target;
      return isBare ? valueOf(arm->last->operand(value->imm)) : nullptr;
    }
    if (!value->isInstruction() || value->effect() != Effect::Pure || value->type->isRef() ||
        isVisibleIn(value, loop.parent))
      return nullptr;
    Values operands;
    for (Value *operand : value->operands)
      operands.push_back(valueOf(operand));
    if (value->type == module.boolType() && (value->op == Op::And || value->op == Op::Or))
      if (Value *decisive = module.boolean(value->op == Op::Or); llvm::is_contained(operands, decisive))
        return decisive;
    if (value->op == Op::Select && operands[0] && operands[0]->op == Op::Constant)
      return operands[operands[0]->bits ? 1 : 2];
    if (llvm::is_contained(operands, nullptr))
      return nullptr;
    if (value->op == Op::Precise)
      return operands[0];
    if (value->op == Op::Extract)
      return operands[0]->operand(value->imm);
    if (value->op == Op::Construct)
      return module.constantComposite(value->type, operands);
    return evaluate(module, Prototype::of(value, operands));
  }

  Module &module;
  Construct &loop;
  Values continues;
  llvm::SmallVector<Construct *> tests;
  llvm::SmallDenseMap<Value *, Value *, 16> known;
};

bool isDynamicLocalIndex(const Value *instruction) {
  return instruction->op == Op::Element && instruction->type->space == Space::Function &&
         !instruction->operand(1)->isConstant();
}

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
      known->second = counter.count(limits.withLocalArray / counter.workPerTurn() + 1).has_value();
    }
    return known->second;
  }

  Module &module;
  const SizeLimits &limits;
  llvm::DenseSet<const Value *> stuck;
  llvm::DenseMap<const Construct *, bool> loops;
};

/// What a loop holds that bears on unrolling it.
struct LoopContents {
  uint64_t size = 0;
  llvm::SmallVector<Value *, 2> indexedVariables; ///< The Vars that it indexes dynamically.
  bool hasLoops = false;
  bool needsConstants = false; ///< It has an operand that targets need to be constant.

  void add(const Value *instruction) {
    ++size;
    hasLoops |= instruction->op == Op::Loop;
    if (isDynamicLocalIndex(instruction)) {
      indexedVariables.push_back(rootOf(instruction->operand(0)));
      needsConstants |= instruction->type->element->hasHandles;
    }
    bool samples = instruction->family() == OpFamily::Sample;
    if (samples || instruction->op == Op::TexelLoad)
      needsConstants |= instruction->operand(samples ? 3 : 2)->isLocal();
  }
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
    bool mayFreeArray = stuck && llvm::any_of(contents.indexedVariables,
                                              [&](Value *variable) { return !stuck->contains(variable); });
    return mayFreeArray ? limits.withLocalArray : limits.plain;
  }

  void consider(Construct &loop) {
    LoopContents contents;
    for (Region *region : loop.regions)
      forEachInstruction(*region, [&](Value *instruction) { contents.add(instruction); });
    uint64_t allowed = allowedSize(loop, contents);
    if (allowed == 0)
      return;
    // The last turn of a loop that tests first does no work.
    TripCounter counter(context.module, loop);
    auto turns = counter.count(allowed / counter.workPerTurn() + 1);
    if (!turns || *turns * contents.size > affordable() / 2)
      return;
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
