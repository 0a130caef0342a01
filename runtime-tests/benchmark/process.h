// Runs a compiler, and measures it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace hlslc::benchmark {

using Command = std::vector<std::string>;

struct Usage {
  bool succeeded = false;
  /// User and system time together.
  double cpuSeconds = 0;
  double wallSeconds = 0;
  double peakMiB = 0;
};

/// A temporary folder, which is removed with this object.
class Scratch {
public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  std::string path(llvm::StringRef name) const { return folder + "/" + name.str(); }
  std::string read(llvm::StringRef name) const;
  void write(llvm::StringRef name, llvm::StringRef contents) const;

  /// Runs `command` in `directory`, `runs` times, and returns the run that took the least CPU time. What the
  /// command prints is left in the file "log".
  Usage measure(const Command &command, const std::string &directory = ".", unsigned runs = 1) const;

private:
  std::string folder;
};

} // namespace hlslc::benchmark
