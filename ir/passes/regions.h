#pragma once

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
  return value->op < Op::Param || encloses(definingRegion(value), region);
}

/// Moves the instructions from `first` up to `end` (null for all the rest) before `position` in another
/// region.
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

bool holdsConstructs(const Region &region);

/// The arm that a constant picks in an If or a Switch.
Region *chosenArm(const Construct &construct, const Value *selector);

/// Replaces each result and loop parameter whose type `shouldSplit` accepts with one for each of its parts,
/// and those again as long as it accepts them.
void splitMerges(Module &module, Function &function, llvm::function_ref<bool(const Type *)> shouldSplit);

} // namespace hlslc::ir
