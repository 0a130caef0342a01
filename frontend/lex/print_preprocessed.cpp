#include "frontend/lex/infinity.h"

#include "frontend/lex/preprocessor.h"

#include <clang/Lex/TokenConcatenation.h>

#include <fmt/core.h>

namespace hlslc::lex {

namespace {

class Printer {
public:
  Printer(clang::Preprocessor &preprocessor, const Source &source)
      : preprocessor(preprocessor), source(source), concatenation(preprocessor) {
    last.startToken();
    beforeLast.startToken();
  }

  void token(const clang::Token &token) {
    if (token.isAtStartOfLine() || atLineStart())
      text.append(moveTo(token.getLocation()) - 1, ' ');
    else if (token.hasLeadingSpace() || concatenation.AvoidConcat(beforeLast, last, token))
      text += ' ';
    text += preprocessor.getSpelling(token);
    beforeLast = std::exchange(last, token);
  }

  void pragma(clang::SourceLocation loc, llvm::ArrayRef<clang::Token> tokens) {
    moveTo(loc);
    text += "#pragma";
    for (const clang::Token &token : tokens)
      text +=
          (token.hasLeadingSpace() || &token == tokens.begin() ? " " : "") + preprocessor.getSpelling(token);
    endLine();
  }

  void endLine() {
    if (!atLineStart()) {
      text += '\n';
      ++line;
    }
  }

  std::string text;

private:
  bool atLineStart() const { return text.empty() || text.back() == '\n'; }

  /// Starts the line on which `loc` is, and returns its column.
  unsigned moveTo(clang::SourceLocation loc) {
    constexpr unsigned MaxBlankLines = 8;
    endLine();
    Position position = source.position(fromClang(preprocessor.getSourceManager().getExpansionLoc(loc)));
    if (position.file == file && position.line >= line && position.line <= line + MaxBlankLines)
      text.append(position.line - line, '\n');
    else
      text += fmt::format("#line {} \"{}\"\n", position.line, clang::Lexer::Stringify(position.file));
    file = position.file;
    line = position.line;
    return std::max(position.column, 1U);
  }

  clang::Preprocessor &preprocessor;
  const Source &source;
  clang::TokenConcatenation concatenation;
  clang::Token last;
  clang::Token beforeLast;
  llvm::StringRef file;
  unsigned line = 0;
};

} // namespace

std::string printPreprocessed(Preprocessor &preprocessor, Source &source) {
  Diagnostics &diagnostics = source.diagnostics();
  Meter &meter = source.meter();
  Printer printer(preprocessor.clang(), source);
  auto printPragma = [&](clang::SourceLocation loc, llvm::ArrayRef<clang::Token> line) {
    printer.pragma(loc, line);
  };
  preprocessor.onPragma = printPragma;
  clang::Token token;
  for (preprocessor.clang().Lex(token); token.isNot(clang::tok::eof) && !diagnostics.stopped();
       preprocessor.clang().Lex(token)) {
    size_t before = printer.text.size();
    printer.token(token);
    if (!meter.spend(2 * (printer.text.size() - before)))
      diagnostics.fatal(fromClang(token.getLocation()), Meter::tooLarge("writing the preprocessed text"));
  }
  preprocessor.onPragma = {};
  printer.endLine();
  return showInfinities(printer.text);
}

} // namespace hlslc::lex
