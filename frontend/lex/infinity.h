// HLSL spells infinity `1.#INF`. Clang would read three tokens, and refuse the `#` in a function-like macro,
// so it is shown a spelling of the same length that it takes for one number.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <string>

namespace hlslc::lex {

constexpr llvm::StringLiteral InfinityInHlsl = ".#INF";
constexpr llvm::StringLiteral InfinityForClang = "._InF";

inline std::string hideInfinities(llvm::StringRef text) {
  return llvm::join(llvm::split(text, InfinityInHlsl), InfinityForClang);
}

inline std::string showInfinities(llvm::StringRef text) {
  return llvm::join(llvm::split(text, InfinityForClang), InfinityInHlsl);
}

} // namespace hlslc::lex
