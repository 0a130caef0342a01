// The tokens of one text, before preprocessing.
#pragma once

#include "frontend/lex/diagnostics.h"
#include "frontend/lex/preprocess/pieces.h"
#include "frontend/lex/preprocess/words.h"

#include <llvm/Support/StringSaver.h>

#include <memory>
#include <optional>

namespace hlslc::lex {

/// Makes the tokens that have text of their own, within the limits on its length.
struct TokenMaker {
  /// `kind` is as the scanner gives it. Unless `isLasting`, the spelling is copied.
  void spell(Token &token, Tok kind, llvm::StringRef spelling, bool isLasting);

  WordTable &words;
  llvm::StringSaver saver;
  Diagnostics &diagnostics;
  /// Null until the unit is large enough to repay it.
  std::unique_ptr<KnownPieces> known;
};

class Lexer {
public:
  /// A zero byte follows `text`, whose first byte is at `start`.
  Lexer(TokenMaker &maker, llvm::StringRef text, Loc start)
      : maker(&maker), text(text.data()), textEnd(text.end()), at(text.data()), start(start) {}

  /// Gives Eof at the end of the text, and at the end of a directive's line.
  Token next();
  /// Appends tokens up to one that may be a macro, a directive or the end, or until there are `limit`.
  /// Returns the token that it stopped at.
  Token readPlain(llvm::SmallVectorImpl<Token> &tokens, size_t limit);
  bool isAtParenthesis() const;

  /// From a `#` that starts its line, to the end of that line.
  void beginDirective() { isInDirective = true; }
  void endDirective();
  /// What is left of the directive, as it is written.
  std::string restOfLine();
  /// Takes `<name>`, whose letters need not be tokens.
  std::optional<Token> takeAngledName();
  /// Passes over text that is left out, and gives the `#` of the next directive, or Eof.
  Token skipToDirective();

  Loc here() const { return locOf(at); }
  /// To the start of a directive, or to the end.
  void seek(Loc loc);

  /// Text that is left out gets no messages.
  bool isSilent = false;

private:
  /// Each appends at least one token, and returns false if `readPlain` stops at the last.
  bool readOne(llvm::SmallVectorImpl<Token> &tokens);
  bool readPieces(llvm::SmallVectorImpl<Token> &tokens);
  /// Takes the pieces up to one that is not known. They were cut at `first`.
  void takeKnown(Pieces &pieces, const char *first, llvm::SmallVectorImpl<Token> &tokens);
  void next(Token &token);
  void nextRare(Token &token, bool followsSpace);
  bool skipSpace();
  const char *skipLineComment(const char *inside) const;
  const char *skipBlockComment(const char *inside) const;
  void skipRestOfLine();
  bool acceptUnknown(llvm::StringRef spelling, Loc loc) const;
  void warn(const Warning &warning, const char *place, const llvm::Twine &message) const;
  Loc locOf(const char *place) const { return start.offset(place - text); }

  TokenMaker *maker;
  const char *text;
  const char *textEnd;
  const char *at;
  Loc start;
  bool startsLine = true;
  bool isInDirective = false;
};

} // namespace hlslc::lex
