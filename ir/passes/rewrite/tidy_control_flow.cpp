// Drops the control flow that decides nothing. A branch on a constant becomes a block, and so does a loop
// that never repeats; a block with one exit dissolves into the region around it:
//
//   %r = if ^a(true) then { A; exit ^a(%x) } else { B; exit ^a(%y) }   ->   A, with %x for %r
//
// Results and loop parameters that can have only one value become that value.

#include "ir/passes/rewrite/tidy_control_flow.h"

#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/match.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {

ControlFlowTidier::Edges &ControlFlowTidier::edgesOf(Construct &construct) {
  Edges *&known = edges[&construct];
  if (!known)
    known = &edgeStorage.emplace_back();
  return *known;
}

void ControlFlowTidier::noteTerminator(Value *terminator) {
  if (terminator->op == Op::NextIf && isNumber(terminator->operand(0), 1)) {
    terminator->operands = nextValues(terminator);
    module.changeOp(terminator, Op::Next);
  }
  if (terminator->op == Op::Continue)
    edgesOf(*terminator->target).continues.push_back(terminator);
  else if (terminator->op == Op::Exit || terminator->op == Op::NextIf)
    edgesOf(*terminator->target).exits.push_back(terminator);
}

void ControlFlowTidier::becomeBlock(Construct &construct, Region &kept) {
  module.changeOp(&construct, Op::Block);
  construct.imm = 0;
  construct.operands = {};
  construct.regions[0] = &kept;
  construct.regions = construct.regions.take_front();
  kept.cases = {};
  kept.params = {};
}

void ControlFlowTidier::enter(Construct &construct) {
  if (construct.op != Op::If && construct.op != Op::Switch)
    return;
  Value *selector = construct.operand(0);
  if (selector->op == Op::Constant || selector->op == Op::Undef || construct.regions.size() == 1)
    return becomeBlock(
        construct,
        *chosenArm(construct, selector->op == Op::Constant ? selector : module.zero(selector->type)));
  if (Value *original = construct.op == Op::If ? complementOf(selector) : nullptr) {
    construct.operands[0] = original;
    std::swap(construct.regions[0], construct.regions[1]);
  }
}

/// Moves the latch's code before the only Continue, where it can see the body's values and be folded with
/// them.
void ControlFlowTidier::mergeLatchIntoBody(Construct &loop) {
  Region &body = loop.body(), &latch = loop.latch();
  Value *passing = body.last, *next = latch.last;
  for (auto [param, argument] : llvm::zip(std::exchange(latch.params, {}), passing->operands))
    param->replacement = argument;
  moveInstructions(latch.first, next, body, passing);
  forEachInstruction(body, forwardOperands);
  forwardOperands(next);
  Values passed;
  for (Value *&operand : next->operands) {
    if (!isVisibleIn(operand, loop.parent)) {
      passed.push_back(operand);
      operand = module.addParam(latch, operand->type);
    }
  }
  module.setOperands(passing, passed);
  passing->loc = next->loc;
  wantsAnotherWalk = true;
}

bool ControlFlowTidier::leaveBody(Construct &loop) {
  Values &continues = edgesOf(loop).continues;
  Region &latch = loop.latch();
  bool isBare = latch.first == latch.last;
  bool runsOnce = isBare && latch.last->op == Op::NextIf && isNumber(resolved(latch.last->operand(0)), 0);
  if (continues.empty() || (runsOnce && continues.size() == 1 && continues[0] == loop.body().last)) {
    for (Value *passing : continues) {
      for (auto [param, argument] : llvm::zip(latch.params, passing->operands))
        param->replacement = argument;
      module.setOperands(passing, exitValues(latch.last));
      module.changeOp(passing, Op::Exit);
      noteTerminator(passing);
    }
    for (auto [param, initial] : llvm::zip(loop.body().params, loop.operands))
      param->replacement = initial;
    becomeBlock(loop, loop.body());
    forEachInstruction(loop.body(), forwardOperands);
    wantsAnotherWalk = true;
    return false;
  }
  for (Value *param : latch.params) {
    Value *first = continues[0]->operand(param->imm);
    auto passesFirst = [&](Value *passing) { return passing->operand(param->imm) == first; };
    if (llvm::all_of(continues, passesFirst) && isVisibleIn(first, loop.parent))
      param->replacement = first;
  }
  return true;
}

