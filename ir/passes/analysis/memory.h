// Who can change the memory that an instruction reads.
#pragma once

#include "ir/core/builder.h"

#include <optional>

namespace hlslc::ir {

/// Whether this is a read whose result cannot change while the shader runs.
bool isInvariantRead(const Module &module, const Prototype &read);

inline bool isInvariantLoad(const Module &module, const Value *value) {
  return value->op == Op::Load && isInvariantRead(module, Prototype::of(value, value->operands));
}

/// Whether a ref is a member of its operand, or an element at a constant index that is within it.
bool isFixedPart(const Value *ref);

/// Whether it names or loads a fixed place in an input, or in a constant buffer that is no part of an array.
/// Those can be read wherever the shader is.
bool isFixedInput(const Value *value);

/// Whether it loads a fixed part of a read-only record. That is what becomes of a copy of the record, whose
/// parts are loaded only where they are used; so it may run wherever the record has been named.
bool readsNamedRecord(const Value *value);

/// The simple scalar steps that it costs to run an instruction where the source does not; absent if that is
/// not allowed.
std::optional<unsigned> speculationCost(const Value &instruction);

/// Whether only this thread's own instructions, as far as it may tell, change the memory at a ref's root.
bool isSteady(Value *root);

/// Whether it reads memory that another thread may write, so that a loop can wait on it.
bool readsSharedMemory(const Module &module, const Value &instruction);

} // namespace hlslc::ir
