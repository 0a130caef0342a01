// Runs a job of a batch after those that write what it reads. What a job writes is known from its flags, but
// what it reads only as it runs: so one that opens a file too early is stopped, and run again later.
#pragma once

#include "frontend/lex/files.h"

#include <llvm/ADT/SmallVector.h>

#include <condition_variable>
#include <deque>
#include <optional>

namespace hlslc::cli {

/// Jobs are numbered from 0. Once all are added, several threads may share it.
class JobOrder {
public:
  explicit JobOrder(lex::DiskFiles &files) : files(files) {}

  void addJob(unsigned line) { jobs.push_back({line}); }
  /// Of the last job. Gives the latest of the others that write the file.
  std::optional<size_t> addOutput(llvm::StringRef path);

  /// Waits until a job can run; nothing once all have finished.
  std::optional<size_t> take();
  void finish(size_t job, bool succeeded);
  /// `take` gives the job again when `writer` has finished.
  void postpone(size_t job, size_t writer);

  /// The files as one job may see them. One that another job has yet to write, or failed to, is unreadable.
  class Files final : public lex::FileProvider {
  public:
    Files(JobOrder &order, size_t job);

    const lex::File *open(llvm::StringRef path) override;
    std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) override {
      return order.files.matchesIgnoringCase(path);
    }

    /// If set, what was made of these files is void until that job has finished.
    std::optional<size_t> awaited;

  private:
    JobOrder &order;
    size_t job;
    /// Jobs that finish later stay unfinished to this view, so that it gives one answer for each file.
    size_t finishedBefore;
  };

private:
  static constexpr size_t Unfinished = SIZE_MAX;

  struct Job {
    unsigned line;
    /// How many jobs finished before it.
    size_t rank = Unfinished;
    bool hasFailed = false;
    std::optional<size_t> awaited;
    std::vector<size_t> waiting;
    /// Its outputs, as it left them.
    std::unique_ptr<lex::DiskFiles> written;
  };

  const std::string &identityOf(llvm::StringRef path);
  bool waitsFor(size_t job, size_t other) const;

  lex::DiskFiles &files;
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Job> jobs;
  size_t firstUntaken = 0, finished = 0;
  std::deque<size_t> resumed;
  llvm::StringMap<std::string> identities;
  /// By identity, in order.
  llvm::StringMap<llvm::SmallVector<size_t, 1>> writers;
  std::vector<std::unique_ptr<lex::File>> refusals;
};

} // namespace hlslc::cli
