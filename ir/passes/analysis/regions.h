#pragma once

#include "ir/core/address.h"
#include "ir/core/builder.h"

// Questions about the region tree, and edits to it, that several passes need.

namespace hlslc::ir {

/// The region in which `value` comes into scope; null for what is in scope everywhere, or was removed.
inline Region *definingRegion(const Value *value) {
  return value->op == Op::Result ? value->target->parent : value->parent;
}

inline Region *enclosingRegion(const Region *region) {
  return region->owner ? region->owner->parent : nullptr;
}

/// Whether `inner` is `outer` or lies within it.
bool encloses(const Region *outer, const Region *inner);

/// Whether `value`, which comes before the place in question, is in scope in `region`.
inline bool isVisibleIn(const Value *value, const Region *region) {
  return !value->isLocal() || encloses(definingRegion(value), region);
}

/// Whether its operands, but for a NextIf's condition, become the parameters or results of a construct.
inline bool passesValues(const Value *instruction) {
  return instruction->op == Op::Loop || (instruction->isTerminator() && instruction->target);
}

/// The operands that an instruction does more with than pass them on. They come first.
inline llvm::MutableArrayRef<Value *> usedOperands(const Value *instruction) {
  return passesValues(instruction) ? instruction->operands.take_front(instruction->op == Op::NextIf)
                                   : instruction->operands;
}

/// Shows each of the other operands to `visit`, in order, with the parameter or result that it becomes.
template <class Visitor>
void forEachPassedValue(const Value *instruction, Visitor visit) {
  if (!passesValues(instruction))
    return;
  Value *const *passed = usedOperands(instruction).end();
  auto passTo = [&](llvm::ArrayRef<Value *> receivers) {
    for (Value *receiver : receivers)
      visit(*passed++, receiver);
  };
  const Op op = instruction->op;
  const Construct &target = op == Op::Loop ? *instruction->asConstruct() : *instruction->target;
  if (op != Op::Exit)
    passTo((op == Op::Continue ? target.latch() : target.body()).params);
  if (op == Op::Exit || op == Op::NextIf)
    passTo(target.results);
}

/// The construct that a terminator names, or the Var that a Store writes; otherwise null.
inline Value *writtenBy(const Value *instruction) {
  if (instruction->op != Op::Store)
    return instruction->isTerminator() ? instruction->target : nullptr;
  Value *root = rootOf(instruction->operand(0));
  return root->op == Op::Var ? root : nullptr;
}

/// Moves the instructions from `first` up to `end` (null for all the rest) before `position` in another
/// region. The debug records among them, and those before `end`, go too.
void moveInstructions(Value *first, Value *end, Region &to, Value *position);

inline void moveBefore(Value *value, Value *position) {
  value->parent->remove(value);
  position->parent->insert(value, position);
}

/// Puts `replacement` in the place of `value`, which leaves its region.
inline void replace(Value *value, Value *replacement) {
  value->replacement = replacement;
  value->parent->remove(value);
}

inline bool exitsTo(const Value *terminator, const Construct &construct) {
  return terminator->op == Op::Exit && terminator->target == &construct;
}

inline bool isBareExit(const Region &arm) { return arm.first == arm.last && exitsTo(arm.last, *arm.owner); }

bool holdsConstructs(const Region &region);

/// The functions of an entry point, and all that they call.
llvm::SmallVector<Function *, 2> functionsReachedBy(const EntryPoint &entry);

/// The arm that a constant picks in an If or a Switch.
Region *chosenArm(const Construct &construct, const Value *selector);

/// Replaces each result and loop parameter whose type `shouldSplit` accepts with one for each of its parts,
/// and those again as long as it accepts them. Call it on every instruction in order, with operands
/// forwarded.
void splitMerges(Module &module, Value *instruction, llvm::function_ref<bool(const Type *)> shouldSplit);

} // namespace hlslc::ir
