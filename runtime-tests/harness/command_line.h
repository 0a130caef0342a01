// The options of the test programs.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

namespace hlslc::runtime {

/// Takes the options that `usage` shows at the start of a line: `  --name VALUE`, or `  --name` and two
/// spaces. After a mistake or `--help`, it prints a message and ends the process.
class CommandLine {
public:
  CommandLine(int argc, char **argv, llvm::StringRef usage);

  bool has(const std::string &name) const { return options.contains(name); }
  /// The last value given.
  std::string text(const std::string &name, const std::string &fallback = "") const;
  uint32_t number(const std::string &name, uint32_t fallback) const;
  std::vector<std::string> all(const std::string &name) const;
  [[noreturn]] void fail(const std::string &message) const;

  /// The words that are not options, and all after `--`.
  std::vector<std::string> operands;

private:
  std::string program;
  std::map<std::string, std::vector<std::string>> options;
};

} // namespace hlslc::runtime
