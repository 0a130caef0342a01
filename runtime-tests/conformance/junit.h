#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace hlslc::runtime::conformance {

struct Outcome {
  std::string group;
  std::string name;
  /// Empty for a pass.
  std::string failure;
  /// `failure` says what the target lacks.
  bool isSkipped = false;

  bool hasFailed() const { return !failure.empty() && !isSkipped; }
};

/// A JUnit XML report. Whatever bytes a failure holds, the result is well-formed.
std::string junitReport(llvm::ArrayRef<Outcome> outcomes);

} // namespace hlslc::runtime::conformance
