// What only a program may do, and no library. A small compile is mostly page faults and system calls, and
// some of these save a few.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>
#include <vector>

namespace hlslc::driver {

/// The first thing for `main` to do. Until then a std::ios_base::Init may do nothing.
void allowStreams();

/// In UTF-8, without the program's own name.
std::vector<std::string> programArguments(int argc, char **argv);

/// Makes the heap grow in few large steps, and in huge pages once a compile proves not to be small.
void tuneHeap();
/// The same for the heap of a further thread, which is about to run many compiles.
void tuneThreadHeap();

/// Runs `work` on a compile's stack in the cheapest way; or not at all, with no memory for one.
void runOnCompileStackHere(llvm::function_ref<void()> work);

/// In bytes, as `ulimit -v` or `ulimit -d` sets it.
uint64_t addressSpaceLimit();

} // namespace hlslc::driver
