// Who can change the memory that an instruction reads.
#pragma once

#include "ir/core/builder.h"

namespace hlslc::ir {

/// Whether this is a read whose result cannot change while the shader runs.
bool isInvariantRead(const Module &module, const Prototype &read);

inline bool isInvariantLoad(const Module &module, const Value *value) {
  return value->op == Op::Load && isInvariantRead(module, Prototype::of(value, value->operands));
}

/// Whether only this thread's own instructions, as far as it may tell, change the memory at a ref's root.
bool isSteady(Value *root);

/// Whether it reads memory that another thread may write, so that a loop can wait on it.
bool readsSharedMemory(const Module &module, const Value &instruction);

} // namespace hlslc::ir
