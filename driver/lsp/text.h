// Source text before the preprocessor: its lines as the protocol counts them, and its rough tokens.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <vector>

namespace hlslc::lsp {

/// From 0. Characters are UTF-16 code units.
struct Position {
  int64_t line = 0, character = 0;
};

/// Lines end with LF, CR LF or CR. A byte that is not UTF-8 counts as one character.
class Lines {
public:
  /// `text` must outlive this.
  explicit Lines(llvm::StringRef text);

  Position positionOf(size_t offset) const;
  /// A position past the end of its line, or of the text, stands for that end.
  size_t offsetOf(Position position) const;
  size_t lineOf(size_t offset) const;
  size_t startOf(size_t line) const { return starts[line]; }
  /// Without its end.
  llvm::StringRef line(size_t line) const;

private:
  llvm::StringRef text;
  std::vector<size_t> starts;
};

size_t utf16Length(llvm::StringRef text);

inline bool isWordByte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80);
}

struct RawToken {
  enum class Kind : uint8_t { Word, Number, Quoted, Comment, Punctuator };

  Kind kind;
  /// It is on the line of a preprocessor directive.
  bool isInDirective;
  /// A punctuator is one character, or `::`.
  llvm::StringRef text;

  bool is(llvm::StringRef punctuator) const { return kind == Kind::Punctuator && text == punctuator; }
  bool isWord() const { return kind == Kind::Word; }
  bool endsStatement() const { return is(";") || is("{") || is("}"); }
};

/// Any text has tokens, whether or not it is compiled or well formed.
std::vector<RawToken> scan(llvm::StringRef text);

} // namespace hlslc::lsp
