#include "runtime-tests/benchmark/benchmark.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <fmt/core.h>

using namespace hlslc::benchmark;
using llvm::createStringError;

namespace {

constexpr const char *usage = R"(Usage: hlslc-benchmark compile|edit|growth|run [options]

  compile            CPU time, peak memory and code size beside another compiler
  edit               Time from an edit to its diagnostics in the 10 largest shaders, beside DXC's parse
  growth             Time and memory for ten times the input
  run                Run time of both compilers' SPIR-V on the Vulkan device, for the project's shaders

  --other PROGRAM    A compiler that takes DXC's flags (default: dxc)
  --hlslc PROGRAM    The hlslc to measure (default: the one beside this program)
  --manifest FILE    Shaders for `compile` and `edit`, in place of the project's own; may be repeated
  --sources DIR      Where a manifest's files are (default: beside it)
  --every N          Take each Nth line of a manifest
  --runs N           Keep the best of N runs (default: 3)
  --scale N          For `run`: dispatch N times as many groups, to fill a GPU (default: 1)
  --debug            Make debug builds: -Od, with all debug information
  --rows             Print each compile's figures too
)";

struct Arguments {
  Settings settings{.other = "dxc"};
  std::vector<std::string> manifests;
  std::string sources;
  unsigned every = 1;
  bool debugs = false;
};

llvm::Error parse(llvm::ArrayRef<char *> words, Arguments &arguments) {
  while (!words.empty()) {
    llvm::StringRef flag = words.consume_front();
    if (flag == "--rows" || flag == "--debug") {
      (flag == "--rows" ? arguments.settings.rows : arguments.debugs) = true;
      continue;
    }
    unsigned *count = llvm::StringSwitch<unsigned *>(flag)
                          .Case("--every", &arguments.every)
                          .Case("--runs", &arguments.settings.runs)
                          .Case("--scale", &arguments.settings.scale)
                          .Default(nullptr);
    if (!count && !llvm::is_contained({"--other", "--hlslc", "--manifest", "--sources"}, flag))
      return createStringError("unknown option '" + flag + "'");
    if (words.empty())
      return createStringError(flag + " needs a value");
    std::string value = words.consume_front();
    if (flag == "--other")
      arguments.settings.other = value;
    else if (flag == "--hlslc")
      arguments.settings.hlslc = value;
    else if (flag == "--manifest")
      arguments.manifests.push_back(value);
    else if (flag == "--sources")
      arguments.sources = value;
    else if (!llvm::to_integer(value, *count) || *count == 0)
      return createStringError(flag + " needs a number from 1 up");
  }
  return llvm::Error::success();
}

void makeDebugBuild(Compile &compile) {
  compile.flags.emplace_back("-Od");
  if (compile.target == "spirv")
    compile.flags.emplace_back("-fspv-debug=vulkan-with-source");
  else
    compile.flags.insert(compile.flags.end(), {"-Zi", "-Qembed_debug"});
}

/// Compilers run in other folders, so their paths must be absolute.
llvm::Error locate(std::string &program) {
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program);
  if (!found || !llvm::sys::fs::can_execute(*found))
    return createStringError("cannot find the program '" + program + "'");
  llvm::SmallString<128> path(*found);
  llvm::sys::fs::make_absolute(path);
  program = path.str();
  return llvm::Error::success();
}

llvm::Expected<bool> run(llvm::StringRef mode, llvm::ArrayRef<char *> words) {
  Arguments arguments;
  Settings &settings = arguments.settings;
  settings.hlslc =
      llvm::sys::path::parent_path(llvm::sys::fs::getMainExecutable("", nullptr)).str() + "/hlslc";
  if (llvm::Error error = parse(words, arguments))
    return error;
  if (llvm::Error error = locate(settings.hlslc))
    return error;
  if (mode == "growth")
    return measureGrowth(settings);
  if (llvm::Error error = locate(settings.other))
    return error;

  if (mode == "run" && !arguments.manifests.empty())
    return createStringError(
        "`run` knows the inputs of the project's own shaders only, and takes no --manifest");
  if (arguments.manifests.empty())
    arguments.manifests.emplace_back(HLSLC_BENCHMARK_SHADERS "/manifest.jsonl");
  for (llvm::StringRef manifest : arguments.manifests) {
    llvm::StringRef beside = manifest.contains('/') ? llvm::sys::path::parent_path(manifest) : ".";
    auto compiles =
        readManifest(manifest, arguments.sources.empty() ? beside : arguments.sources, arguments.every);
    if (!compiles)
      return compiles.takeError();
    if (arguments.debugs)
      llvm::for_each(*compiles, makeDebugBuild);
    llvm::append_range(settings.compiles, *compiles);
  }
  if (mode == "edit")
    return measureEdits(settings);
  return mode == "run" ? compareRunTimes(settings) : compareCompilers(settings);
}

} // namespace

int main(int argc, char **argv) {
  llvm::StringRef mode = argc > 1 ? argv[1] : "";
  if (!llvm::is_contained({"compile", "edit", "growth", "run"}, mode)) {
    fmt::print("{}", usage);
    return mode == "--help" ? 0 : 1;
  }
  llvm::Expected<bool> succeeded = run(mode, {argv + 2, argv + argc});
  if (!succeeded) {
    fmt::print(stderr, "error: {}\n", llvm::toString(succeeded.takeError()));
    return 1;
  }
  return *succeeded ? 0 : 1;
}
