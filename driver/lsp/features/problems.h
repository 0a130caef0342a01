// The compiler's diagnostics as one document shows them, and their fixes.
#pragma once

#include "driver/lsp/features/features.h"

namespace hlslc::lsp {

class Problems {
public:
  explicit Problems(FileRef file) : file(std::move(file)) {}

  /// Adds those of a compile that bear on the file and are not here yet. `origin` tells that compile from the
  /// first, and is empty for the first.
  void add(const Workspace &workspace, llvm::ArrayRef<lex::Diagnostic> diagnostics, const Command &command,
           const FileView &view, llvm::StringRef origin);
  json::Array diagnostics() const;
  /// The quick fixes of the diagnostics that touch these bytes.
  json::Array fixesFor(size_t begin, size_t end) const;

private:
  struct Problem {
    size_t begin, end;
    std::string text;
    json::Object diagnostic;
    json::Array fixes;
  };

  FileRef file;
  std::vector<Problem> all;
};

} // namespace hlslc::lsp
