#include "backends/dxil/binary/listing/tokens.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxil {

namespace {

bool isNameCharacter(char c) { return llvm::isAlnum(c) || llvm::StringRef("-+$._").contains(c); }

/// Takes what follows an opening quote. A backslash and two hex digits stand for a byte.
std::string takeQuoted(llvm::StringRef &rest) {
  auto [quoted, after] = rest.split('"');
  rest = after;
  std::string text;
  while (!quoted.empty()) {
    uint8_t byte = quoted.front();
    bool isEscape =
        byte == '\\' && quoted.size() > 2 && llvm::tryGetHexFromNibbles(quoted[1], quoted[2], byte);
    text += char(byte);
    quoted = quoted.drop_front(isEscape ? 3 : 1);
  }
  return text;
}

Token takeToken(llvm::StringRef &rest) {
  constexpr llvm::StringLiteral Sigils = "%@!#";
  constexpr TokenKind KindOfSigil[] = {TokenKind::Local, TokenKind::Global, TokenKind::Meta,
                                       TokenKind::Group};
  Token token{TokenKind::Word};
  size_t sigil = Sigils.find(rest.front());
  // The mark before a node or a string of metadata is a word.
  if (sigil != llvm::StringRef::npos && !rest.starts_with("!{") && !rest.starts_with("!\"")) {
    token.kind = KindOfSigil[sigil];
    rest = rest.drop_front();
  }
  if (rest.consume_front("\"")) {
    token.text = takeQuoted(rest);
    token.kind = token.kind == TokenKind::Word ? TokenKind::String : token.kind;
  } else {
    size_t length = std::max<size_t>(rest.take_while(isNameCharacter).size(), token.kind == TokenKind::Word);
    token.text = rest.take_front(length);
    rest = rest.drop_front(length);
  }
  if (rest.consume_front(":"))
    token.kind = TokenKind::Label;
  return token;
}

} // namespace

Tokens::Tokens(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  uint32_t number = 0;
  for (llvm::StringRef line : llvm::split(text.rtrim('\0'), '\n')) {
    ++number;
    for (bool isFirst = true; !(line = line.ltrim()).empty() && line.front() != ';'; isFirst = false) {
      Token &token = tokens.emplace_back(takeToken(line));
      token.startsLine = isFirst;
      token.line = number;
    }
  }
  tokens.push_back({TokenKind::End, true, number});
}

const Token &Tokens::peek(size_t ahead) const {
  return firstFault.empty() && position + ahead < tokens.size() ? tokens[position + ahead] : tokens.back();
}

bool Tokens::accept(llvm::StringRef word) {
  bool isThere = is(word);
  position += isThere;
  return isThere;
}

void Tokens::expect(llvm::StringRef word) {
  if (!accept(word))
    unexpected("'" + word + "'");
}

llvm::StringRef Tokens::take(TokenKind kind, const char *what) {
  if (peek().kind == kind)
    return tokens[position++].text;
  unexpected(what);
  return "";
}

uint64_t Tokens::number() {
  llvm::StringRef digits = peek().text;
  bool isNegative = digits.consume_front("-");
  uint64_t value = 0;
  if (peek().kind != TokenKind::Word || digits.getAsInteger(10, value))
    unexpected("a number");
  ++position;
  return isNegative ? -value : value;
}

void Tokens::unexpected(const llvm::Twine &wanted) {
  std::string found = atEnd() ? "the end" : "'" + peek().text.substr(0, 40) + "'";
  ++position;
  check(false, wanted + " is needed in place of " + found);
}

bool Tokens::check(bool condition, const llvm::Twine &problem) {
  if (!condition && firstFault.empty()) {
    const Token &last = tokens[std::clamp<size_t>(position, 1, tokens.size()) - 1];
    firstFault = ("line " + llvm::Twine(last.line) + " of the listing: " + problem).str();
  }
  return firstFault.empty();
}

} // namespace hlslc::dxil
