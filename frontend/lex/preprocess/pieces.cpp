#include "frontend/lex/preprocess/pieces.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace hlslc::lex {
namespace {

using Bytes16 = uint8_t __attribute__((vector_size(16)));

/// One bit for each lane of a comparison.
template <class Lanes>
uint64_t bitsOf(Lanes lanes) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes)));
#else
  uint64_t halves[2];
  std::memcpy(halves, &lanes, sizeof(halves));
  auto gather = [](uint64_t half) { return (half & 0x8040201008040201) * 0x0101010101010101 >> 56; };
  return gather(halves[0]) | gather(halves[1]) << 8;
#endif
}

} // namespace

Pieces Pieces::at(const char *text) {
  uint64_t letters = 0, digits = 0, dots = 0, spaces = 0, lineEnds = 0, alone = 0, backslashes = 0,
           unusual = 0;
  for (unsigned first = 0; first < Bytes; first += sizeof(Bytes16)) {
    Bytes16 c;
    std::memcpy(&c, text + first, sizeof(c));
    const Bytes16 lower = c | 0x20;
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
          .followsSpace = spaces << 1,
          .startsLine = spaces + lineEnds,
          .unusual = unusual};
}

} // namespace hlslc::lex
