// The checks of statements. The parser builds those that only hold others.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class BodyChecks;
class Conversions;
class Lints;
class Literals;
class Reporter;
class Scopes;
class Sema;

class Statements {
public:
  explicit Statements(Sema &sema);

  void finishFunctionBody(Function &function, const BlockStmt *body, Loc end);
  const Expr *makeCondition(const Expr *value, StringRef statement);
  const Stmt *makeExprStmt(const Expr *expr);
  const Stmt *makeVarStmt(const VarDecl *var);
  const BlockStmt *makeBlock(ArrayRef<const Stmt *> body, Loc loc, Loc end = {});
  const Stmt *makeJump(StmtKind kind, Loc loc);
  const Stmt *makeReturn(std::optional<const Expr *> value, Loc loc);
  const Expr *makeSwitchSelector(const Expr *value);
  std::optional<int64_t> makeCaseLabel(const Expr *label, const Expr *selector);

private:
  void warnOfUnsetOutputs(Function &function, Loc exit);

  Context &context;
  const Mode &mode;
  Reporter &report;
  Scopes &scopes;
  Literals &literals;
  Conversions &conversions;
  Lints &lints;
  BodyChecks &bodyChecks;
};

} // namespace hlslc::sema
