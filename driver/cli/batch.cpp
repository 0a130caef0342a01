#include "driver/cli/batch.h"

#include "driver/cli/batch_state.h"
#include "driver/cli/job_order.h"
#include "driver/cli/output_files.h"
#include "driver/options/command_files.h"
#include "driver/options/command_line.h"
#include "driver/options/output_names.h"
#include "driver/options/permutations.h"
#include "driver/os/compile_stack.h"
#include "driver/os/interrupts.h"
#include "driver/os/out_of_memory.h"
#include "driver/os/start_up.h"
#include "driver/os/streams.h"
#include "driver/shared_work.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/xxhash.h>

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
  /// Which of its line's permutations it is.
  std::string label;
  bool finished = false;
  bool succeeded = false;
  bool wasUpToDate = false;
  std::string input;
  std::vector<ShownMessage> messages;
  /// In place of `messages`, if the batch writes one log for all its jobs.
  std::vector<lex::Diagnostic> diagnostics;
  std::string printed;
  std::vector<std::string> outputFiles;
};

uint64_t identityOf(const lex::Diagnostic &diagnostic) {
  if (diagnostic.severity != lex::Severity::Warning)
    return 0;
  lex::Diagnostic alone = diagnostic;
  alone.includes.clear();
  for (lex::Message &note : alone.notes)
    note = {};
  // A key of a DenseMap may not have all its bits set.
  return llvm::xxh3_64bits(lex::render(alone, {})) >> 1 | 1;
}

std::vector<ShownMessage> messagesOf(llvm::ArrayRef<lex::Diagnostic> diagnostics,
                                     const lex::MessageStyle &style) {
  if (style.format == lex::MessageFormat::Sarif)
    return {{lex::render(diagnostics, style)}};
  std::vector<ShownMessage> messages;
  for (const lex::Diagnostic &each : diagnostics)
    messages.push_back({lex::render(each, style), identityOf(each)});
  return messages;
}

/// None if the flags are wrong, which the job will say.
std::vector<std::string> outputsNamedBy(llvm::ArrayRef<std::string> arguments, lex::FileProvider &files) {
  std::vector<std::string> filesRead;
  const auto words = llvm::expectedToOptional(driver::expandResponseFiles(arguments, files, filesRead));
  driver::TargetRegistry targets;
  const auto options =
      words ? llvm::expectedToOptional(driver::parseCommandLine(*words, targets)) : std::nullopt;
  return options ? driver::namedOutputFiles(*options) : std::vector<std::string>();
}

class Batch {
public:
  explicit Batch(const driver::BatchRequest &request) : request(request) {}

  bool run();

private:
  bool readJobs();
  std::string addJob(unsigned line, driver::Permutation permutation);
  void work();
  void runJob(BatchJob &job, JobOrder::Files &view);
  [[noreturn]] void stopOutOfMemory();
  void takeResult(BatchJob &job, driver::Result &result);
  void remember(const BatchJob &job, const driver::Result &result, std::vector<const Fact *> facts);
  void finish(BatchJob &job);
  std::string nameOf(const BatchJob &job) const;
  /// Whether an earlier job has shown the warning.
  bool isRepeat(uint64_t identity, const BatchJob &job) {
    return identity && shownWarnings.try_emplace(identity, &job).first->second != &job;
  }
  void saveState();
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
  driver::SharedWork shared;
  std::optional<BatchState> state;
  std::vector<BatchJob> jobs;
  JobOrder order{files};

  /// Shared while a job writes its files, and taken for good by an interrupt.
  std::shared_mutex writing;
  std::atomic<bool> interrupted = false;

  /// Guards the terminal and the counts.
  std::mutex reporting;
  size_t nextToReport = 0;
  size_t finished = 0;
  size_t failed = 0;
  size_t upToDate = 0;
  llvm::DenseMap<uint64_t, const BatchJob *> shownWarnings;
  bool canPrint = true;
  /// The first job that names each output file.
  llvm::StringMap<const BatchJob *> firstWriters;
  Clock::time_point lastProgress;
};

