#include "frontend/lex/preprocess/pieces.h"

#include "frontend/lex/preprocess/byte_lanes.h"

namespace hlslc::lex {

Pieces Pieces::at(const char *text) {
  uint64_t letters = 0, digits = 0, dots = 0, spaces = 0, lineEnds = 0, alone = 0, backslashes = 0,
           unusual = 0;
  for (unsigned first = 0; first < Bytes; first += sizeof(ByteLanes)) {
    const ByteLanes c = lanesAt(text + first), lower = c | 0x20;
    letters |= bitsOf((lower - 'a' < 26) | (c == '_') | (c == '$')) << first;
    digits |= bitsOf(c - '0' < 10) << first;
    dots |= bitsOf(c == '.') << first;
    spaces |= bitsOf((c == ' ') | (c == '\t')) << first;
    lineEnds |= bitsOf((c == '\n') | (c == '\r')) << first;
    alone |= bitsOf(((c | 1) == ')') | (c == ',') | (c == ';') | (lower == '{') | (lower == '}')) << first;
    backslashes |= bitsOf(c == '\\') << first;
    unusual |= bitsOf(((c | 1) == '#') | (c == '\'') | (c >= 0x80)) << first;
  }
  spaces |= lineEnds;
  unusual |= backslashes;

  uint64_t words = letters | digits | unusual;
  // A carry from a number's first digit runs through all its points.
  const uint64_t pointsAfterDigit = ~((words | dots) + (digits & ~(words << 1)));
  words |= dots & (pointsAfterDigit | digits >> 1);
  const uint64_t others = ~(words | spaces | alone);
  const uint64_t joined = (words & words << 1) | ((others | backslashes) & others << 1);
  return {.starts = ~(spaces | joined),
          .ends = ~spaces << 1 & ~joined,
          .startsLine = spaces + lineEnds,
          .unusual = unusual};
}

void KnownPieces::forget(llvm::StringRef word) {
  if (word.size() > MaxBytes)
    return;
  char padded[MaxBytes] = {};
  std::memcpy(padded, word.data(), word.size());
  entryFor({padded, word.size()}) = {};
}

} // namespace hlslc::lex
