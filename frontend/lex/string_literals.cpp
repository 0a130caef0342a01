#include "frontend/lex/source.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::lex {

static llvm::StringRef contents(const Token &literal) { return literal.text().drop_front().drop_back(); }

/// Takes up to `maxDigits` digits from the front of `text`.
static char takeNumericEscape(llvm::StringRef &text, unsigned radix, unsigned maxDigits) {
  unsigned value = 0;
  for (; maxDigits != 0 && !text.empty() && llvm::hexDigitValue(text.front()) < radix; --maxDigits) {
    value = value * radix + llvm::hexDigitValue(text.front());
    text = text.drop_front();
  }
  return static_cast<char>(value);
}

/// Takes the spelling of one byte from the front of `text`.
static char takeByte(llvm::StringRef &text) {
  bool escaped = text.size() > 1 && text.consume_front("\\");
  char first = text.front();
  if (escaped && first >= '0' && first <= '7')
    return takeNumericEscape(text, 8, 3);
  text = text.drop_front();
  if (!escaped)
    return first;
  switch (first) {
  case 'a': return '\a';
  case 'b': return '\b';
  case 'f': return '\f';
  case 'n': return '\n';
  case 'r': return '\r';
  case 't': return '\t';
  case 'v': return '\v';
  case 'x': return takeNumericEscape(text, 16, UINT32_MAX);
  default: return first;
  }
}

std::string decodeString(llvm::ArrayRef<Token> literals) {
  std::string bytes;
  for (const Token &literal : literals)
    for (llvm::StringRef rest = contents(literal); !rest.empty();) {
      const llvm::StringRef plain = rest.substr(0, rest.find('\\'));
      bytes += plain;
      if (rest = rest.drop_front(plain.size()); !rest.empty())
        bytes += takeByte(rest);
    }
  return bytes;
}

std::string encodeString(llvm::StringRef bytes) {
  std::string literal = "\"";
  for (char byte : bytes) {
    if (llvm::StringRef("\"\\\n\r").contains(byte))
      literal += '\\';
    literal += byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte;
  }
  return literal + '"';
}

Loc Source::locationInString(llvm::ArrayRef<Token> literals, unsigned offset) const {
  if (literals.empty())
    return {};
  for (const Token &literal : literals)
    for (llvm::StringRef rest = contents(literal); !rest.empty(); takeByte(rest))
      if (offset-- == 0)
        return locationInToken(literal.loc, rest.data() - literal.literal);
  return locationInToken(literals.back().loc, literals.back().length - 1);
}

} // namespace hlslc::lex
