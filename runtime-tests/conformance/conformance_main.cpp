// The installed test suite: layouts, case files and random programs, for any compiler and any target.
#include "runtime-tests/conformance/junit.h"
#include "runtime-tests/conformance/layout_case.h"
#include "runtime-tests/harness/case_folders.h"
#include "runtime-tests/harness/command_line.h"
#include "runtime-tests/harness/isolation.h"
#include "runtime-tests/harness/program_runner.h"
#include "runtime-tests/harness/runners.h"
#include "runtime-tests/random/random_program.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>
#include <functional>

using namespace hlslc::runtime;
using namespace hlslc::runtime::conformance;

namespace {

constexpr llvm::StringLiteral Usage = R"(usage: hlslc-conformance [options] [-- COMPILER FLAGS...]
Checks a shader compiler by running its shaders: by default, that each scalar of a buffer is read from the
right byte. What a target or its runner says that it lacks is skipped.

  --compiler PROGRAM  any compiler that takes DXC's flags; hlslc by default
  --target NAME       dxil and spirv by default; may be repeated
  --runner PROGRAM    runs a target that has no built-in runner; see docs/runners.md
  --runner-arg WORD   an argument for the runner; may be repeated
  --cases             run the installed case files, in place of the layouts
  --case-file PATH    likewise, this case file or folder; may be repeated
  --programs COUNT    likewise, this many random programs
  --lacks NAME        make those without 16-bit, 64-bit, waves or resource-arrays; may be repeated
  --layouts           check the layouts as well
  --rules NAME        dx, relaxed, std or scalar; all by default, and may be repeated.
                      DXC has only dx for DXIL
  --random COUNT      random layouts to add to the named ones; 100 by default
  --seed NUMBER       the seed of the first layout or program; 0 by default
  --filter TEXT       only the tests whose name holds the text
  --spirv-val PROGRAM also validate SPIR-V
  --dxv PROGRAM       also validate DXIL
  --junit FILE        write the results as JUnit XML
)";

struct Test {
  std::string target, group, name;
  /// Shown before a failure.
  std::string declarations;
  std::function<std::string(Runner &)> check;
};

/// One line that is rewritten on a terminal; elsewhere, a line for each tenth.
void showProgress(size_t done, size_t total) {
  if (llvm::sys::Process::StandardErrIsDisplayed())
    fmt::print(stderr, "[{}/{}]{}", done, total, done == total ? '\n' : '\r');
  else if (done * 10 / total != (done - 1) * 10 / total)
    fmt::print(stderr, "[{}/{}]\n", done, total);
}

std::string installedCases() {
  const std::string program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(program)).str() + "/share/hlslc/cases";
}

class Suite {
public:
  explicit Suite(const CommandLine &options)
      : options(options), compiler(options.text("--compiler", "hlslc"), options.operands),
        validators{options.text("--spirv-val"), options.text("--dxv")} {
    for (const std::string &name : options.all("--rules"))
      if (!llvm::is_contained(RuleSetNames, name))
        options.fail("unknown rule set '" + name + "'");
    if (options.has("--runner"))
      program = RunnerProgram::from(options, {});
    for (const std::string &target :
         options.has("--target") ? options.all("--target") : std::vector<std::string>{"dxil", "spirv"})
      addTarget(target);
    if (tests.empty())
      options.fail("no case is chosen");
  }

  std::vector<Outcome> run() {
    std::unique_ptr<Runner> runner = program ? program->createRunner() : nullptr;
    const auto check = [&](size_t index) {
      if (!runner || runner->target() != tests[index].target)
        if (llvm::Error error = createRunner(tests[index].target).moveInto(runner))
          return llvm::toString(std::move(error));
      return tests[index].check(*runner);
    };
    std::vector<Outcome> outcomes;
    runIsolated(tests.size(), check, [&](size_t index, llvm::StringRef fault) {
      const Test &test = tests[index];
      const bool isSkipped = fault.consume_front(LackPrefix) || fault.consume_front(SkipPrefix);
      const Outcome &outcome =
          outcomes.emplace_back(Outcome{test.target + "." + test.group, test.name, fault.str(), isSkipped});
      if (isSkipped)
        fmt::print("SKIP {} {}: {}\n", outcome.group, outcome.name, outcome.failure);
      else if (!fault.empty())
        fmt::print("FAIL {} {}\n{}{}\n\n", outcome.group, outcome.name, test.declarations,
                   fault.rtrim().str());
      std::fflush(stdout);
      showProgress(index + 1, tests.size());
    });
    return outcomes;
  }

private:
  void addTarget(const std::string &target) {
    if (!program && !llvm::is_contained(runnerTargets(), target))
      options.fail("the target '" + target + "' needs a --runner");
    if (const std::string problem = program ? "" : probeRunner(target); !problem.empty())
      options.fail(problem);
    if (options.has("--layouts") ||
        !(options.has("--cases") || options.has("--case-file") || options.has("--programs")))
      addLayouts(target);
    addCases(target);
    addPrograms(target);
  }

