// A misspelt keyword is read as a name, and what follows it would then give errors of its own.
#include "frontend/parse/parser.h"
#include "ir/support/spelling.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::parse {
namespace {

/// How far ahead a bracket is looked for.
constexpr unsigned MaxTokens = 200;

/// Whether the parentheses at `open` are followed by a body, as those of no call can be.
bool hasBody(const Token *open) {
  using enum Tok;
  int depth = 0;
  for (unsigned i = 0; i < MaxTokens && !open[i].is(Eof); ++i)
    if ((depth += bracketChange(open[i])) == 0)
      return open[i + 1].is(LBrace) || open[i + 1].isWord();
  return false;
}

bool reachesBrace(const Token *token) {
  using enum Tok;
  for (unsigned i = 0; i < MaxTokens && !token[i].isAny(Eof, Semi, Equal); ++i)
    if (token[i].is(LBrace))
      return true;
  return false;
}

/// The keywords that the tokens from `next` on could follow.
SmallVector<Tok, 16> keywordsBefore(const Token *next, bool isStatement) {
  using enum Tok;
  const bool isWord = next->isWord();
  SmallVector<Tok, 16> keywords;
  if (isWord && (next[1].isWord() || next[1].isAny(Less, ColonColon)))
    keywords = {KwConst,         KwStatic,           KwGroupShared, KwInline,   KwUniform,
                KwTypedef,       KwExport,           KwExtern,      KwPrecise,  KwInOut,
                KwOut,           KwRowMajor,         KwColumnMajor, KwCentroid, KwLinear,
                KwNoPerspective, KwNoInterpolation,  KwUnsigned,    KwTriangle, KwVertices,
                KwIndices,       KwGloballyCoherent, KwPrimitives};
  if (isWord && next[1].isAny(LBrace, Colon) && reachesBrace(next))
    keywords.append({KwStruct, KwClass, KwEnum, KwNamespace, KwCBuffer, KwTBuffer});
  if (next->is(Less) && next[1].isAny(KwTypename, KwClass, KwInt, Greater))
    keywords.push_back(KwTemplate);
  if (!isStatement)
    return keywords;
  if (next->is(LParen) && hasBody(next))
    keywords.append({KwFor, KwWhile, KwSwitch});
  if (next->is(Semi))
    keywords.append({KwBreak, KwContinue, KwDiscard, KwReturn});
  if (isWord || next->isLiteral() || next->isAny(Minus, Exclaim))
    keywords.append({KwReturn, KwCase});
  if (isWord || next->is(LBrace))
    keywords.push_back(KwElse);
  if (next->is(Colon))
    keywords.push_back(KwDefault);
  return keywords;
}

} // namespace

bool Parser::failOnMisspeltKeyword(bool isStatement) {
  // A type that is missing, such as `Switch`, is likelier than a keyword with a capital.
  if (!at(Tok::Identifier) || token().ident->binding || llvm::isUpper(token().text().front()) ||
      sema.mode.isDryRun || mode.isPattern || mode.isGuessing || lostNames.contains(token().ident) ||
      sema.scopes.lookup(token().ident))
    return false;
  Speller speller(token().text());
  for (Tok keyword : keywordsBefore(&next(), isStatement))
    speller.offer(lex::spelling(keyword));
  if (speller.best().empty())
    return false;
  sema.report.unknownName(token().loc, "unknown word " + quote(token().text()), speller.best());
  if (sema.scopes.function())
    sema.scopes.function()->hasHoles = true;
  abandon();
  return true;
}

bool Parser::reportMisspeltTypename() {
  if (!at(Tok::Identifier) || !isName(next()) || sema.scopes.lookup(token().ident))
    return false;
  Speller speller(token().text());
  speller.offer("typename");
  speller.offer("class");
  if (!speller.best().empty())
    sema.report.unknownName(token().loc, "unknown word " + quote(token().text()), speller.best());
  return !speller.best().empty();
}

} // namespace hlslc::parse
