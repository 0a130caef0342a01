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

using Form = Written::Form;

bool isAssignment(Tok kind) { return kind >= Tok::Equal && kind <= Tok::GreaterGreaterEqual; }

} // namespace

const Expr *Parser::parseFullExpression(const Expr *(Parser::*parse)()) {
  unsigned before = mode.changes;
  const Expr *expr = (this->*parse)();
  if (expr && mode.changes - before > unsigned(isa<AssignExpr, CompoundAssignExpr>(expr)))
    sema.lints.checkSequencing(expr);
  if (!expr && sema.scopes.function())
    sema.scopes.function()->hasHoles = true;
  return expr;
}

const Expr *Parser::parseExpression() {
  const Expr *expr = parseAssignment();
  while (at(Tok::Comma)) {
    const Token &op = take();
    expr = wrote(Form::Binary, op, sema.operators.makeBinary(Tok::Comma, expr, parseAssignment(), op.loc));
  }
  return expr;
}

const Expr *Parser::parseAssignment() {
  const Expr *lhs = parseBinary(1);
  if (!at(Tok::Question) && !isAssignment(token().kind))
    return lhs;
  Nested nested(*this);
  const Token &op = take();
  mode.changes += !op.is(Tok::Question);
  if (!op.is(Tok::Question))
    return wrote(Form::Binary, op, sema.operators.makeBinary(op.kind, lhs, parseAssignment(), op.loc));
  sema.lints.checkChoice(lhs, mode.written, op);
  const std::optional<bool> settled = settledValue(lhs);
  const Expr *whenTrue = nullptr;
  {
    Guarded arm(*this, settled, true);
    whenTrue = parseExpression();
  }
  expect(Tok::Colon);
  Guarded arm(*this, settled, false);
  return wrote(Form::Conditional, op,
               sema.operators.makeConditional(lhs, whenTrue, parseAssignment(), op.loc));
}

const Expr *Parser::parseBinary(unsigned lowest) {
  const Token *first = cursor.token;
  const Expr *lhs = parseUnary();
  for (;;) {
    unsigned precedence = precedenceOf(token().kind);
    if (precedence < lowest || (mode.greaterCloses && (at(Tok::Greater) || at(Tok::GreaterGreater))))
      return lhs;
    const Token &op = take();
    Written left = mode.written;
    const Expr *rhs = nullptr;
    {
      Guarded operand(*this, op.isAny(Tok::AmpAmp, Tok::PipePipe) ? settledValue(lhs) : std::nullopt,
                      op.is(Tok::AmpAmp));
      rhs = parseBinary(precedence + 1);
    }
    if (op.isAny(Tok::Amp, Tok::Pipe, Tok::PipePipe, Tok::Caret, Tok::LessLess, Tok::GreaterGreater) && lhs &&
        rhs && !failed() && lhs->type->isNumeric() && (lhs->type->isScalar() || !op.is(Tok::LessLess)))
      sema.lints.checkPrecedence({first, cursor.token}, op, left, mode.written);
    lhs = wrote(Form::Binary, op, sema.operators.makeBinary(op.kind, lhs, rhs, op.loc));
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
  case Tok::Exclaim:
    take();
    return wrote(Form::Prefix, op, sema.operators.makeUnary(op.kind, parseUnary(), op.loc));
  case Tok::PlusPlus:
  case Tok::MinusMinus:
    take();
    ++mode.changes;
    return wrote(Form::Prefix, op, sema.operators.makeIncrement(op.kind, parseUnary(), false, op.loc));
  case Tok::Star:
  case Tok::Amp:
    return fail("HLSL has no pointers, so " + quote(op.text()) + " needs an operand on each side");
  case Tok::KwSizeof: return wrote(Form::Other, op, parseSizeOf());
  case Tok::LParen: return parseParenthesized();
  default: mode.written = {}; return parsePostfix(parsePrimary());
  }
}

