// Ctrl-C, and the other ways in which a user or a build system stops the program.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <functional>

namespace hlslc::driver {

/// An interrupt that arrives during `work` ends the program after it.
void runUninterrupted(llvm::function_ref<void()> work);

/// From now on an interrupt first runs `windUp`, on a thread of its own, and then ends the program. Call it
/// once, before any other thread starts. Returns false if it cannot be arranged.
bool beforeEndByInterrupt(std::function<void()> windUp);

} // namespace hlslc::driver
