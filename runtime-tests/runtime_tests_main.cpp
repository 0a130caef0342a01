// Runs case files on every target.
#include "driver/compile.h"
#include "frontend/lex/files.h"
#include "runtime-tests/debugging/debugging.h"
#include "runtime-tests/fuzz/damage.h"
#include "runtime-tests/harness/case_folders.h"
#include "runtime-tests/harness/check.h"
#include "runtime-tests/harness/command_line.h"
#include "runtime-tests/harness/isolation.h"
#include "runtime-tests/harness/program_runner.h"
#include "runtime-tests/harness/runners.h"
#include "runtime-tests/linking/random_links.h"
#include "runtime-tests/pipelines/random_pipeline.h"
#include "runtime-tests/random/random_program.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <cstdlib>
#include <map>
#include <variant>

using namespace hlslc;
using namespace hlslc::runtime;

namespace {

constexpr llvm::StringLiteral Usage = R"(usage: runtime-tests [options] [FILE or FOLDER]...
Runs the cases in the files, or all of the project's. docs/testing.md describes their format.

  --target NAME      only this target; may be repeated
  --filter TEXT      only the cases whose FILE:NAME holds the text
  --compiler PROGRAM test a program that takes DXC's flags, in place of the built-in library; of each
                     random pipeline, it builds some stages
  --runner PROGRAM   run the one target through this program; see docs/runners.md
  --runner-arg WORD  an argument for it; may be repeated
  --flag WORD        a compiler flag for its target; may be repeated
  --lacks NAME       make random programs without 16-bit, 64-bit, waves or resource-arrays; may be repeated
  --dxv PROGRAM      also judge DXIL with Microsoft's validator
  --no-layer         run SPIR-V without Khronos's validation layer
  --may-skip         list, and do not fail, the cases that need more than the driver or the validator has
  --random COUNT     run this many random programs
  --pipelines COUNT  run this many random pipelines
  --links COUNT      link and run this many random sets of libraries, on DXIL
  --damage COUNT     instead of running each case, compile this many edited copies of its IR: none may crash
  --debug            compile with debug information, which must change no optimised instruction; in DXIL, it must
                     show the variables of random programs as the generator computed them
  --seed NUMBER      the seed of the first program, pipeline or edit; 0 by default
  --print            instead of running the first program or pipeline, print it as a case file
  --reduce           print it cut down to what fails on the first target
)";

/// These start the result of a mixed pipeline whose failure is not ours.
constexpr llvm::StringLiteral OtherRefuses = "refused by the other compiler",
                              OtherIsWrong = "wrong with the other compiler alone";

class BuiltInCompiler : public Compiler {
public:
  bool hasExtras() const override { return true; }

  Compiled compile(llvm::StringRef path, llvm::StringRef source, std::vector<std::string> flags) override {
    flags.insert(flags.end(), {"-verify-ir", path.str()});
    return run({.arguments = std::move(flags), .source = source, .alwaysWantObject = true});
  }

  Compiled link(llvm::ArrayRef<std::string> libraries, std::vector<std::string> flags) override {
    lex::MemoryFiles files;
    flags.insert(flags.end(), {"-verify-ir", "-link"});
    for (auto [number, library] : llvm::enumerate(libraries))
      files.add(flags.emplace_back(fmt::format("{}.dxil", number)), library);
    return run({.arguments = std::move(flags), .files = &files, .alwaysWantObject = true});
  }

private:
  static Compiled run(const driver::Request &request) {
    const driver::Result result = driver::compile(request);
    const auto bytes = [&](driver::OutputKind kind) {
      return result.find(kind) ? result.find(kind)->bytes : "";
    };
    return {result.succeeded, result.messages, bytes(driver::OutputKind::Object),
            bytes(driver::OutputKind::Listing), bytes(driver::OutputKind::ReflectionJson)};
  }
};

/// A random program or pipeline, which is made only when its turn comes.
struct Seed {
  uint64_t number;
  bool isPipeline;
};

struct Item {
  std::string name;
  std::string path;
  std::variant<Case, Seed> content;

  bool appliesTo(llvm::StringRef target) const {
    if (const Seed *seed = std::get_if<Seed>(&content))
      return !seed->isPipeline || hasProfile(target, "vs_6_0");
    return runtime::appliesTo(std::get<Case>(content), target);
  }
};

ValidationLayer layerOf(const CommandLine &options) {
  if (options.has("--no-layer"))
    return ValidationLayer::Off;
  return options.has("--may-skip") ? ValidationLayer::IfInstalled : ValidationLayer::Required;
}

/// A failure without its places, names and values, so that reduction keeps to one fault.
std::string kindOfFault(llvm::StringRef fault) {
  std::string kind = fault.take_until([](char c) { return c == '\n' || c == '['; }).str();
  kind += fault.split("error: ").second.take_until([](char c) { return c == '\n' || c == '\''; });
  llvm::erase_if(kind, llvm::isDigit);
  return kind;
}

bool isRefusal(llvm::StringRef fault) {
  return fault.starts_with("it does not compile") || fault.starts_with("the output is not valid");
}

