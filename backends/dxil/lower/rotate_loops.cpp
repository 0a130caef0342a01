// Moves the test that starts a loop to its latch, and makes the first one before the loop. Each turn then has
// one branch in place of two, and drivers, which know DXC's loops in this form, can count the turns:
//
//   loop(a) { if (!(i < n)) exit ^loop;  work } latch { next(j) }
//   if (a < n) { loop(a) { work } latch { next_if(j < n, j) } }
//
// A first test that may fail is a branch more. It is made only if the driver can decide it, or if several
// ways lead to the latch of a short loop: where that is empty, drivers copy the end of the body for each.
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/loop_facts.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/optimize.h"
#include "ir/passes/rewrite/folding_builder.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::dxil {
namespace {

/// The most instructions that are copied with a test.
constexpr unsigned MaxTestSize = 4;

struct Test {
  ir::Construct *branch = nullptr;
  ir::Value *exit = nullptr;
};

/// The If that only leaves the loop or goes on, if nothing but a little arithmetic comes before it.
Test firstTestOf(const ir::Construct &loop) {
  ir::Value *instruction = loop.body().first;
  for (unsigned size = 0; size < MaxTestSize && instruction->effect() == ir::Effect::Pure; ++size)
    instruction = instruction->next;
  if (!instruction->is(ir::Op::If) || !loop.latch().last->is(ir::Op::Next))
    return {};
  ir::Construct &branch = *instruction->asConstruct();
  for (unsigned arm = 0; arm < 2; ++arm)
    if (ir::Value *exit = branch.regions[arm]->first;
        ir::exitsTo(exit, loop) && ir::isBareExit(*branch.regions[1 - arm]) && branch.results.empty())
      return {&branch, exit};
  return {};
}

/// Makes the test again, as for a turn that has these arguments. Gives whether the loop goes on, and then its
/// results if it does not.
ir::Values repeatTest(ir::Builder &builder, const ir::Construct &loop, Test test,
                      llvm::ArrayRef<ir::Value *> arguments) {
  llvm::SmallDenseMap<ir::Value *, ir::Value *, 16> copies;
  for (auto [param, argument] : llvm::zip(loop.body().params, arguments))
    copies[param] = argument;
  auto copiesOf = [&](llvm::ArrayRef<ir::Value *> values) {
    ir::Values copied;
    for (ir::Value *value : values)
      copied.push_back(copies.contains(value) ? copies[value] : value);
    return copied;
  };
  for (ir::Value *instruction = loop.body().first; instruction != test.branch;
       instruction = instruction->next) {
    builder.loc = instruction->loc;
    ir::Value *copy = builder.emit(ir::Prototype::of(instruction, copiesOf(instruction->operands)));
    copies[instruction] = copy;
  }
  builder.loc = test.branch->loc;
  ir::Values outcome = copiesOf(test.branch->operands);
  if (test.exit->parent == &test.branch->thenRegion())
    outcome[0] = builder.op(ir::Op::Not, outcome);
  outcome.append(copiesOf(test.exit->operands));
  return outcome;
}

/// Whether it follows from the size of a wave alone.
bool isKnownToDriver(const ir::Value *value, unsigned patience = 5) {
  if (value->isConstant() || isCallOf(value, Op::WaveGetLaneCount))
    return true;
  return patience > 0 && ir::ComputingOps.contains(value->op) &&
         llvm::all_of(value->operands,
                      [&](const ir::Value *operand) { return isKnownToDriver(operand, patience - 1); });
}

bool isShort(const ir::Construct &loop) {
  constexpr unsigned MaxSize = 100;
  unsigned size = 0;
  ir::forEachInstruction(loop.body(), [&](ir::Value *) { ++size; });
  return size <= MaxSize;
}

/// Puts the loop in a branch, which takes over its results.
void guard(ir::Builder &builder, ir::Construct &loop, llvm::ArrayRef<ir::Value *> first) {
  ir::Construct *branch = builder.createIf(first.front());
  branch->results = std::exchange(loop.results, {});
  for (ir::Value *result : branch->results) {
    result->target = branch;
    builder.module.addResult(&loop, result->type);
  }
  loop.parent->remove(&loop);
  builder.appendTo(branch->thenRegion());
  builder.place(&loop);
  builder.exit(branch, loop.results);
  builder.appendTo(branch->elseRegion());
  builder.exit(branch, first.drop_front());
}

/// Returns whether it may have left dead code.
bool rotate(ir::Module &module, ir::Construct &loop, bool hasSeveralContinues) {
  const Test test = firstTestOf(loop);
  if (!test.branch)
    return false;
  ir::FoldingBuilder builder(module, {});
  builder.insertBefore(&loop);
  const ir::Values first = repeatTest(builder, loop, test, loop.operands);
  if (first.front() != module.boolean(true)) {
    if (!(hasSeveralContinues && isShort(loop)) && !isKnownToDriver(first.front()))
      return true;
    guard(builder, loop, first);
  }

  ir::Value *next = loop.latch().last;
  builder.insertBefore(next);
  ir::Values operands = repeatTest(builder, loop, test, next->operands);
  operands.insert(operands.begin() + 1, next->operands.begin(), next->operands.end());
  module.changeOp(next, ir::Op::NextIf);
  module.setOperands(next, operands);
  loop.body().remove(test.branch);
  return true;
}

} // namespace

void rotateLoops(const Translation &translation) {
  ir::Module &module = translation.module;
  if (!module.mayHave({ir::Op::Loop}))
    return;
  for (const Routine &routine : translation.routines()) {
    LoopFacts facts(routine.function);
    bool hasChanged = false;
    for (ir::Construct *loop : facts.loops)
      hasChanged |= rotate(module, *loop, facts.of(loop).continueCount > 1);
    if (hasChanged)
      ir::removeDeadCode(module, routine.function);
  }
}

} // namespace hlslc::dxil
