// The parser's cursor, and its return to tokens that it skipped.
#include "frontend/parse/parser.h"

#include "frontend/parse/indentation.h"
#include "frontend/parse/omission.h"
#include "frontend/parse/parse.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::parse {
namespace {

/// The declarations of built-ins have only words, numbers and one-character punctuators.
ArrayRef<Token> tokenizePrelude(lex::Source &source, Context &context, StringRef text) {
  SmallVector<Token, 64> tokens;
  while (!(text = text.ltrim()).empty()) {
    StringRef word = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    Token &token = tokens.emplace_back();
    if (word.empty()) {
      word = text.take_front();
      for (token.kind = Tok::LParen; lex::spelling(token.kind) != word;)
        token.kind = Tok(unsigned(token.kind) + 1);
    } else if (llvm::isDigit(word.front())) {
      token.kind = Tok::Number;
      token.literal = word.data();
      token.length = word.size();
    } else {
      token.ident = source.identifier(word);
      token.kind = token.ident->kind;
    }
    text = text.drop_front(word.size());
  }
  tokens.emplace_back();
  return context.copy<Token>(tokens);
}

} // namespace

void parseTranslationUnit(lex::Source &source, Context &context, Observer *observer, Omission *omission) {
  Parser(source, context, observer, omission).parseTranslationUnit();
}

Parser::Parser(lex::Source &source, Context &context, Observer *observer, Omission *omission)
    : source(source), context(context), sema(source, context, *this), endOfFile(), observer(observer),
      omission(omission) {}

void Parser::parseTranslationUnit() {
  std::vector<Token> mended;
  ArrayRef<Token> tokens = balanceBraces(source, omission ? omission->tokens() : source.tokenize(), mended);
  // The tree points into its tokens.
  cursor.token = (mended.empty() ? tokens : context.copy(tokens)).data();
  Output output{Enclosure::File};
  for (parseDeclarations(output); at(Tok::RBrace) && !sema.report.stopped(); parseDeclarations(output))
    sema.report.error(take().loc, "this '}' closes nothing; remove it, or add the '{' that it belongs to");
  sema.finishTranslationUnit();
  if (observer) {
    observer->finishedChecking(sema);
    readUncalledMethods();
    observer->finished(sema);
  }
}

Parser::Excursion::Excursion(Parser &parser, const Token *tokens)
    : parser(parser), start(tokens), cursor(std::exchange(parser.cursor, {tokens})),
      mode(std::exchange(parser.mode, {})), nested(parser) {
  parser.peeked.start = nullptr;
}

Parser::Excursion::~Excursion() {
  if (!parser.failed())
    parser.context.meter.spendSteps(parser.cursor.token - start);
  parser.cursor = cursor;
  parser.mode = mode;
  parser.peeked.start = nullptr;
}

void Parser::stopAtLimit() {
  if (!failed() &&
      sema.report.afford(0, token().loc,
                         sema.mode.instantiation ? "instantiating templates" : "checking this code"))
    sema.report.tooDeep(token().loc, sema.mode.instantiation ? "templates and their contents"
                                                             : "brackets, blocks and operands");
  abandon();
}

bool Parser::isName(const Token &token) {
  static constexpr std::array<bool, 256> Table = [] {
    using enum Tok;
    std::array<bool, 256> table{};
    for (Tok kind : {Identifier, KwSample, KwCenter, KwPrecise, KwGloballyCoherent, KwReorderCoherent,
                     KwIndices, KwVertices, KwPrimitives, KwPayload})
      table[size_t(kind)] = true;
    return table;
  }();
  return Table[size_t(token.kind)];
}

Identifier *Parser::expectName() {
  if (isName(token()))
    return take().ident;
  // A modifier such as `line` has been taken as a part of the type.
  const Token *word = token().isWord() || failed() ? cursor.token : cursor.token - 1;
  if (!word->isWord() || isName(*word) || word->is(Tok::Reserved) ||
      !word[1].isAny(Tok::Equal, Tok::Semi, Tok::Comma, Tok::Colon) ||
      word->isAny(Tok::KwFloat, Tok::KwInt, Tok::KwBool, Tok::KwDouble, Tok::KwVoid, Tok::KwUnsigned))
    return fail("expected a name");
  Identifier *keyword = word->ident;
  failAt(word->loc, quote(keyword->name) + " is a keyword, so it cannot be a name; choose another");
  if (source.diagnostics().hasErrors())
    lostNames.insert(keyword);
  return nullptr;
}

void Parser::skipBalanced() {
  const Token *position = cursor.token;
  for (int depth = 0; !position->is(Tok::Eof); ++position) {
    // A parenthesis that is left open in a body is reported when the body is read.
    if (at(Tok::LBrace) && !position->isAny(Tok::LBrace, Tok::RBrace))
      continue;
    if ((depth += bracketChange(*position)) <= 0) {
      // Brackets within brackets may be skipped once for each level.
      context.meter.spend((position - cursor.token) * sizeof(Token));
      cursor.token = position + 1;
      return;
    }
  }
  fail(quote(token().text()) + " is never closed");
}

const Token &Parser::afterAttributes() const {
  const Token *position = cursor.token;
  for (int depth = 0; (depth > 0 || position->is(Tok::LSquare)) && !position->isAny(Tok::Eof, Tok::Semi);
       ++position)
    depth += bracketChange(*position);
  return *position;
}

const Type *Parser::replayType(const Token *tokens) {
  Excursion excursion(*this, tokens);
  mode.isPattern = sema.scopes.hasDependentArguments();
  return parseType();
}

TemplateArg Parser::replayTemplateArgument(const Token *tokens) {
  Excursion excursion(*this, tokens);
  mode.isPattern = sema.scopes.hasDependentArguments();
  return parseTemplateArgument();
}

ArrayRef<TemplateArg> Parser::replayTemplateArguments(const Token *tokens) {
  Excursion excursion(*this, tokens);
  Name name;
  parseTemplateArguments(name);
  return name.args;
}

bool Parser::replayFunctionHeader(const Token *tokens, FunctionHeader &header) {
  Excursion excursion(*this, tokens);
  Specifiers specifiers;
  specifiers.attrs = parseAttributes();
  // Attributes may come before `template <...>`.
  if (accept(Tok::KwTemplate))
    skipTemplateParameters();
  parseSpecifiers(specifiers);
  static_cast<Declaration &>(header) = specifiers;
  parseDeclaratorName(header);
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterQualifier(header.qualifier);
  parseFunctionHeader(header);
  return !failed();
}

void Parser::replayFunctionBody(Function &function) {
  Excursion excursion(*this, function.bodyTokens);
  parseFunctionBody(function);
}

void Parser::replayStructBody(Record &record, const Token *tokens) {
  Excursion excursion(*this, tokens);
  parseStructBody(record);
}

bool Parser::replayVariable(const Token *tokens, Declaration &declaration, Initializer &initializer) {
  Excursion excursion(*this, tokens);
  Specifiers specifiers;
  parseSpecifiers(specifiers);
  declaration = specifiers;
  parseDeclaratorName(declaration);
  declaration.type = parseArraySuffix(declaration.type);
  parseInitializer(initializer);
  return !failed();
}

void Parser::replayDeclaration(const Token *tokens) {
  Excursion excursion(*this, tokens);
  Output output{Enclosure::File};
  parseDeclaration(output);
}

void Parser::parsePrelude(StringRef text) {
  Excursion excursion(*this, tokenizePrelude(source, context, text).data());
  Output output{Enclosure::File};
  parseDeclarations(output);
}

} // namespace hlslc::parse
