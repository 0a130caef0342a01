// The text files that the driver writes itself.
#pragma once

#include "frontend/lex/source.h"

#include <chrono>

namespace hlslc::driver {

/// `-Fh`. Characters that a C identifier cannot have become underscores in `variable`.
std::string cHeader(llvm::StringRef variable, llvm::StringRef bytes, llvm::StringRef listing = "");

/// A rule that both Make and Ninja read.
std::string dependencyRule(llvm::StringRef target, llvm::ArrayRef<std::string> files);

/// `-Vi`
std::string includeTree(llvm::ArrayRef<lex::IncludedFile> files);

/// `-ftime-trace`: consecutive steps, each of which began when the one before it ended.
class TimeTrace {
public:
  void finished(llvm::StringRef step) { steps.push_back({step.str(), Clock::now()}); }
  /// In the Trace Event format that Perfetto and chrome://tracing read.
  std::string json() const;

private:
  using Clock = std::chrono::steady_clock;
  struct Step {
    std::string name;
    Clock::time_point end;
  };

  Clock::time_point start = Clock::now();
  std::vector<Step> steps;
};

} // namespace hlslc::driver
