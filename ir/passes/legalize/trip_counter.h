#pragma once

#include "ir/evaluate/evaluate.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::ir {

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

  /// The turns that it starts, if there are no more than `most`. `inTurn` may ask for the values of each.
  std::optional<uint64_t> count(uint64_t most, llvm::function_ref<void(uint64_t)> inTurn = nullptr) {
    Values state = initialState();
    for (uint64_t turns = 1; turns <= most; ++turns) {
      startTurn(state);
      if (inTurn)
        inTurn(turns);
      hasLeftByTest = llvm::any_of(tests, [&](Construct *test) { return leaves(*test); });
      if (hasLeftByTest)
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
      isCutShort = turns == most;
    }
    return std::nullopt;
  }

  /// Whether the last turn that `count` found leaves by a test in the body, and not at the latch.
  bool endsByTest() const { return hasLeftByTest; }
  /// Whether `count` gave nothing only because of its limit.
  bool wasCutShort() const { return isCutShort; }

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
  bool hasLeftByTest = false, isCutShort = false;
};

} // namespace hlslc::ir
