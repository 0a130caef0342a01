// From the locations of tokens to stretches of a file's text.
#pragma once

#include "frontend/lex/diagnostics.h"

namespace hlslc::lex {

class SourceMap;

class SpanFinder {
public:
  explicit SpanFinder(const SourceMap &map) : map(map) {}

  Span find(const Range &range);

private:
  unsigned columnAt(const char *lineStart, const char *at);

  const SourceMap &map;
  /// The last answer of `columnAt`. A generated shader may be one huge line with many warnings.
  const char *lastLineStart = nullptr, *lastAt = nullptr;
  unsigned lastColumn = 1;
};

} // namespace hlslc::lex
