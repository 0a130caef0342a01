// The preprocessor's limits, which docs/limits.md lists.
#pragma once

#include <cstdint>

namespace hlslc::lex {

/// Of one file, and of all that one compile reads, with a file counted each time that it is entered.
constexpr uint64_t MaxSourceBytes = 256 << 20;
constexpr unsigned MaxIncludeDepth = 128;
constexpr unsigned maxIncludes = 100'000;
/// Tokens that macro expansions read or produce, in one compile.
constexpr uint64_t maxMacroTokens = 16'000'000;
/// Macro calls inside the arguments of macro calls.
constexpr unsigned maxMacroNesting = 256;
/// Tokens that the parser is given.
constexpr unsigned maxTokens = 16'000'000;
/// Tokens in one `#if`, which Clang evaluates by recursion.
constexpr unsigned MaxConditionTokens = 50'000;
constexpr unsigned MaxLiteralBytes = UINT16_MAX;
constexpr unsigned MaxIdentifierBytes = 4096;

} // namespace hlslc::lex
