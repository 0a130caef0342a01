// How tokens are laid out on their lines. After a syntax error, that tells what the writer meant.
#pragma once

#include "frontend/lex/source.h"

namespace hlslc::parse {

/// Whether `token`, which is not the first of its array, stands on a later line than the one before it.
bool startsLine(const lex::Source &source, const lex::Token *token);
/// The width of the space at the start of the token's line.
unsigned indentOf(const lex::Source &source, const lex::Token *token);

/// If the braces of a unit do not pair up, reports the one that indentation shows to be at fault, and mends
/// the tokens in `mended`. One brace too few or too many would otherwise put all that follows in a wrong
/// scope. Gives the tokens to parse.
llvm::ArrayRef<lex::Token> balanceBraces(lex::Source &source, llvm::ArrayRef<lex::Token> tokens,
                                         std::vector<lex::Token> &mended);

} // namespace hlslc::parse
