// One run of the front end over a shader, kept for the questions that follow.
#pragma once

#include "driver/lsp/project/command.h"
#include "driver/options/options.h"
#include "driver/targets/target_registry.h"
#include "frontend/index/index.h"

namespace hlslc::lsp {

/// Bytes of a file.
struct Site {
  FileRef file;
  size_t begin = 0, end = 0;
};

class Analysis {
public:
  /// Reads `replacements` in place of the files that have their paths. For a header, the functions that the
  /// shader does not use get every warning too. Nothing is parsed yet.
  Analysis(Files &files, Command command, llvm::ArrayRef<FileRef> replacements = {},
           bool isForHeader = false);
  Analysis(const Analysis &) = delete;
  Analysis &operator=(const Analysis &) = delete;

  /// Parses and checks the unit. One of these is called, once.
  void check() { check(index()); }
  void check(parse::Observer &observer);

  lex::Source &source() { return *openSource; }
  ast::Context &context() { return *openContext; }
  index::Index &index() { return *openIndex; }
  /// After `check()`.
  std::vector<lex::Diagnostic> diagnostics();
  bool hasErrors();

  /// Those that the unit has read.
  std::vector<FileRef> files();
  /// The name by which the unit knows the file; empty if it has not read it.
  llvm::StringRef nameOf(const SourceFile &file);
  llvm::ArrayRef<index::Occurrence> occurrencesAt(const SourceFile &file, size_t offset);
  /// Where the name is spelt; for one that `##` makes, where its macro is used. It may have no file.
  Site siteOf(const index::Occurrence &occurrence);

  const Command command;
  FileView view;
  driver::Options options;
  lex::PreprocessingRecord record;

private:
  void readOptions();

  driver::TargetRegistry targets;
  Meter meter;
  /// Why the command's flags were not used.
  std::string problem;
  std::optional<lex::Source> openSource;
  std::optional<ast::Context> openContext;
  std::optional<index::Index> openIndex;
};

} // namespace hlslc::lsp
