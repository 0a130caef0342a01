#include "ir/passes/legalize/tidy_control_flow.h"

#include "ir/passes/analysis/regions.h"
#include "ir/passes/rules/match.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// The most work, in simple scalar ops, that is done for nothing to save a branch.
constexpr unsigned SpeculationBudget = 16;
/// Turning early exits into nested branches deepens the nesting by one for each.
constexpr size_t MostNestedGuards = 48;

bool exitsTo(const Value *terminator, const Construct &construct) {
  return terminator->op == Op::Exit && terminator->target == &construct;
}

bool isBareExit(const Region &arm) { return arm.first == arm.last && exitsTo(arm.last, *arm.owner); }

/// The instruction of `region` that is `value` or holds it; null if there is none.
Value *ancestorIn(const Region &region, Value *value) {
  while (value && value->parent != &region)
    value = value->parent->owner;
  return value;
}

/// What running an instruction needlessly costs; absent if that is not allowed.
std::optional<unsigned> speculationCost(Value *instruction) {
  Op op = instruction->op;
  if (instruction->effect() != Effect::Pure)
    return std::nullopt;
  if (op == Op::Construct || op == Op::Extract || op == Op::Bitcast || instruction->type->isRef())
    return 0;
  // SPIR-V leaves a division by zero undefined altogether.
  if ((op == Op::Div || op == Op::Rem) && instruction->type->isInteger() &&
      !instruction->operand(1)->isConstant())
    return std::nullopt;
  bool isSlow = op == Op::Div || op == Op::Rem || (op >= Op::Sqrt && op <= Op::Determinant && op != Op::Step);
  return instruction->type->leafCount * (isSlow ? 4 : 1);
}

/// The cost of a region's instructions before `end`.
std::optional<unsigned> speculationCost(const Region &region, const Value *end) {
  unsigned total = 0;
  for (Value *instruction = region.first; instruction != end; instruction = instruction->next) {
    auto cost = speculationCost(instruction);
    if (!cost)
      return std::nullopt;
    total += *cost;
  }
  return total;
}

} // namespace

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
    moveInstructions(arm.first, terminator, outside, following);
    terminator->operands = {};
  } else {
    while (construct.next)
      outside.remove(construct.next);
    moveInstructions(arm.first, nullptr, outside, nullptr);
    builder.appendTo(arm);
    noteTerminator(builder.exit(&construct));
  }
  construct.results = {};
  if (construct.op == Op::Block)
    outside.remove(&construct);
  return goesOn;
}

/// `if (c) { ...; exit outer } rest; exit outer` becomes `if (c) { ...; exit outer } else { rest; exit outer
/// }`, followed by an exit that is never reached.
bool ControlFlowTidier::nestAfterGuard(Construct &guard, Construct &outer) {
  Values &exits = edgesOf(guard).exits;
  if (guard.op != Op::If || exits.size() != 1 || exits[0]->parent->owner != &guard ||
      !isBareExit(*exits[0]->parent))
    return false;
  Region &region = *guard.parent, &arm = *exits[0]->parent;
  arm.remove(exits.pop_back_val());
  moveInstructions(guard.next, nullptr, arm, nullptr);
  Values unreached;
  for (Value *result : outer.results)
    unreached.push_back(module.undef(result->type));
  builder.appendTo(region);
  noteTerminator(builder.exit(&outer, unreached));
  return true;
}

/// `inner` is followed only by an exit from `outer`. So exits from `outer` within it can exit it instead.
void ControlFlowTidier::adoptExits(Construct &inner, Construct &outer) {
  Value *following = inner.next;
  Values &exits = edgesOf(inner).exits;
  for (Value *exit : exits) {
    auto given = exitValues(exit);
    Values operands(exit->operands.drop_back(given.size()));
    for (Value *value : following->operands)
      operands.push_back(value->op == Op::Result && value->target == &inner ? given[value->imm] : value);
    module.setOperands(exit, operands);
  }
  llvm::erase_if(edgesOf(outer).exits, [&](Value *exit) {
    if (ancestorIn(*inner.parent, exit) != &inner)
      return false;
    exit->target = &inner;
    exits.push_back(exit);
    return true;
  });
  inner.results = {};
  for (Value *result : outer.results)
    module.addResult(&inner, result->type);
  module.setOperands(following, inner.results);
}

