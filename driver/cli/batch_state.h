// What a batch remembers of its last run, so that it can skip the jobs that are up to date.
#pragma once

#include "driver/compile.h"
#include "frontend/lex/files.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace hlslc::cli {

/// A message as it is printed.
struct ShownMessage {
  std::string text;
  /// Equal for the same warning at the same place, whatever includes that; 0 for any other message.
  uint64_t identity = 0;
};

/// Something that a job depends on or made, with a hash of how it was.
struct Fact {
  enum class Kind : uint8_t {
    Contents,   ///< Of a file that was read, or that was looked for and not found.
    OtherCases, ///< The paths that differ from it only in letter case.
    Stamp,      ///< The size and time of an output or a plugin.
  };
  Kind kind;
  std::string path;
  uint64_t hash;

  auto operator<=>(const Fact &) const = default;
};

/// A job that succeeded.
struct FinishedJob {
  std::vector<const Fact *> facts;
  std::vector<ShownMessage> messages;
  std::vector<std::string> outputFiles;
};

/// Several threads may share one.
class BatchState {
public:
  /// A file that is missing, damaged or another compiler's counts as empty.
  BatchState(std::string path, bool forgets);

  /// The job with these arguments, if nothing has changed that it read or wrote.
  std::optional<FinishedJob> findUpToDate(llvm::ArrayRef<std::string> arguments, lex::FileProvider &files);
  void remember(llvm::ArrayRef<std::string> arguments, FinishedJob job);
  /// As it is now. The `File`s of `files` must outlive the state.
  const Fact *observe(Fact::Kind kind, llvm::StringRef path, lex::FileProvider &files);
  /// The file, with the jobs that this run remembered or found. It never replaces a file of another kind.
  llvm::Expected<driver::Output> save() const;

private:
  void load(llvm::StringRef bytes);
  const Fact *intern(Fact fact);

  const std::string path;
  const uint64_t surroundings;
  std::mutex mutex;
  std::set<Fact> facts;
  llvm::StringMap<const Fact *> otherCases;
  /// With the file that each was taken from.
  llvm::StringMap<std::pair<const lex::File *, const Fact *>> contents;
  std::map<uint64_t, FinishedJob> earlier, current;
};

/// Notes what one job asks of the files.
class WatchedFiles final : public lex::FileProvider {
public:
  WatchedFiles(lex::FileProvider &files, BatchState &state) : files(files), state(state) {}

  const lex::File *open(llvm::StringRef path) override;
  std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) override;

  std::vector<const Fact *> facts;

private:
  lex::FileProvider &files;
  BatchState &state;
};

} // namespace hlslc::cli
