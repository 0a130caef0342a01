// A debugger compiles a PDB's sources with DXC, which finds an include only under the very path that it
// forms: "a/../b.h", "a/./b.h" and "b.h" are three files to it. So a PDB holds a file under each of them.
#pragma once

#include "frontend/lex/files.h"
#include "ir/core/module.h"

namespace hlslc::driver {

/// Passes on another provider's files, and notes how each was reached.
class IncludeSpellings final : public lex::FileProvider {
public:
  explicit IncludeSpellings(lex::FileProvider &files) : files(files) {}

  const lex::File *open(llvm::StringRef path) override { return files.open(path); }
  std::vector<std::string> matchesIgnoringCase(llvm::StringRef path) override {
    return files.matchesIgnoringCase(path);
  }
  void noteInclude(const Include &include) override;

  /// Appends the files that only `__has_include` has found, and for a PDB each spelling that the module
  /// lacks.
  void addTo(ir::Module &module, bool isForPdb) const;

private:
  lex::FileProvider &files;
  /// By the path under which a file was found: its first spelling, from which those of its own includes
  /// start.
  llvm::StringMap<std::string> firstSpellings;
  struct Found {
    std::string spelling, path;
    const lex::File *file;
  };
  std::vector<Found> found;
};

} // namespace hlslc::driver
