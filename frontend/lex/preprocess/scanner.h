// Where a token's letters end, and what kind of token they are.
#pragma once

#include "frontend/lex/token.h"

#include <llvm/ADT/SmallString.h>

#include <array>

namespace hlslc::lex {

// Every text here ends with a zero byte.

inline bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
inline bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
inline bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

/// Those that are ASCII.
inline bool isWordByte(char c) {
  static constexpr std::array<bool, 256> Table = [] {
    std::array<bool, 256> table{};
    for (char each : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"))
      table[static_cast<unsigned char>(each)] = true;
    return table;
  }();
  return Table[static_cast<unsigned char>(c)];
}

/// Of a byte that is a token whatever follows it; Unknown for the others.
inline Tok kindAlone(char c) {
  static constexpr std::array<Tok, 256> Table = [] {
    using enum Tok;
    std::array<Tok, 256> table{};
    table.fill(Unknown);
    for (auto [byte, kind] : {std::pair{'(', LParen},
                              {')', RParen},
                              {'[', LSquare},
                              {']', RSquare},
                              {'{', LBrace},
                              {'}', RBrace},
                              {',', Comma},
                              {';', Semi},
                              {'?', Question},
                              {'~', Tilde}})
      table[static_cast<unsigned char>(byte)] = kind;
    return table;
  }();
  return Table[static_cast<unsigned char>(c)];
}

/// Past any backslashes that end their lines, and so join them to the next.
const char *skipSplices(const char *at);
/// The place of byte `count` of the token at `start`, which may have splices in it.
const char *advanceInToken(const char *start, size_t count);

/// A character outside ASCII, in UTF-8 or written as `\u00e9`. It has no bytes if there is none at that
/// place.
struct WideCharacter {
  uint32_t code = 0;
  unsigned bytes = 0;

  static WideCharacter at(const char *start);
  bool isSpace() const;
  bool isLetter() const;
};

struct Scanned {
  /// Identifier for any word. Unknown also for the start of a comment, and for a quote that is not closed.
  Tok kind;
  const char *end;
};

/// Knows no splices. At the end of a line or of the text, it gives an Eof of no length.
Scanned scanToken(const char *start);

/// The same with splices. `spelling` is then the token without them, in the text or else in `storage`.
Scanned scanSplicedToken(const char *start, llvm::StringRef &spelling, llvm::SmallVectorImpl<char> &storage);

/// Where the token at `start` ends.
const char *endOfTokenAt(const char *start);

/// Whether the two would be read as something else with no space between them.
bool wouldJoin(llvm::StringRef first, llvm::StringRef second);

} // namespace hlslc::lex
