// Runs the *_test.hir files that lie beside the passes. docs/testing.md gives their form.
// usage: pass-tests [FILE...]
#include "driver/compile.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <set>
#include <string>
#include <vector>

namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr llvm::StringLiteral PassesFlag = "-passes=";

struct Outcome {
  bool succeeded;
  std::string text; ///< The messages, and then the output.
};

Outcome compile(Words arguments) {
  hlslc::driver::Result result = hlslc::driver::compile({.arguments = std::move(arguments)});
  for (const hlslc::driver::Output &output : result.outputs)
    if (output.kind != hlslc::driver::OutputKind::Object)
      result.messages += output.bytes;
  return {result.succeeded, std::move(result.messages)};
}

/// One `; RUN:` line.
struct Run {
  std::string prefix;
  Words arguments;
  bool mustFail = false;

  /// Takes the last pass out of the command, and gives its name; empty if the command names no pass.
  std::string dropLastPass() {
    for (std::string &word : arguments) {
      if (!word.starts_with(PassesFlag))
        continue;
      const size_t comma = word.rfind(',');
      std::string last = word.substr(comma == word.npos ? PassesFlag.size() : comma + 1);
      word = comma == word.npos ? "-emit-unoptimized-ir" : word.substr(0, comma);
      return last;
    }
    return "";
  }
};

StringRef functionText(StringRef module, StringRef name) {
  const StringRef rest = module.substr(module.find(("function " + name + "(").str()));
  return rest.substr(0, rest.find("\n}\n"));
}

class TestFile {
public:
  TestFile(std::string path, StringRef text) : path(std::move(path)), text(text) {
    for (StringRef line : llvm::split(text, '\n')) {
      auto [directive, rest] = line.trim().split(": ");
      if (directive == "; UNCHANGED")
        llvm::SplitString(rest, unchanged);
      if (!directive.consume_front("; RUN"))
        continue;
      Run &run =
          runs.emplace_back(Run{directive.consume_front("-") ? directive.str() : "CHECK", {this->path}});
      run.mustFail = rest.consume_front("not ");
      for (StringRef word : llvm::split(rest, ' '))
        run.arguments.push_back(word.str());
    }
  }

  /// Adds to `tested` each pass without which the checks fail. Returns the fault, or an empty string.
  std::string check(std::set<std::string> &tested) const {
    for (const Run &run : runs) {
      const Outcome outcome = compile(run.arguments);
      if (std::string fault = mismatch(run, outcome); !fault.empty())
        return fault + "\nThe output of " + llvm::join(run.arguments, " ") + ":\n" + outcome.text;
      Run without = run;
      const std::string pass = without.dropLastPass();
      if (pass.empty())
        continue;
      const Outcome before = compile(without.arguments);
      if (!mismatch(run, before).empty())
        tested.insert(pass);
      else if (&run == &runs.front())
        return "the checks also hold without '" + pass + "'";
      for (StringRef name : &run == &runs.front() ? llvm::ArrayRef(unchanged) : llvm::ArrayRef<StringRef>())
        if (StringRef old = functionText(before.text, name);
            old.empty() || old != functionText(outcome.text, name))
          return name.str() + " is missing, or was changed:\n" + outcome.text;
    }
    return runs.empty() ? "it has no RUN line" : "";
  }

private:
  std::string mismatch(const Run &run, const Outcome &outcome) const {
    if (outcome.succeeded == run.mustFail)
      return run.mustFail ? "the command should fail" : "the command failed";
    std::string report;
    llvm::SourceMgr sources;
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &message, void *into) {
          llvm::raw_string_ostream stream(*static_cast<std::string *>(into));
          message.print(nullptr, stream, false);
        },
        &report);
    llvm::FileCheckRequest request;
    request.CheckPrefixes = {run.prefix};
    request.CommentPrefixes = {"RUN"};
    llvm::FileCheck checker(request);
    auto add = [&](StringRef contents, StringRef name) {
      llvm::SmallString<0> spaced;
      auto buffer = llvm::MemoryBuffer::getMemBufferCopy(
          checker.CanonicalizeFile(*llvm::MemoryBuffer::getMemBuffer(contents), spaced), name);
      return sources.getMemoryBuffer(sources.AddNewSourceBuffer(std::move(buffer), {}))->getBuffer();
    };
    if (checker.readCheckFile(sources, add(text, path)))
      return "its checks are missing or malformed\n" + report;
    return checker.checkInput(sources, add(outcome.text, "output")) ? "" : "a check fails\n" + report;
  }

  std::string path;
  StringRef text;
  std::vector<Run> runs;
  llvm::SmallVector<StringRef> unchanged;
};

Words allTestFiles() {
  Words paths;
  for (const char *folder : {HLSLC_ROOT "/ir", HLSLC_ROOT "/backends"}) {
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator at(folder, error), end; at != end && !error;
         at.increment(error))
      if (at->path().ends_with("_test.hir"))
        paths.push_back(at->path());
  }
  llvm::sort(paths);
  return paths;
}

} // namespace

int main(int count, char **arguments) {
  const bool runsAll = count == 1;
  unsigned passed = 0, failed = 0;
  auto report = [&](StringRef what, const std::string &fault) {
    ++(fault.empty() ? passed : failed);
    if (!fault.empty())
      fmt::print("FAIL {}: {}\n", what.str(), fault);
  };
  std::set<std::string> tested;
  for (const std::string &path : runsAll ? allTestFiles() : Words(arguments + 1, arguments + count)) {
    auto file = llvm::MemoryBuffer::getFile(path);
    report(path, file ? TestFile(path, (*file)->getBuffer()).check(tested) : file.getError().message());
  }
  if (runsAll) {
    const Outcome list = compile({"-list-passes"});
    for (StringRef pass : llvm::split(StringRef(list.text).rtrim(), '\n'))
      report(pass, tested.contains(pass.str()) ? "" : "no test fails when this pass is turned off");
  }
  fmt::print("{} passed, {} failed\n", passed, failed);
  return failed != 0;
}
