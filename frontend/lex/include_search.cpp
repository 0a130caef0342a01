#include "frontend/lex/include_search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace hlslc::lex {

namespace path = llvm::sys::path;

static std::string join(llvm::StringRef directory, llvm::StringRef name) {
  llvm::SmallString<256> joined(directory);
  path::append(joined, name);
  std::replace(joined.begin(), joined.end(), '\\', '/');
  path::remove_dots(joined);
  return std::string(joined);
}

FoundInclude findInclude(FileProvider &files, llvm::StringRef name, bool angled,
                         llvm::ArrayRef<llvm::StringRef> includers, llvm::ArrayRef<std::string> directories) {
  llvm::SmallVector<llvm::StringRef> bases;
  if (name.starts_with("/")) {
    bases.push_back("");
  } else {
    if (!angled)
      for (llvm::StringRef includer : llvm::reverse(includers))
        bases.push_back(path::parent_path(includer));
    llvm::append_range(bases, directories);
    // DXC looks beside the main file for angled names too.
    if (angled)
      bases.push_back(path::parent_path(includers.front()));
  }

  for (llvm::StringRef base : bases) {
    std::string candidate = join(base, name);
    if (const File *file = files.open(candidate))
      return {file, std::move(candidate)};
  }
  for (llvm::StringRef base : bases) {
    std::vector<std::string> matches = files.matchesIgnoringCase(join(base, name));
    if (matches.empty())
      continue;
    const File *file = files.open(matches.front());
    auto rival = llvm::find_if(matches, [&](const std::string &match) { return files.open(match) != file; });
    return {file, matches.front(), rival == matches.end() ? "" : *rival};
  }
  return {};
}

} // namespace hlslc::lex
