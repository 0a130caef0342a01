#include "frontend/sema/statements.h"

#include "frontend/ast/constant.h"

#include "frontend/sema/checks/body_checks.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/flow.h"
#include "frontend/sema/lints.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/warnings.h"

#include <bit>

namespace hlslc::sema {
namespace {

struct JumpStmt : Stmt {
  JumpStmt() : Stmt(StmtKind::Break) {}
};

} // namespace

const Expr *Statements::makeCondition(const Expr *value, StringRef statement) {
  scopes.function()->hasHoles |= !value;
  if (value && value->type->isNumeric() && value->type->components() != 1)
    return report.error(report.rangeOf(value), quote(statement) + " tests one scalar, and is given " +
                                                   quote(value->type) + "; reduce it with 'any' or 'all'");
  return conversions.convert(value, context.scalarType(ScalarKind::Bool));
}

const Stmt *Statements::makeExprStmt(const Expr *expr) {
  if (!expr)
    return nullptr;
  auto *stmt = context.make<ExprStmt>();
  stmt->loc = expr->loc;
  stmt->expr = literals.discard(expr);
  lints.checkUnusedValue(expr);
  if (const auto *call = dyn_cast<CallExpr>(expr))
    bodyChecks.noteDroppedResult(*call);
  return stmt;
}

const Stmt *Statements::makeVarStmt(const VarDecl *var) {
  auto *stmt = context.make<VarStmt>();
  stmt->loc = var->loc;
  stmt->var = var;
  bodyChecks.noteVariable(*var);
  return stmt;
}

const BlockStmt *Statements::makeBlock(ArrayRef<const Stmt *> body, Loc loc, Loc end) {
  auto *block = context.make<BlockStmt>();
  block->end = end;
  block->loc = loc;
  block->body = context.copy(body);
  return block;
}

const Stmt *Statements::makeJump(StmtKind kind, Loc loc) {
  if (kind == StmtKind::Break && scopes.function()->loops == 0 && scopes.function()->switches == 0)
    return report.error(loc, "there is no loop or switch here for 'break' to leave");
  if (kind == StmtKind::Continue && scopes.function()->loops == 0)
    return report.error(loc, "there is no loop here for 'continue' to repeat");
  if (kind != StmtKind::Discard)
    scopes.function()->unsetOutputs = 0;
  auto *stmt = context.make<JumpStmt>();
  stmt->kind = kind;
  stmt->loc = loc;
  return stmt;
}

const Stmt *Statements::makeReturn(std::optional<const Expr *> value, Loc loc) {
  auto *stmt = context.make<ReturnStmt>();
  stmt->loc = loc;
  Function &function = *scopes.function();
  const Type *result = function.result;
  if (!result || value == nullptr)
    return stmt;
  // An earlier turn of a loop may have set them, which only `unset::Analysis` can tell.
  if (function.loops != 0)
    function.unsetOutputs = 0;
  if (report.errorCount() == function.errorsBeforeBody && !function.hasHoles && !mode.isSkipped)
    warnOfUnsetOutputs(function, loc);
  if (!value && !result->isVoid())
    report.error(loc,
                 "this 'return' needs the " + quote(result) + " that " + quote(function.name) + " gives");
  else if (value && result->isVoid() && !(*value)->type->isVoid())
    report.error(loc,
                 quote(function.name) + " is 'void'; remove this value, or give the function a result type");
  else if (value)
    stmt->value = conversions.convert(*value, result);
  return stmt;
}

const Expr *Statements::makeSwitchSelector(const Expr *value) {
  scopes.function()->hasHoles |= !value;
  if (!value)
    return nullptr;
  value = literals.settleLiteral(value);
  const Type *type = value->type;
  if (!type->isNumeric() || type->components() != 1)
    return report.error(report.rangeOf(value), "a switch needs a scalar, not " + quote(type));
  if (type->isScalar() && isInteger(type->scalar))
    return value;
  return conversions.convert(value,
                             context.scalarType(isInteger(type->scalar) ? type->scalar : ScalarKind::Int));
}

std::optional<int64_t> Statements::makeCaseLabel(const Expr *label, const Expr *selector) {
  if (!label || !selector)
    return std::nullopt;
  std::optional<int64_t> value = evaluateInteger(label);
  if (!value || isFloat(label->type->scalar)) {
    report.error(label->loc, "a case label must be an integer constant");
    return std::nullopt;
  }
  return convertScalar({.integer = *value}, ScalarKind::Int64, selector->type->scalar).integer;
}

void Statements::finishFunctionBody(Function &function, const BlockStmt *body, Loc end) {
  function.body = body;

  // Statements with errors are missing from the body.
  function.hasHoles |= llvm::any_of(function.params, [](const VarDecl *param) { return !param->type; });
  function.hasHoles |= report.errorCount() != function.errorsBeforeBody || !function.result || mode.isDryRun;
  if (function.hasHoles)
    return;
  if ((function.result->isVoid() && function.unsetOutputs == 0) || !canComplete(body))
    return;
  if (!function.result->isVoid())
    report.warning(warnings::ReturnType, end,
                   quote(function.name) + " can get here without returning its " + quote(function.result) +
                       "; add a 'return'");
  warnOfUnsetOutputs(function, end);
}

void Statements::warnOfUnsetOutputs(Function &function, Loc exit) {
  for (uint64_t rest = std::exchange(function.unsetOutputs, 0); rest != 0; rest &= rest - 1) {
    auto *param = static_cast<Parameter *>(function.params[std::countr_zero(rest)]);
    param->isReportedUnset = true;
    report.warning({.name = "parameter-usage", .isOurOwn = mode.instantiation != nullptr}, exit,
                   "the 'out' parameter " + quote(param->name) +
                       " is still uninitialized here; set it on every path");
    report.note(param->loc, "this is the parameter");
  }
}

} // namespace hlslc::sema
