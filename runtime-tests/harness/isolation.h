#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

namespace hlslc::runtime {

/// Calls `test` for each index below `count` in a child process, and `report` in this one with what it gave:
/// empty for a pass, or else the failure. A test that crashes or hangs fails alone, and a new child goes on
/// with the next. So that forking is safe, open drivers within `test` only.
void runIsolated(size_t count, llvm::function_ref<std::string(size_t)> test,
                 llvm::function_ref<void(size_t, const std::string &)> report);

/// The same, for one test.
std::string runIsolated(llvm::function_ref<std::string()> test);

} // namespace hlslc::runtime
