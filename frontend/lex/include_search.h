// Finds the file that an #include names.
#pragma once

#include "frontend/lex/files.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace hlslc::lex {

struct FoundInclude {
  /// Null if none was found.
  const File *file = nullptr;
  std::string path;
  /// A second file that matches as well as `path` does, because both differ from the name only in case.
  std::string rival;
  /// The first of the `-I` folders after the one that has it; 0 if it is in none.
  size_t nextDirectory = 0;
};

/// The headers that are built into the compiler, such as `<vk/spirv.h>`.
class StandardHeaders final : public MemoryFiles {
public:
  /// Their paths start with this.
  static constexpr llvm::StringLiteral Folder = "<hlslc>/";

private:
  std::unique_ptr<File> load(llvm::StringRef path) override;
};

/// Searches as MSVC and DXC do: for a quoted name, beside each of the files that are open, from the innermost
/// out; then in `directories`; then in `standard`. Only when no file has exactly that name is letter case
/// ignored. `includers` are paths, the main file first.
FoundInclude findInclude(FileProvider &files, StandardHeaders &standard, llvm::StringRef name, bool angled,
                         llvm::ArrayRef<llvm::StringRef> includers, llvm::ArrayRef<std::string> directories);

/// For `#include_next` in `includer`: searches `directories` from `first` on, then `standard`, for another
/// file.
FoundInclude findNextInclude(FileProvider &files, StandardHeaders &standard, llvm::StringRef name,
                             const File &includer, llvm::ArrayRef<std::string> directories, size_t first);

} // namespace hlslc::lex
