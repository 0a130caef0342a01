#include "frontend/lex/preprocess/preprocessor.h"
#include "frontend/lex/preprocess/scanner.h"

#include <fmt/core.h>

namespace hlslc::lex {
namespace {

class Printer {
public:
  explicit Printer(const Source &source) : source(source) {}

  void token(const Token &token) {
    if (token.startsLine || atLineStart())
      text.append(moveTo(token.loc) - 1, ' ');
    else if (token.followsSpace || wouldJoin(last, token.text()))
      text += ' ';
    text += last = token.text();
  }

  void pragma(const Pragma &pragma) {
    moveTo(pragma.loc);
    text += "#pragma";
    for (const Token &token : pragma.line)
      text += (token.followsSpace || &token == pragma.line.data() ? " " : "") + token.text().str();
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
  unsigned moveTo(Loc loc) {
    constexpr unsigned MaxBlankLines = 8;
    endLine();
    const Position position = source.position(loc);
    if (position.file == file && position.line >= line && position.line - line <= MaxBlankLines)
      text.append(position.line - line, '\n');
    else
      text += fmt::format("#line {} {}\n", position.line, encodeString(position.file));
    file = position.file;
    line = position.line;
    return std::max(position.column, 1U);
  }

  const Source &source;
  llvm::StringRef last;
  llvm::StringRef file;
  unsigned line = 0;
};

} // namespace

std::string printPreprocessed(const Preprocessor &preprocessor, const Source &source) {
  Printer printer(source);
  llvm::ArrayRef<Pragma> pragmas = preprocessor.pragmas;
  for (auto [place, token] : llvm::enumerate(preprocessor.tokens)) {
    const size_t before = printer.text.size();
    for (; !pragmas.empty() && pragmas.front().place == place; pragmas = pragmas.drop_front())
      printer.pragma(pragmas.front());
    if (!token.is(Tok::Eof))
      printer.token(token);
    if (!preprocessor.meter.spend(2 * (printer.text.size() - before))) {
      preprocessor.diagnostics.fatal(token.loc, Meter::tooLarge("writing the preprocessed text"));
      break;
    }
  }
  printer.endLine();
  return std::move(printer.text);
}

} // namespace hlslc::lex
