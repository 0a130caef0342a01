// Statements. Conditions are scalar bools.
#pragma once

#include "frontend/ast/expr.h"

namespace hlslc::ast {

enum class StmtKind : uint8_t { Block, Var, Expr, If, Loop, Switch, Break, Continue, Return, Discard };

/// `break`, `continue` and `discard` are plain `Stmt`s.
struct Stmt {
  explicit Stmt(StmtKind kind) : kind(kind) {}

  StmtKind kind;
  uint16_t ownVariables = 0; ///< How many of the statements just before it declare variables for it alone.
  Loc loc;
};

template <StmtKind Kind>
struct StmtOf : Stmt {
  StmtOf() : Stmt(Kind) {}
  static bool classof(const Stmt *stmt) { return stmt->kind == Kind; }
};

/// A list of statements. Names are resolved, so only debug information takes it for a scope.
struct BlockStmt : StmtOf<StmtKind::Block> {
  Loc end; ///< Its closing brace, if it has one.
  llvm::ArrayRef<const Stmt *> body;
};

/// Declares a local or a static local.
struct VarStmt : StmtOf<StmtKind::Var> {
  const VarDecl *var = nullptr;
};

struct ExprStmt : StmtOf<StmtKind::Expr> {
  const Expr *expr = nullptr;
};

struct IfStmt : StmtOf<StmtKind::If> {
  llvm::ArrayRef<Attr> attrs;
  const Expr *condition = nullptr;
  const Stmt *thenStmt = nullptr;
  const Stmt *elseStmt = nullptr; ///< May be null.
};

/// `for`, `while` and `do`. The initialiser of a `for` is a statement before it.
struct LoopStmt : StmtOf<StmtKind::Loop> {
  bool testsAfterBody = false;
  llvm::ArrayRef<Attr> attrs;
  const Expr *condition = nullptr; ///< May be null.
  const Expr *step = nullptr;      ///< May be null.
  const Stmt *body = nullptr;
};

/// Consecutive labels and the statements under them. It falls into the next section unless it leaves.
struct SwitchSection {
  llvm::ArrayRef<int64_t> labels;
  bool isDefault = false;
  llvm::ArrayRef<const Stmt *> body;
};

struct SwitchStmt : StmtOf<StmtKind::Switch> {
  llvm::ArrayRef<Attr> attrs;
  const Expr *selector = nullptr; ///< An integer scalar.
  llvm::ArrayRef<SwitchSection> sections;
};

struct ReturnStmt : StmtOf<StmtKind::Return> {
  const Expr *value = nullptr; ///< Of the function's result type, which may be void. May be null.
};

} // namespace hlslc::ast
