#pragma once

#include "runtime-tests/runner/runner.h"

namespace hlslc::runtime::conformance {

/// Runs any target's code through a program of the user's: `PROGRAM CODE_FILE b0=FILE u0=FILE ...` runs one
/// group of `main`, and rewrites the files of the `u` registers.
class ProgramRunner : public Runner {
public:
  ProgramRunner(std::string target, std::string program)
      : name(std::move(target)), program(std::move(program)) {}

  llvm::StringRef target() const override { return name; }
  std::vector<std::string> compilerFlags() const override { return {"-target", name}; }
  llvm::Error run(Job &job) override;

private:
  std::string name, program;
};

} // namespace hlslc::runtime::conformance
