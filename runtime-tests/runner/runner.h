// Something that can execute the code of one target.
#pragma once

#include "runtime-tests/runner/job.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace hlslc::runtime {

/// Lanes in a wave, on every runner. It is lavapipe's width, so that one expected value serves all.
constexpr uint32_t LanesPerWave = 8;

/// Whether SPIR-V runs under Khronos's validation layer, whose errors then fail the run.
enum class ValidationLayer : uint8_t { Off, IfInstalled, Required };

class Runner {
public:
  virtual ~Runner() = default;

  /// The target whose code this runs, as `-target` names it.
  virtual llvm::StringRef target() const = 0;
  /// The compiler flags that select the target, and put each register where `run` binds it.
  virtual std::vector<std::string> compilerFlags() const = 0;
  /// False if the target's output is only compiled and validated.
  virtual bool executes() const { return true; }
  /// Without this, the nodes of a work graph are only compiled and validated.
  virtual bool runsGraphs() const { return false; }
  /// It is a program of the user's, for a target that may lack things. It is also given the jobs that do not
  /// run.
  virtual bool isOutside() const { return false; }
  virtual bool wantsReflection() const { return false; }
  /// What the job needs and this machine's driver does not have, or nothing.
  virtual std::string lacks(const Job &job) const { return ""; }
  virtual llvm::Error run(Job &job) = 0;
};

inline llvm::Error failure(const llvm::Twine &message) { return llvm::createStringError(message); }

/// Starts the result of a test that needs what the target or its outside runner says that it lacks.
constexpr llvm::StringLiteral LackPrefix = "not on this target: ";
inline llvm::Error lack(const llvm::Twine &message) { return failure(LackPrefix + message); }

} // namespace hlslc::runtime
