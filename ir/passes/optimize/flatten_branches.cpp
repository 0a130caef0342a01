// Runs both arms of a cheap branch, and selects between their results:
//
//   %r = if (c) { %x = add(a, b); exit(%x) } else { exit(a) }   ->   %x = add(a, b); %r = select(c, %x, a)

#include "ir/core/debug_records.h"
#include "ir/passes/analysis/memory.h"
#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/match.h"
#include "ir/passes/rewrite/tidy_control_flow.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// The most work, in simple scalar ops, that is done for nothing to save a branch.
constexpr unsigned MaxSpeculation = 24;

/// The cost of a region's instructions before `end`.
std::optional<unsigned> costUpTo(const Region &region, const Value *end) {
  unsigned total = 0;
  for (Value *instruction = region.first; instruction != end; instruction = instruction->next) {
    auto cost = speculationCost(*instruction);
    if (!cost)
      return std::nullopt;
    total += *cost;
  }
  return total;
}

/// What was said before the inner of two tests holds only where both pass, and what was said after it, or in
/// either other arm, no longer has a path of its own.
void deferRecords(DebugInfo &debug, Construct &outer, Construct &inner) {
  if (debug.isEmpty())
    return;
  DebugId &start = inner.thenRegion().first->records;
  for (Value *instruction = &inner; instruction; instruction = instruction->previous) {
    const DebugRecords records(debug.before(*instruction));
    for (DebugRecord record : records) {
      record.value = nullptr;
      debug.edit(outer.records).push_back(record);
    }
    debug.moveToFront(instruction->records, start);
  }
  forgetRecords(outer.elseRegion(), outer);
  forgetRecords(inner.elseRegion(), outer);
  for (DebugRecord &record : debug.edit(inner.next->records))
    record.value = nullptr;
}

} // namespace

void ControlFlowTidier::flatten(Construct &branch) {
  Region &thenArm = branch.thenRegion(), &elseArm = branch.elseRegion();
  if (!exitsTo(thenArm.last, branch) || !exitsTo(elseArm.last, branch))
    return;
  Value *discard = thenArm.last->previous;
  if (discard && (discard->op != Op::Discard || !isNumber(discard->operand(0), 1)))
    discard = nullptr;
  auto thenCost = costUpTo(thenArm, discard ? discard : thenArm.last);
  auto elseCost = costUpTo(elseArm, elseArm.last);
  if (!thenCost || !elseCost ||
      (*thenCost + *elseCost > MaxSpeculation && branch.hint() != ControlHint::Flatten))
    return mergeNestedConditions(branch);

  if (discard)
    discard->operands[0] = branch.operand(0);
  for (Region *arm : branch.regions)
    forgetRecords(*arm, branch);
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
      costUpTo(thenArm, inner).value_or(~0U) > MaxSpeculation / 2)
    return;
  for (auto [taken, skipped] : llvm::zip(leaving->operands, skipping->operands)) {
    bool isInner = taken->op == Op::Result && taken->target == inner;
    if ((isInner ? inner->elseRegion().last->operand(taken->imm) : taken) != skipped)
      return;
  }
  deferRecords(module.debug, branch, *inner);
  moveInstructions(thenArm.first, inner, *branch.parent, &branch);
  builder.insertBefore(&branch);
  builder.loc = branch.loc;
  inner->operands[0] = builder.op(Op::And, {branch.operand(0), inner->operand(0)});
  moveInstructions(inner, leaving, *branch.parent, &branch);
  for (auto [result, taken] : llvm::zip(branch.results, leaving->operands))
    result->replacement = taken;
  branch.parent->remove(&branch);
}

} // namespace hlslc::ir
