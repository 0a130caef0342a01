// Runs case files on every target.
#include "driver/compile.h"
#include "runtime-tests/fuzz/damage.h"
#include "runtime-tests/harness/check.h"
#include "runtime-tests/harness/command_line.h"
#include "runtime-tests/harness/isolation.h"
#include "runtime-tests/harness/runners.h"
#include "runtime-tests/random/random_program.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <cstdlib>
#include <variant>

using namespace hlslc;
using namespace hlslc::runtime;

namespace {

constexpr llvm::StringLiteral usage = R"(usage: runtime-tests [options] [FILE or FOLDER]...
Runs the cases in the files, or all of the project's. docs/testing.md describes their format.

  --target NAME      only this target; may be repeated
  --filter TEXT      only the cases whose FILE:NAME holds the text
  --compiler PROGRAM test a program that takes DXC's flags, in place of the built-in library
  --dxv PROGRAM      also judge DXIL with Microsoft's validator
  --no-layer         run SPIR-V without Khronos's validation layer
  --may-skip         list, and do not fail, the cases that need more than the driver or the validator has
  --random COUNT     run this many random programs
  --damage COUNT     instead of running each case, compile this many edited copies of its IR: none may crash
  --seed NUMBER      the seed of the first program or edit; 0 by default
  --reduce SEED      print that random program, cut down to what fails on the first target
)";

class BuiltInCompiler : public Compiler {
public:
  bool hasExtras() const override { return true; }

  Compiled compile(llvm::StringRef path, llvm::StringRef source, std::vector<std::string> flags) override {
    flags.insert(flags.end(), {"-verify-ir", path.str()});
    const driver::Result result =
        driver::compile({.arguments = std::move(flags), .source = source, .alwaysWantObject = true});
    const auto bytes = [&](driver::OutputKind kind) {
      return result.find(kind) ? result.find(kind)->bytes : "";
    };
    return {result.succeeded, result.messages, bytes(driver::OutputKind::Object),
            bytes(driver::OutputKind::Listing)};
  }
};

/// A case from a file, or the seed of a random program, which is made only when its turn comes.
struct Item {
  std::string name;
  std::string path;
  std::variant<Case, uint64_t> content;
};

ValidationLayer layerOf(const CommandLine &options) {
  if (options.has("--no-layer"))
    return ValidationLayer::Off;
  return options.has("--may-skip") ? ValidationLayer::IfInstalled : ValidationLayer::Required;
}

std::vector<std::string> findFiles(std::vector<std::string> paths) {
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    std::error_code error;
    if (!llvm::sys::fs::is_directory(path))
      files.push_back(path);
    for (llvm::sys::fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error))
      if (entry->path().ends_with(".hlsl"))
        files.push_back(entry->path());
  }
  llvm::sort(files);
  return files;
}

/// A failure without its places, names and values, so that reduction keeps to one fault.
std::string kindOfFault(llvm::StringRef fault) {
  std::string kind = fault.take_until([](char c) { return c == '\n' || c == '['; }).str();
  kind += fault.split("error: ").second.take_until([](char c) { return c == '\n' || c == '\''; });
  llvm::erase_if(kind, llvm::isDigit);
  return kind;
}

/// Checks items on one target. Its runner is opened on first use, in the process that isolates the tests.
class Checker {
public:
  Checker(const CommandLine &options, std::string target)
      : target(std::move(target)), validators{HLSLC_TEST_PREFIX "/bin/spirv-val", options.text("--dxv")},
        damageCount(options.number("--damage", 0)), firstSeed(options.number("--seed", 0)),
        layer(layerOf(options)) {
    if (options.has("--compiler"))
      outside = std::make_unique<OutsideCompiler>(options.text("--compiler"));
  }

  std::string check(const Item &item) {
    if (const uint64_t *seed = std::get_if<uint64_t>(&item.content))
      return checkRandom(randomProgram(*seed));
    return check(std::get<Case>(item.content), item.path);
  }

  std::string reduce(uint64_t seed) {
    const auto isolated = [&](const std::string &text) {
      return runIsolated([&] { return checkRandom(text); });
    };
    const std::string kind = kindOfFault(isolated(randomProgram(seed)));
    if (kind.empty())
      return randomProgram(seed);
    return reduceRandomProgram(seed,
                               [&](const std::string &text) { return kindOfFault(isolated(text)) == kind; });
  }

private:
  std::string checkRandom(const std::string &text) {
    return check(llvm::cantFail(parseCaseFile(text)).front(), "random.hlsl");
  }

