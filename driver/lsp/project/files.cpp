#include "driver/lsp/project/files.h"

#include "frontend/lex/limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace hlslc::lsp {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

const Lines &SourceFile::lines() const { return lineTable ? *lineTable : lineTable.emplace(text()); }

llvm::ArrayRef<RawToken> SourceFile::tokens() const {
  return rawTokens ? *rawTokens : rawTokens.emplace(scan(text()));
}

llvm::ArrayRef<StringRef> SourceFile::includes() const {
  if (includeOperands)
    return *includeOperands;
  includeOperands.emplace();
  for (StringRef rest = text(); !(rest = rest.split('#').second.ltrim(" \t")).empty();)
    if (rest.consume_front("include"))
      includeOperands->push_back(rest.take_front(rest.find_first_of("\r\n")).trim());
  return *includeOperands;
}

FileRef makeSourceFile(std::string path, StringRef text) {
  // The compiler would drop a byte order mark, and refuse a zero. A space keeps the later columns.
  std::string kept = text.consume_front("\xEF\xBB\xBF") ? " " + text.str() : text.str();
  std::replace(kept.begin(), kept.end(), '\0', ' ');
  return std::make_shared<SourceFile>(std::move(path), std::make_unique<lex::File>(kept));
}

std::string canonicalPath(StringRef path) {
  llvm::SmallString<256> result;
  if (!fs::real_path(path, result))
    return std::string(result);
  if (fs::real_path(llvm::sys::path::parent_path(path), result))
    result = llvm::sys::path::parent_path(path);
  llvm::sys::path::append(result, llvm::sys::path::filename(path));
  llvm::sys::path::remove_dots(result, /*remove_dot_dot=*/true);
  return std::string(result);
}

std::string pathFrom(StringRef directory, StringRef path) {
  llvm::SmallString<256> result(llvm::sys::path::has_root_path(path) ? "" : directory);
  llvm::sys::path::append(result, path);
  return std::string(result);
}

FileRef Files::open(StringRef absolutePath) {
  Lookup &lookup = lookups[absolutePath];
  if (std::exchange(lookup.round, round) == round)
    return lookup.file;
  if (!lookup.file)
    lookup.path = canonicalPath(absolutePath);
  FileRef held = unsaved.lookup(lookup.path);
  return lookup.file = held ? held : read(lookup.path);
}

FileRef Files::read(const std::string &path) {
  fs::file_status status;
  // A pipe or a device might never end, and standard input is the editor's.
  if (fs::status(path, status) || !fs::is_regular_file(status))
    return nullptr;
  Saved &known = saved[path];
  if (known.file && known.time == status.getLastModificationTime() && known.size == status.getSize())
    return known.file;
  std::unique_ptr<lex::File> file;
  // A mapping would change, or vanish, when the file is saved.
  if (status.getSize() > lex::MaxSourceBytes)
    file = lex::File::unreadable("it is larger than the limit on a source file");
  else if (auto buffer = llvm::MemoryBuffer::getFile(path, false, true, /*IsVolatile=*/true))
    file = std::make_unique<lex::File>(std::move(*buffer));
  else
    file = lex::File::unreadable(buffer.getError().message());
  known = {std::make_shared<SourceFile>(path, std::move(file)), status.getLastModificationTime(),
           status.getSize()};
  return known.file;
}

std::vector<std::string> Files::matchesIgnoringCase(StringRef absolutePath) {
  return (listings ? *listings : listings.emplace()).matchesIgnoringCase(absolutePath);
}

void Files::setUnsaved(const FileRef &file) {
  unsaved[file->path] = file;
  lookAgain();
}

void Files::dropUnsaved(StringRef path) {
  unsaved.erase(path);
  lookAgain();
}

void Files::lookAgain() {
  ++round;
  listings.reset();
}

const lex::File *FileView::open(StringRef path) {
  auto [entry, isNew] = seen.try_emplace(path);
  FileRef &file = entry->second;
  if (isNew && (file = files.open(pathFrom(directory, path))))
    for (const FileRef &replacement : replacements)
      if (replacement->path == file->path)
        file = replacement;
  return file ? file->file.get() : nullptr;
}

std::vector<std::string> FileView::matchesIgnoringCase(StringRef path) {
  return files.matchesIgnoringCase(pathFrom(directory, path));
}

bool FileView::isCurrent() const {
  return llvm::all_of(seen, [&](const auto &entry) {
    return files.open(pathFrom(directory, entry.getKey())) == entry.second;
  });
}

} // namespace hlslc::lsp
