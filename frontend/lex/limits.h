// What the tokens and their locations can hold. Everything else that grows with the input is bounded by the
// compile's `Meter`.
#pragma once

#include <cstdint>

namespace hlslc::lex {

/// Of one file.
constexpr uint64_t MaxSourceBytes = 256 << 20;
constexpr unsigned MaxIncludeDepth = 128;
constexpr unsigned MaxLiteralBytes = UINT16_MAX;
constexpr unsigned MaxIdentifierBytes = 4096;

} // namespace hlslc::lex
