// HLSL spells infinity `1.#INF`. Clang would read three tokens, and refuse the `#` in a function-like macro,
// so it is shown a spelling of the same length that it takes for one number.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <string>

namespace hlslc::lex {

constexpr llvm::StringLiteral infinityInHlsl = ".#INF";
constexpr llvm::StringLiteral infinityForClang = "._InF";

inline std::string hideInfinities(llvm::StringRef text) {
  return llvm::join(llvm::split(text, infinityInHlsl), infinityForClang);
}

inline std::string showInfinities(llvm::StringRef text) {
  return llvm::join(llvm::split(text, infinityForClang), infinityInHlsl);
}

} // namespace hlslc::lex
