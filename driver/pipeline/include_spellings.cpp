#include "driver/pipeline/include_spellings.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace hlslc::driver {

namespace path = llvm::sys::path;

/// DXC starts a relative path with "./", unless it does already.
static std::string anchored(llvm::StringRef name) {
  std::string slashed = path::convert_to_slash(name, path::Style::windows);
  return path::has_root_path(slashed, path::Style::windows) || slashed.starts_with("./") ? slashed
                                                                                         : "./" + slashed;
}

void IncludeSpellings::noteInclude(const Include &include) {
  std::string spelling = include.name.str();
  if (!include.includer.empty()) {
    auto known = firstSpellings.find(include.includer);
    spelling =
        path::parent_path(known == firstSpellings.end() ? anchored(include.includer) : known->second).str() +
        "/" + spelling;
  } else if (!include.folder.empty()) {
    spelling = llvm::StringRef(anchored(include.folder)).rtrim('/').str() + "/" + spelling;
  }
  found.push_back({anchored(spelling), include.path.str(), include.file});
  firstSpellings.try_emplace(include.path, found.back().spelling);
}

void IncludeSpellings::addTo(ir::Module &module, bool isForPdb) const {
  llvm::StringSet<> names;
  for (const ir::SourceFile &file : module.files)
    if (!file.text.empty())
      names.insert(anchored(file.name));
  llvm::SmallPtrSet<const lex::File *, 16> seen;
  for (const auto &[spelling, path, file] : found)
    if ((isForPdb || seen.insert(file).second) && names.insert(isForPdb ? spelling : anchored(path)).second &&
        module.meter.spend(file->text().size()))
      module.files.push_back({isForPdb ? spelling : path, file->text().str()});
}

} // namespace hlslc::driver
