#include "ir/text/scanner.h"

#include "ir/text/fields.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::ir::text {

using llvm::StringRef;

Scanner::Scanner(StringRef text) : text(text), rest(text) {
  rest.consume_front("\xef\xbb\xbf");
  take(0);
}

/// Also skips the space and comments that follow.
StringRef Scanner::take(size_t length) {
  const StringRef token = rest.take_front(length);
  const char *next = token.end(), *end = rest.end();
  while (next != end && (llvm::isSpace(*next) || *next == ';'))
    next = *next == ';' ? std::find_if(next, end, [](char c) { return c == '\n' || c == '\r'; }) : next + 1;
  rest = StringRef(next, end - next);
  return token;
}

static size_t wordLength(StringRef text) {
  return std::find_if_not(text.begin(), text.end(), isNameCharacter) - text.begin();
}

bool Scanner::accept(char punctuation) {
  if (peek() != punctuation)
    return false;
  take(1);
  return true;
}

void Scanner::expect(char punctuation) {
  if (!accept(punctuation))
    failExpected("'" + llvm::Twine(punctuation) + "'");
}

bool Scanner::acceptWord(StringRef word) {
  if (!rest.starts_with(word) || wordLength(rest.drop_front(word.size())) != 0)
    return false;
  take(word.size());
  return true;
}

void Scanner::expectWord(StringRef word) {
  if (!acceptWord(word))
    failExpected("'" + word + "'");
}

StringRef Scanner::word(const char *what) {
  if (!isNameCharacter(peek()))
    failExpected(what);
  return take(wordLength(rest));
}

StringRef Scanner::label(char sigil) {
  if (peek() != sigil || wordLength(rest.drop_front()) == 0) {
    failExpected("a name that starts with '" + llvm::Twine(sigil) + "'");
    return rest;
  }
  return take(1 + wordLength(rest.drop_front()));
}

std::string Scanner::string() {
  std::string value;
  const size_t close = rest.find_first_of("\"\n", 1);
  if (peek() != '"' || close == StringRef::npos || rest[close] != '"') {
    failExpected("a string that ends on its line");
    return value;
  }
  StringRef body = take(close + 1).drop_front().drop_back();
  while (!body.empty()) {
    const StringRef plain = body.take_front(body.find('\\'));
    value += plain;
    body = body.drop_front(plain.size());
    if (body.consume_front("\\\\")) {
      value += '\\';
    } else if (uint8_t byte; body.size() >= 3 && llvm::tryGetHexFromNibbles(body[1], body[2], byte)) {
      value += static_cast<char>(byte);
      body = body.drop_front(3);
    } else if (!body.empty()) {
      fail(body, "a backslash must be followed by another, or by two hexadecimal digits");
      break;
    }
  }
  return value;
}

StringRef Scanner::numberText() {
  const size_t length = rest.find_if_not([](char c) { return isNameCharacter(c) || c == '-' || c == '+'; });
  if (length == 0 || rest.empty())
    failExpected("a number");
  return take(length);
}

uint64_t Scanner::number(uint64_t max) {
  const StringRef token = numberText();
  StringRef digits = token;
  const unsigned radix = digits.consume_front("0x") ? 16 : 10;
  uint64_t value = 0;
  if (!digits.getAsInteger(radix, value) && value <= max)
    return value;
  fail(token, "expected a number from 0 to " + llvm::Twine(max) + ", found '" + token.take_front(40) + "'");
  return 0;
}

void Scanner::list(char close, llvm::function_ref<void()> item) {
  if (accept(close))
    return;
  do
    item();
  while (accept(','));
  if (!accept(close))
    failExpected("',' or '" + llvm::Twine(close) + "'");
}

void Scanner::fail(StringRef token, const llvm::Twine &message) {
  if (failed())
    return;
  const StringRef before = text.take_front(token.data() - text.data());
  const size_t lineStart = before.find_last_of("\r\n") + 1;
  const size_t lineEnds = before.count('\n') + before.count('\r') - before.count("\r\n");
  error = ParseError{static_cast<uint32_t>(lineEnds + 1),
                     static_cast<uint32_t>(before.size() - lineStart + 1), message.str()};
  rest = rest.take_back(0);
}

void Scanner::failExpected(const llvm::Twine &what) {
  if (rest.empty())
    return fail(rest, "expected " + what + ", but the text ends here");
  if (!llvm::isPrint(peek()))
    return fail(rest, "expected " + what + ", found the byte 0x" + llvm::toHex(rest.take_front()));
  fail(rest,
       "expected " + what + ", found '" + rest.take_front(std::clamp<size_t>(wordLength(rest), 1, 40)) + "'");
}

} // namespace hlslc::ir::text
