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

FoundInclude findInclude(FileProvider &files, StandardHeaders &standard, llvm::StringRef name, bool angled,
                         llvm::ArrayRef<llvm::StringRef> includers, llvm::ArrayRef<std::string> directories) {
  struct Base {
    llvm::StringRef folder, includer;
  };
  llvm::SmallVector<Base> bases;
  if (path::has_root_path(name)) {
    bases.emplace_back();
  } else {
    if (!angled)
      for (llvm::StringRef includer : llvm::reverse(includers))
        bases.push_back({path::parent_path(includer), includer});
    for (const std::string &directory : directories)
      bases.push_back({directory});
    // DXC looks beside the main file for angled names too.
    if (angled)
      bases.push_back({path::parent_path(includers.front()), includers.front()});
  }

  for (Base base : bases) {
    std::string candidate = joinPaths(base.folder, name);
    if (const File *file = files.open(candidate)) {
      files.noteInclude({name, base.includer, base.folder, candidate, file});
      return {file, std::move(candidate)};
    }
  }
  std::string standardPath = joinPaths(StandardHeaders::Folder, name);
  if (const File *file = standard.open(standardPath))
    return {file, std::move(standardPath)};
  for (Base base : bases) {
    std::vector<std::string> matches = files.matchesIgnoringCase(joinPaths(base.folder, name));
    if (matches.empty())
      continue;
    const File *file = files.open(matches.front());
    files.noteInclude({name, base.includer, base.folder, matches.front(), file});
    auto rival = llvm::find_if(matches, [&](const std::string &match) { return files.open(match) != file; });
    return {file, matches.front(), rival == matches.end() ? "" : *rival};
  }
  return {};
}

} // namespace hlslc::lex
