// Runs any target's code through a program of the user's. docs/runners.md has the protocol.
#pragma once

#include "runtime-tests/harness/command_line.h"
#include "runtime-tests/runner/lacks.h"
#include "runtime-tests/runner/runner.h"

#include <memory>

namespace hlslc::runtime {

struct RunnerProgram {
  std::string target;
  /// The program's path, and its first arguments.
  std::vector<std::string> command;
  /// It takes one job after another. Otherwise it is started for each.
  bool serves = false;
  std::vector<std::string> compilerFlags;
  Lacks lacks;

  /// Reads --target, --runner, --runner-arg and --lacks, and starts the program to hear its greeting.
  /// `flags` go to the compiler.
  static RunnerProgram from(const CommandLine &options, llvm::ArrayRef<std::string> flags);

  /// It starts the program on its first job, and again after a job that killed it.
  std::unique_ptr<Runner> createRunner() const;
};

/// Those that --lacks names, beside `names`.
Lacks lacksOf(const CommandLine &options, std::vector<std::string> names = {});

} // namespace hlslc::runtime
