// The pragmas that DXC obeys. Like it, we ignore the others.
#include "frontend/lex/preprocess/preprocessor.h"

namespace hlslc::lex {

void Preprocessor::obeyPragma(Loc loc, Lexer &from) {
  std::vector<Token> line;
  for (Token token; !(token = from.next()).is(Tok::Eof);)
    line.push_back(token);
  if (line.empty())
    return;
  const llvm::StringRef name = line[0].text();
  if (name == "once") {
    if (const File *file = open.back().file)
      known[file].isReadOnce = true;
    return;
  }
  if (name == "pack_matrix" || name == "message") {
    const std::vector<Token> written = std::exchange(line, {line[0]});
    const Expander::Enclosure enclosure(expander, llvm::ArrayRef(written).drop_front(), written.back().loc);
    for (Token token; !(token = expander.next()).is(Tok::Eof);)
      line.push_back(token);
  }
  if (!meter.spendSteps(2 + line.size()))
    diagnostics.fatal(loc, Meter::tooLarge("reading this source"));
  pragmas.push_back({playedCount + tokens.size(), loc, line});
  if (name == "pack_matrix") {
    pragmaPackMatrix(line);
  } else if (name == "message") {
    std::string message;
    for (const Token &token : line)
      if (token.is(Tok::String))
        message += token.text().drop_front().drop_back();
    diagnostics.remark(loc, message);
  } else if ((name == "dxc" || name == "clang") && line.size() > 1 && line[1].text() == "diagnostic") {
    pragmaDiagnostic(loc, llvm::ArrayRef(line).drop_front(2));
  }
}

void Preprocessor::obeyPragmaOperator(const Token &name) {
  Token operand;
  if (!expander.next().is(Tok::LParen) || !(operand = expander.next()).is(Tok::String) ||
      !expander.next().is(Tok::RParen))
    return diagnostics.error(name.loc, "expected _Pragma(\"TEXT\")");
  std::string text;
  for (llvm::StringRef rest = operand.text().drop_front().drop_back(); !rest.empty();
       rest = rest.drop_front()) {
    if (rest.starts_with("\\\"") || rest.starts_with("\\\\"))
      rest = rest.drop_front();
    text += rest.front();
  }
  // Its tokens take their places from this one, which has a number for each byte.
  const Token whole = expander.make(Tok::String, text + "\n", name);
  if (diagnostics.stopped())
    return;
  Lexer from(maker, whole.text(), whole.loc);
  from.beginDirective();
  obeyPragma(name.loc, from);
}

void Preprocessor::pragmaPackMatrix(llvm::ArrayRef<Token> line) {
  if (line.size() < 4 || !line[1].is(Tok::LParen) || !line[3].is(Tok::RParen) ||
      !line[2].isAny(Tok::KwRowMajor, Tok::KwColumnMajor))
    return diagnostics.error(line[0].loc, "expected pack_matrix(row_major) or pack_matrix(column_major)");
  if (line.size() > 4)
    return diagnostics.warning({"ignored-pragmas"}, line[4].loc,
                               "pack_matrix(...) must end its line, so this one is ignored");
  packMatrix = line[2].is(Tok::KwRowMajor) ? PackMatrix::RowMajor : PackMatrix::ColumnMajor;
  addToDigests(line[2].text());
}

void Preprocessor::pragmaDiagnostic(Loc loc, llvm::ArrayRef<Token> line) {
  for (const Token &token : line)
    addToDigests(token.text());
  const llvm::StringRef action = line.empty() ? "" : line[0].text();
  if (line.size() == 1 && action == "push")
    return diagnostics.pragmaPush();
  if (line.size() == 1 && action == "pop")
    return diagnostics.pragmaPop(loc);

  llvm::StringRef name = line.size() == 2 && line[1].is(Tok::String) ? line[1].text() : "";
  if (name.consume_front("\"-W") && name.consume_back("\"")) {
    if (action == "ignored")
      return diagnostics.pragmaSet(loc, name, Severity::Ignored);
    if (action == "warning")
      return diagnostics.pragmaSet(loc, name, Severity::Warning);
    if (action == "error" || action == "fatal")
      return diagnostics.pragmaSet(loc, name, Severity::Error);
  }
  diagnostics.warning(
      {"unknown-pragmas"}, loc,
      "this pragma does nothing; after 'diagnostic', write push, pop, or one of ignored, warning and "
      "error with \"-WNAME\"");
}

} // namespace hlslc::lex
