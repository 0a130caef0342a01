#include "frontend/lex/spans.h"

#include "frontend/lex/preprocessor.h"

#include <clang/Lex/Lexer.h>

namespace hlslc::lex {
namespace {

namespace tok = clang::tok;

/// A longer range shows only its caret, so that a flood of messages does not read the file for each.
constexpr unsigned MaxSpanBytes = 4096;

/// Where the user sees the last token of what `loc` stands for: the end of a macro's use, for its body.
clang::SourceLocation fileLocOfEnd(const clang::SourceManager &sources, clang::SourceLocation loc) {
  while (loc.isMacroID())
    loc = sources.isMacroArgExpansion(loc) ? sources.getImmediateSpellingLoc(loc)
                                           : sources.getImmediateExpansionRange(loc).getEnd();
  return loc;
}

/// The tree does not know where brackets are. Widens [begin, end) until they pair, and over a call's
/// arguments.
void balance(clang::Lexer &lexer, llvm::StringRef text, unsigned &begin, unsigned &end) {
  unsigned open = 0, wider = end, before = begin;
  bool followsName = false;
  for (clang::Token token; wider - begin < MaxSpanBytes; followsName = token.is(tok::raw_identifier)) {
    lexer.LexFromRawLexer(token);
    unsigned tokenEnd = lexer.getBufferLocation() - text.data();
    if (tokenEnd > end && open == 0 && !(followsName && token.is(tok::l_paren)))
      break;
    if (token.isOneOf(tok::eof, tok::semi))
      return;
    wider = std::max(wider, tokenEnd);
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      ++open;
    } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && open != 0) {
      --open;
    } else if (llvm::StringRef ahead = text.take_front(before).rtrim();
               token.is(tok::r_paren) && ahead.ends_with("(")) {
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
  const clang::SourceManager &sources = preprocessor.getSourceManager();
  bool isOneToken = !range.first.valid();
  auto [file, begin] =
      sources.getDecomposedLoc(sources.getFileLoc(toClang(isOneToken ? range.caret : range.first)));
  clang::SourceLocation last = fileLocOfEnd(sources, toClang(isOneToken ? range.caret : range.last));
  auto [lastFile, end] = sources.getDecomposedLoc(last);
  bool isSound = lastFile == file && end >= begin && end - begin <= MaxSpanBytes;
  if (!isSound && !isOneToken)
    return find(range.caret);
  clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return {};

  llvm::StringRef text = sources.getBufferData(file);
  end = isSound ? end + clang::Lexer::MeasureTokenLength(last, sources, preprocessor.getLangOpts()) : begin;
  if (!isOneToken) {
    clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
                       text.begin() + begin, text.end());
    balance(lexer, text, begin, end);
  }
  Span span{entry->getName().str(), begin, end};
  auto place = [&, file = file](unsigned offset) {
    unsigned line = sources.getLineNumber(file, offset);
    const char *at = text.data() + offset;
    return std::pair(line, columnAt(at + 1 - sources.getColumnNumber(file, offset), at));
  };
  std::tie(span.line, span.column) = place(begin);
  std::tie(span.endLine, span.endColumn) = place(end);
  return span;
}

} // namespace hlslc::lex
