// The layout conformance suite.
#include "runtime-tests/conformance/junit.h"
#include "runtime-tests/conformance/layout_case.h"
#include "runtime-tests/conformance/program_runner.h"
#include "runtime-tests/harness/command_line.h"
#include "runtime-tests/harness/isolation.h"
#include "runtime-tests/harness/runners.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

using namespace hlslc::runtime;
using namespace hlslc::runtime::conformance;

namespace {

constexpr llvm::StringLiteral Usage = R"(usage: hlslc-conformance [options] [-- COMPILER FLAGS...]
Checks that a shader compiler reads each scalar of a buffer from the right byte, by running its shaders.

  --compiler PROGRAM  any compiler that takes DXC's flags; hlslc by default
  --target NAME       dxil and spirv by default; may be repeated
  --runner PROGRAM    runs a target that has no built-in runner: PROGRAM CODE_FILE b0=FILE u0=FILE
  --rules NAME        dx, relaxed, std or scalar; all by default, and may be repeated.
                      DXC has only dx for DXIL
  --random COUNT      random cases to add to the named ones; 100 by default
  --seed NUMBER       the seed of the first; 0 by default
  --filter TEXT       only the cases whose name holds the text
  --spirv-val PROGRAM also validate SPIR-V
  --dxv PROGRAM       also validate DXIL
  --junit FILE        write the results as JUnit XML
)";

struct Run {
  std::string target;
  RuleSet rules;
  const LayoutCase *test;
};

std::vector<LayoutCase> chooseCases(const CommandLine &options) {
  std::vector<LayoutCase> cases = namedCases();
  for (uint64_t index = 0; index < options.number("--random", 100); ++index)
    cases.push_back(randomCase(options.number("--seed", 0) + index));
  llvm::erase_if(cases, [&](const LayoutCase &test) {
    return !llvm::StringRef(test.name).contains(options.text("--filter"));
  });
  return cases;
}

std::vector<Run> planRuns(const CommandLine &options, const std::vector<LayoutCase> &cases) {
  for (const std::string &name : options.all("--rules"))
    if (!llvm::is_contained(RuleSetNames, name))
      options.fail("unknown rule set '" + name + "'");
  if (options.has("--runner") && options.all("--target").size() != 1)
    options.fail("--runner needs one --target");

  std::vector<Run> runs;
  for (const std::string &target :
       options.has("--target") ? options.all("--target") : std::vector<std::string>{"dxil", "spirv"}) {
    if (!options.has("--runner") && !llvm::is_contained(runnerTargets(), target))
      options.fail("the target '" + target + "' needs a --runner");
    if (const std::string problem = options.has("--runner") ? "" : probeRunner(target); !problem.empty())
      options.fail(problem);
    for (RuleSet rules : {Dx, Relaxed, Std, Scalar})
      for (const LayoutCase &test : cases)
        if (test.appliesTo(rules) &&
            (!options.has("--rules") || llvm::is_contained(options.all("--rules"), RuleSetNames[rules])))
          runs.push_back({target, rules, &test});
  }
  if (runs.empty())
    options.fail("no case is chosen");
  return runs;
}

/// One line that is rewritten on a terminal; elsewhere, a line for each tenth.
void showProgress(size_t done, size_t total) {
  if (llvm::sys::Process::StandardErrIsDisplayed())
    fmt::print(stderr, "[{}/{}]{}", done, total, done == total ? '\n' : '\r');
  else if (done * 10 / total != (done - 1) * 10 / total)
    fmt::print(stderr, "[{}/{}]\n", done, total);
}

std::vector<Outcome> execute(const CommandLine &options, const std::vector<Run> &runs) {
  OutsideCompiler compiler(options.text("--compiler", "hlslc"));
  const Validators validators{options.text("--spirv-val"), options.text("--dxv")};
  std::unique_ptr<Runner> runner;
  if (options.has("--runner"))
    runner = std::make_unique<ProgramRunner>(options.text("--target"), options.text("--runner"));

  const auto test = [&](size_t index) {
    const Run &run = runs[index];
    if (!runner || runner->target() != run.target)
      if (llvm::Error error = createRunner(run.target).moveInto(runner))
        return llvm::toString(std::move(error));
    return checkLayout(*run.test, run.rules, compiler, *runner, options.operands, validators);
  };
  std::vector<Outcome> outcomes;
  runIsolated(runs.size(), test, [&](size_t index, const std::string &failure) {
    const Run &run = runs[index];
    const Outcome &outcome = outcomes.emplace_back(
        Outcome{run.target + "." + RuleSetNames[run.rules].str(), run.test->name, failure});
    if (!failure.empty())
      fmt::print("FAIL {} {}\n{}\n{}\n\n", outcome.group, outcome.name,
                 llvm::StringRef(run.test->declarations).rtrim().str(),
                 llvm::StringRef(failure).rtrim().str());
    std::fflush(stdout);
    showProgress(index + 1, runs.size());
  });
  return outcomes;
}

} // namespace

int main(int argc, char **argv) {
  const CommandLine options(argc, argv, Usage);
  const std::vector<LayoutCase> cases = chooseCases(options);
  const std::vector<Run> runs = planRuns(options, cases);
  if (const ProgramResult version = runProgram(options.text("--compiler", "hlslc"), {"--version"});
      !version.succeeded)
    options.fail("cannot run the compiler: " + version.output);

  const std::vector<Outcome> outcomes = execute(options, runs);
  const size_t passed =
      llvm::count_if(outcomes, [](const Outcome &outcome) { return outcome.failure.empty(); });
  fmt::print("{} passed, {} failed\n", passed, outcomes.size() - passed);
  const auto write = [&](llvm::raw_ostream &file) {
    file << junitReport(outcomes);
    return llvm::Error::success();
  };
  if (llvm::Error error = options.has("--junit") ? llvm::writeToOutput(options.text("--junit"), write)
                                                 : llvm::Error::success())
    options.fail(llvm::toString(std::move(error)));
  return passed == outcomes.size() ? EXIT_SUCCESS : EXIT_FAILURE;
}
