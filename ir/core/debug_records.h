// Reading and mending the records of variables' values.
#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

/// Makes each record of a function name a constant, a value that is in scope, or whole memory (a Var, a
/// parameter or a Global), or else say that it is unknown. It follows replacements, and looks through
/// composites and refs that are gone. `optimize` leaves the records so, and a target calls this again after
/// its own lowerings.
void settleRecords(Module &module, Function &function);
/// The same for every function, and for DebugInfo::globals.
void settleRecords(Module &module);

/// Says that the variables that a region sets, at any depth, are unknown from `position` on, and drops the
/// region's records. For code that is to be removed, or run where the source does not run it.
void forgetRecords(Region &region, Value &position);

/// Drops the tables, the records, the scopes of locations and the steps. What only those kept alive is dead.
void stripDebugInfo(Module &module);

/// Appends a record, or extends the last one if both say that adjacent leaves are unknown.
void appendRecord(DebugRecords &records, const DebugRecord &record);

/// The part of a record that is about these leaves of its variable.
DebugRecord partOf(DebugRecord record, uint64_t firstLeaf, uint64_t leafCount);

/// A record that lives in memory, with the root of its ref in the place of that. It is unknown if an index on
/// the way is no constant.
DebugRecord atRoot(DebugRecord record);

// Leaves.

/// How many leaves of a composite come before its part `index`.
uint64_t leavesBefore(const Type *type, unsigned index);
/// The type of one leaf.
const Type *leafType(const Type *type, uint64_t leaf);

/// A member, element, row or component at any depth, or the whole.
struct TypePart {
  const Type *type = nullptr;
  llvm::SmallVector<uint32_t, 4> path;
  uint64_t firstLeaf = 0;
};
/// The fewest parts of `type` that make up a run of its leaves.
llvm::SmallVector<TypePart, 1> partsCovering(const Type *type, uint64_t firstLeaf, uint64_t leafCount);

} // namespace hlslc::ir
