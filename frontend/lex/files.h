// Where source text comes from: the disk, memory, or a caller's callback.
#pragma once

#include "frontend/lex/digest.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class MemoryBuffer;
}

namespace hlslc::lex {

/// The bytes of one file, and the same as text for the preprocessor.
class File {
public:
  /// Copies `bytes`.
  explicit File(llvm::StringRef bytes);
  explicit File(std::unique_ptr<llvm::MemoryBuffer> nullTerminated);
  static std::unique_ptr<File> unreadable(std::string reason);
  ~File();

  bool readable() const { return buffer != nullptr; }
  llvm::StringRef bytes() const;
  /// UTF-8 with no byte order mark, and ending in a newline that a zero byte follows.
  llvm::StringRef text() const { return decoded; }
  /// Of the text. Several threads may ask.
  const Digest &digest() const;
  /// Why the file cannot be read, or is not text. Empty if it is usable.
  const std::string &problem() const { return reason; }

private:
  File() = default;
  void decode();

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  std::string converted;
  llvm::StringRef decoded;
  std::string reason;
  mutable std::mutex hashing;
  mutable std::optional<Digest> hash;
};

class FileProvider {
public:
  virtual ~FileProvider() = default;
  /// Null if there is no such file. Two paths of one file give one object, which is what `#pragma once` goes
  /// by.
  virtual const File *open(llvm::StringRef path) = 0;
  /// The paths of the files that `path` would name if letter case were ignored, sorted.
  virtual std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) { return {}; }

  /// An `#include` or a `__has_include` that found a file: beside `includer`, in `folder`, or by its name
  /// alone.
  struct Include {
    llvm::StringRef name, includer, folder, path;
    const File *file;
  };
  virtual void noteInclude(const Include &include) {}
};

/// Reads each file once. Several threads may share one.
class DiskFiles final : public FileProvider {
public:
  const File *open(llvm::StringRef path) override;
  std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) override;

private:
  const File *read(llvm::StringRef path);
  const std::vector<std::string> &entriesOf(llvm::StringRef directory);

  std::mutex mutex;
  llvm::StringMap<const File *> byPath;
  /// By device and inode.
  std::map<std::pair<uint64_t, uint64_t>, std::unique_ptr<File>> byIdentity;
  std::vector<std::unique_ptr<File>> unreadable;
  llvm::StringMap<std::vector<std::string>> directories;
};

/// Files that were added by name, and any that `load` supplies.
class MemoryFiles : public FileProvider {
public:
  const File *add(llvm::StringRef path, llvm::StringRef bytes);
  const File *open(llvm::StringRef path) override;

protected:
  /// Asked once for each path that has not been added.
  virtual std::unique_ptr<File> load(llvm::StringRef path) { return nullptr; }

private:
  llvm::StringMap<std::unique_ptr<File>> files;
};

} // namespace hlslc::lex
