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
};

/// Searches as MSVC and DXC do: for a quoted name, beside each of the files that are open, from the innermost
/// out; then in `directories`. Only when no file has exactly that name is letter case ignored.
/// `includers` are paths, the main file first.
FoundInclude findInclude(FileProvider &files, llvm::StringRef name, bool angled,
                         llvm::ArrayRef<llvm::StringRef> includers, llvm::ArrayRef<std::string> directories);

} // namespace hlslc::lex
