// The checks of statements. The parser builds those that only hold others.
#include "frontend/ast/constant.h"
#include "frontend/sema/sema.h"
#include "frontend/sema/warnings.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning unusedValue{"unused-value"};
constexpr lex::Warning unusedComparison{"unused-comparison"};

struct JumpStmt : Stmt {
  JumpStmt() : Stmt(StmtKind::Break) {}
};

/// How control can leave a statement, other than by returning.
struct Exits {
  bool completes = false, breaks = false, continues = false;

  void addJumps(Exits other) {
    breaks |= other.breaks;
    continues |= other.continues;
  }
};

std::optional<int64_t> knownValue(const Expr *condition) {
  return condition ? evaluateInteger(condition) : std::optional<int64_t>(1);
}

Exits exitsOf(const Stmt *stmt);

Exits exitsOf(ArrayRef<const Stmt *> body) {
  Exits exits{.completes = true};
  for (size_t i = 0; i < body.size() && exits.completes; ++i) {
    Exits next = exitsOf(body[i]);
    exits.addJumps(next);
    exits.completes = next.completes;
  }
  return exits;
}

Exits exitsOfIf(const IfStmt &stmt) {
  // Its condition uses something that is in error, so nothing more should be said.
  if (!stmt.condition)
    return {};
  if (std::optional<int64_t> known = knownValue(stmt.condition))
    return exitsOf(*known ? stmt.thenStmt : stmt.elseStmt);
  Exits exits = exitsOf(stmt.thenStmt), otherwise = exitsOf(stmt.elseStmt);
  exits.addJumps(otherwise);
  exits.completes |= otherwise.completes;
  return exits;
}

Exits exitsOfLoop(const LoopStmt &stmt) {
  Exits body = exitsOf(stmt.body);
  bool reachesTest = !stmt.testsAfterBody || body.completes || body.continues;
  return {.completes = body.breaks || (reachesTest && knownValue(stmt.condition).value_or(0) == 0)};
}

Exits exitsOfSwitch(const SwitchStmt &stmt) {
  if (!stmt.selector)
    return {};
  Exits exits, last{.completes = true};
  bool hasDefault = false;
  size_t labels = 0;
  for (const SwitchSection &section : stmt.sections) {
    last = exitsOf(section.body);
    exits.addJumps(last);
    hasDefault |= section.isDefault;
    labels += section.labels.size();
  }
  const auto *enumeration = static_cast<const Enum *>(stmt.selector->type->enumDecl);
  bool isExhaustive = hasDefault || (enumeration && labels >= enumeration->enumeratorCount) ||
                      knownValue(stmt.selector).has_value();
  return {.completes = exits.breaks || last.completes || !isExhaustive, .continues = exits.continues};
}

Exits exitsOf(const Stmt *stmt) {
  if (!stmt)
    return {.completes = true};
  switch (stmt->kind) {
  case StmtKind::Block: return exitsOf(cast<BlockStmt>(stmt)->body);
  case StmtKind::If: return exitsOfIf(*cast<IfStmt>(stmt));
  case StmtKind::Loop: return exitsOfLoop(*cast<LoopStmt>(stmt));
  case StmtKind::Switch: return exitsOfSwitch(*cast<SwitchStmt>(stmt));
  case StmtKind::Break: return {.breaks = true};
  case StmtKind::Continue: return {.continues = true};
  case StmtKind::Return: return {};
  case StmtKind::Var:
  case StmtKind::Expr:
  case StmtKind::Discard: break;
  }
  return {.completes = true};
}

} // namespace

bool canComplete(const Stmt *stmt) {
  const auto *block = dyn_cast<BlockStmt>(stmt);
  if (block && !block->body.empty() && isa<ReturnStmt>(block->body.back()))
    return false;
  return exitsOf(stmt).completes;
}

const Expr *Sema::discard(const Expr *expr) { return expr ? settleLiteral(expr) : nullptr; }

