#include "driver/cli/batch.h"

#include "driver/cli/output_files.h"
#include "driver/options/command_files.h"
#include "driver/os/compile_stack.h"
#include "driver/os/interrupts.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/start_up.h"
#include "driver/os/streams.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <shared_mutex>

namespace hlslc::cli {

namespace {

using Clock = std::chrono::steady_clock;

struct BatchJob {
  unsigned line = 0;
  std::vector<std::string> arguments;
  bool finished = false;
  bool succeeded = false;
  std::string input;
  std::string messages;
  /// In place of `messages`, if the batch writes one log for all its jobs.
  std::vector<lex::Diagnostic> diagnostics;
  std::string printed;
  std::vector<std::string> outputFiles;
};

class Batch {
public:
  explicit Batch(const driver::BatchRequest &request) : request(request) {}

  bool run();

private:
  bool readJobs();
  void work();
  void runJob(BatchJob &job);
  [[noreturn]] void stopOutOfMemory();
  void finish(BatchJob &job, driver::Result &result);
  void warnOfSharedOutputs(BatchJob &job);
  void showProgress();
  void clearProgress();
  void stopOnInterrupt();
  bool summarize();

  const driver::BatchRequest &request;
  const Clock::time_point start = Clock::now();
  const bool writesLog = request.format == lex::MessageFormat::Sarif;
  const bool onTerminal = !writesLog && driver::isTerminal(llvm::sys::fs::getStderrHandle());
  const bool prefersColor = standardErrorTakesColor();
  lex::DiskFiles files;
  std::vector<BatchJob> jobs;
  std::atomic<size_t> nextToRun = 0;

  /// Shared while a job writes its files, and taken for good by an interrupt.
  std::shared_mutex writing;
  std::atomic<bool> interrupted = false;

