// Runs case files on every target.
#include <cstdlib>

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "driver/compile.h"
#include "runtime-tests/harness/check.h"
#include "runtime-tests/harness/command_line.h"
#include "runtime-tests/harness/isolation.h"
#include "runtime-tests/harness/runners.h"

using namespace hlslc;
using namespace hlslc::runtime;

namespace {

constexpr llvm::StringLiteral usage = R"(usage: runtime-tests [options] [FILE or FOLDER]...
Runs the cases in the files, or all of the project's. docs/testing.md describes their format.

  --target NAME      only this target; may be repeated
  --filter TEXT      only the cases whose FILE:NAME holds the text
  --compiler PROGRAM test a program that takes DXC's flags, in place of the built-in library
  --dxv PROGRAM      also judge DXIL with Microsoft's validator
)";

class BuiltInCompiler : public Compiler {
public:
  bool hasExtras() const override { return true; }

  Compiled compile(llvm::StringRef path, llvm::StringRef source, std::vector<std::string> flags) override {
    flags.push_back("-verify-ir");
    const driver::Result result =
        driver::compile({.arguments = std::move(flags), .source = source, .defaultName = path.str(), .alwaysWantObject = true});
    const auto bytes = [&](driver::OutputKind kind) { return result.find(kind) ? result.find(kind)->bytes : ""; };
    return {result.succeeded, result.messages, bytes(driver::OutputKind::Object), bytes(driver::OutputKind::Listing)};
  }
};

struct NamedCase {
  std::string path;
  Case test;

  std::string name() const {
    llvm::StringRef file = path;
    file.consume_front(HLSLC_CASES "/");
    return test.name.empty() ? file.str() : file.str() + ":" + test.name;
  }
};

std::vector<std::string> findFiles(const CommandLine &options) {
  std::vector<std::string> files;
  for (const std::string &path : options.operands.empty() ? std::vector<std::string>{HLSLC_CASES} : options.operands) {
    std::error_code error;
    if (!llvm::sys::fs::is_directory(path))
      files.push_back(path);
    for (llvm::sys::fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
      if (entry->path().ends_with(".hlsl"))
        files.push_back(entry->path());
  }
  llvm::sort(files);
  return files;
}

class Suite {
public:
  explicit Suite(const CommandLine &options) : options(options) {}

  void addFile(const std::string &path) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    if (!buffer)
      options.fail("cannot read '" + path + "': " + buffer.getError().message());
    add(path, (*buffer)->getBuffer());
  }

  void add(const std::string &path, llvm::StringRef text) {
    llvm::Expected<std::vector<Case>> parsed = parseCaseFile(text);
    if (!parsed)
      return report(path, "line " + llvm::toString(parsed.takeError()));
    for (Case &test : *parsed)
      if (NamedCase named{path, std::move(test)}; llvm::StringRef(named.name()).contains(options.text("--filter")))
        cases.push_back(std::move(named));
  }

  void run(const std::string &target) {
    std::vector<const NamedCase *> chosen;
    for (const NamedCase &named : cases)
      if (named.test.appliesTo(target))
        chosen.push_back(&named);

    BuiltInCompiler builtIn;
    OutsideCompiler outside(options.text("--compiler"));
    Compiler &compiler = options.has("--compiler") ? static_cast<Compiler &>(outside) : builtIn;
    const Validators validators{HLSLC_TEST_PREFIX "/bin/spirv-val", options.text("--dxv")};
    std::unique_ptr<Runner> runner;
    runIsolated(
        chosen.size(),
        [&](size_t index) {
          if (llvm::Error error = runner ? llvm::Error::success() : createRunner(target).moveInto(runner))
            return llvm::toString(std::move(error));
          return checkCase(chosen[index]->test, chosen[index]->path, compiler, *runner, validators);
        },
        [&](size_t index, const std::string &fault) { report(chosen[index]->name() + " on " + target, fault); });
  }

  int finish() const {
    fmt::print("{} passed, {} failed\n", passed, failed);
    return failed == 0 && passed != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }

private:
  void report(const std::string &name, llvm::StringRef fault) {
    ++(fault.empty() ? passed : failed);
    if (!fault.empty())
      fmt::print("FAIL {}: {}\n", name, fault.rtrim().str());
    std::fflush(stdout);
  }

  const CommandLine &options;
  std::vector<NamedCase> cases;
  unsigned passed = 0, failed = 0;
};

} // namespace

int main(int argc, char **argv) {
  const CommandLine options(argc, argv, usage);
  // The expected values assume lavapipe, with waves of eight whatever the processor's vector width.
  setenv("VK_DRIVER_FILES", HLSLC_VULKAN_DRIVER, /*overwrite=*/false);
  setenv("LP_NATIVE_VECTOR_WIDTH", "256", /*overwrite=*/false);

  Suite suite(options);
  for (const std::string &path : findFiles(options))
    suite.addFile(path);
  std::vector<std::string> targets = options.all("--target");
  if (targets.empty())
    targets.assign(runnerTargets().begin(), runnerTargets().end());
  for (const std::string &target : targets)
    suite.run(target);
  return suite.finish();
}
