#include "driver/lsp/project/analysis.h"

#include "driver/options/command_line.h"
#include "frontend/parse/parse.h"

namespace hlslc::lsp {

Analysis::Analysis(Files &files, Command given, llvm::ArrayRef<FileRef> replacements, bool isForHeader)
    : command(std::move(given)), view(files, command.directory, replacements) {
  readOptions();
  lex::SourceOptions &source = options.source;
  source.files = &view;
  source.meter = &meter;
  source.record = &record;
  source.language.checksUnusedIncludes |= isForHeader;
  // A limit would end the parse, and with it the index.
  source.warnings.errorLimit = 0;
  if (const lex::File *input = view.open(command.input))
    openSource.emplace(source, command.input, *input);
  else
    openSource.emplace(source, command.input, "");
  openContext.emplace(openSource->language(), &meter);
  openIndex.emplace(*openSource, record);
}

void Analysis::readOptions() {
  llvm::Error error = driver::parseCommandLine(command.arguments(), targets).moveInto(options);
  if (!error && !(error = driver::completeForSource(options)))
    return;
  problem = llvm::toString(std::move(error));
  options = {.target = targets.entries().front().target, .profile = "lib_" + NewestModel.str()};
  llvm::cantFail(driver::completeForSource(options));
}

void Analysis::check(parse::Observer &observer) {
  (void)source().tokenize();
  source().diagnostics().beginStage("language");
  parse::parseTranslationUnit(source(), context(), &observer);
}

std::vector<lex::Diagnostic> Analysis::diagnostics() {
  std::vector<lex::Diagnostic> all =
      llvm::ArrayRef(source().diagnostics().all()).take_front(index().faithfulDiagnostics());
  if (!problem.empty())
    all.push_back(lex::placelessError("command-line", problem));
  return all;
}

bool Analysis::hasErrors() {
  return llvm::any_of(diagnostics(),
                      [](const lex::Diagnostic &one) { return one.severity == lex::Severity::Error; });
}

std::vector<FileRef> Analysis::files() {
  std::vector<FileRef> read;
  for (const lex::IncludedFile &included : source().files())
    if (FileRef file = view.opened(included.path))
      read.push_back(std::move(file));
  return read;
}

llvm::StringRef Analysis::nameOf(const SourceFile &file) {
  for (const lex::IncludedFile &included : source().files())
    if (FileRef read = view.opened(included.path); read && read->path == file.path)
      return included.path;
  return "";
}

llvm::ArrayRef<index::Occurrence> Analysis::occurrencesAt(const SourceFile &file, size_t offset) {
  return index().at({nameOf(file), unsigned(offset)});
}

Site Analysis::siteOf(const index::Occurrence &occurrence) {
  if (const lex::FileOffset &place = occurrence.spelling; !place.path.empty())
    return {view.opened(place.path), place.offset, place.offset + occurrence.symbol.name.size()};
  lex::FileOffset use = source().useOf(occurrence.loc);
  FileRef file = view.opened(use.path);
  return {file, use.offset,
          use.offset + (file ? file->text().substr(use.offset).take_while(isWordByte).size() : 0)};
}

} // namespace hlslc::lsp
