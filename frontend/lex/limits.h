// What Clang and the tokens can hold. Everything else that grows with the input is bounded by the compile's
// `Meter`.
#pragma once

#include <cstdint>

namespace hlslc::lex {

/// Of one file.
constexpr uint64_t MaxSourceBytes = 256 << 20;
/// Below Clang's own limit, whose message names no number.
constexpr unsigned MaxIncludeDepth = 128;
/// Tokens in one `#if`, which Clang evaluates by a recursion that no callback sees.
constexpr unsigned MaxConditionTokens = 50'000;
constexpr unsigned MaxLiteralBytes = UINT16_MAX;
constexpr unsigned MaxIdentifierBytes = 4096;

} // namespace hlslc::lex
