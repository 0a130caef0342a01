// Checks of debug information that need a shader to be compiled twice, or watched as it runs.
#pragma once

#include "runtime-tests/harness/check.h"
#include "runtime-tests/random/random_program.h"

namespace hlslc::runtime {

/// The case, with the flags for all the debug information that the target has, and no expectations of its
/// text.
Case withDebugInfo(Case test, llvm::StringRef target);

/// Whether debug information leaves each optimised shader's instructions as they were. Gives the fault, or
/// nothing.
std::string checkSameCode(const Case &test, llvm::StringRef path, Compiler &compiler, const Runner &runner);

/// Runs a program's DXIL at -O3 and at -Od, and compares what its metadata shows at each probe with what the
/// generator computed.
std::string checkWatched(const WatchedProgram &program, Compiler &compiler, const Validators &validators);

} // namespace hlslc::runtime