/// Checks items on one target. Its runner is opened on first use, in the process that isolates the tests.
class Checker {
public:
  Checker(const CommandLine &options, std::string target, const std::optional<RunnerProgram> &program)
      : target(std::move(target)), validators{HLSLC_TEST_PREFIX "/bin/spirv-val", options.text("--dxv")},
        damageCount(options.number("--damage", 0)), firstSeed(options.number("--seed", 0)),
        debugs(options.has("--debug")), layer(layerOf(options)),
        lacks(program ? program->lacks : lacksOf(options)),
        runner(program ? program->createRunner() : nullptr) {
    if (options.has("--compiler"))
      outside = std::make_unique<OutsideCompiler>(options.text("--compiler"));
  }

  std::string check(const Item &item) {
    const Seed *seed = std::get_if<Seed>(&item.content);
    if (!seed)
      return check(std::get<Case>(item.content), item.path, outside.get());
    if (debugs && !seed->isPipeline && target == "dxil")
      return checkWatched(watchedProgram(seed->number, lacks), *compiler, validators);
    return checkGenerated(generate(*seed));
  }

  std::string generate(Seed seed) const {
    return seed.isPipeline ? randomPipeline(seed.number, pipelineOptions())
                           : randomProgram(seed.number, lacks);
  }

  /// Finds whose fault it is that a mixed pipeline fails, by giving all its stages to each compiler in turn.
  std::string blame(const std::string &text, const std::string &fault) {
    if (fault.empty() || fault.starts_with(SkipPrefix) || fault.starts_with(LackPrefix))
      return fault;
    Case test = llvm::cantFail(parseCaseFile(text)).front();
    if (std::exchange(test.outsideStages, {}).empty())
      return fault;
    const auto alone = [&](Compiler *other) {
      return runIsolated([&] { return check(test, "random.hlsl", other); });
    };
    if (const std::string own = alone(nullptr); !own.empty())
      return "with hlslc alone: " + own;
    if (isRefusal(fault))
      return OtherRefuses.str() + ": " + fault;
    const std::string other = alone(outside.get());
    if (other.empty() || isRefusal(other))
      return "the compilers disagree: " + fault;
    return OtherIsWrong.str() + ": " + other;
  }

  std::string reduce(Seed seed) {
    const auto kindOf = [&](const std::string &text) {
      return kindOfFault(blame(text, runIsolated([&] { return checkGenerated(text); })));
    };
    const std::string kind = kindOf(generate(seed));
    if (kind.empty())
      return generate(seed);
    const auto stillFails = [&](const std::string &text) { return kindOf(text) == kind; };
    return seed.isPipeline ? reduceRandomPipeline(seed.number, pipelineOptions(), stillFails)
                           : reduceRandomProgram(seed.number, stillFails, lacks);
  }

private:
  PipelineOptions pipelineOptions() const {
    return {.isVulkan = target == "spirv", .isMixed = outside != nullptr};
  }

  std::string checkGenerated(const std::string &text) {
    return check(llvm::cantFail(parseCaseFile(text)).front(), "random.hlsl", outside.get());
  }

  std::string check(const Case &test, llvm::StringRef path, Compiler *other) {
    if (llvm::Error error = runner ? llvm::Error::success() : createRunner(target, layer).moveInto(runner))
      return llvm::toString(std::move(error));
    if (const std::string fault = debugs && !damageCount ? checkSameCode(test, path, *compiler, *runner) : "";
        !fault.empty())
      return fault;
    const Case &given = debugs ? withDebugInfo(test, target) : test;
    return damageCount ? compileDamaged(given, path)
                       : checkCase(given, path, {*compiler, other}, *runner, validators);
  }

  /// The only way to fail is to crash or hang, which leaves the text at fault in the temporary folder.
  std::string compileDamaged(const Case &test, llvm::StringRef path) {
    for (const EntryPoint &entry : entryPointsOf(test)) {
      for (const char *form : {"-emit-ir", "-emit-unoptimized-ir"}) {
        std::vector<std::string> flags = flagsFor(test, entry, *runner);
        flags.push_back(form);
        const Compiled ir = compiler->compile(path, test.source, flags);
        for (uint32_t index = 0; ir.succeeded && index < damageCount; ++index) {
          const std::string text = damageIr(ir.code, llvm::xxh3_64bits(test.source) + firstSeed + index);
          const TemporaryFile evidence(text, "hir");
          compiler->compile(evidence.path(), text, {"-target", target});
        }
      }
    }
    return "";
  }

  const std::string target;
  const Validators validators;
  const uint32_t damageCount, firstSeed;
  const bool debugs;
  const ValidationLayer layer;
  const Lacks lacks;
  std::unique_ptr<Compiler> compiler = std::make_unique<BuiltInCompiler>();
  std::unique_ptr<Compiler> outside;
  std::unique_ptr<Runner> runner;
};

class Suite {
public:
  explicit Suite(const CommandLine &options) : options(options) {}