bool Batch::readJobs() {
  auto lines =
      driver::readCommandFile(files, request.file == "-" ? "/dev/stdin" : request.file, "the batch file ");
  auto refuse = [&](const std::string &text) {
    writeStandardError(lex::render(lex::placelessError("command-line", text), {request.format}));
    return false;
  };
  if (!lines)
    return refuse(llvm::toString(lines.takeError()));
  if (lines->empty() && !writesLog)
    writeStandardError(fmt::format("hlslc: note: the batch file '{}' has no jobs\n", request.file));
  for (const driver::CommandFileLine &line : *lines) {
    std::vector<std::string> words = request.commonArguments;
    llvm::append_range(words, line.words);
    auto permutations = driver::expandPermutations(words, files);
    if (!permutations)
      return refuse(
          fmt::format("{}:{}: {}", request.file, line.number, llvm::toString(permutations.takeError())));
    for (driver::Permutation &each : *permutations)
      if (const std::string problem = addJob(line.number, std::move(each)); !problem.empty())
        return refuse(fmt::format("{}:{}: {}", request.file, line.number, problem));
  }
  if (!request.stateFile.empty())
    state.emplace(request.stateFile, request.rebuilds);
  else if (llvm::sys::fs::is_regular_file(request.file) && !driver::namesDevice(request.file))
    state.emplace(request.file + ".state", request.rebuilds);
  return true;
}

/// Returns why the job cannot run, or nothing.
std::string Batch::addJob(unsigned line, driver::Permutation permutation) {
  jobs.push_back({line, std::move(permutation.words), std::move(permutation.label)});
  order.addJob(line);
  for (const std::string &path : outputsNamedBy(jobs.back().arguments, files))
    if (const std::optional<size_t> other = order.addOutput(path); other && jobs[*other].line == line)
      return fmt::format("the permutations {} and {} would both write '{}'", jobs[*other].label,
                         jobs.back().label, path);
  return "";
}

void Batch::work() {
  driver::tuneThreadHeap();
  for (std::optional<size_t> index; !interrupted && (index = order.take());) {
    JobOrder::Files view(order, *index);
    runJob(jobs[*index], view);
    auto passOn = [&] {
      if (view.awaited)
        return order.postpone(*index, *view.awaited);
      order.finish(*index, jobs[*index].succeeded);
      finish(jobs[*index]);
    };
    if (!interrupted && !driver::runWithinMemory(passOn))
      stopOutOfMemory();
  }
}

void Batch::runJob(BatchJob &job, JobOrder::Files &view) {
  std::optional<FinishedJob> earlier;
  if (state && !driver::runWithinMemory([&] { earlier = state->findUpToDate(job.arguments, view); }))
    stopOutOfMemory();
  // Only running the job tells whether it still needs a file that it read last time.
  if (!std::exchange(view.awaited, std::nullopt) && earlier) {
    job.succeeded = job.wasUpToDate = true;
    job.messages = std::move(earlier->messages);
    job.outputFiles = std::move(earlier->outputFiles);
    return;
  }
  std::optional<WatchedFiles> watched;
  lex::FileProvider *provider = &view;
  if (state)
    provider = &watched.emplace(view, *state);
  driver::Result result;
  bool hadMemory = driver::runWithinMemory([&] {
    result = driver::compileOnThisStack(
        {.arguments = job.arguments, .files = provider, .shared = &shared, .prefersColor = prefersColor});
  });
  if (!hadMemory || result.isOutOfMemory)
    stopOutOfMemory();
  if (view.awaited)
    return;
  {
    std::shared_lock lock(writing);
    if (interrupted)
      return;
    hadMemory = driver::runWithinMemory([&] {
      result.sources.push_back(request.file);
      job.printed = writeOutputFiles(result, Writing::ForBatch);
      takeResult(job, result);
      if (watched)
        remember(job, result, std::move(watched->facts));
    });
  }
  if (!hadMemory)
    stopOutOfMemory();
}

/// No other job can go on, as this one may have left the shared files locked.
void Batch::stopOutOfMemory() {
  interrupted = true;
  writing.lock();
  exitOutOfMemory();
}

void Batch::takeResult(BatchJob &job, driver::Result &result) {
  for (const driver::Output &output : result.outputs)
    if (!output.path.empty() && output.path != "-" && !driver::namesDevice(output.path))
      job.outputFiles.emplace_back(llvm::sys::path::remove_leading_dotslash(output.path));
  job.succeeded = result.succeeded;
  job.input = std::move(result.input);
  if (writesLog)
    job.diagnostics = std::move(result.diagnostics);
  else
    job.messages = messagesOf(result.diagnostics, result.style);
}

