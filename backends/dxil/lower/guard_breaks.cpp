// In a control-flow graph, a block that can only leave a loop is not part of it, so a driver may run it after
// the loop, with the lanes of every turn together. DXC's remedy, which drivers know, is a branch on a
// constant that they cannot see through. Its other edge, never taken, leads back into the loop:
//
//   loop { if (first == mine) { work; exit ^loop } continue }
//   loop { if (first == mine) { work; if (opaque) { exit ^loop } continue } continue }
//
// A way out gets the branch only if the work before it could tell the difference.
#include "backends/dxil/lower/loop_facts.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/builder.h"
#include "ir/passes/analysis/regions.h"

#include <llvm/ADT/SetVector.h>

namespace hlslc::dxil {
namespace {

/// Whether `value` is a handle that is the same in all lanes only within one turn of `loop`.
bool isHandleOfOneTurn(const ir::Value *value, const ir::Construct &loop) {
  return isUniformHandle(value) && ir::encloses(&loop.body(), ir::definingRegion(value->operands.back()));
}

/// The condition that is true, though no driver knows it.
class OpaqueCondition {
public:
  explicit OpaqueCondition(ir::Module &module) : module(module) {}

  ir::Value *in(ir::Function &function) {
    if (std::exchange(owner, &function) == &function)
      return condition;
    if (!table) {
      const ir::Type *type = module.arrayType(module.uintType(), 1);
      table = module.createGlobal("dx.break.cond", type, ir::Space::Private);
      table->isConstant = true;
      table->initializer = module.zero(type);
    }
    ir::Builder prologue(module);
    prologue.insertBefore(function.body.first);
    ir::Value *zero = module.uint32(0);
    return condition = prologue.op(ir::Op::Equal, {prologue.load(prologue.element(table, zero)), zero});
  }

private:
  ir::Module &module;
  ir::Global *table = nullptr;
  ir::Function *owner = nullptr;
  ir::Value *condition = nullptr;
};

/// Finds the ways out of one loop that need a guard, by walking its body backwards. The state of the walk is
/// null where the latch can still be reached, and elsewhere a terminator by which the code leaves the loop.
class ExposedExits {
public:
  ExposedExits(Meter &meter, LoopFacts &facts, const ir::Construct &loop)
      : meter(meter), facts(facts), loop(loop), own(facts.of(&loop)),
        mayTakeTurns(own.readsSharedMemory || facts.of(nullptr).hasWaveOps) {
    statesAtLatches[&loop] = nullptr;
    if (own.isLatchReached &&
        (own.hasWaveOps || own.hasUniformHandles || (mayTakeTurns && own.touchesSharedMemory)))
      visit(loop.body());
  }

  llvm::SmallSetVector<ir::Value *, 4> found;

  /// The innermost loop around a way out whose latch leads back to this loop's. An edge that skipped loops
  /// would do as well, but Proton's translator cannot always structure one.
  ir::Construct &nearestWayBack(const ir::Value *terminator) const {
    for (ir::Construct *around = terminator->parent->owner;; around = around->parent->owner)
      if (auto state = statesAtLatches.find(around); state != statesAtLatches.end() && !state->second)
        return *around;
  }

private:
  bool needsItsTurn(const ir::Value *instruction) const {
    if (instruction->is(ir::Op::Loop))
      return own.hasWaveOps || own.hasUniformHandles ||
             (mayTakeTurns && facts.of(instruction->asConstruct()).touchesSharedMemory);
    return own.hasWaveOps || (mayTakeTurns && touchesSharedMemory(instruction)) ||
           llvm::any_of(instruction->operands,
                        [&](const ir::Value *operand) { return isHandleOfOneTurn(operand, loop); });
  }

  /// Code that can reach several places is in the loop if any of them is.
  ir::Value *merged(llvm::ArrayRef<ir::Value *> states) const {
    bool reachesLatch =
        llvm::any_of(states, [&](ir::Value *state) { return !state || found.contains(state); });
    return reachesLatch || states.empty() ? nullptr : states.front();
  }

  ir::Value *stateAt(ir::Value *terminator) const {
    const auto &states = terminator->is(ir::Op::Exit) ? statesAtEnds : statesAtLatches;
    auto known = states.find(terminator->target);
    return merged(known == states.end() ? terminator : known->second);
  }

  /// Gives the state at the region's start.
  ir::Value *visit(const ir::Region &region) {
    ir::Value *state = stateAt(region.last);
    for (ir::Value *instruction = region.last->previous; instruction; instruction = instruction->previous) {
      meter.spendSteps(1);
      // An inner loop that is left only at its end is one piece of work.
      const ir::Construct *construct = instruction->asConstruct();
      if (construct && (!construct->is(ir::Op::Loop) || facts.of(construct).isEscaped))
        state = visitConstruct(*construct, state);
      else if (state && needsItsTurn(instruction))
        found.insert(std::exchange(state, nullptr));
    }
    return state;
  }

  ir::Value *visitConstruct(const ir::Construct &construct, ir::Value *stateAtEnd) {
    statesAtEnds[&construct] = stateAtEnd;
    if (construct.is(ir::Op::Loop)) {
      // Its latch leads to every way out of it, and guarding any one of them would do.
      const ConstructFacts inner = facts.of(&construct);
      ir::Value *state = inner.isEndReached ? stateAtEnd : stateAt(inner.furthestJump);
      statesAtLatches[&construct] = state;
    }
    ir::Values states;
    for (const ir::Region *region : construct.regions)
      states.push_back(visit(*region));
    return merged(states);
  }

  Meter &meter;
  LoopFacts &facts;
  const ir::Construct &loop;
  const ConstructFacts own;
  /// Lanes take turns at memory under a lock, or by a rank that a wave op gave them before the loop.
  const bool mayTakeTurns;
  llvm::SmallDenseMap<const ir::Construct *, ir::Value *, 8> statesAtEnds, statesAtLatches;
};

void guard(ir::Module &module, ir::Value *terminator, ir::Construct &loop, ir::Value *opaqueTrue) {
  ir::Region &region = *terminator->parent;
  region.remove(terminator);
  ir::Builder builder(module);
  builder.loc = terminator->loc;
  builder.appendTo(region);
  ir::Construct *branch = builder.createIf(opaqueTrue);
  ir::Values anything;
  for (const ir::Value *param : loop.latch().params)
    anything.push_back(module.undef(param->type));
  builder.continueLoop(&loop, anything);
  branch->thenRegion().insert(terminator, nullptr);
  builder.appendTo(branch->elseRegion());
  builder.exit(branch);
}

} // namespace

void guardBreaks(const Translation &translation) {
  ir::Module &module = translation.module;
  if (!module.mayHave({ir::Op::Loop}))
    return;
  OpaqueCondition condition(module);
  for (ir::Function *function : module.functions) {
    LoopFacts facts(*function);
    // Inner loops go first, as a way back into one is often a way back into those around it.
    for (ir::Construct *loop : facts.loops) {
      ExposedExits exits(module.meter, facts, *loop);
      if (!checkMeter(translation, *loop))
        return;
      for (ir::Value *terminator : exits.found)
        guard(module, terminator, exits.nearestWayBack(terminator), condition.in(*function));
    }
  }
}

} // namespace hlslc::dxil
