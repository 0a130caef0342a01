// Expressions.
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {
namespace {

/// The higher, the tighter it binds; 0 for what is no binary operator.
unsigned precedenceOf(Tok kind) {
  switch (kind) {
  case Tok::PipePipe: return 1;
  case Tok::AmpAmp: return 2;
  case Tok::Pipe: return 3;
  case Tok::Caret: return 4;
  case Tok::Amp: return 5;
  case Tok::EqualEqual:
  case Tok::ExclaimEqual: return 6;
  case Tok::Less:
  case Tok::Greater:
  case Tok::LessEqual:
  case Tok::GreaterEqual: return 7;
  case Tok::LessLess:
  case Tok::GreaterGreater: return 8;
  case Tok::Plus:
  case Tok::Minus: return 9;
  case Tok::Star:
  case Tok::Slash:
  case Tok::Percent: return 10;
  default: return 0;
  }
}

bool isAssignment(Tok kind) { return kind >= Tok::Equal && kind <= Tok::GreaterGreaterEqual; }

} // namespace

const Expr *Parser::parseExpression() {
  const Expr *expr = parseAssignment();
  while (at(Tok::Comma)) {
    Loc loc = take().loc;
    expr = sema.operators.makeBinary(Tok::Comma, expr, parseAssignment(), loc);
  }
  return expr;
}

const Expr *Parser::parseAssignment() {
  const Expr *lhs = parseBinary(1);
  if (!at(Tok::Question) && !isAssignment(token().kind))
    return lhs;
  Nested nested(*this);
  const Token &op = take();
  if (!op.is(Tok::Question))
    return sema.operators.makeBinary(op.kind, lhs, parseAssignment(), op.loc);
  const Expr *whenTrue = parseExpression();
  expect(Tok::Colon);
  return sema.operators.makeConditional(lhs, whenTrue, parseAssignment(), op.loc);
}

const Expr *Parser::parseBinary(unsigned lowest) {
  const Expr *lhs = parseUnary();
  for (;;) {
    unsigned precedence = precedenceOf(token().kind);
    if (precedence < lowest || (mode.greaterCloses && (at(Tok::Greater) || at(Tok::GreaterGreater))))
      return lhs;
    const Token &op = take();
    lhs = sema.operators.makeBinary(op.kind, lhs, parseBinary(precedence + 1), op.loc);
    if (sema.report.stopped())
      abandon();
  }
}

const Expr *Parser::parseUnary() {
  Nested nested(*this);
  const Token &op = token();
  switch (op.kind) {
  case Tok::Plus:
  case Tok::Minus:
  case Tok::Tilde:
  case Tok::Exclaim: take(); return sema.operators.makeUnary(op.kind, parseUnary(), op.loc);
  case Tok::PlusPlus:
  case Tok::MinusMinus: take(); return sema.operators.makeIncrement(op.kind, parseUnary(), false, op.loc);
  case Tok::Star:
  case Tok::Amp:
    return fail("HLSL has no pointers, so " + quote(op.text()) + " needs an operand on each side");
  case Tok::KwSizeof: return parseSizeOf();
  case Tok::LParen: return parseParenthesized();
  default: return parsePostfix(parsePrimary());
  }
}

const Expr *Parser::parseParenthesized() {
  Loc loc = take().loc;
  bool closes = std::exchange(mode.greaterCloses, false);
  bool isCast = atTypeSpecifier();
  const Type *type = isCast ? parseType() : nullptr;
  const Expr *inner = isCast ? nullptr : parseExpression();
  mode.greaterCloses = closes;
  expect(Tok::RParen);
  if (!isCast)
    return parsePostfix(inner);
  if (at(Tok::LBrace))
    return fail("a braced list cannot be cast; initialize a variable with it");
  return sema.conversions.makeCast(type, parseUnary(), loc);
}

const Expr *Parser::parseSizeOf() {
  Loc loc = take().loc;
  Cursor start = cursor;
  if (accept(Tok::LParen) && atTypeSpecifier()) {
    const Type *type = parseType();
    expect(Tok::RParen);
    return sema.types.makeSizeOf(type, loc);
  }
  cursor = start;
  const Expr *operand = parseUnary();
  return sema.types.makeSizeOf(operand ? operand->type : nullptr, loc);
}

const Expr *Parser::parsePrimary() {
  Loc loc = token().loc;
  switch (token().kind) {
  case Tok::Number: return sema.literals.makeNumber(take());
  case Tok::Char: return sema.literals.makeCharacter(take());
  case Tok::KwTrue:
  case Tok::KwFalse:
    return sema.nodes.makeInteger(context.scalarType(ScalarKind::Bool), take().is(Tok::KwTrue), loc);
  case Tok::KwThis: take(); return mode.isPattern ? nullptr : sema.access.makeThis(loc);
  case Tok::String: {
    const Token *first = cursor.token;
    while (accept(Tok::String)) {
    }
    return sema.literals.makeString(ArrayRef(first, cursor.token));
  }
  case Tok::KwFloat:
  case Tok::KwInt:
  case Tok::KwBool:
  case Tok::KwDouble:
  case Tok::KwVoid:
  case Tok::KwUnsigned:
  case Tok::KwTypename:
  case Tok::KwDecltype: {
    const Type *type = parseType();
    SmallVector<const Expr *, 4> args;
    parseArguments(args);
    return sema.initializers.makeConstructor(type, args, loc);
  }
  default: return atName() || at(Tok::KwOperator) ? parseNamedPrimary() : fail("expected a value here");
  }
}

const Expr *Parser::parseNamedPrimary() {
  Name name = parseName();
  if (at(Tok::LSquare) && isBuiltin(name.found, Builtin::Form::Heap))
    return sema.calls.makeHeapAccess(name, parseSubscript());
  if (!at(Tok::LParen))
    return name.isType ? failAt(name.loc, quote(name.ident->name) + " is a type, and a value is needed here")
                       : sema.access.makeNameRef(name);
  SmallVector<const Expr *, 8> args;
  parseArguments(args);
  if (name.isType)
    return sema.initializers.makeConstructor(name.type, args, name.loc);
  name.isUnknowable |= anyDependent(name.args);
  return sema.calls.makeCall(name, args);
}

void Parser::parseArguments(llvm::SmallVectorImpl<const Expr *> &args) {
  llvm::SaveAndRestore closes(mode.greaterCloses, false);
  if (expect(Tok::LParen) && !at(Tok::RParen)) {
    do
      args.push_back(parseAssignment());
    while (accept(Tok::Comma));
  }
  if (!expect(Tok::RParen))
    args.push_back(nullptr);
}

const Expr *Parser::parseSubscript() {
  llvm::SaveAndRestore closes(mode.greaterCloses, false);
  expect(Tok::LSquare);
  const Expr *index = parseExpression();
  return expect(Tok::RSquare) ? index : nullptr;
}

const Expr *Parser::parsePostfix(const Expr *base) {
  for (;;) {
    Loc loc = token().loc;
    switch (token().kind) {
    case Tok::Period: base = parseMember(base); break;
    case Tok::LSquare: base = sema.access.makeIndex(base, parseSubscript(), loc); break;
    case Tok::PlusPlus:
    case Tok::MinusMinus: base = sema.operators.makeIncrement(take().kind, base, true, loc); break;
    case Tok::Arrow: return fail("HLSL has no pointers; write '.' for '->'");
    case Tok::LParen: {
      SmallVector<const Expr *, 4> args;
      parseArguments(args);
      base = sema.calls.makeValueCall(base, args, loc);
      break;
    }
    default: return base;
    }
    if (sema.report.stopped())
      abandon();
  }
}

const Expr *Parser::parseMember(const Expr *base) {
  take();
  bool isTemplate = accept(Tok::KwTemplate);
  Name name{.loc = token().loc};
  if (next().is(Tok::ColonColon)) {
    name = parseName();
  } else {
    name.ident = at(Tok::KwOperator) ? parseOperatorName() : expectName();
    if (!name.ident)
      return nullptr;
    mode.isGuessing |= sema.mode.isDryRun && !base && at(Tok::Less);
    if (at(Tok::Less) &&
        (isTemplate || (base ? sema.access.isMemberTemplate(base, name.ident) : atTypeArgument())))
      parseTemplateArguments(name);
  }
  if (at(Tok::LParen)) {
    SmallVector<const Expr *, 8> args;
    parseArguments(args);
    return sema.calls.makeMethodCall(base, name, args);
  }
  if (base && base->type->isObject() && at(Tok::LSquare) && name.ident &&
      intrinsics::hasSubscriptMember(base->type, name.ident->name)) {
    const Expr *outer = parseSubscript();
    return sema.calls.makeObjectSubscript(base, name.ident->name, {outer, parseSubscript()}, name.loc);
  }
  return sema.access.makeMember(base, name);
}

bool Parser::atTypeArgument() {
  Cursor start = cursor;
  take();
  bool isType = atTypeSpecifier();
  cursor = start;
  return isType;
}

} // namespace hlslc::parse