void ControlFlowTidier::dropTrivialParams(Construct &loop) {
  Values &continues = edgesOf(loop).continues;
  for (Value *param : loop.body().params) {
    Value *initial = loop.operand(param->imm), *again = nextValues(loop.latch().last)[param->imm];
    auto keepsIt = [&](Value *value) { return value == param || value == initial; };
    bool isPassed = again->op == Op::Param && again->parent == &loop.latch();
    auto passesIt = [&](Value *passing) { return keepsIt(passing->operand(again->imm)); };
    if (!param->replacement && (isPassed ? llvm::all_of(continues, passesIt) : keepsIt(again))) {
      param->replacement = initial;
      wantsAnotherWalk = true;
    }
  }
}

void ControlFlowTidier::dropTrivialResults(Construct &construct) {
  Values &exits = edgesOf(construct).exits;
  for (Value *result : construct.results) {
    Value *only = module.undef(result->type);
    for (Value *exit : exits) {
      Value *value = resolved(exitValues(exit)[result->imm]);
      if (value->op != Op::Undef)
        only = !only || (only->op != Op::Undef && only != value) ? nullptr : value;
    }
    if (only && isVisibleIn(only, construct.parent))
      result->replacement = only;
  }
}

/// Moves `arm` out to follow the construct, which nothing else exits. Returns whether control goes on after
/// it.
bool ControlFlowTidier::dissolve(Construct &construct, Region &arm) {
  Region &outside = *construct.parent;
  Value *terminator = arm.last, *following = construct.next;
  bool goesOn = exitsTo(terminator, construct);
  if (goesOn) {
    for (auto [result, value] : llvm::zip(construct.results, terminator->operands))
      result->replacement = value;
    DebugId laterRecords = std::exchange(following->records, 0);
    moveInstructions(arm.first, terminator, outside, following);
    module.debug.moveToFront(following->records, laterRecords);
    following->records = laterRecords;
    terminator->operands = {};
  } else {
    while (construct.next)
      outside.remove(construct.next);
    outside.lastRecords = 0;
    moveInstructions(arm.first, nullptr, outside, nullptr);
    builder.appendTo(arm);
    noteTerminator(builder.exit(&construct));
  }
  construct.results = {};
  if (construct.op == Op::Block)
    outside.remove(&construct);
  return goesOn;
}

bool ControlFlowTidier::leave(Construct &construct) {
  Edges &found = edgesOf(construct);
  if (construct.op == Op::Loop) {
    Region &latch = construct.latch();
    if (latch.first != latch.last && found.continues.size() == 1 &&
        found.continues[0] == construct.body().last)
      mergeLatchIntoBody(construct);
    dropTrivialParams(construct);
    dropTrivialResults(construct);
    return true;
  }

  bool hasDeepExit =
      found.exits.size() > 1 || (found.exits.size() == 1 && found.exits[0]->parent->owner != &construct);
  if (hasDeepExit && builder.options.has(NestGuards))
    for (Region *region : construct.regions)
      localizeExits(construct, *region);
  if (construct.op != Op::Switch) {
    Region *onlyArm = found.exits.empty() ? construct.regions.back() : found.exits[0]->parent;
    if (found.exits.size() <= 1 && onlyArm->owner == &construct)
      return dissolve(construct, *onlyArm);
  }
  dropTrivialResults(construct);
  if (construct.op == Op::If && builder.options.has(FlattenBranches) &&
      construct.hint() != ControlHint::Branch)
    flatten(construct);
  return true;
}

} // namespace hlslc::ir
