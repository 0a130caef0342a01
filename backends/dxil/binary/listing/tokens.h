// The tokens of LLVM 3.7's assembly language, and a cursor over them.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>

#include <optional>
#include <string>
#include <vector>

namespace hlslc::dxil {

enum class TokenKind : uint8_t {
  End,
  Word,   // A keyword, a number or one mark of punctuation.
  Label,  // name:
  Local,  // %name
  Global, // @name
  Meta,   // !name or !5
  Group,  // #5
  String,
};

struct Token {
  TokenKind kind;
  bool startsLine;
  uint32_t line;
  std::string text; // Without its sigil, its quotes or their escapes.
};

/// The first fault is kept. After it there are no more tokens, so that every loop ends.
class Tokens {
public:
  explicit Tokens(llvm::StringRef text);

  const Token &peek(size_t ahead = 0) const;
  bool is(llvm::StringRef word, size_t ahead = 0) const {
    return peek(ahead).kind == TokenKind::Word && peek(ahead).text == word;
  }
  bool atEnd() const { return peek().kind == TokenKind::End; }
  bool accept(llvm::StringRef word);
  void expect(llvm::StringRef word);
  /// The text of the next token, which must be of that kind.
  llvm::StringRef take(TokenKind kind, const char *what);
  uint64_t number();

  /// Takes the next token if it is one of `words`, and gives which.
  template <typename Words>
  std::optional<uint32_t> acceptOneOf(const Words &words) {
    for (uint32_t index = 0; index < std::size(words); ++index)
      if (accept(words[index]))
        return index;
    return std::nullopt;
  }

  /// Items with commas between them, up to `close`.
  template <typename ReadItem>
  void list(llvm::StringRef close, ReadItem readItem) {
    if (accept(close))
      return;
    do
      readItem();
    while (accept(","));
    expect(close);
  }

  /// Returns whether there is still no fault.
  bool check(bool condition, const llvm::Twine &problem);
  const std::string &fault() const { return firstFault; }

  size_t position = 0;

private:
  void unexpected(const llvm::Twine &wanted);

  std::vector<Token> tokens; // The last is an End.
  std::string firstFault;
};

} // namespace hlslc::dxil
