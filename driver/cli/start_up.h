// A small compile is mostly page faults and system calls. These save some, in ways that only a program may
// choose.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlslc::cli {

/// Makes the heap grow in few large steps, and in huge pages once a compile proves not to be small.
void tuneHeap();

/// Runs `work` on a large stack, without the cost of a new thread. Returns false if there is no memory for
/// one.
bool runOnLargeStackHere(llvm::function_ref<void()> work);

} // namespace hlslc::cli