/// A job runs every time if it prints or writes to a stream, or has messages that cannot be shown again as
/// they are.
void Batch::remember(const BatchJob &job, const driver::Result &result, std::vector<const Fact *> facts) {
  const size_t outputs =
      llvm::count_if(result.outputs, [](const driver::Output &each) { return !each.path.empty(); });
  if (!job.succeeded || outputs == 0 || outputs != job.outputFiles.size() || !job.diagnostics.empty() ||
      job.input == "-")
    return;
  for (llvm::ArrayRef<std::string> paths : {llvm::ArrayRef(job.outputFiles), llvm::ArrayRef(result.plugins)})
    for (const std::string &path : paths)
      facts.push_back(state->observe(Fact::Kind::Stamp, path, files));
  llvm::sort(facts, [](const Fact *a, const Fact *b) { return a != b && *a < *b; });
  facts.erase(llvm::unique(facts), facts.end());
  FinishedJob finishedJob{std::move(facts), {}, job.outputFiles};
  lex::MessageStyle plain = result.style;
  plain.hasColor = false;
  if (!writesLog)
    finishedJob.messages = messagesOf(result.diagnostics, plain);
  state->remember(job.arguments, std::move(finishedJob));
}

std::string Batch::nameOf(const BatchJob &job) const {
  return fmt::format("{}:{}{}{}", request.file, job.line, job.label.empty() ? "" : " with ", job.label);
}

/// Jobs are reported in the file's order, so that the log does not depend on the number of threads.
void Batch::finish(BatchJob &job) {
  std::lock_guard lock(reporting);
  job.finished = true;
  ++finished;
  failed += !job.succeeded;
  upToDate += job.wasUpToDate;
  for (; nextToReport < jobs.size() && jobs[nextToReport].finished; ++nextToReport) {
    BatchJob &ready = jobs[nextToReport];
    warnOfSharedOutputs(ready);
    std::string messages;
    for (const ShownMessage &message : std::exchange(ready.messages, {}))
      if (!isRepeat(message.identity, ready))
        messages += message.text;
    std::erase_if(ready.diagnostics,
                  [&](const lex::Diagnostic &each) { return isRepeat(identityOf(each), ready); });
    if (!messages.empty() || !ready.printed.empty())
      clearProgress();
    if (!messages.empty())
      writeStandardError(fmt::format("In the job at {}:\n{}", nameOf(ready), messages));
    canPrint = canPrint && writeStandardOutput(std::exchange(ready.printed, {}));
  }
  showProgress();
}

void Batch::warnOfSharedOutputs(BatchJob &job) {
  auto warn = [&](const std::string &text) {
    lex::Diagnostic warning = lex::placelessError("output", text);
    warning.severity = lex::Severity::Warning;
    if (writesLog)
      job.diagnostics.push_back(std::move(warning));
    else
      job.messages.push_back({lex::render(warning, {})});
  };
  for (const std::string &path : job.outputFiles)
    if (const BatchJob *first = firstWriters.try_emplace(path, &job).first->second; first != &job)
      warn(fmt::format("the job at line {} writes '{}' too, and either may be last", first->line, path));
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

/// A batch file may lie in a folder that cannot be written, and its jobs have succeeded all the same.
void Batch::saveState() {
  driver::Result result{.sources = {request.file}};
  if (llvm::Error error = state->save().moveInto(result.outputs.emplace_back()))
    result.diagnostics.push_back(lex::placelessError("output", llvm::toString(std::move(error))));
  else
    writeOutputFiles(result, Writing::ForBatch);
  if (!result.diagnostics.empty() && !writesLog)
    writeStandardError(
        fmt::format("hlslc: note: every job will run again next time, as the batch {}; -batch-state names "
                    "another file\n",
                    result.diagnostics.front().text));
}

bool Batch::summarize() {
  std::lock_guard lock(reporting);
  clearProgress();
  std::string text;
  for (const BatchJob &job : jobs)
    if (!job.succeeded)
      text += fmt::format("failed: {}: {}\n", nameOf(job), job.input);
  text += fmt::format("hlslc: {} of {} jobs succeeded and {} failed, in {:.1f} s{}\n", finished - failed,
                      jobs.size(), failed, std::chrono::duration<double>(Clock::now() - start).count(),
                      upToDate ? fmt::format("; {} were up to date", upToDate) : "");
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
  if (state && !jobs.empty())
    saveState();
  return summarize();
}

} // namespace

bool runBatch(const driver::BatchRequest &request) {
  // The thread that waits for interrupts uses the batch until the process ends.
  auto *batch = new Batch(request);
  return batch->run();
}

} // namespace hlslc::cli