  std::string check(const Case &test, llvm::StringRef path) {
    if (llvm::Error error = runner ? llvm::Error::success() : createRunner(target, layer).moveInto(runner))
      return llvm::toString(std::move(error));
    return damageCount ? compileDamaged(test, path)
                       : checkCase(test, path, {*compiler, outside.get()}, *runner, validators);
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
  const ValidationLayer layer;
  std::unique_ptr<Compiler> compiler = std::make_unique<BuiltInCompiler>();
  std::unique_ptr<Compiler> outside;
  std::unique_ptr<Runner> runner;
};

class Suite {
public:
  explicit Suite(const CommandLine &options) : options(options) {}

  void addFile(const std::string &path) {
    const auto buffer = llvm::MemoryBuffer::getFile(path);
    if (!buffer)
      options.fail("cannot read '" + path + "': " + buffer.getError().message());
    llvm::Expected<std::vector<Case>> cases = parseCaseFile((*buffer)->getBuffer());
    if (!cases)
      return report(path, "line " + llvm::toString(cases.takeError()));
    llvm::StringRef file = path;
    file.consume_front(HLSLC_CASES "/");
    for (Case &test : *cases)
      if (std::string name = file.str() + (test.name.empty() ? "" : ":" + test.name);
          llvm::StringRef(name).contains(options.text("--filter")))
        items.push_back({name, path, std::move(test)});
  }

  void addRandom(uint64_t seed) { items.push_back({"seed " + std::to_string(seed), "", seed}); }

  void run(const std::string &target) {
    std::vector<const Item *> chosen;
    for (const Item &item : items)
      if (const Case *test = std::get_if<Case>(&item.content);
          !test || (test->appliesTo(target) && hasProfile(target, entryPointsOf(*test).front().profile)))
        chosen.push_back(&item);
    Checker checker(options, target);
    runIsolated(
        chosen.size(), [&](size_t index) { return checker.check(*chosen[index]); },
        [&](size_t index, const std::string &fault) {
          report(chosen[index]->name + " on " + target, fault);
        });
  }

  int finish() const {
    fmt::print("{} passed, {} failed{}\n", passed, failed,
               skipped ? fmt::format(", {} skipped", skipped) : "");
    return failed == 0 && passed != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }

private:
  void report(const std::string &name, llvm::StringRef fault) {
    const bool isSkipped = options.has("--may-skip") && fault.consume_front(SkipPrefix);
    ++(fault.empty() ? passed : isSkipped ? skipped : failed);
    if (!fault.empty())
      fmt::print("{} {}: {}\n", isSkipped ? "SKIP" : "FAIL", name, fault.rtrim().str());
    std::fflush(stdout);
  }

  const CommandLine &options;
  std::vector<Item> items;
  unsigned passed = 0, failed = 0, skipped = 0;
};

} // namespace

int main(int argc, char **argv) {
  const CommandLine options(argc, argv, usage);
  // The expected values assume lavapipe, with waves of eight whatever the processor's vector width.
  setenv("VK_DRIVER_FILES", HLSLC_VULKAN_DRIVER, /*overwrite=*/false);
  setenv("VK_ADD_LAYER_PATH", HLSLC_TEST_PREFIX "/share/vulkan/explicit_layer.d", /*overwrite=*/false);
  setenv("LP_NATIVE_VECTOR_WIDTH", "256", /*overwrite=*/false);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", /*overwrite=*/false);

  std::vector<std::string> targets = options.all("--target");
  if (targets.empty())
    targets.assign(runnerTargets().begin(), runnerTargets().end());
  for (const std::string &target : targets)
    if (const std::string problem = probeRunner(target, layerOf(options)); !problem.empty())
      options.fail(problem);
  if (options.has("--reduce")) {
    fmt::print("{}", Checker(options, targets.front()).reduce(options.number("--reduce", 0)));
    return EXIT_SUCCESS;
  }

  Suite suite(options);
  const bool runsAll = options.operands.empty() && !options.has("--random");
  for (const std::string &path :
       findFiles(runsAll ? std::vector<std::string>{HLSLC_CASES} : options.operands))
    suite.addFile(path);
  for (uint64_t index = 0; index < options.number("--random", 0); ++index)
    suite.addRandom(options.number("--seed", 0) + index);
  for (const std::string &target : targets)
    suite.run(target);
  return suite.finish();
}