const Expr *Sema::makeCondition(const Expr *value, StringRef statement) {
  if (value && value->type->isNumeric() && value->type->components() != 1)
    return error(value->loc, quote(statement) + " tests one scalar, and is given " + quote(value->type) +
                                 "; reduce it with 'any' or 'all'");
  return convert(value, context.scalarType(ScalarKind::Bool));
}

const Stmt *Sema::makeExprStmt(const Expr *expr) {
  if (!expr)
    return nullptr;
  auto *stmt = context.make<ExprStmt>();
  stmt->loc = expr->loc;
  stmt->expr = discard(expr);
  if (const auto *binary = dyn_cast<BinaryExpr>(expr);
      binary && !state.instantiation && !source.isInMacro(expr->loc)) {
    if (isComparison(binary->op))
      warning(unusedComparison, expr->loc, "nothing uses this comparison; to assign, write '='");
    else if (binary->op < BinaryOp::LogicalAnd)
      warning(unusedValue, expr->loc, "nothing uses this value; assign it, or remove the statement");
  }
  return stmt;
}

const Stmt *Sema::makeVarStmt(const VarDecl *var) {
  auto *stmt = context.make<VarStmt>();
  stmt->loc = var->loc;
  stmt->var = var;
  return stmt;
}

const BlockStmt *Sema::makeBlock(ArrayRef<const Stmt *> body, Loc loc) {
  auto *block = context.make<BlockStmt>();
  block->loc = loc;
  block->body = context.copy(body);
  return block;
}

const Stmt *Sema::makeJump(StmtKind kind, Loc loc) {
  if (kind == StmtKind::Break && state.loops == 0 && state.switches == 0)
    return error(loc, "there is no loop or switch here for 'break' to leave");
  if (kind == StmtKind::Continue && state.loops == 0)
    return error(loc, "there is no loop here for 'continue' to repeat");
  if (kind != StmtKind::Discard)
    state.function->unsetOutputs = 0;
  auto *stmt = context.make<JumpStmt>();
  stmt->kind = kind;
  stmt->loc = loc;
  return stmt;
}

const Stmt *Sema::makeReturn(std::optional<const Expr *> value, Loc loc) {
  auto *stmt = context.make<ReturnStmt>();
  stmt->loc = loc;
  Function &function = *state.function;
  const Type *result = function.result;
  if (!result || value == nullptr)
    return stmt;
  if (errorCount == state.errorsBeforeBody)
    warnOfUnsetOutputs(function, loc);
  if (!value && !result->isVoid())
    error(loc, "this 'return' needs the " + quote(result) + " that " + quote(function.name) + " gives");
  else if (value && result->isVoid() && !(*value)->type->isVoid())
    error(loc, quote(function.name) + " is 'void'; remove this value, or give the function a result type");
  else if (value)
    stmt->value = convert(*value, result);
  return stmt;
}

const Expr *Sema::makeSwitchSelector(const Expr *value) {
  if (!value)
    return nullptr;
  value = settleLiteral(value);
  const Type *type = value->type;
  if (!type->isNumeric() || type->components() != 1)
    return error(value->loc, "a switch needs a scalar, not " + quote(type));
  if (type->isScalar() && isInteger(type->scalar))
    return value;
  return convert(value, context.scalarType(isInteger(type->scalar) ? type->scalar : ScalarKind::Int));
}

std::optional<int64_t> Sema::makeCaseLabel(const Expr *label, const Expr *selector) {
  if (!label || !selector)
    return std::nullopt;
  std::optional<int64_t> value = evaluateInteger(label);
  if (!value || isFloat(label->type->scalar)) {
    error(label->loc, "a case label must be an integer constant");
    return std::nullopt;
  }
  return convertScalar({.integer = *value}, ScalarKind::Int64, selector->type->scalar).integer;
}

} // namespace hlslc::sema
