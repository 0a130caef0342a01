#include "frontend/sema/flow.h"

#include "frontend/ast/constant.h"

namespace hlslc::sema {
namespace {

/// How control can leave a statement, other than by returning.
struct Exits {
  bool completes = false, breaks = false, continues = false;

  void addJumps(Exits other) {
    breaks |= other.breaks;
    continues |= other.continues;
  }
};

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

Exits exitsOfIf(const IfStmt &first) {
  Exits exits;
  auto addPath = [&](const Stmt *path) {
    Exits taken = exitsOf(path);
    exits.addJumps(taken);
    exits.completes |= taken.completes;
  };
  // The arms of a chain are walked in a loop, as there may be very many.
  const Stmt *rest = &first;
  while (const auto *arm = llvm::dyn_cast_or_null<IfStmt>(rest)) {
    // Its condition uses something that is in error, so nothing more should be said.
    if (!arm->condition)
      return exits;
    std::optional<int64_t> known = knownValue(arm->condition);
    if (!known)
      addPath(arm->thenStmt);
    rest = known && *known ? arm->thenStmt : arm->elseStmt;
  }
  addPath(rest);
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

std::optional<bool> settledValue(const Expr *condition) {
  // Each link of a chain of `&&` is asked about, and would be walked again for the next.
  constexpr unsigned MaxHeight = 12;
  if (!condition || !condition->type->isScalar() || condition->height > MaxHeight)
    return std::nullopt;
  if (const auto *logical = dyn_cast<LogicalExpr>(condition)) {
    const std::optional<bool> left = settledValue(logical->lhs), right = settledValue(logical->rhs);
    if (left == !logical->isAnd || right == !logical->isAnd)
      return !logical->isAnd;
    return left ? right : std::nullopt;
  }
  SmallVector<ScalarValue, 1> value;
  if (!evaluate(condition, value))
    return std::nullopt;
  return convertScalar(value.front(), condition->type->scalar, ScalarKind::Bool).integer != 0;
}

std::optional<int64_t> knownValue(const Expr *condition) {
  if (!condition)
    return 1;
  if (std::optional<bool> settled = isa<LogicalExpr>(condition) ? settledValue(condition) : std::nullopt)
    return *settled;
  return evaluateInteger(condition);
}

bool canComplete(const Stmt *stmt) {
  const auto *block = dyn_cast<BlockStmt>(stmt);
  if (block && !block->body.empty() && isa<ReturnStmt>(block->body.back()))
    return false;
  return exitsOf(stmt).completes;
}

} // namespace hlslc::sema
