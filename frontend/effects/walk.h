#pragma once

#include "frontend/ast/stmt.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::effects {

/// Visits every expression within a statement or an expression, each before its operands, without recursion.
class Walk {
public:
  explicit Walk(const ast::Expr *expr) : expressions{expr} {}
  /// `onStatement` sees each statement before the expressions within it.
  explicit Walk(const ast::Stmt *stmt, llvm::function_ref<void(const ast::Stmt *)> onStatement = nullptr)
      : statements{stmt}, onStatement(onStatement) {}

  /// Null at the end.
  const ast::Expr *next() {
    while (!expressions.empty() || !statements.empty()) {
      if (expressions.empty()) {
        if (const ast::Stmt *stmt = statements.pop_back_val())
          addParts(stmt);
      } else if (const ast::Expr *expr = expressions.pop_back_val()) {
        addOperands(expr);
        return expr;
      }
    }
    return nullptr;
  }

  bool sawDiscard = false;

private:
  void addOperands(const ast::Expr *expr);
  void addParts(const ast::Stmt *stmt);

  /// Both may hold nulls.
  llvm::SmallVector<const ast::Expr *, 16> expressions;
  llvm::SmallVector<const ast::Stmt *, 16> statements;
  llvm::function_ref<void(const ast::Stmt *)> onStatement;
};

} // namespace hlslc::effects