  void addFiles(llvm::ArrayRef<std::string> paths) {
    for (FoundCase &found : findCases(paths, HLSLC_CASES, options.text("--filter"), options.text("--target")))
      if (found.fault.empty())
        items.push_back({found.name, found.path, std::move(found.test)});
      else
        report(found.name, found.fault);
  }

  void addLinks(uint32_t count) {
    for (uint64_t first = options.number("--seed", 0), seed = first; seed < first + count; ++seed)
      items.push_back({fmt::format("link {}", seed), "random.hlsl",
                       llvm::cantFail(parseCaseFile(randomLink(seed))).front()});
  }

  void addSeeds(uint32_t count, bool arePipelines) {
    for (uint64_t first = options.number("--seed", 0), seed = first; seed < first + count; ++seed)
      items.push_back(
          {fmt::format("{} {}", arePipelines ? "pipeline" : "program", seed), "", Seed{seed, arePipelines}});
  }

  void run(const std::string &target, const std::optional<RunnerProgram> &program) {
    std::vector<const Item *> chosen;
    for (const Item &item : items)
      if (item.appliesTo(target))
        chosen.push_back(&item);
    Checker checker(options, target, program);
    runIsolated(
        chosen.size(), [&](size_t index) { return checker.check(*chosen[index]); },
        [&](size_t index, const std::string &fault) {
          const Seed *seed = fault.empty() ? nullptr : std::get_if<Seed>(&chosen[index]->content);
          report(chosen[index]->name + " on " + target,
                 seed ? checker.blame(checker.generate(*seed), fault) : fault);
        });
  }

  int finish() const {
    fmt::print("{} passed, {} failed", passed, failed);
    for (const auto &[reason, count] : excused)
      fmt::print(", {} {}", count, reason.str());
    fmt::print("\n");
    return failed == 0 && passed != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }

private:
  void report(const std::string &name, llvm::StringRef fault) {
    const bool isSkipped =
        fault.consume_front(LackPrefix) || (options.has("--may-skip") && fault.consume_front(SkipPrefix));
    llvm::StringRef excuse = isSkipped ? "skipped" : "";
    for (llvm::StringRef reason : {OtherRefuses, OtherIsWrong})
      if (fault.starts_with(reason))
        excuse = reason;
    ++(fault.empty() ? passed : excuse.empty() ? failed : excused[excuse]);
    if (!fault.empty())
      fmt::print("{} {}: {}\n", excuse.empty() ? "FAIL" : "SKIP", name, fault.rtrim().str());
    std::fflush(stdout);
  }

  const CommandLine &options;
  std::vector<Item> items;
  unsigned passed = 0, failed = 0;
  std::map<llvm::StringRef, unsigned> excused;
};

} // namespace

int main(int argc, char **argv) {
  const CommandLine options(argc, argv, Usage);
  // The expected values assume lavapipe, with waves of eight whatever the processor's vector width.
  setenv("VK_DRIVER_FILES", HLSLC_VULKAN_DRIVER, /*overwrite=*/false);
  setenv("VK_ADD_LAYER_PATH", HLSLC_TEST_PREFIX "/share/vulkan/explicit_layer.d", /*overwrite=*/false);
  setenv("LP_NATIVE_VECTOR_WIDTH", "256", /*overwrite=*/false);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", /*overwrite=*/false);

  std::vector<std::string> targets = options.all("--target");
  if (targets.empty())
    targets.assign(runnerTargets().begin(), runnerTargets().end());
  std::optional<RunnerProgram> program;
  if (options.has("--runner"))
    program = RunnerProgram::from(options, options.all("--flag"));
  for (const std::string &target : targets)
    if (const std::string problem = program ? "" : probeRunner(target, layerOf(options)); !problem.empty())
      options.fail(problem);
  const bool isRandom = options.has("--random") || options.has("--pipelines");
  if (options.has("--print") && options.has("--links")) {
    fmt::print("{}", randomLink(options.number("--seed", 0)));
    return EXIT_SUCCESS;
  }
  if (options.has("--print") || options.has("--reduce")) {
    if (!isRandom)
      options.fail("--print and --reduce need --random or --pipelines, to say what the seed stands for");
    Checker checker(options, targets.front(), program);
    const Seed seed{options.number("--seed", 0), options.has("--pipelines")};
    if (options.has("--debug") && options.has("--print") && !seed.isPipeline) {
      const WatchedProgram watched = watchedProgram(seed.number, lacksOf(options));
      fmt::print("{}{}", watched.caseFile, printSightings(watched.probes));
      return EXIT_SUCCESS;
    }
    fmt::print("{}", options.has("--reduce") ? checker.reduce(seed) : checker.generate(seed));
    return EXIT_SUCCESS;
  }

  Suite suite(options);
  const bool runsAll = options.operands.empty() && !isRandom && !options.has("--links");
  suite.addFiles(runsAll ? std::vector<std::string>{HLSLC_CASES} : options.operands);
  suite.addLinks(options.number("--links", 0));
  suite.addSeeds(options.number("--random", 0), /*arePipelines=*/false);
  suite.addSeeds(options.number("--pipelines", 0), /*arePipelines=*/true);
  for (const std::string &target : targets)
    suite.run(target, program);
  return suite.finish();
}
