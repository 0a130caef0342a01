#include "frontend/lex/include_search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace hlslc::lex {

namespace path = llvm::sys::path;

static std::string joinPaths(llvm::StringRef directory, llvm::StringRef name) {
  llvm::SmallString<256> joined(directory);
  path::append(joined, name);
  std::replace(joined.begin(), joined.end(), '\\', '/');
  path::remove_dots(joined);
  return std::string(joined);
}

std::unique_ptr<File> StandardHeaders::load(llvm::StringRef path) {
  static constexpr std::pair<std::string_view, std::string_view> Headers[] = {
#include "standard_headers.inc"
  };
  for (auto [name, text] : Headers)
    if (path.substr(Folder.size()) == llvm::StringRef(name))
      return std::make_unique<File>(text);
  return nullptr;
}

namespace {

struct Base {
  llvm::StringRef folder, includer;
  size_t nextDirectory = 0;
};
using Bases = llvm::SmallVector<Base>;

void addDirectories(Bases &bases, llvm::ArrayRef<std::string> directories, size_t first) {
  for (size_t index = first; index < directories.size(); ++index)
    bases.push_back({directories[index], "", index + 1});
}

FoundInclude findIn(FileProvider &files, StandardHeaders &standard, llvm::StringRef name, Bases bases,
                    const File *passedOver) {
  if (path::has_root_path(name))
    bases = {Base()};
  for (Base base : bases) {
    std::string candidate = joinPaths(base.folder, name);
    if (const File *file = files.open(candidate); file && file != passedOver) {
      files.noteInclude({name, base.includer, base.folder, candidate, file});
      return {file, std::move(candidate), "", base.nextDirectory};
    }
  }
  std::string standardPath = joinPaths(StandardHeaders::Folder, name);
  if (const File *file = standard.open(standardPath))
    return {file, std::move(standardPath)};
  for (Base base : bases) {
    std::vector<std::string> matches = files.matchesIgnoringCase(joinPaths(base.folder, name));
    const File *file = matches.empty() ? nullptr : files.open(matches.front());
    if (!file || file == passedOver)
      continue;
    files.noteInclude({name, base.includer, base.folder, matches.front(), file});
    auto rival = llvm::find_if(matches, [&](const std::string &match) { return files.open(match) != file; });
    return {file, matches.front(), rival == matches.end() ? "" : *rival, base.nextDirectory};
  }
  return {};
}

} // namespace

FoundInclude findInclude(FileProvider &files, StandardHeaders &standard, llvm::StringRef name, bool angled,
                         llvm::ArrayRef<llvm::StringRef> includers, llvm::ArrayRef<std::string> directories) {
  Bases bases;
  if (!angled)
    for (llvm::StringRef includer : llvm::reverse(includers))
      bases.push_back({path::parent_path(includer), includer});
  addDirectories(bases, directories, 0);
  // DXC looks beside the main file for angled names too.
  if (angled)
    bases.push_back({path::parent_path(includers.front()), includers.front()});
  return findIn(files, standard, name, std::move(bases), nullptr);
}

FoundInclude findNextInclude(FileProvider &files, StandardHeaders &standard, llvm::StringRef name,
                             const File &includer, llvm::ArrayRef<std::string> directories, size_t first) {
  Bases bases;
  addDirectories(bases, directories, first);
  return findIn(files, standard, name, std::move(bases), &includer);
}

} // namespace hlslc::lex
