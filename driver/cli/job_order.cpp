#include "driver/cli/job_order.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <fmt/core.h>

namespace hlslc::cli {

constexpr size_t MaxPathBytes = 4096;

/// The same for all the paths of one file, which need not exist yet.
const std::string &JobOrder::identityOf(llvm::StringRef name) {
  namespace path = llvm::sys::path;
  auto [entry, isNew] = identities.try_emplace(name);
  std::string &identity = entry->second;
  if (!isNew)
    return identity;
  if (name.size() > MaxPathBytes)
    return identity = name.str();
  llvm::SmallString<256> whole;
  if (llvm::sys::fs::real_path(name.empty() ? "." : name, whole) && !name.empty()) {
    whole = identityOf(path::parent_path(name));
    path::append(whole, path::filename(name));
    path::remove_dots(whole, /*remove_dot_dot=*/true);
  }
  return identity = path::is_style_windows(path::Style::native) ? whole.str().lower() : whole.str().str();
}

std::optional<size_t> JobOrder::addOutput(llvm::StringRef path) {
  auto &known = writers[identityOf(path)];
  const size_t job = jobs.size() - 1;
  if (known.empty() || known.back() != job)
    known.push_back(job);
  return known.size() > 1 ? std::optional(known.end()[-2]) : std::nullopt;
}

std::optional<size_t> JobOrder::take() {
  std::unique_lock lock(mutex);
  changed.wait(lock,
               [&] { return !resumed.empty() || firstUntaken < jobs.size() || finished == jobs.size(); });
  if (resumed.empty())
    return firstUntaken < jobs.size() ? std::optional(firstUntaken++) : std::nullopt;
  const size_t job = resumed.front();
  resumed.pop_front();
  return job;
}

void JobOrder::finish(size_t job, bool succeeded) {
  const std::lock_guard lock(mutex);
  jobs[job].hasFailed = !succeeded;
  jobs[job].rank = finished++;
  for (size_t waiter : jobs[job].waiting) {
    jobs[waiter].awaited.reset();
    resumed.push_back(waiter);
  }
  changed.notify_all();
}

bool JobOrder::waitsFor(size_t job, size_t other) const {
  while (job != other && jobs[job].awaited)
    job = *jobs[job].awaited;
  return job == other;
}

void JobOrder::postpone(size_t job, size_t writer) {
  const std::lock_guard lock(mutex);
  // Either may have come about since the job opened the file.
  if (jobs[writer].rank != Unfinished || waitsFor(writer, job))
    return resumed.push_back(job);
  jobs[job].awaited = writer;
  jobs[writer].waiting.push_back(job);
}

JobOrder::Files::Files(JobOrder &order, size_t job) : order(order), job(job) {
  const std::lock_guard lock(order.mutex);
  finishedBefore = order.finished;
}

const lex::File *JobOrder::Files::open(llvm::StringRef path) {
  std::unique_lock lock(order.mutex);
  lex::DiskFiles *from = &order.files;
  if (const auto found = order.writers.find(order.identityOf(path)); found != order.writers.end()) {
    // A job that edits a container in place follows the writers above it.
    for (size_t index : llvm::ArrayRef(found->second).take_until([&](size_t each) { return each == job; })) {
      Job &writer = order.jobs[index];
      auto refuse = [&](std::string_view why) {
        std::string reason = fmt::format("the job at line {} writes it, and {}", writer.line, why);
        return order.refusals.emplace_back(lex::File::unreadable(std::move(reason))).get();
      };
      if (writer.hasFailed)
        return refuse("has failed");
      if (order.waitsFor(index, job))
        return refuse("needs an output of this job first");
      if (writer.rank >= finishedBefore) {
        awaited = std::max(awaited.value_or(0), index);
        return refuse("has not finished");
      }
      if (!writer.written)
        writer.written = std::make_unique<lex::DiskFiles>();
      from = writer.written.get();
    }
  }
  lock.unlock();
  return from->open(path);
}

} // namespace hlslc::cli
