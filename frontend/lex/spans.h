// From the locations of tokens to stretches of a file's text.
#pragma once

#include "frontend/lex/diagnostics.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace hlslc::lex {

class SpanFinder {
public:
  explicit SpanFinder(const clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  Span find(const Range &range);

private:
  unsigned columnAt(const char *lineStart, const char *at);

  const clang::Preprocessor &preprocessor;
  /// The last answer of `columnAt`. A generated shader may be one huge line with many warnings.
  const char *lastLineStart = nullptr, *lastAt = nullptr;
  unsigned lastColumn = 1;
};

} // namespace hlslc::lex
