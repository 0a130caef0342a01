#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlslc::driver {

/// Address space only: a page costs memory once it is used.
constexpr size_t largeStackBytes = size_t(512) << 20;

/// Runs `work` on each of up to `threads` new threads, whose stacks hold the deepest input that the limits
/// allow, then `meanwhile` on this one, and waits for them. Returns false if not even one could be started.
bool runOnLargeStacks(unsigned threads, llvm::function_ref<void()> work,
                      llvm::function_ref<void()> meanwhile = nullptr);

} // namespace hlslc::driver