const Expr *Parser::parseParenthesized() {
  const Token &open = take();
  bool closes = std::exchange(mode.greaterCloses, false);
  bool isCast = atTypeSpecifier();
  const Type *type = isCast ? parseType() : nullptr;
  const Expr *inner = isCast ? nullptr : parseExpression();
  mode.greaterCloses = closes;
  expect(Tok::RParen);
  mode.written.isParenthesized = true;
  if (!isCast)
    return parsePostfix(inner);
  if (at(Tok::LBrace))
    return fail("a braced list cannot be cast; initialize a variable with it");
  const Expr *cast = wrote(Form::Cast, open, sema.conversions.makeCast(type, parseUnary(), open.loc));
  mode.written.isCastToConst = type && type->isConst;
  return cast;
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
  const Token &start = token();
  Loc loc = start.loc;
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
    return wrote(Form::Cast, start, sema.initializers.makeConstructor(type, args, loc));
  }
  default: return atName() || at(Tok::KwOperator) ? parseNamedPrimary() : fail("expected a value here");
  }
}

const Expr *Parser::parseNamedPrimary() {
  const Token &start = token();
  Name name = parseName();
  if (at(Tok::LSquare) && isBuiltin(name.found, Builtin::Form::Heap))
    return wrote(Form::Call, start, sema.calls.makeHeapAccess(name, parseSubscript()));
  if (!at(Tok::LParen))
    return name.isType ? failAt(name.loc, quote(name.ident->name) + " is a type, and a value is needed here")
                       : wrote(Form::Name, start, sema.access.makeNameRef(name));
  SmallVector<const Expr *, 8> args;
  parseArguments(args);
  if (name.isType)
    return wrote(Form::Cast, start, sema.initializers.makeConstructor(name.type, args, name.loc));
  name.isUnknowable |= anyDependent(name.args);
  const Expr *call = sema.calls.makeCall(name, args);
  if (observer && name.ident)
    observer->readCall(name, call);
  return wrote(Form::Call, start, call);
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
    const Token &op = token();
    switch (op.kind) {
    case Tok::Period: base = parseMember(base); break;
    case Tok::LSquare:
      base = wrote(Form::Subscript, op, sema.access.makeIndex(base, parseSubscript(), op.loc));
      break;
    case Tok::PlusPlus:
    case Tok::MinusMinus:
      ++mode.changes;
      base = wrote(Form::Postfix, op, sema.operators.makeIncrement(take().kind, base, true, op.loc));
      break;
    case Tok::Arrow: return fail("HLSL has no pointers; write '.' for '->'");
    case Tok::LParen: {
      SmallVector<const Expr *, 4> args;
      parseArguments(args);
      base = wrote(Form::Call, op, sema.calls.makeValueCall(base, args, op.loc));
      break;
    }
    default: return base;
    }
    if (sema.report.stopped())
      abandon();
  }
}

const Expr *Parser::parseMember(const Expr *base) {
  const Token &dot = take();
  bool isTemplate = accept(Tok::KwTemplate);
  Name name{.loc = token().loc};
  if (next().is(Tok::ColonColon)) {
    name = parseName();
  } else {
    name.ident = at(Tok::KwOperator) ? parseOperatorName() : expectName();
    if (!name.ident)
      return nullptr;
    if (!lostNames.empty() && base && base->type->isStruct() &&
        !sema.scopes.lookupIn(base->type->structDecl, name.ident))
      name.isUnknowable = excuseIfLost(name.ident);
    mode.isGuessing |= sema.mode.isDryRun && !base && at(Tok::Less);
    if (at(Tok::Less) &&
        (isTemplate || (base ? sema.access.isMemberTemplate(base, name.ident) : atTypeArgument())))
      parseTemplateArguments(name);
  }
  const Expr *result = parseMemberUse(base, dot, name);
  if (observer && name.ident)
    observer->readMember(sema, base, name, result);
  return result;
}

const Expr *Parser::parseMemberUse(const Expr *base, const Token &dot, const Name &name) {
  if (at(Tok::LParen)) {
    SmallVector<const Expr *, 8> args;
    parseArguments(args);
    return wrote(Form::Call, dot, sema.calls.makeMethodCall(base, name, args));
  }
  if (base && base->type->isObject() && at(Tok::LSquare) && name.ident &&
      intrinsics::hasSubscriptMember(base->type, name.ident->name)) {
    const Expr *outer = parseSubscript();
    return wrote(Form::Subscript, dot,
                 sema.calls.makeObjectSubscript(base, name.ident->name, {outer, parseSubscript()}, name.loc));
  }
  return wrote(Form::Member, dot, sema.access.makeMember(base, name));
}

bool Parser::atTypeArgument() {
  Cursor start = cursor;
  take();
  bool isType = atTypeSpecifier();
  cursor = start;
  return isType;
}

} // namespace hlslc::parse
