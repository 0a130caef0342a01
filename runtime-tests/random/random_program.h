// Seeded compute shaders whose every step is defined, with the results that they must give.
#pragma once

#include "runtime-tests/random/watch.h"
#include "runtime-tests/runner/lacks.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string>

namespace hlslc::runtime {

/// A case file. Its expected values come from the generator's own evaluator, which shares nothing with the
/// compiler. The same seed always gives the same text.
std::string randomProgram(uint64_t seed, Lacks lacks = {});

struct WatchedProgram {
  std::string caseFile;
  std::vector<random::Probe> probes;
  unsigned threadsInRow = 1, rowsInSlice = 1; ///< Of a group.
};
/// The same program, with probes among its statements.
WatchedProgram watchedProgram(uint64_t seed, Lacks lacks = {});

/// The same program, without each statement whose removal leaves `stillFails` true of the case file.
std::string reduceRandomProgram(uint64_t seed, llvm::function_ref<bool(const std::string &)> stillFails,
                                Lacks lacks = {});

} // namespace hlslc::runtime
