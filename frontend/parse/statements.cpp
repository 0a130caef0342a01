// Statements.
#include "frontend/ast/constant.h"
#include "frontend/parse/indentation.h"
#include "frontend/parse/parser.h"

#include <llvm/Support/SaveAndRestore.h>

namespace hlslc::parse {
namespace {

void append(llvm::SmallVectorImpl<const Stmt *> &out, const Stmt *stmt) {
  if (stmt)
    out.push_back(stmt);
}

} // namespace

void Parser::parseFunctionBody(Function &function) {
  llvm::SaveAndRestore outer(mode, Reading());
  llvm::SaveAndRestore isSkipped(sema.mode.isSkipped, false);
  Scopes::Guard saved(sema.scopes);
  sema.functions.beginFunctionBody(function);
  const BlockStmt *body = parseBlock();
  if (!failed())
    sema.statements.finishFunctionBody(function, body, cursor.token[-1].loc);
}

const BlockStmt *Parser::parseBlock() {
  Loc loc = take().loc;
  SmallVector<const Stmt *, 16> body;
  llvm::SaveAndRestore isSkipped(sema.mode.isSkipped);
  while (!at(Tok::RBrace) && !at(Tok::Eof)) {
    parseStatementAndRecover(body);
    if (const auto *guard = body.empty() ? nullptr : dyn_cast<IfStmt>(body.back()))
      sema.mode.isSkipped |= settledValue(guard->condition) == true && !canComplete(guard);
  }
  Loc end = token().loc;
  expect(Tok::RBrace);
  return sema.statements.makeBlock(body, loc, end);
}

void Parser::parseStatementAndRecover(StatementList &out) {
  const Token *start = cursor.token;
  parseStatement(out);
  if (sema.report.stopped())
    abandon();
  if (failed())
    recover(start);
}

const Stmt *Parser::parseSubstatement() {
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterBlock();
  Loc loc = token().loc;
  SmallVector<const Stmt *, 4> body;
  parseStatement(body);
  return body.size() == 1 && !isa<VarStmt>(body.front()) ? body.front()
                                                         : sema.statements.makeBlock(body, loc);
}

void Parser::parseStatement(StatementList &out) {
  Nested nested(*this);
  mode.errorsBeforeStatement = sema.report.errorCount();
  ArrayRef<Attr> attrs = parseAttributes();
  switch (token().kind) {
  case Tok::KwIf: return parseIf(out, attrs);
  case Tok::KwFor: return parseFor(out, attrs);
  case Tok::KwWhile: return parseWhile(out, attrs);
  case Tok::KwDo: return parseDo(out, attrs);
  case Tok::KwSwitch: return parseSwitch(out, attrs);
  case Tok::KwUsing: return parseUsing();
  case Tok::KwStaticAssert: return parseStaticAssert();
  case Tok::KwReturn: parseReturn(out); break;
  case Tok::LBrace: {
    Scopes::Guard saved(sema.scopes);
    sema.scopes.enterBlock();
    out.push_back(parseBlock());
    break;
  }
  case Tok::KwBreak:
  case Tok::KwContinue:
  case Tok::KwDiscard: {
    StmtKind kind = at(Tok::KwBreak)      ? StmtKind::Break
                    : at(Tok::KwContinue) ? StmtKind::Continue
                                          : StmtKind::Discard;
    append(out, sema.statements.makeJump(kind, take().loc));
    expectSemicolon("the statement");
    break;
  }
  case Tok::KwCase:
  case Tok::KwDefault: fail("a label must be inside a switch, and not inside an 'if' or a loop of it"); break;
  case Tok::KwTemplate: fail("a template cannot be declared inside a function"); break;
  default: return parseSimpleStatement(out, attrs);
  }
  sema.attributes.applyStatementAttributes(attrs);
}

bool Parser::atDeclaration() {
  if (atTypeSpecifier())
    return true;
  // Two names in a row on one line can only be a declaration, whose type is wrong.
  return atName() && isName(*peeked.end.token) && !startsLine(source, peeked.end.token);
}

void Parser::parseSimpleStatement(StatementList &out, ArrayRef<Attr> attrs) {
  if (failOnMisspeltKeyword(/*isStatement=*/true))
    return;
  if (atDeclaration()) {
    Output output{Enclosure::Block, &out};
    return parseSimpleDeclaration(output, attrs);
  }
  sema.attributes.applyStatementAttributes(attrs);
  if (accept(Tok::Semi))
    return;
  append(out, sema.statements.makeExprStmt(parseFullExpression()));
  expectSemicolon("the expression");
}

const Expr *Parser::parseCondition(StatementList &out) {
  if (!atDeclaration())
    return parseFullExpression();
  Specifiers specifiers;
  parseSpecifiers(specifiers);
  Declaration declaration = specifiers;
  Name name = parseDeclaratorName(declaration);
  if (!at(Tok::Equal))
    return fail("the condition would test a variable that has no value; give it one with '='");
  Output output{Enclosure::Block, &out};
  parseVariable(specifiers, declaration, output);
  name.found = sema.scopes.lookup(name.ident);
  mode.written = {};
  return sema.access.makeNameRef(name);
}

const Expr *Parser::parseTest(StatementList &out, StringRef statement) {
  const Expr *value = parseCondition(out);
  if (value)
    sema.lints.checkCondition(value, mode.written);
  return sema.statements.makeCondition(value, statement);
}

void Parser::checkForEmptyBody(const Token &keyword) {
  if (at(Tok::Semi) && !(keyword.is(Tok::KwIf) && next().is(Tok::KwElse)))
    sema.lints.checkEmptyBody(keyword, token());
}

void Parser::parseIf(StatementList &out, ArrayRef<Attr> attrs) {
  Scopes::Guard saved(sema.scopes);
  // The arms of a chain are read in a loop, as there may be very many.
  const Stmt **link = nullptr;
  uint64_t &unsetOutputs = sema.scopes.function()->unsetOutputs;
  uint64_t unsetAfterArms = 0;
  Loc firstElse;
  llvm::SaveAndRestore isSkipped(sema.mode.isSkipped);
  // An arm that declares a variable is a block within the one before.
  for (unsigned blocks = 0;;) {
    sema.scopes.enterBlock();
    auto *stmt = context.make<IfStmt>();
    const Token &keyword = take();
    stmt->loc = keyword.loc;
    stmt->attrs = sema.attributes.attributesFor(attrs, Subject::If);
    SmallVector<const Stmt *, 2> parts;
    expect(Tok::LParen);
    stmt->condition = parseTest(parts, "if");
    expect(Tok::RParen);
    recoverInHeader(&keyword);
    checkForEmptyBody(keyword);
    uint64_t unsetBefore = unsetOutputs;
    const std::optional<bool> settled = settledValue(stmt->condition);
    {
      Guarded arm(*this, settled, true);
      stmt->thenStmt = parseSubstatement();
    }
    sema.mode.isSkipped |= settled == true;
    // Under a constant condition one of the two paths does not exist.
    bool isConstant = unsetBefore != 0 && stmt->condition && evaluateInteger(stmt->condition);
    unsetAfterArms |= isConstant ? 0 : std::exchange(unsetOutputs, unsetBefore);
    if (!parts.empty() && ++blocks > Meter::MaxDepth)
      return stopAtLimit();
    stmt->ownVariables = parts.size();
    parts.push_back(stmt);
    if (link)
      *link = parts.size() == 1 ? parts.front() : sema.statements.makeBlock(parts, stmt->loc);
    else
      out.append(parts);
    link = &stmt->elseStmt;
    if (!at(Tok::KwElse)) {
      if (std::exchange(mode.afterLastElse, nullptr) == cursor.token)
        sema.lints.warnOfDanglingElse(mode.lastElse);
      break;
    }
    Loc loc = take().loc;
    firstElse = firstElse.valid() ? firstElse : loc;
    if (afterAttributes().kind != Tok::KwIf) {
      *link = parseSubstatement();
      break;
    }
    attrs = parseAttributes();
  }
  unsetOutputs |= unsetAfterArms;
  mode.lastElse = firstElse;
  mode.afterLastElse = firstElse.valid() ? cursor.token : nullptr;
}

LoopStmt *Parser::beginLoop(ArrayRef<Attr> attrs) {
  auto *loop = context.make<LoopStmt>();
  loop->loc = take().loc;
  loop->attrs = sema.attributes.attributesFor(attrs, Subject::Loop);
  return loop;
}

void Parser::parseLoopBody(LoopStmt &loop, StatementList &conditionVariables) {
  ++sema.scopes.function()->loops;
  Guarded body(*this, loop.testsAfterBody ? std::nullopt : settledValue(loop.condition), true);
  loop.body = parseSubstatement();
  if (!conditionVariables.empty()) {
    // A variable of the condition is declared anew for each iteration.
    auto *test = context.make<IfStmt>();
    test->loc = loop.loc;
    test->condition = std::exchange(loop.condition, nullptr);
    test->thenStmt = loop.body;
    test->elseStmt = sema.statements.makeJump(StmtKind::Break, loop.loc);
    conditionVariables.push_back(test);
    loop.body = sema.statements.makeBlock(conditionVariables, loop.loc);
  }
  --sema.scopes.function()->loops;
}

void Parser::parseFor(StatementList &out, ArrayRef<Attr> attrs) {
  const Token &keyword = token();
  LoopStmt *loop = beginLoop(attrs);
  std::optional<Scopes::Guard> saved;
  if (context.options.version >= 2021) {
    saved.emplace(sema.scopes);
    sema.scopes.enterBlock();
  }
  expect(Tok::LParen);
  sema.scopes.setDeclaresLoopVariables(context.options.version < 2021);
  const size_t earlier = out.size();
  parseSimpleStatement(out, {});
  if (saved)
    loop->ownVariables = std::min<size_t>(out.size() - earlier, UINT16_MAX);
  sema.scopes.setDeclaresLoopVariables(false);
  SmallVector<const Stmt *, 2> conditionVariables;
  if (!at(Tok::Semi))
    loop->condition = parseTest(conditionVariables, "for");
  expect(Tok::Semi);
  if (!at(Tok::RParen))
    loop->step = sema.literals.discard(parseFullExpression());
  expect(Tok::RParen);
  recoverInHeader(&keyword);
  checkForEmptyBody(keyword);
  parseLoopBody(*loop, conditionVariables);
  out.push_back(loop);
}

void Parser::parseWhile(StatementList &out, ArrayRef<Attr> attrs) {
  const Token &keyword = token();
  LoopStmt *loop = beginLoop(attrs);
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterBlock();
  SmallVector<const Stmt *, 2> conditionVariables;
  expect(Tok::LParen);
  loop->condition = parseTest(conditionVariables, "while");
  expect(Tok::RParen);
  recoverInHeader(&keyword);
  checkForEmptyBody(keyword);
  parseLoopBody(*loop, conditionVariables);
  out.push_back(loop);
}

void Parser::parseDo(StatementList &out, ArrayRef<Attr> attrs) {
  LoopStmt *loop = beginLoop(attrs);
  loop->testsAfterBody = true;
  SmallVector<const Stmt *, 1> none;
  parseLoopBody(*loop, none);
  expect(Tok::KwWhile);
  expect(Tok::LParen);
  const Expr *condition = parseFullExpression();
  if (condition)
    sema.lints.checkCondition(condition, mode.written);
  loop->condition = sema.statements.makeCondition(condition, "do-while");
  expect(Tok::RParen);
  expectSemicolon("the do-while statement");
  out.push_back(loop);
}

void Parser::parseSwitch(StatementList &out, ArrayRef<Attr> attrs) {
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterBlock();
  auto *stmt = context.make<SwitchStmt>();
  const Token &keyword = take();
  stmt->loc = keyword.loc;
  stmt->attrs = sema.attributes.attributesFor(attrs, Subject::Switch);
  expect(Tok::LParen);
  const size_t earlier = out.size();
  stmt->selector = sema.statements.makeSwitchSelector(parseCondition(out));
  expect(Tok::RParen);
  recoverInHeader(&keyword);
  checkForEmptyBody(keyword);
  unsigned errors = sema.report.errorCount();
  ++sema.scopes.function()->switches;
  SwitchBody body{.selector = stmt->selector, .before = out, .isSkipped = sema.mode.isSkipped};
  body.knownSelector = stmt->selector ? evaluateInteger(stmt->selector) : std::nullopt;
  llvm::SaveAndRestore isSkipped(sema.mode.isSkipped);
  parseSwitchItem(body);
  finishSection(body);
  --sema.scopes.function()->switches;
  stmt->sections = context.copy<SwitchSection>(body.sections);
  if (sema.report.errorCount() == errors)
    sema.lints.checkEnumerators(*stmt);
  stmt->ownVariables = std::min<size_t>(out.size() - earlier, UINT16_MAX);
  out.push_back(stmt);
}

void Parser::parseSwitchItem(SwitchBody &body) {
  while (at(Tok::KwCase) || at(Tok::KwDefault))
    parseLabel(body);
  if (at(Tok::RBrace))
    return;
  if (!at(Tok::LBrace))
    return parseStatementAndRecover(body.statements);
  // A block that holds a label is flattened.
  Nested nested(*this);
  Scopes::Guard saved(sema.scopes);
  sema.scopes.enterBlock();
  const Loc loc = take().loc;
  const size_t first = body.statements.size();
  const unsigned labelsBefore = body.labelCount;
  while (!at(Tok::RBrace) && !at(Tok::Eof))
    parseSwitchItem(body);
  if (body.labelCount == labelsBefore) {
    const Stmt *block =
        sema.statements.makeBlock(ArrayRef(body.statements).drop_front(first), loc, token().loc);
    body.statements.truncate(first);
    body.statements.push_back(block);
  }
  expect(Tok::RBrace);
}

void Parser::parseLabel(SwitchBody &body) {
  if (!body.statements.empty())
    finishSection(body);
  ++body.labelCount;
  Loc loc = token().loc;
  if (take().is(Tok::KwDefault)) {
    if (std::exchange(body.hasDefault, true))
      sema.report.error(loc, "this switch has a 'default' already");
    body.isDefault = true;
  } else if (std::optional<int64_t> label = sema.statements.makeCaseLabel(parseAssignment(), body.selector)) {
    if (!body.values.insert({*label, 0}).second)
      sema.report.error(loc, "this switch has a case for " + Twine(*label) + " already");
    body.labels.push_back(*label);
  }
  if (body.knownSelector) {
    const bool isMatch = llvm::is_contained(body.labels, *body.knownSelector);
    const bool isFallenInto = !sema.mode.isSkipped && !body.sections.empty() &&
                              llvm::all_of(body.sections.back().body, canComplete);
    sema.mode.isSkipped =
        body.isSkipped || !(isMatch || isFallenInto || (body.isDefault && !body.hasMatched));
    body.hasMatched |= isMatch;
  }
  expect(Tok::Colon);
}

void Parser::finishSection(SwitchBody &body) {
  if (body.isDefault || !body.labels.empty()) {
    body.sections.push_back(
        {context.copy<int64_t>(body.labels), body.isDefault, context.copy<const Stmt *>(body.statements)});
  } else {
    // Nothing before the first label runs, but its variables exist.
    llvm::copy_if(body.statements, std::back_inserter(body.before),
                  [](const Stmt *stmt) { return isa<VarStmt>(stmt) && !cast<VarStmt>(stmt)->var->init; });
  }
  body.isDefault = false;
  body.labels.clear();
  body.statements.clear();
}

void Parser::parseReturn(StatementList &out) {
  Loc loc = take().loc;
  std::optional<const Expr *> value;
  if (!at(Tok::Semi))
    value = parseFullExpression();
  out.push_back(sema.statements.makeReturn(value, loc));
  expectSemicolon("the return statement");
}

} // namespace hlslc::parse