/// Tries to make the exit that ends `region` the only one from `construct` within it, since structured
/// targets pay for an exit that crosses other constructs, and only plain branches become selects.
void ControlFlowTidier::localizeExits(Construct &construct, Region &region) {
  Values &exits = edgesOf(construct).exits;
  if (!exitsTo(region.last, construct) || exits.size() > MostNestedGuards)
    return;
  Values holders;
  for (Value *exit : exits)
    if (Value *holder = ancestorIn(region, exit); holder && holder != exit)
      holders.push_back(holder);
  if (holders.empty())
    return;
  Value *first = region.first;
  while (!llvm::is_contained(holders, first))
    first = first->next;
  Construct &inner = *first->asConstruct();
  if (inner.next != region.last && !nestAfterGuard(inner, construct))
    return;
  adoptExits(inner, construct);
  Value *following = inner.next;
  if (leave(inner))
    forwardOperands(following);
}

void ControlFlowTidier::flatten(Construct &branch) {
  Region &thenArm = branch.thenRegion(), &elseArm = branch.elseRegion();
  if (!exitsTo(thenArm.last, branch) || !exitsTo(elseArm.last, branch))
    return;
  Value *discard = thenArm.last->previous;
  if (discard && (discard->op != Op::Discard || !isNumber(discard->operand(0), 1)))
    discard = nullptr;
  auto thenCost = speculationCost(thenArm, discard ? discard : thenArm.last);
  auto elseCost = speculationCost(elseArm, elseArm.last);
  if (!thenCost || !elseCost ||
      (*thenCost + *elseCost > SpeculationBudget && branch.hint() != ControlHint::Flatten))
    return mergeNestedConditions(branch);

  if (discard)
    discard->operands[0] = branch.operand(0);
  for (Region *arm : branch.regions)
    moveInstructions(arm->first, arm->last, *branch.parent, &branch);
  builder.insertBefore(&branch);
  builder.loc = branch.loc;
  for (Value *result : branch.results)
    result->replacement = builder.select(branch.operand(0), resolved(thenArm.last->operand(result->imm)),
                                         resolved(elseArm.last->operand(result->imm)));
  branch.parent->remove(&branch);
}

/// `if (a) { if (b) { ... } }` becomes `if (a && b) { ... }`, when both skip to the same values and b is
/// cheap.
void ControlFlowTidier::mergeNestedConditions(Construct &branch) {
  Region &thenArm = branch.thenRegion();
  Value *leaving = thenArm.last, *skipping = branch.elseRegion().last;
  Construct *inner = leaving->previous ? leaving->previous->asConstruct() : nullptr;
  if (!inner || inner->op != Op::If || inner->hint() != branch.hint() || !isBareExit(branch.elseRegion()) ||
      !isBareExit(inner->elseRegion()) || edgesOf(branch).exits.size() != 2 ||
      speculationCost(thenArm, inner).value_or(~0U) > SpeculationBudget / 2)
    return;
  for (auto [taken, skipped] : llvm::zip(leaving->operands, skipping->operands)) {
    bool isInner = taken->op == Op::Result && taken->target == inner;
    if ((isInner ? inner->elseRegion().last->operand(taken->imm) : taken) != skipped)
      return;
  }
  moveInstructions(thenArm.first, inner, *branch.parent, &branch);
  builder.insertBefore(&branch);
  builder.loc = branch.loc;
  inner->operands[0] = builder.op(Op::And, {branch.operand(0), inner->operand(0)});
  moveInstructions(inner, leaving, *branch.parent, &branch);
  for (auto [result, taken] : llvm::zip(branch.results, leaving->operands))
    result->replacement = taken;
  branch.parent->remove(&branch);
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

  if (found.exits.size() > 1 || (found.exits.size() == 1 && found.exits[0]->parent->owner != &construct))
    for (Region *region : construct.regions)
      localizeExits(construct, *region);
  if (construct.op != Op::Switch) {
    Region *onlyArm = found.exits.empty() ? construct.regions.back() : found.exits[0]->parent;
    if (found.exits.size() <= 1 && onlyArm->owner == &construct)
      return dissolve(construct, *onlyArm);
  }
  dropTrivialResults(construct);
  if (construct.op == Op::If && isOptional && construct.hint() != ControlHint::Branch)
    flatten(construct);
  return true;
}

} // namespace hlslc::ir
