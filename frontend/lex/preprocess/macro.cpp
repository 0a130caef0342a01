#include "frontend/lex/preprocess/macro.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::lex {
namespace {

constexpr size_t MaxParameters = 10'000;

class MacroReader {
public:
  MacroReader(Lexer &lexer, Loc name, TokenMaker &maker)
      : lexer(lexer), maker(maker), macro{.loc = name, .last = name} {}

  Macro *read();

private:
  bool readParameters();
  bool checkOperators();
  bool checkOptional(size_t index);
  bool refuse(const Token &at, const llvm::Twine &message) {
    maker.diagnostics.error(at.loc, message);
    return false;
  }

  Lexer &lexer;
  TokenMaker &maker;
  Macro macro;
  llvm::SmallVector<Word *, 8> parameters;
  llvm::SmallDenseMap<const Identifier *, uint16_t, 16> marks;
  llvm::SmallVector<Token, 64> body;
};

bool MacroReader::readParameters() {
  macro.isFunctionLike = true;
  for (Token token = lexer.next(); macro.last = token.loc, !token.is(Tok::RParen) || !parameters.empty();
       token = lexer.next()) {
    if (!token.isWord() && !token.is(Tok::Ellipsis))
      return refuse(token, "expected the name of a macro's parameter, or '...'");
    if (parameters.size() == MaxParameters)
      return refuse(token,
                    "the macro has more than the limit of " + llvm::Twine(MaxParameters) + " parameters");
    parameters.push_back(token.isWord() ? &wordOf(token) : &maker.words.get("__VA_ARGS__"));
    if (!marks.try_emplace(parameters.back(), parameters.size()).second)
      return refuse(token, "the macro has another parameter called '" + token.text() + "'");
    if (token.isWord())
      token = lexer.next();
    if ((macro.isVariadic = token.is(Tok::Ellipsis))) {
      marks.try_emplace(&maker.words.get("__VA_OPT__"), Macro::OptionalMark);
      token = lexer.next();
    }
    macro.last = token.loc;
    if (token.is(Tok::RParen))
      break;
    if (macro.isVariadic || !token.is(Tok::Comma))
      return refuse(token, macro.isVariadic ? "expected ')', as '...' must be a macro's last parameter"
                                            : "expected ',' or ')' after a macro's parameter");
  }
  return true;
}

bool MacroReader::checkOptional(size_t index) {
  size_t end = index + 1;
  for (int depth = 0; end < body.size() && body[index + 1].is(Tok::LParen); ++end) {
    if (body[end].isWord() && body[end].length == Macro::OptionalMark)
      return refuse(body[end], "one __VA_OPT__ cannot hold another");
    if ((depth += body[end].is(Tok::LParen) - body[end].is(Tok::RParen)) != 0)
      continue;
    return (!body[index + 2].is(Tok::HashHash) && !body[end - 1].is(Tok::HashHash)) ||
           refuse(body[index], "'##' needs a token on each side, within the parentheses of __VA_OPT__");
  }
  return refuse(body[index], "write __VA_OPT__(TOKENS), with both parentheses");
}

bool MacroReader::checkOperators() {
  for (size_t index = 0; index < body.size(); ++index) {
    const Token &token = body[index];
    const bool isLast = index + 1 == body.size();
    if (token.is(Tok::HashHash) && (index == 0 || isLast))
      return refuse(token, "'##' needs a token on each side, to join them");
    if (token.is(Tok::Hash) && macro.isFunctionLike &&
        (isLast || !body[index + 1].isWord() || !body[index + 1].length))
      return refuse(token, "in a macro with parameters, '#' must stand before one, to make it a string");
    if (token.isWord() && token.length == Macro::OptionalMark && !checkOptional(index))
      return false;
    macro.isPlain &= !token.is(Tok::HashHash) && !(token.isWord() && token.length);
  }
  return true;
}

Macro *MacroReader::read() {
  Token token = lexer.next();
  if (token.is(Tok::LParen) && !token.followsSpace) {
    if (!readParameters())
      return nullptr;
    token = lexer.next();
  }
  for (token.followsSpace = false; !token.is(Tok::Eof); token = lexer.next()) {
    if (token.isWord() && !marks.empty())
      token.length = marks.lookup(token.ident);
    body.push_back(token);
    macro.last = token.loc;
    macro.bodyBytes = lexer.here().raw - body.front().loc.raw;
  }
  if (!checkOperators())
    return nullptr;
  llvm::BumpPtrAllocator &arena = maker.saver.getAllocator();
  macro.body = llvm::ArrayRef(body).copy(arena);
  macro.parameters = llvm::ArrayRef(parameters).copy(arena);
  return new (arena) Macro(macro);
}

} // namespace

bool Macro::isSameAs(const Macro &other) const {
  return isFunctionLike == other.isFunctionLike && isVariadic == other.isVariadic &&
         parameters == other.parameters &&
         std::ranges::equal(body, other.body, [](const Token &a, const Token &b) {
           return a.followsSpace == b.followsSpace && a.text() == b.text();
         });
}

Macro *readMacro(Lexer &lexer, Loc name, TokenMaker &maker) { return MacroReader(lexer, name, maker).read(); }

} // namespace hlslc::lex
