// Turns early exits into nested branches, such as those that inlining makes of early returns:
//
//   block ^b { if (c) { A; exit ^b }  B; exit ^b }   ->   if (c) { A } else { B }

#include "ir/passes/analysis/regions.h"
#include "ir/passes/rewrite/tidy_control_flow.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir {
namespace {

/// Each guard deepens the nesting by one.
constexpr size_t MaxNestedGuards = 48;

/// Nothing is nested further where the code is this deep already, as passes recurse through it.
bool isDeep(const Region *region) {
  constexpr unsigned MaxLevels = 256;
  for (unsigned level = 0; region && level < MaxLevels; ++level)
    region = enclosingRegion(region);
  return region != nullptr;
}

/// The instruction of `region` that is `value` or holds it; null if there is none.
Value *ancestorIn(const Region &region, Value *value) {
  while (value && value->parent != &region)
    value = value->parent->owner;
  return value;
}

} // namespace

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
  // More paths now lead past these.
  if (following->records)
    for (DebugRecord &record : module.debug.edit(following->records))
      record.value = nullptr;
  inner.results = {};
  for (Value *result : outer.results)
    module.addResult(&inner, result->type);
  module.setOperands(following, inner.results);
}

/// Tries to make the exit that ends `region` the only one from `construct` within it, since structured
/// targets pay for an exit that crosses other constructs, and only plain branches become selects.
void ControlFlowTidier::localizeExits(Construct &construct, Region &region) {
  Values &exits = edgesOf(construct).exits;
  if (!exitsTo(region.last, construct) || exits.size() > MaxNestedGuards || isDeep(&region))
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

} // namespace hlslc::ir
