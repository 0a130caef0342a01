// The runtime test format: HLSL with `//!` directives. docs/testing.md is its manual.
#pragma once

#include "runtime-tests/harness/values.h"
#include "runtime-tests/runner/job.h"

#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

namespace hlslc::runtime {

struct ExpectedResource {
  Slot slot;
  std::vector<ExpectedValue> values;
  /// The bytes that `values` cover.
  size_t size = 0;
  std::optional<uint32_t> counter;
};

struct ExpectedDiagnostic {
  bool isError = true;
  /// 0 accepts any place.
  uint32_t line = 0;
  std::string text;
};

/// Text that one target's disassembly must hold, or must not, at -O3.
struct ExpectedText {
  std::string target;
  std::string text;
  bool present = true;
};

struct EntryPoint {
  std::string profile;
  std::string name;
  /// Of a shader in a library; any other's profile tells its stage.
  std::optional<Stage> rayStage;
};

struct Case {
  /// Empty in a file without `case` directives.
  std::string name;
  /// The file with the other cases' lines left blank, so that line numbers stay true.
  std::string source;
  std::vector<std::string> flags;
  /// The shaders of a draw or of the shader tables. Empty if `flags` choose the one entry point.
  std::vector<EntryPoint> stages;
  /// The entry points that an outside compiler builds, if there is one; empty for all.
  std::vector<std::string> outsideStages;
  /// If it is not 0, the source is compiled into this many libraries, which are linked.
  uint32_t libraryCount = 0;
  std::string libraryProfile;
  /// Empty for every target.
  std::vector<std::string> targets;
  std::vector<std::string> excludedTargets;
  /// The inputs. Its shaders are filled in for each run.
  Job job;
  std::vector<ExpectedResource> results;
  std::vector<ExpectedDiagnostic> diagnostics;
  std::vector<ExpectedText> texts;
  /// It claims that nothing can run it, so that a valid output is all it expects.
  bool validatesOnly = false;

  bool appliesTo(llvm::StringRef target) const;
  bool expectsError() const;
};

/// An error's message starts with the line at fault. Directives may name `ownTarget` beside the project's.
llvm::Expected<std::vector<Case>> parseCaseFile(llvm::StringRef text, llvm::StringRef ownTarget = "");

/// Compares what a runner left in `job` with the expected results. Gives one line for each difference.
std::vector<std::string> compareResults(const Case &test, Job &job);

} // namespace hlslc::runtime
