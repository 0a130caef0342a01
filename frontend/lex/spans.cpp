#include "frontend/lex/spans.h"

#include "frontend/lex/preprocess/scanner.h"
#include "frontend/lex/preprocess/source_map.h"

namespace hlslc::lex {
namespace {

/// A longer range shows only its caret, so that a flood of messages does not read the file for each.
constexpr unsigned MaxSpanBytes = 4096;

/// Past the space and comments at `offset`.
unsigned startOfToken(llvm::StringRef text, unsigned offset) {
  for (llvm::StringRef rest = text.substr(offset, MaxSpanBytes);;) {
    rest = rest.ltrim(" \t\f\v\r\n\\");
    if (rest.consume_front("//"))
      rest = rest.drop_until(isLineEnd);
    else if (rest.consume_front("/*"))
      rest = rest.substr(std::min(rest.find("*/"), rest.size()) + 2);
    else
      return rest.data() - text.data();
  }
}

/// The tree does not know where brackets are. Widens [begin, end) until they pair, and over a call's
/// arguments.
void balance(llvm::StringRef text, unsigned &begin, unsigned &end) {
  unsigned open = 0, wider = end, before = begin, tokenEnd = begin;
  for (Tok kind = Tok::Eof; wider - begin < MaxSpanBytes;) {
    const char *token = text.data() + startOfToken(text, tokenEnd);
    const bool followsName = std::exchange(kind, scanToken(token).kind) == Tok::Identifier;
    tokenEnd = endOfTokenAt(token) - text.data();
    if (tokenEnd > end && open == 0 && !(followsName && kind == Tok::LParen))
      break;
    if (kind == Tok::Eof || kind == Tok::Semi)
      return;
    wider = std::max(wider, tokenEnd);
    if (kind == Tok::LParen || kind == Tok::LSquare || kind == Tok::LBrace) {
      ++open;
    } else if ((kind == Tok::RParen || kind == Tok::RSquare || kind == Tok::RBrace) && open != 0) {
      --open;
    } else if (llvm::StringRef ahead = text.take_front(before).rtrim();
               kind == Tok::RParen && ahead.ends_with("(")) {
      before = ahead.size() - 1;
    }
  }
  if (open == 0)
    std::tie(begin, end) = std::pair(before, wider);
}

} // namespace

unsigned SpanFinder::columnAt(const char *lineStart, const char *at) {
  auto units = [](const char *from, const char *to) {
    unsigned count = 0;
    for (unsigned char byte : llvm::make_range(from, to))
      count += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
    return count;
  };
  if (std::exchange(lastLineStart, lineStart) != lineStart)
    lastColumn = 1 + units(lineStart, at);
  else
    lastColumn = at >= lastAt ? lastColumn + units(lastAt, at) : lastColumn - units(at, lastAt);
  lastAt = at;
  return lastColumn;
}

Span SpanFinder::find(const Range &range) {
  if (!range.caret.valid())
    return {};
  const bool isOneToken = !range.first.valid();
  const FilePlace first = map.useOf(isOneToken ? range.caret : range.first);
  const FilePlace last = map.endOfUseOf(isOneToken ? range.caret : range.last);
  const bool isSound = last.reading == first.reading && last.offset >= first.offset &&
                       last.offset - first.offset <= MaxSpanBytes;
  if (!isSound && !isOneToken)
    return find(range.caret);
  if (!first.reading->isFile)
    return {};

  const Text &text = *first.reading->text;
  unsigned begin = first.offset, end = isSound ? endOfTokenAt(last.data()) - text.bytes.data() : begin;
  if (!isOneToken)
    balance(text.bytes, begin, end);
  Span span{first.reading->path.str(), begin, end};
  auto place = [&](unsigned offset) {
    const unsigned line = text.lineOf(offset);
    return std::pair(line + 1,
                     columnAt(text.bytes.data() + text.lineStarts()[line], text.bytes.data() + offset));
  };
  std::tie(span.line, span.column) = place(begin);
  std::tie(span.endLine, span.endColumn) = place(end);
  return span;
}

} // namespace hlslc::lex