  /// Guards the terminal and the counts.
  std::mutex reporting;
  size_t nextToReport = 0;
  size_t finished = 0;
  size_t failed = 0;
  bool canPrint = true;
  /// The line of the first job that names each output file.
  llvm::StringMap<unsigned> firstWriters;
  Clock::time_point lastProgress;
};

bool Batch::readJobs() {
  auto lines =
      driver::readCommandFile(files, request.file == "-" ? "/dev/stdin" : request.file, "the batch file ");
  if (!lines) {
    writeStandardError(lex::render(lex::placelessError("command-line", llvm::toString(lines.takeError())),
                                   {request.format}));
    return false;
  }
  if (lines->empty() && !writesLog)
    writeStandardError(fmt::format("hlslc: note: the batch file '{}' has no jobs\n", request.file));
  for (const driver::CommandFileLine &line : *lines) {
    jobs.push_back({line.number, request.commonArguments});
    llvm::append_range(jobs.back().arguments, line.words);
  }
  return true;
}

void Batch::work() {
  for (size_t index; !interrupted && (index = nextToRun++) < jobs.size();)
    runJob(jobs[index]);
}

void Batch::runJob(BatchJob &job) {
  driver::Result result = driver::compileOnThisStack(
      {.arguments = std::move(job.arguments), .files = &files, .prefersColor = prefersColor});
  if (result.isOutOfMemory)
    stopOutOfMemory();
  bool hadMemory = false;
  {
    std::shared_lock lock(writing);
    if (interrupted)
      return;
    hadMemory = driver::runWithinMemory([&] {
      result.sources.push_back(request.file);
      job.printed = writeOutputFiles(result);
    });
  }
  if (!hadMemory || !driver::runWithinMemory([&] { finish(job, result); }))
    stopOutOfMemory();
}

/// No other job can go on, as this one may have left the shared files locked.
void Batch::stopOutOfMemory() {
  interrupted = true;
  writing.lock();
  exitOutOfMemory();
}

/// Jobs are reported in the file's order, so that the log does not depend on the number of threads.
void Batch::finish(BatchJob &job, driver::Result &result) {
  for (const driver::Output &output : result.outputs)
    if (!output.path.empty() && output.path != "-" && !driver::namesDevice(output.path))
      job.outputFiles.emplace_back(llvm::sys::path::remove_leading_dotslash(output.path));
  job.succeeded = result.succeeded;
  job.input = std::move(result.input);
  if (writesLog)
    job.diagnostics = std::move(result.diagnostics);
  else
    job.messages = std::move(result.messages);

  std::lock_guard lock(reporting);
  job.finished = true;
  ++finished;
  failed += !job.succeeded;
  for (; nextToReport < jobs.size() && jobs[nextToReport].finished; ++nextToReport) {
    BatchJob &ready = jobs[nextToReport];
    warnOfSharedOutputs(ready);
    if (!ready.messages.empty() || !ready.printed.empty())
      clearProgress();
    if (!ready.messages.empty())
      writeStandardError(fmt::format("In the job at {}:{}:\n{}", request.file, ready.line, ready.messages));
    canPrint = canPrint && writeStandardOutput(std::exchange(ready.printed, {}));
  }
  showProgress();
}

void Batch::warnOfSharedOutputs(BatchJob &job) {
  for (const std::string &path : job.outputFiles) {
    unsigned first = firstWriters.try_emplace(path, job.line).first->second;
    if (first == job.line)
      continue;
    lex::Diagnostic warning = lex::placelessError(
        "output", fmt::format("the job at line {} writes '{}' too, and either may be last", first, path));
    warning.severity = lex::Severity::Warning;
    if (writesLog)
      job.diagnostics.push_back(std::move(warning));
    else
      job.messages += lex::render(warning, {});
  }
}

void Batch::showProgress() {
  constexpr size_t BarWidth = 30;
  constexpr std::chrono::milliseconds Interval(50);
  if (!onTerminal || Clock::now() - lastProgress < Interval)
    return;
  lastProgress = Clock::now();
  writeStandardError(fmt::format("\r[{:<{}}] {}/{}{}\x1b[K",
                                 std::string(BarWidth * finished / jobs.size(), '#'), BarWidth, finished,
                                 jobs.size(), failed ? fmt::format(", {} failed", failed) : ""));
}

void Batch::clearProgress() {
  if (onTerminal)
    writeStandardError("\r\x1b[K");
  lastProgress = {};
}

/// Lets the files that are being written finish, and no others start.
void Batch::stopOnInterrupt() {
  interrupted = true;
  writing.lock();
  reporting.lock();
  clearProgress();
  // Nothing is allocated, as memory may be short.
  fmt::memory_buffer text;
  fmt::format_to(fmt::appender(text), "hlslc: interrupted after {} of {} jobs\n", finished, jobs.size());
  writeStandardError({text.data(), text.size()});
}

bool Batch::summarize() {
  std::lock_guard lock(reporting);
  clearProgress();
  std::string text;
  for (const BatchJob &job : jobs)
    if (!job.succeeded)
      text += fmt::format("failed: {}:{}: {}\n", request.file, job.line, job.input);
  text += fmt::format("hlslc: {} of {} jobs succeeded and {} failed, in {:.1f} s\n", finished - failed,
                      jobs.size(), failed, std::chrono::duration<double>(Clock::now() - start).count());
  bool succeeded = failed == 0 && finished == jobs.size();
  if (writesLog) {
    std::vector<lex::Diagnostic> all;
    for (BatchJob &job : jobs)
      llvm::move(job.diagnostics, std::back_inserter(all));
    writeStandardError(lex::sarifLog(all));
  } else if (onTerminal || !succeeded) {
    writeStandardError(text);
  }
  return succeeded && canPrint;
}

bool Batch::run() {
  if (!readJobs())
    return false;
  if (!driver::beforeEndByInterrupt([this] { stopOnInterrupt(); }))
    exitOutOfMemory();
  size_t threads = request.jobs ? request.jobs : llvm::hardware_concurrency().compute_thread_count();
  // Stacks may take a quarter of the address space.
  size_t affordable = std::max<size_t>(1, driver::addressSpaceLimit() / 4 / driver::CompileStackBytes);
  if (!jobs.empty() &&
      !driver::runOnCompileStacks(std::min({threads, affordable, jobs.size()}), [this] { work(); }))
    exitOutOfMemory();
  // After an interrupt this waits for the end of the process.
  std::shared_lock lock(writing);
  return summarize();
}

} // namespace

bool runBatch(const driver::BatchRequest &request) {
  // The thread that waits for interrupts uses the batch until the process ends.
  auto *batch = new Batch(request);
  return batch->run();
}

} // namespace hlslc::cli
