// Checks one case on one target.
#pragma once

#include "runtime-tests/harness/case_file.h"
#include "runtime-tests/harness/compiler.h"
#include "runtime-tests/runner/runner.h"

namespace hlslc::runtime {

/// Programs that judge each output; empty for none.
struct Validators {
  std::string spirv;
  std::string dxil;
};

struct Compilers {
  Compiler &own;
  /// If there is one, it builds the case's `outsideStages`.
  Compiler *outside = nullptr;
};

/// Starts the result of a case that needs more than this machine's driver or validator has.
constexpr llvm::StringLiteral SkipPrefix = "cannot be checked here: ";

/// Compiles at -Od and at -O3, validates, runs and compares. Gives what went wrong, or nothing.
std::string checkCase(const Case &test, llvm::StringRef path, Compilers compilers, Runner &runner,
                      const Validators &validators);

/// The flags of one of a case's compiles, with the defaults that it does not override.
std::vector<std::string> flagsFor(const Case &test, const EntryPoint &entry, const Runner &runner,
                                  bool isOutside = false);

/// Whether the case is meant for the target.
bool appliesTo(const Case &test, llvm::StringRef target);

/// If the runner is an outside one, and its target said at a line what it lacks: that, after LackPrefix.
std::string lackIn(llvm::StringRef messages, const Runner &runner);

/// The case's stages, or the one entry point that its flags choose.
std::vector<EntryPoint> entryPointsOf(const Case &test);

/// Judges code that was compiled with `flags`. Gives the validator's complaint, or nothing.
std::string validate(const Validators &validators, llvm::StringRef target, llvm::StringRef code,
                     llvm::ArrayRef<std::string> flags);

} // namespace hlslc::runtime
