// Finds the initialisers that must run even though no code names their variable.
#pragma once

#include "frontend/ast/stmt.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::lower {

/// Calls can be chained deeper than the stack allows, so this keeps lists of what is left, and does not
/// recurse.
class EffectFinder {
public:
  /// Whether evaluating `expr`, with all that it calls, may do more than give a value.
  bool mayHaveEffects(const ast::Expr *expr);

private:
  /// Each says whether the node itself has an effect, and lists its parts.
  bool visit(const ast::Expr *expr);
  bool visit(const ast::Stmt *stmt);
  bool visitCall(const ast::CallExpr *call);

  /// Both may hold nulls.
  llvm::SmallVector<const ast::Expr *, 16> expressions;
  llvm::SmallVector<const ast::Stmt *, 16> statements;
  /// The functions that have no effect, or whose bodies are listed.
  llvm::DenseSet<const ast::FunctionDecl *> seen;
  /// Each effect that is found makes the search forget `seen`. After this many nodes, it assumes an effect.
  uint64_t budget = 1 << 25;
};

} // namespace hlslc::lower
