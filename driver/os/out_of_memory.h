#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlslc::driver {

constexpr const char *OutOfMemoryMessage = "hlslc: error: out of memory\n";

/// Returns false if an allocation of `work` failed. Its frames are then abandoned with no destructor run, so
/// what they own is lost, a lock that they hold stays held, and what they were changing must not be used.
///
/// It takes over the new-handler. Each of our binaries links a C++ runtime of its own, so no host sees that.
[[nodiscard]] bool runWithinMemory(llvm::function_ref<void()> work);

} // namespace hlslc::driver
