// A small compile is mostly page faults and system calls. These save some, in ways that only a program may
// choose.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace hlslc::cli {

/// Makes the heap grow in few large steps, and in huge pages once a compile proves not to be small.
void tuneHeap();

/// Runs `work` on a compile's stack, without the cost of a new thread; or not at all, with no memory for one.
void runOnCompileStackHere(llvm::function_ref<void()> work);

/// In bytes, as `ulimit -v` or `ulimit -d` sets it.
uint64_t addressSpaceLimit();

} // namespace hlslc::cli
