#include "driver/compile.h"

#include "driver/options/command_files.h"
#include "driver/options/command_line.h"
#include "driver/options/help.h"
#include "driver/options/output_names.h"
#include "driver/os/compile_stack.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/thread_state.h"
#include "driver/pipeline/job.h"
#include "driver/shared_work.h"

#include <llvm/Support/BuryPointer.h>

namespace hlslc::driver {

bool Job::fail(const llvm::Twine &message) {
  result.diagnostics.push_back(lex::placelessError("command-line", message.str()));
  return false;
}

bool Job::check(llvm::Error error) { return !error || fail(llvm::toString(std::move(error))); }

void Job::addOutput(OutputKind kind, std::string path, std::string bytes) {
  result.outputs.push_back({kind, std::move(path), std::move(bytes)});
}

void Job::addSource(const std::string &path) {
  dependencies.push_back(path);
  result.sources.push_back(path);
}

const lex::File *Job::open(llvm::StringRef path) {
  const lex::File *file = nullptr;
  check(openNamedFile(files, path).moveInto(file));
  return file;
}

bool Job::readOptions() {
  if (!check(parseCommandLine(words, targets).moveInto(options)))
    return false;
  // DXC's older library calls give no PDB, so there a file's name does not keep the debug information.
  bool isKept = options.has("Qembed_debug") || (options.has("Fd") && !request.isDxcLibrary);
  if (!options.has("Zi") || isKept || options.has("Qstrip_debug") || options.has("recompile") ||
      !request.embedsDebugInfo || !options.targetHasOption("Qembed_debug"))
    return true;
  words.emplace_back("-Qembed_debug");
  if (!readOptions())
    return false;
  options.remarks.emplace_back("the container holds the debug information and the sources; "
                               "ask for that with -Qembed_debug, or for a PDB with -Fd");
  return true;
}

bool Job::namesCodeOutput() const {
  const OutputPaths &paths = options.paths;
  return !paths.object.empty() || !paths.listing.empty() || !paths.header.empty() ||
         !paths.reflection.empty() || !paths.rootSignature.empty() || !paths.hash.empty() ||
         !paths.privateData.empty() || (!paths.debugFile.empty() && options.targetHasOption(DebugFileOutput));
}

namespace {

bool print(Job &job, std::string text) {
  job.addOutput(OutputKind::Report, "-", std::move(text));
  return true;
}

bool handOverBatch(Job &job) {
  bool servesEditor = job.options.has("lsp");
  if (!job.options.input.empty())
    return job.fail(servesEditor ? "-lsp takes no input file; the editor opens them"
                                 : "with -batch, the input files are named in the batch file");
  BatchRequest &batch =
      job.result.batch.emplace(BatchRequest{job.options.batchFile, job.options.jobs, servesEditor});
  batch.format = job.options.style.format;
  batch.stateFile = job.options.batchStateFile;
  batch.rebuilds = job.options.rebuildsBatch;
  for (const GivenFlag &flag : job.options.given)
    if (!llvm::is_contained({"batch", "batch-state", "rebuild", "j", "lsp"}, flag.name))
      llvm::append_range(batch.commonArguments, flag.words);
  return job.fail(llvm::Twine(servesEditor ? "-lsp" : "-batch") +
                  " can only be given to the hlslc program itself");
}

bool addDependencyRule(Job &job) {
  for (const TargetRegistry::Entry &entry : job.targets.entries())
    if (entry.target == job.options.target && !entry.pluginPath.empty())
      job.result.plugins.push_back(entry.pluginPath);
  const std::string path = dependencyPath(job.options);
  if (path.empty())
    return true;
  const std::string target = dependencyTarget(job.options);
  llvm::append_range(job.dependencies, job.result.plugins);
  if (target.empty())
    return job.fail("no file is named that could be the rule's target; name one with -MT");
  job.addOutput(OutputKind::Dependencies, path, dependencyRule(target, job.dependencies));
  return true;
}

bool runOnInput(Job &job) {
  Options &options = job.options;
  std::optional<lex::File> inMemory;
  if (job.request.source) {
    job.input = &inMemory.emplace(*job.request.source);
    if (options.input.empty())
      options.input = "hlsl.hlsl"; // DXC's name for it.
  } else if (options.input.empty()) {
    return job.fail("no input file; --help lists the flags");
  } else {
    job.input = job.open(options.input == "-" ? "/dev/stdin" : options.input);
  }
  if (options.input != "-")
    job.addSource(options.input);
  job.result.input = options.input;
  if (!job.input)
    return false;
  if (options.has("recompile")) {
    job.result.inputIsBinary = true;
    return recompile(job) && addDependencyRule(job);
  }

  bool readsBinary =
      llvm::is_contained({Action::DumpBinary, Action::Restore, Action::Assemble}, options.action) ||
      (options.action == Action::Compile && options.profile.empty() &&
       containerOwner(job, job.input->bytes()));
  job.result.inputIsBinary = readsBinary;
  return (readsBinary ? runContainerCommand(job) : runPipeline(job)) && addDependencyRule(job);
}

bool runLink(Job &job) {
  for (llvm::StringRef flag :
       {"P", "layout-diff", "rootsig-define", "dumpbin", "restore", "assemble", "recompile"})
    if (job.options.has(flag))
      return job.fail("-link and -" + flag + " cannot be used together");
  if (job.request.source)
    return job.fail("-link takes the names of libraries, and no source");
  const lex::File noSource("");
  job.input = &noSource;
  job.result.input = job.options.input;
  job.result.inputIsBinary = true;
  return runPipeline(job) && addDependencyRule(job);
}

bool run(Job &job) {
  if (job.request.isDxcLibrary)
    job.words = job.request.arguments;
  else if (!job.check(
               expandResponseFiles(job.request.arguments, job.files, job.dependencies).moveInto(job.words)))
    return false;
  job.result.sources = job.dependencies;
  job.result.hasBadArguments = !job.readOptions();
  if (job.result.hasBadArguments) {
    if (llvm::is_contained(job.words, "-fdiagnostics-format=sarif"))
      job.options.style.format = lex::MessageFormat::Sarif;
    return false;
  }
  job.result.wantsWideText = job.options.wantsWideText;
  if (job.options.wantsWideText && !job.request.isDxcLibrary)
    return job.fail("text is written as UTF-8; only the dxcompiler library takes another -encoding");
  // A script's unset variable must not turn an output off. To a library, the name is only a label.
  if (!job.options.flagWithEmptyFile.empty() && !job.request.alwaysWantObject)
    return job.fail("the flag '-" + job.options.flagWithEmptyFile + "' is given an empty file name");

  if (job.options.action == Action::Help)
    return print(job, helpText(job.targets, job.options.helpFormat));
  if (job.options.action == Action::Version)
    return print(
        job, (job.request.isNamedDxc ? "libdxcompiler.so: " + dxcVersionText() : versionText().str()) + "\n");
  if (job.options.action == Action::ListPasses)
    return print(job, passList(job.targets));
  if (job.options.action == Action::ListTargets)
    return print(job, targetList(job.targets));
  if (job.options.has("batch") || job.options.has("lsp"))
    return handOverBatch(job);
  return job.options.links ? runLink(job) : runOnInput(job);
}

std::string listOf(llvm::ArrayRef<Output> outputs) {
  std::string list;
  for (const Output &output : outputs)
    if (namesFile(output.path))
      list += output.path + "\n";
  return list;
}

Result compileWith(const Request &request, Meter &meter, FrontEndCache *cache) {
  Result result;
  lex::DiskFiles disk;
  Job job{request, request.files ? *request.files : disk, result, meter, cache};
  result.succeeded = run(job);

  const OutputPaths &paths = job.options.paths;
  if (!result.succeeded)
    llvm::erase_if(result.outputs, [](const Output &output) { return output.kind != OutputKind::Report; });
  else if (!paths.timeTrace.empty())
    job.addOutput(OutputKind::TimeTrace, paths.timeTrace, job.trace.json());
  // With no input, the file after -Fe may well be the shader.
  if (!paths.messages.empty() && !result.input.empty())
    job.addOutput(OutputKind::Messages, paths.messages, lex::render(result.diagnostics, job.options.style));
  if (result.succeeded && !paths.outputList.empty())
    job.addOutput(OutputKind::OutputList, paths.outputList, listOf(result.outputs));
  result.style = job.options.style;
  result.style.hasColor = job.options.wantsColor.value_or(request.prefersColor);
  result.messages = lex::render(result.diagnostics, result.style);
  return result;
}

/// Nothing if a compile by itself might differ: an error may suggest any name that has been read, and
/// optional work gives way as the meter runs low.
std::optional<Result> compileWithSharing(const Request &request, Meter &meter) {
  std::unique_ptr<FrontEndCache> cache = request.shared->borrowCache();
  Result result = compileWith(request, meter, cache.get());
  request.shared->giveBack(std::move(cache));
  if (!result.succeeded || meter.bytesLeft() < Meter::MaxBytes / 8 * 7)
    return std::nullopt;
  return result;
}

} // namespace

const Output *Result::find(OutputKind kind) const {
  auto found = llvm::find_if(outputs, [&](const Output &output) { return output.kind == kind; });
  return found == outputs.end() ? nullptr : &*found;
}

Result compileOnThisStack(const Request &request) {
  resetThreadState();
  Result result;
  std::unique_ptr<Meter> meter;
  result.isOutOfMemory = !runWithinMemory([&] {
    meter = std::make_unique<Meter>();
    if (request.shared) {
      if (std::optional<Result> shared = compileWithSharing(request, *meter))
        return void(result = std::move(*shared));
      meter = std::make_unique<Meter>();
    }
    result = compileWith(request, *meter, nullptr);
  });
  if (request.skipCleanup)
    llvm::BuryPointer(std::move(meter));
  return result;
}

Result compile(const Request &request) {
  Result result{.isOutOfMemory = true};
  runOnCompileStacks(1, [&] { result = compileOnThisStack(request); });
  return result;
}

llvm::StringRef versionText() { return "hlslc " HLSLC_VERSION; }

std::string dxcVersionText() {
  return "1." + std::to_string(DxcMinorVersion) + " (" + versionText().str() + ")";
}

} // namespace hlslc::driver
