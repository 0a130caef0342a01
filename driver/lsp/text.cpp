#include "driver/lsp/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace hlslc::lsp {
namespace {

using llvm::StringRef;

size_t bytesOfCharacter(StringRef text) {
  const unsigned char *first = text.bytes_begin();
  return *first >= 0x80 && llvm::isLegalUTF8Sequence(first, text.bytes_end())
             ? llvm::getNumBytesForUTF8(*first)
             : 1;
}

/// The length of the end of a line at the start of `text`; 0 if there is none.
size_t bytesOfLineEnd(StringRef text) {
  return text.starts_with("\r\n") ? 2 : text.starts_with("\n") || text.starts_with("\r");
}

/// Up to `closer`, or else to the end of the line. A backslash takes the next character or line with it.
size_t lengthOnLine(StringRef text, char closer) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (bytesOfLineEnd(text.substr(at)))
      return at;
    if (text[at] == closer)
      return at + 1;
    if (text[at] == '\\')
      at += std::max<size_t>(bytesOfLineEnd(text.substr(at + 1)), 1);
  }
  return text.size();
}

std::pair<RawToken::Kind, size_t> measureToken(StringRef text) {
  using enum RawToken::Kind;
  if (text.starts_with("//"))
    return {Comment, lengthOnLine(text, '\n')};
  if (text.starts_with("/*"))
    return {Comment, std::min(text.find("*/", 2), text.size() - 2) + 2};
  if (text[0] == '"' || text[0] == '\'')
    return {Quoted, lengthOnLine(text, text[0])};
  if (llvm::isDigit(text[0]))
    return {Number, text.take_while([](char c) { return isWordByte(c) || c == '.'; }).size()};
  if (isWordByte(text[0]))
    return {Word, text.take_while(isWordByte).size()};
  return {Punctuator, text.starts_with("::") ? 2 : 1};
}

} // namespace

Lines::Lines(StringRef text) : text(text), starts{0} {
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")))
      starts.push_back(at + 1);
}

size_t Lines::lineOf(size_t offset) const { return llvm::upper_bound(starts, offset) - starts.begin() - 1; }

StringRef Lines::line(size_t line) const {
  return text.slice(starts[line], line + 1 < starts.size() ? starts[line + 1] : text.size()).rtrim("\r\n");
}

Position Lines::positionOf(size_t offset) const {
  size_t line = lineOf(offset);
  return {int64_t(line), int64_t(utf16Length(text.slice(starts[line], offset)))};
}

size_t Lines::offsetOf(Position position) const {
  if (position.line < 0 || uint64_t(position.line) >= starts.size())
    return position.line < 0 ? 0 : text.size();
  StringRef rest = line(position.line);
  for (int64_t units = 0; units < position.character && !rest.empty();) {
    size_t bytes = bytesOfCharacter(rest);
    units += bytes == 4 ? 2 : 1;
    rest = rest.drop_front(bytes);
  }
  return rest.data() - text.data();
}

size_t utf16Length(StringRef text) {
  size_t units = 0;
  for (size_t bytes; !text.empty(); text = text.drop_front(bytes)) {
    bytes = bytesOfCharacter(text);
    units += bytes == 4 ? 2 : 1;
  }
  return units;
}

std::vector<RawToken> scan(StringRef text) {
  std::vector<RawToken> tokens;
  bool isInDirective = false, isAtLineStart = true;
  while (!text.empty()) {
    if (size_t spliced = text[0] == '\\' ? bytesOfLineEnd(text.drop_front()) : 0) {
      text = text.drop_front(1 + spliced);
    } else if (llvm::isSpace(text[0])) {
      if (text[0] == '\n' || text[0] == '\r')
        isInDirective = false, isAtLineStart = true;
      text = text.drop_front();
    } else {
      auto [kind, length] = measureToken(text);
      isInDirective |= isAtLineStart && text[0] == '#';
      isAtLineStart &= kind == RawToken::Kind::Comment;
      tokens.push_back({kind, isInDirective, text.take_front(length)});
      text = text.substr(length);
    }
  }
  return tokens;
}

} // namespace hlslc::lsp
