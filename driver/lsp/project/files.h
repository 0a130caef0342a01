// The files of a workspace: what the editor holds, over what the disk has.
#pragma once

#include "driver/lsp/text.h"
#include "frontend/lex/files.h"

#include <llvm/Support/Chrono.h>

#include <memory>
#include <optional>

namespace hlslc::lsp {

/// One version of a file. It never changes, so an analysis is current while its files are the same objects.
class SourceFile {
public:
  SourceFile(std::string path, std::unique_ptr<lex::File> file)
      : path(std::move(path)), file(std::move(file)) {}

  llvm::StringRef text() const { return file->text(); }
  const Lines &lines() const;
  llvm::ArrayRef<RawToken> tokens() const;
  size_t offsetOf(const RawToken &token) const { return token.text.data() - text().data(); }
  /// What follows each `#include` on its line, whether or not that is compiled.
  llvm::ArrayRef<llvm::StringRef> includes() const;

  /// Absolute, and through no link.
  const std::string path;
  const std::unique_ptr<lex::File> file;

private:
  mutable std::optional<Lines> lineTable;
  mutable std::optional<std::vector<RawToken>> rawTokens;
  mutable std::optional<std::vector<llvm::StringRef>> includeOperands;
};

using FileRef = std::shared_ptr<const SourceFile>;

/// From an editor's text, whose positions it keeps.
FileRef makeSourceFile(std::string path, llvm::StringRef text);
/// The path that `SourceFile` has, whether or not the file exists.
std::string canonicalPath(llvm::StringRef path);
/// `path` itself if it is absolute.
std::string pathFrom(llvm::StringRef directory, llvm::StringRef path);

class Files {
public:
  /// Null if there is no such file.
  FileRef open(llvm::StringRef absolutePath);
  std::vector<std::string> matchesIgnoringCase(llvm::StringRef absolutePath);

  void setUnsaved(const FileRef &file);
  void dropUnsaved(llvm::StringRef path);
  /// The disk is looked at once for each path, until this is called.
  void lookAgain();
  /// Links may have changed too.
  void forgetPaths() { lookups.clear(); }

private:
  struct Lookup {
    std::string path;
    FileRef file;
    uint64_t round = 0;
  };
  struct Saved {
    FileRef file;
    llvm::sys::TimePoint<> time;
    uint64_t size = 0;
  };

  FileRef read(const std::string &path);

  llvm::StringMap<FileRef> unsaved;
  llvm::StringMap<Saved> saved;
  /// By the path as it was spelt.
  llvm::StringMap<Lookup> lookups;
  uint64_t round = 1;
  std::optional<lex::DiskFiles> listings;
};

/// The files as one compile sees them from its working folder. It keeps those that were asked for.
class FileView final : public lex::FileProvider {
public:
  FileView(Files &files, std::string directory, llvm::ArrayRef<FileRef> replacements = {})
      : files(files), directory(std::move(directory)), replacements(replacements.vec()) {}

  const lex::File *open(llvm::StringRef path) override;
  std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) override;

  /// The file that `open` gave for this very spelling.
  FileRef opened(llvm::StringRef path) const { return seen.lookup(path); }
  /// Whether each path would give what it gave, files that were missing included.
  bool isCurrent() const;

private:
  Files &files;
  std::string directory;
  std::vector<FileRef> replacements;
  llvm::StringMap<FileRef> seen;
};

} // namespace hlslc::lsp
