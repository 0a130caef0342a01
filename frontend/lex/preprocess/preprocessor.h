// Reads a unit's files, obeys their directives, and gives their tokens with macros expanded.
#pragma once

#include "frontend/lex/include_search.h"
#include "frontend/lex/preprocess/expander.h"
#include "frontend/lex/preprocess/stretches.h"

#include <llvm/ADT/MapVector.h>

namespace hlslc::lex {

enum class Directive : uint8_t {
  Nothing,
  Define,
  Undefine,
  If,
  IfDefined,
  IfUndefined,
  ElseIf,
  ElseIfDefined,
  ElseIfUndefined,
  Else,
  EndIf,
  /// This and those after it end a stretch.
  Include,
  Pragma,
  Line,
  Error,
  Warning,
  Unknown,
};

/// Of the token after the `#`.
Directive directiveOf(const Token &name);

struct HeaderName {
  std::string text;
  bool isAngled;
  Loc loc;
  /// Of `#include_next`.
  bool isNext = false;
};

/// One that `-P` must keep.
struct Pragma {
  /// How many tokens come before it.
  size_t place;
  Loc loc;
  std::vector<Token> line;
};

class Preprocessor {
public:
  Preprocessor(const SourceOptions &options, TokenStore &store, Diagnostics &diagnostics);

  /// Fills `tokens`, and ends them with Eof. Those that were played back are only in `runs`.
  void run(llvm::StringRef name, const File &file);
  /// Puts those in `tokens` too.
  void joinRuns();
  /// The whole expansion of a macro's body, and an Eof.
  std::vector<Token> expandBody(const Macro &macro);
  /// Makes a file's text known, for messages about it. Null past a limit.
  Reading *addFile(llvm::StringRef path, const File &file, Loc includedAt);
  const Reading *firstReadingOf(llvm::StringRef path) const;

  // For the expander and for conditions.
  Macro *macroOf(Word &word) {
    if (recording)
      recording->need(word);
    return word.macro;
  }
  bool isDefined(const Token &name);
  Token nextInFile();
  bool isAtParenthesis() const { return open.back().lexer.isAtParenthesis(); }
  void replaceBuiltin(Macro::Builtin builtin, Token &name);
  void recordUse(const Token &name) {
    if (options.record)
      addUseToRecord(name);
  }
  /// From the expander.
  std::optional<HeaderName> readHeaderName();
  bool canInclude(const HeaderName &name);

  Diagnostics &diagnostics;
  Meter &meter;
  TokenMaker maker;
  Expander expander;

  /// A std::vector would copy a stretch token by token.
  llvm::SmallVector<Token, 0> tokens;
  std::vector<IncludedFile> included;
  std::vector<Pragma> pragmas;
  bool hasLineDirectives = false;
  /// Only with a cache.
  std::vector<TokenRun> runs;
  Digest digest;

private:
  struct KnownFile {
    /// The first by which it was found.
    llvm::StringRef path;
    Text *text = nullptr;
    const Reading *first = nullptr;
    bool isReadOnce = false;
    Word *guard = nullptr;
  };
  struct OpenFile {
    Lexer lexer;
    Reading *reading;
    /// Null for the macros that are in no file.
    const File *file;
    size_t nextDirectory;
    Progress progress;
  };

  // preprocessor.cpp
  void defineBuiltins();
  void enter(Reading *reading, const File *file, Loc loc, size_t nextDirectory = 0);
  void leave();
  void readOpenFiles();
  void readText();
  void emit(Token token);
  std::string readOperand(const Token &name);
  bool readIsIdentifier(const Token &name);
  void include(const HeaderName &name);
  FoundInclude search(const HeaderName &name);
  /// The only way to change what a word stands for.
  void bindMacro(Word &word, Macro *macro) {
    word.macro = macro;
    store.boundWords.push_back(&word);
    if (maker.known)
      maker.known->forget(word.name);
  }
  Lexer &lexer() { return open.back().lexer; }

  // sharing.cpp
  void readStretch();
  void playBack(const Stretch &stretch);
  Digest digestOf(llvm::ArrayRef<Token> run) const;
  /// With no `played`, it is of the last `size` of `tokens`.
  void addRun(const Digest &own, size_t size, const Token *played);
  /// Points the runs at their places in `tokens`, once that has stopped growing.
  void placeRuns();
  /// For what changes the meaning of later tokens.
  void addToDigests(const llvm::Twine &fact);
  void spoilRecording() {
    if (recording)
      recording->isSpoilt = true;
  }

  // directives.cpp
  /// Unless `isAnyAllowed`, it leaves one that ends a stretch unread, and returns false.
  bool obeyDirective(const Token &hash, bool isAnyAllowed, bool isInArguments = false);
  std::vector<Token> readLine(Loc &end);
  std::optional<Token> readMacroName(const Token &directive);
  void expectEnd(const Token &directive, const Token &next);
  void define(const Token &directive);
  void undefine(const Token &directive);
  void setMacro(const Token &name, Macro *macro);
  void addUseToRecord(const Token &name);
  void obeyInclude(const Token &directive);
  void obeyLine(const Token &directive);

  // conditionals.cpp
  bool readCondition(Directive kind, const Token &directive);
  void beginConditional(Directive kind, const Token &hash, const Token &directive);
  bool continueConditional(Directive kind, const Token &directive);
  void skipGroups(Loc hash);

  // pragmas.cpp
  void obeyPragma(Loc loc, Lexer &from);
  void obeyPragmaOperator(const Token &name);
  void pragmaPackMatrix(llvm::ArrayRef<Token> line);
  void pragmaDiagnostic(Loc loc, llvm::ArrayRef<Token> line);

  const SourceOptions &options;
  TokenStore &store;
  DiskFiles disk;
  FileProvider &files;
  StandardHeaders standardHeaders;
  llvm::MapVector<const File *, KnownFile> known;
  /// The main file first.
  std::vector<OpenFile> open;
  PackMatrix packMatrix = PackMatrix::Unset;
  unsigned counter = 0;
  std::optional<Recording> recording;
  /// How many tokens are only in `runs`.
  size_t playedCount = 0;
  /// Of what the next run follows.
  Digest history;
  /// The place in the record of each macro's definition.
  llvm::DenseMap<const Macro *, size_t> recorded;
};

/// The unit as text, with `#line` directives.
std::string printPreprocessed(const Preprocessor &preprocessor, const Source &source);

} // namespace hlslc::lex
