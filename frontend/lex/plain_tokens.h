// A fast path beside Clang's lexer. Most of a shader is words, numbers and punctuators that the preprocessor
// passes on unchanged. Whatever is less simple is left to Clang: directives, strings, block comments, spliced
// lines, characters outside ASCII, and numbers with a signed exponent or a swizzle.
#pragma once

#include "frontend/lex/token.h"

#include <array>
#include <cstring>

namespace hlslc::lex {

class PlainTokens {
public:
  /// `start` is just past a token, in text that ends with a zero byte.
  explicit PlainTokens(const char *start) : at(start) {}

  /// Skips space and line comments, and finds the token there without taking it. Gives Tok::Identifier for
  /// any word, and Tok::Unknown for what is not plain.
  [[gnu::always_inline]] Tok peek() {
    skipSpace();
    end = at + 1;
    Tok kind = isWordStart(*at) ? word() : isDigit(*at) ? number() : punctuator();
    bool mayGoOn =
        kind != Tok::Unknown && (*end == '\\' || *end == '$' || static_cast<unsigned char>(*end) >= 0x80);
    return mayGoOn ? Tok::Unknown : kind;
  }
  llvm::StringRef text() const { return {at, static_cast<size_t>(end - at)}; }
  void take() {
    at = end;
    startsLine = false;
  }

  const char *position() const { return at; }
  bool isAtLineStart() const { return startsLine; }

private:
  static constexpr int MaxNumberBytes = 100;

  static constexpr std::array<bool, 256> IsWordByte = [] {
    std::array<bool, 256> table{};
    for (char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"))
      table[static_cast<unsigned char>(c)] = true;
    return table;
  }();

  static bool isDigit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
  static bool isLetter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
  static bool isWordStart(char c) { return isLetter(c) || c == '_'; }

  [[gnu::always_inline]] void skipSpace() {
    for (;; ++at) {
      if (*at == '/' && at[1] == '/') {
        const char *lineEnd = at + std::strcspn(at, "\r\n\\");
        if (*lineEnd != '\r' && *lineEnd != '\n')
          return;
        at = lineEnd;
      }
      if (*at == '\n' || *at == '\r')
        startsLine = true;
      else if (*at != ' ' && *at != '\t')
        return;
    }
  }

  Tok word() {
    while (IsWordByte[static_cast<unsigned char>(*end)])
      ++end;
    // It may be the prefix of a wide literal.
    return *end == '"' || *end == '\'' ? Tok::Unknown : Tok::Identifier;
  }

  [[gnu::always_inline]] Tok number() {
    for (; isDigit(*end) || isLetter(*end) || *end == '.'; ++end)
      if (*end == '.' && (end[1] == 'x' || end[1] == 'r'))
        return Tok::Unknown;
    bool endsInExponent = (end[-1] | 0x20) == 'e' || (end[-1] | 0x20) == 'p';
    return endsInExponent || *end == '_' || end - at > MaxNumberBytes ? Tok::Unknown : Tok::Number;
  }

  Tok orAssigning(Tok plain, Tok assigning) { return *end == '=' ? (++end, assigning) : plain; }
  Tok orDoubled(Tok plain, Tok assigning, Tok doubled) {
    return *end == *at ? (++end, doubled) : orAssigning(plain, assigning);
  }
  Tok orShift(Tok plain, Tok orEqual, Tok shift, Tok shiftAssigning) {
    return *end == *at ? (++end, orAssigning(shift, shiftAssigning)) : orAssigning(plain, orEqual);
  }

  [[gnu::always_inline]] Tok punctuator() {
    using enum Tok;
    switch (*at) {
    case '(': return LParen;
    case ')': return RParen;
    case '[': return LSquare;
    case ']': return RSquare;
    case '{': return LBrace;
    case '}': return RBrace;
    case ',': return Comma;
    case ';': return Semi;
    case '?': return Question;
    case '~': return Tilde;
    case '.': return isWordStart(*end) ? Period : Unknown;
    case ':': return *end == ':' ? (++end, ColonColon) : Colon;
    case '=': return orAssigning(Equal, EqualEqual);
    case '!': return orAssigning(Exclaim, ExclaimEqual);
    case '*': return orAssigning(Star, StarEqual);
    case '%': return orAssigning(Percent, PercentEqual);
    case '^': return orAssigning(Caret, CaretEqual);
    case '/': return *end == '/' || *end == '*' ? Unknown : orAssigning(Slash, SlashEqual);
    case '+': return orDoubled(Plus, PlusEqual, PlusPlus);
    case '-': return *end == '>' ? Unknown : orDoubled(Minus, MinusEqual, MinusMinus);
    case '&': return orDoubled(Amp, AmpEqual, AmpAmp);
    case '|': return orDoubled(Pipe, PipeEqual, PipePipe);
    case '<': return orShift(Less, LessEqual, LessLess, LessLessEqual);
    case '>': return orShift(Greater, GreaterEqual, GreaterGreater, GreaterGreaterEqual);
    default: return Unknown;
    }
  }

  const char *at;
  const char *end = nullptr;
  bool startsLine = false;
};

} // namespace hlslc::lex
