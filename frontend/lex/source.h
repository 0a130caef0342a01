// One translation unit: its files, its preprocessor, its tokens and its diagnostics.
#pragma once

#include "frontend/lex/diagnostics.h"
#include "frontend/lex/digest.h"
#include "frontend/lex/language_options.h"
#include "frontend/lex/token.h"
#include "ir/support/meter.h"

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hlslc::lex {

class File;
class FileProvider;
struct PreprocessingRecord;
struct TokenStore;

/// Lets a compile reuse the preprocessing of earlier ones. It serves one Source at a time.
class IncludeCache {
public:
  IncludeCache();
  ~IncludeCache();

  size_t bytes() const;

private:
  friend class Source;
  std::unique_ptr<TokenStore> store;
};

struct SourceOptions {
  LanguageOptions language;
  WarningOptions warnings;
  /// `-D`: "NAME" or "NAME=VALUE".
  std::vector<std::string> defines;
  /// `-I`
  std::vector<std::string> includeDirectories;
  /// `-ignore-line-directives`
  bool ignoreLineDirectives = false;
  /// `-flegacy-macro-expansion`
  bool expandsPastedArguments = false;
  /// Where includes come from; the disk if null. It must outlive the Source.
  FileProvider *files = nullptr;
  /// The same goes for this. If null, the Source has one of its own.
  Meter *meter = nullptr;
  /// For an editor. With one, reading also goes on past an include that cannot be read.
  PreprocessingRecord *record = nullptr;
  /// Not together with `record`. With one, `identifiers` also gives the words of earlier compiles.
  IncludeCache *cache = nullptr;
};

/// Lines and columns count from 1, and follow `#line`. Line 0 means that there is no position.
struct Position {
  llvm::StringRef file;
  unsigned line = 0;
  unsigned column = 0;
};

/// One step from a location inside a macro towards the macro's use.
struct MacroStep {
  llvm::StringRef macro;
  /// In the macro's definition.
  Loc spelling;
};

/// A byte of a file's text, whatever `#line` says. The path is empty for text that is in no file.
struct FileOffset {
  llvm::StringRef path;
  unsigned offset = 0;
};

struct IncludedFile {
  std::string path;
  llvm::StringRef text;
  /// 0 for the main file.
  unsigned depth = 0;
  /// A header that is part of the compiler, and so is no file on the disk.
  bool isBuiltIn = false;
};

/// Tokens that come from one file, with no `#include` among them.
struct TokenRun {
  llvm::ArrayRef<Token> tokens() const { return {first, size}; }

  const Token *first;
  size_t size;
  /// Of the unit up to its end: its tokens, their places in their files, and its pragmas.
  Digest history;
  bool isInMainFile;
};

/// Tokens, identifiers and every StringRef that it returns live as long as the Source.
///   lex::Source source(options, "test.hlsl", text);
///   lex::TokenStream tokens(source.tokenize().data());
class Source {
public:
  Source(SourceOptions options, llvm::StringRef fileName, llvm::StringRef text);
  /// `file` must outlive the Source.
  Source(SourceOptions options, llvm::StringRef fileName, const File &file);
  ~Source();

  const LanguageOptions &language() const;
  Diagnostics &diagnostics();
  Meter &meter();

  /// Preprocesses the whole unit, unless that has been done, and gives its Eof.
  const Token &preprocess();
  /// The same, but it gives all the tokens. With a cache, that copies them.
  llvm::ArrayRef<Token> tokenize();
  /// What `-P` writes; in place of `tokenize`.
  std::string preprocessedText();
  /// After `preprocess`: the full expansion of an object-like macro as it stands at the end of the unit,
  /// ending with Eof. Empty if there is no such macro.
  llvm::ArrayRef<Token> expandMacro(llvm::StringRef name);
  /// Frees the tokens, if no message can need them. They must not be asked for again.
  void releaseTokens();
  /// After `preprocess`, and only with a cache. The digest is of all the runs, and of the files' names.
  llvm::ArrayRef<TokenRun> runs() const;
  Digest digest() const;
  /// The main file, then each file in the order in which it was first included.
  llvm::ArrayRef<IncludedFile> files() const;

  Identifier *identifier(llvm::StringRef name);
  /// Before its `binding` is set, so that the next compile with this cache finds that null again.
  Identifier *willBind(Identifier *word);
  /// Every word that has been read, in no order.
  std::vector<llvm::StringRef> identifiers() const;

  /// Where the user sees `loc`: for a token from a macro's body, the use of the outermost macro.
  Position position(Loc loc) const;
  /// The same place as a byte of its file.
  FileOffset useOf(Loc loc) const;
  /// Where the token's own letters are, which may be in the definition of a macro.
  FileOffset spellingOf(Loc loc) const;
  /// The text that the user sees for `range`.
  Span span(const Range &range) const;
  /// The reverse of `position`. A place in a file that this unit did not read has no line of text.
  Loc locationAt(const Position &place);
  /// The location just past the token at `loc`, for "expected ';'".
  Loc endOfToken(Loc loc) const;
  /// The location of byte `offset` of `decodeString(literals)`.
  Loc locationInString(llvm::ArrayRef<Token> literals, unsigned offset) const;
  bool isBefore(Loc first, Loc second) const;
  bool isInMacro(Loc loc) const;

  /// The line of text that `position(loc)` points into.
  llvm::StringRef lineText(Loc loc) const;
  /// The `#include` that brought in the file of `loc`; invalid in the main file.
  Loc includeLocation(Loc loc) const;
  /// The macros that `loc` came through, outermost first.
  std::vector<MacroStep> macroSteps(Loc loc) const;

private:
  Loc locationInToken(Loc token, unsigned byte) const;

  struct State;
  std::unique_ptr<State> state;
};

/// The bytes of adjacent String tokens, or of one Char token, with quotes removed and escapes decoded.
std::string decodeString(llvm::ArrayRef<Token> literals);
/// The reverse, with quotes.
std::string encodeString(llvm::StringRef bytes);

} // namespace hlslc::lex
