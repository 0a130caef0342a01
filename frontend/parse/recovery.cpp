// Syntax errors: how one is reported, and where reading goes on, so that one mistake gives one message.
#include "frontend/parse/indentation.h"
#include "frontend/parse/parser.h"

namespace hlslc::parse {
namespace {

bool isBraceOrEnd(const Token &token) { return token.isAny(Tok::LBrace, Tok::RBrace, Tok::Eof); }

/// Whether a parenthesis or square bracket that is open at `token` is closed soon after it, before any brace.
bool isClosedLater(const Token *token) {
  constexpr unsigned MaxTokens = 200;
  int depth = 0;
  for (unsigned i = 0; i < MaxTokens && !isBraceOrEnd(token[i]) && depth >= 0; ++i)
    depth += bracketChange(token[i]);
  return depth < 0;
}

} // namespace

void Parser::abandon() {
  if (!failed())
    cursor = {&endOfFile, cursor.token};
}

void Parser::reportOnce(Loc loc, const Twine &message) {
  if (sema.scopes.function())
    sema.scopes.function()->hasHoles = true;
  if (std::exchange(cursor.reportedAt, cursor.token) == cursor.token)
    return void(sema.report.repeatError());
  sema.report.error(loc, message);
  sema.report.nameError("syntax");
}

std::nullptr_t Parser::failAt(Loc loc, const Twine &message) {
  if (!failed() && !mode.isGuessing) {
    // A slip such as `dot(a b)` has often been reported already, as a fault of what came before it.
    const std::vector<lex::Diagnostic> &given = source.diagnostics().all();
    if (sema.report.errorCount() != mode.errorsBeforeStatement && !given.empty() &&
        given.back().severity == lex::Severity::Error && given.back().line == source.position(loc).line)
      cursor.reportedAt = cursor.token;
    // The lexer drops a character that can be no token, such as a pasted dash.
    if (const lex::Position at = source.position(loc);
        llvm::any_of(given, [&](const lex::Diagnostic &earlier) {
          return earlier.severity == lex::Severity::Error && earlier.line == at.line &&
                 earlier.column >= at.column && earlier.file == at.file;
        }))
      cursor.reportedAt = cursor.token;
    reportOnce(loc, message);
  }
  abandon();
  return nullptr;
}

std::nullptr_t Parser::fail(const Twine &message) {
  // Each use of a keyword that was declared as a name would say the same.
  if (token().isWord() && !at(Tok::Identifier) && lostNames.contains(token().ident))
    cursor.reportedAt = cursor.token;
  if (at(Tok::Reserved))
    return failAt(token().loc,
                  quote(token().text()) + " is a word that HLSL keeps reserved and gives no meaning");
  return failAt(token().loc, message);
}

void Parser::reportMissing(Tok kind, const Twine &message) {
  reportOnce(source.endOfToken(cursor.token[-1].loc), message);
  sema.report.fix("insert " + quote(lex::spelling(kind)),
                  Change::after(cursor.token[-1].loc, lex::spelling(kind).str()));
}

bool Parser::expect(Tok kind) {
  if (accept(kind))
    return true;
  // If a closing bracket was only forgotten, what follows is sound.
  bool isForgotten = (kind == Tok::RParen || kind == Tok::RSquare) && !mode.isGuessing &&
                     (at(Tok::Semi) || (at(Tok::LBrace) && kind == Tok::RParen)) &&
                     !isClosedLater(cursor.token);
  if (isForgotten)
    reportMissing(kind, "expected " + quote(lex::spelling(kind)));
  else
    fail("expected " + quote(lex::spelling(kind)));
  return false;
}

bool Parser::expectSemicolon(StringRef what) {
  if (accept(Tok::Semi))
    return true;
  if (mode.isGuessing)
    abandon();
  if (failed())
    return false;
  // If it was only forgotten at the end of a line, what follows is sound.
  bool isForgotten = at(Tok::RBrace) || ((token().isWord() || token().isAny(Tok::LSquare, Tok::Eof)) &&
                                         startsLine(source, cursor.token) && !isClosedLater(cursor.token));
  if (isForgotten)
    reportMissing(Tok::Semi, "expected ';' to end " + what);
  else
    failAt(source.endOfToken(cursor.token[-1].loc), "expected ';' to end " + what);
  return false;
}

bool Parser::atNextDeclaration() const {
  return token().isWord() && !at(Tok::KwOperator) && (!isName(token()) || isName(next())) &&
         startsLine(source, cursor.token);
}

void Parser::loseNames(const Token *begin, const Token *end) {
  if (!source.diagnostics().hasErrors())
    return;
  for (const Token *token = begin + 1; token < end; ++token)
    if (isName(*token) &&
        (token[-1].isWord() || token[-1].isAny(Tok::Comma, Tok::Greater, Tok::GreaterGreater, Tok::LBrace,
                                               Tok::RBrace, Tok::Unknown)))
      lostNames.insert(token->ident);
}

bool Parser::excuseIfLost(const Identifier *ident) {
  if (!lostNames.contains(ident))
    return false;
  // Checks of a whole function must know that a statement is missing from it.
  sema.report.repeatError();
  return true;
}

const Token *Parser::endOfBroken(const Token *start) const {
  const Token *fault = cursor.failedAt;
  // Brackets are counted from the start, so that those that were open at the error are closed.
  int braces = 0, parentheses = 0;
  const Token *position = start;
  for (; !position->is(Tok::Eof); ++position) {
    // What was left unfinished ends with its line, if the next is indented as a new statement is.
    if (position == fault && fault != start && braces == 0 && fault->isWord() && !fault->is(Tok::KwElse) &&
        startsLine(source, fault) && indentOf(source, fault) <= indentOf(source, start) &&
        !isClosedLater(fault))
      break;
    braces += position->is(Tok::LBrace);
    parentheses += position->is(Tok::LParen) - position->is(Tok::RParen);
    if (position->is(Tok::RBrace) && braces-- == 0)
      break;
    if (braces != 0 || position < fault || position[1].is(Tok::KwElse) ||
        (position[1].is(Tok::KwWhile) && start->is(Tok::KwDo)))
      continue;
    if (position->is(Tok::Semi) && (parentheses <= 0 || !isClosedLater(position)))
      return position + 1;
    // The braces of a list or a struct are only a part of their declaration.
    if (position->is(Tok::RBrace) && !position[1].isAny(Tok::Comma, Tok::RParen) &&
        !(isName(position[1]) && position[2].is(Tok::Semi) && !startsLine(source, position + 1)))
      return position + 1;
  }
  return position;
}

void Parser::recover(const Token *start) {
  peeked.start = nullptr;
  if (!mayRecover())
    return;
  // At the real end of file, the rules around this one have nothing to add.
  if (const Token *end = endOfBroken(start); !end->is(Tok::Eof)) {
    loseNames(start, end);
    cursor = {.token = end, .reportedAt = cursor.failedAt};
  }
}

void Parser::recoverInHeader(const Token *keyword) {
  if (!failed() || !mayRecover() || keyword == &endOfFile || !keyword[1].is(Tok::LParen))
    return;
  const Token *position = keyword + 1;
  for (int depth = 0; !isBraceOrEnd(*position) && (!position->is(Tok::Semi) || keyword->is(Tok::KwFor));)
    if ((depth += bracketChange(*position++)) == 0)
      break;
  bool isBody = position->isAny(Tok::LBrace, Tok::LSquare) || position->isWord();
  if (!isBody || position < cursor.failedAt || (!position->is(Tok::LBrace) && isClosedLater(position)))
    return;
  peeked.start = nullptr;
  loseNames(keyword, position);
  cursor = {.token = position, .reportedAt = cursor.failedAt};
}

void Parser::recoverInFunctionHeader(FunctionHeader &header, const Token *parameters) {
  if (!mayRecover() || sema.scopes.inBlock() || !source.diagnostics().hasErrors())
    return;
  const Token *body = cursor.failedAt;
  while (!isBraceOrEnd(*body) && !body->is(Tok::Semi))
    ++body;
  // With no result it is in error, and its calls say nothing.
  header.type = nullptr;
  header.bodyTokens = body->is(Tok::LBrace) && endOfBroken(parameters) > body ? body : nullptr;
  Function *function = nullptr;
  {
    Reporter::Trial quiet(sema.report);
    function = sema.functions.declareFunction(header);
  }
  if (!header.bodyTokens)
    return;
  peeked.start = nullptr;
  loseNames(parameters, body);
  cursor = {body};
  observeDeclared(header.ident, header.loc, function);
  parseFunctionEnd(function);
}

} // namespace hlslc::parse
