// Looks at sixteen bytes of text at once.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace hlslc::lex {

using ByteLanes = uint8_t __attribute__((vector_size(16)));

inline ByteLanes lanesAt(const char *text) {
  ByteLanes lanes;
  std::memcpy(&lanes, text, sizeof(lanes));
  return lanes;
}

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

/// The first byte that is one of these, or zero, as that at `end` is. On a line of code, `strcspn` takes
/// longer to start than this does to finish.
template <char... Stops>
const char *findFirstOf(const char *at, const char *end) {
  for (; end - at >= std::ptrdiff_t{sizeof(ByteLanes)}; at += sizeof(ByteLanes)) {
    const ByteLanes lanes = lanesAt(at);
    if (const uint64_t found = bitsOf(((lanes == Stops) | ... | (lanes == 0))))
      return at + std::countr_zero(found);
  }
  while (*at && ((*at != Stops) && ...))
    ++at;
  return at;
}

} // namespace hlslc::lex
