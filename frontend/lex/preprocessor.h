// Clang's preprocessor, set up to behave as DXC's. Private to this folder.
#pragma once

#include "frontend/lex/include_search.h"
#include "frontend/lex/legacy_pasting.h"
#include "frontend/lex/source.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/ModuleLoader.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace hlslc::lex {

inline Loc fromClang(clang::SourceLocation loc) { return {loc.getRawEncoding()}; }
inline clang::SourceLocation toClang(Loc loc) { return clang::SourceLocation::getFromRawEncoding(loc.raw); }

/// Clang is given an empty file system and no pragma handlers. Includes and pragmas reach this class through
/// callbacks, which is how they get DXC's rules, and how limits are kept.
class Preprocessor {
public:
  Preprocessor(const SourceOptions &options, Diagnostics &diagnostics);
  ~Preprocessor();

  void enterMainFile(llvm::StringRef name, const File &file);
  /// Makes a file's text known, for messages about it, without reading it.
  clang::FileID addFile(llvm::StringRef name, const File &file, clang::SourceLocation includedAt = {});

  clang::Preprocessor &clang() { return preprocessor; }
  const clang::SourceManager &sources() const { return sourceManager; }
  llvm::ArrayRef<IncludedFile> includedFiles() const { return included; }
  PackMatrix packMatrix() const { return orientation; }

  /// Told of each pragma but `once`, so that `-P` can keep it.
  llvm::function_ref<void(clang::SourceLocation, llvm::ArrayRef<clang::Token>)> onPragma;

private:
  class Callbacks;

  clang::FileEntryRef entryFor(llvm::StringRef path, const File &file);
  void include(llvm::StringRef name, bool angled, clang::SourceLocation loc);
  void enteredFile(clang::FileID file, clang::SourceLocation includedAt);
  void evaluateHasInclude(clang::SourceLocation loc);
  void macroExpands(const clang::Token &name, clang::MacroInfo &macro, clang::SourceLocation end,
                    clang::MacroArgs *arguments);
  uint64_t substitutedSize(const clang::MacroInfo &macro, clang::MacroArgs &arguments);
  void watchCondition(clang::Token &token);
  void pragma(clang::SourceLocation loc);
  void pragmaPackMatrix(llvm::ArrayRef<clang::Token> line);
  void pragmaDiagnostic(Loc loc, llvm::ArrayRef<clang::Token> line);
  void pragmaMessage(Loc loc, llvm::ArrayRef<clang::Token> line);

  const SourceOptions &options;
  Diagnostics &diagnostics;
  Meter &meter;
  DiskFiles disk;
  FileProvider &files;
  StandardHeaders standardHeaders;

  clang::DiagnosticOptions diagnosticOptions;
  clang::DiagnosticsEngine engine;
  clang::FileManager fileManager;
  clang::SourceManager sourceManager;
  clang::LangOptions language;
  std::unique_ptr<clang::TargetInfo> target;
  clang::HeaderSearchOptions searchOptions;
  clang::HeaderSearch headerSearch;
  clang::TrivialModuleLoader moduleLoader;
  clang::PreprocessorOptions preprocessorOptions;
  clang::Preprocessor preprocessor;
  std::optional<LegacyPasting> legacyPasting;

  llvm::DenseMap<const File *, clang::OptionalFileEntryRef> entries;
  std::vector<IncludedFile> included;
  /// The paths of the open files, the main file first.
  llvm::SmallVector<llvm::StringRef> includers;
  const clang::IdentifierInfo *hasInclude = nullptr;
  PackMatrix orientation = PackMatrix::Unset;
  unsigned conditionTokens = 0;
};

std::unique_ptr<clang::PPCallbacks> makeRecorder(PreprocessingRecord &record,
                                                 const clang::SourceManager &sources);

/// Reads the whole unit and returns it as text, with `#line` directives.
std::string printPreprocessed(Preprocessor &preprocessor, Source &source);

} // namespace hlslc::lex