  void add(Test test) {
    if (llvm::StringRef(test.name).contains(options.text("--filter")))
      tests.push_back(std::move(test));
  }

  void addLayouts(const std::string &target) {
    std::vector<LayoutCase> cases = namedCases();
    for (uint64_t index = 0; index < options.number("--random", 100); ++index)
      cases.push_back(randomCase(options.number("--seed", 0) + index));
    for (RuleSet rules : {Dx, Relaxed, Std, Scalar})
      for (const LayoutCase &test : cases)
        if (test.appliesTo(rules) &&
            (!options.has("--rules") || llvm::is_contained(options.all("--rules"), RuleSetNames[rules])))
          add({target, RuleSetNames[rules].str(), test.name,
               llvm::StringRef(test.declarations).rtrim().str() + "\n",
               [=, this](Runner &runner) { return checkLayout(test, rules, compiler, runner, validators); }});
  }

  void addCases(const std::string &target) {
    std::vector<std::string> paths = options.all("--case-file");
    if (options.has("--cases"))
      paths.push_back(installedCases());
    for (const FoundCase &found : findCases(paths, installedCases(), "", target)) {
      if (!found.fault.empty())
        options.fail(found.name + ": " + found.fault);
      if (appliesTo(found.test, target))
        add({target, "cases", found.name, "", [=, this](Runner &runner) {
               return checkCase(found.test, found.path, {compiler}, runner, validators);
             }});
    }
  }

  void addPrograms(const std::string &target) {
    const Lacks lacks = program ? program->lacks : lacksOf(options);
    for (uint64_t first = options.number("--seed", 0), seed = first;
         seed < first + options.number("--programs", 0); ++seed)
      add({target, "programs", fmt::format("program {}", seed), "", [=, this](Runner &runner) {
             return checkCase(llvm::cantFail(parseCaseFile(randomProgram(seed, lacks))).front(),
                              "random.hlsl", {compiler}, runner, validators);
           }});
  }

  const CommandLine &options;
  OutsideCompiler compiler;
  const Validators validators;
  std::optional<RunnerProgram> program;
  std::vector<Test> tests;
};

} // namespace

int main(int argc, char **argv) {
  const CommandLine options(argc, argv, Usage);
  // The cases expect waves of eight, which lavapipe then has whatever the processor's vector width.
  setenv("LP_NATIVE_VECTOR_WIDTH", "256", /*overwrite=*/false);
  Suite suite(options);
  if (const ProgramResult version = runProgram(options.text("--compiler", "hlslc"), {"--version"});
      !version.succeeded)
    options.fail("cannot run the compiler: " + version.output);

  const std::vector<Outcome> outcomes = suite.run();
  const size_t skipped = llvm::count_if(outcomes, [](const Outcome &outcome) { return outcome.isSkipped; });
  const size_t failed = llvm::count_if(outcomes, [](const Outcome &outcome) { return outcome.hasFailed(); });
  const size_t passed = outcomes.size() - skipped - failed;
  fmt::print("{} passed, {} failed{}\n", passed, failed, skipped ? fmt::format(", {} skipped", skipped) : "");
  const auto write = [&](llvm::raw_ostream &file) {
    file << junitReport(outcomes);
    return llvm::Error::success();
  };
  if (llvm::Error error = options.has("--junit") ? llvm::writeToOutput(options.text("--junit"), write)
                                                 : llvm::Error::success())
    options.fail(llvm::toString(std::move(error)));
  return failed == 0 && passed != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
