#include "runtime-tests/harness/command_line.h"

#include <fmt/core.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

namespace hlslc::runtime {

CommandLine::CommandLine(int argc, char **argv, llvm::StringRef usage)
    : program(llvm::sys::path::filename(argv[0])) {
  for (char **word = argv + 1, **end = argv + argc; word != end; ++word) {
    const std::string name = *word;
    const llvm::StringRef description = usage.split("\n  " + name + " ").second;
    if (name == "--help") {
      fmt::print("{}", usage.str());
      std::exit(0);
    }
    if (name == "--") {
      operands.insert(operands.end(), word + 1, end);
      break;
    }
    if (!name.starts_with("-"))
      operands.push_back(name);
    else if (description.empty())
      fail("unknown option '" + name + "'; --help lists the options");
    else if (description.starts_with(" "))
      options[name].emplace_back();
    else if (++word == end)
      fail(name + " needs a value");
    else
      options[name].push_back(*word);
  }
}

std::string CommandLine::text(const std::string &name, const std::string &fallback) const {
  return has(name) ? options.at(name).back() : fallback;
}

uint32_t CommandLine::number(const std::string &name, uint32_t fallback) const {
  if (has(name) && llvm::StringRef(text(name)).getAsInteger(10, fallback))
    fail(name + " needs a number");
  return fallback;
}

std::vector<std::string> CommandLine::all(const std::string &name) const {
  return has(name) ? options.at(name) : std::vector<std::string>();
}

void CommandLine::fail(const std::string &message) const {
  fmt::print(stderr, "{}: error: {}\n", program, message);
  std::exit(2);
}

} // namespace hlslc::runtime
