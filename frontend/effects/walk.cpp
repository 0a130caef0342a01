#include "frontend/effects/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::effects {

using llvm::cast;

void Walk::addOperands(const ast::Expr *expr) {
  auto addSides = [&](const auto *binary) { expressions.append({binary->lhs, binary->rhs}); };
  auto addAssignment = [&](const auto *assign) { expressions.append({assign->target, assign->value}); };
  auto addCall = [&](const auto *call) {
    expressions.push_back(call->object);
    llvm::append_range(expressions, call->args);
  };
  using enum ast::ExprKind;
  switch (expr->kind) {
  case Constant:
  case String:
  case VarRef:
  case This:
  case Opaque: break;
  case Member: expressions.push_back(cast<ast::MemberExpr>(expr)->base); break;
  case Swizzle: expressions.push_back(cast<ast::SwizzleExpr>(expr)->base); break;
  case Cast: expressions.push_back(cast<ast::CastExpr>(expr)->operand); break;
  case Unary: expressions.push_back(cast<ast::UnaryExpr>(expr)->operand); break;
  case OutArg: expressions.push_back(cast<ast::OutArgExpr>(expr)->target); break;
  case Construct: llvm::append_range(expressions, cast<ast::ConstructExpr>(expr)->operands); break;
  case Binary: addSides(cast<ast::BinaryExpr>(expr)); break;
  case Logical: addSides(cast<ast::LogicalExpr>(expr)); break;
  case Comma: addSides(cast<ast::CommaExpr>(expr)); break;
  case Assign: addAssignment(cast<ast::AssignExpr>(expr)); break;
  case CompoundAssign: addAssignment(cast<ast::CompoundAssignExpr>(expr)); break;
  case Call: addCall(cast<ast::CallExpr>(expr)); break;
  case BuiltinCall: addCall(cast<ast::BuiltinCallExpr>(expr)); break;
  case Index: {
    const auto *element = cast<ast::IndexExpr>(expr);
    expressions.append({element->base, element->index});
    break;
  }
  case Conditional: {
    const auto *choice = cast<ast::ConditionalExpr>(expr);
    expressions.append({choice->condition, choice->whenTrue, choice->whenFalse});
    break;
  }
  }
}

void Walk::addParts(const ast::Stmt *stmt) {
  if (onStatement)
    onStatement(stmt);
  using enum ast::StmtKind;
  switch (stmt->kind) {
  case Break:
  case Continue: break;
  case Discard: sawDiscard = true; break;
  case Block: llvm::append_range(statements, llvm::reverse(cast<ast::BlockStmt>(stmt)->body)); break;
  case Var: expressions.push_back(cast<ast::VarStmt>(stmt)->var->init); break;
  case Expr: expressions.push_back(cast<ast::ExprStmt>(stmt)->expr); break;
  case Return: expressions.push_back(cast<ast::ReturnStmt>(stmt)->value); break;
  case If: {
    const auto *branch = cast<ast::IfStmt>(stmt);
    expressions.push_back(branch->condition);
    statements.append({branch->elseStmt, branch->thenStmt});
    break;
  }
  case Loop: {
    const auto *loop = cast<ast::LoopStmt>(stmt);
    expressions.append({loop->condition, loop->step});
    statements.push_back(loop->body);
    break;
  }
  case Switch:
    expressions.push_back(cast<ast::SwitchStmt>(stmt)->selector);
    for (const ast::SwitchSection &section : cast<ast::SwitchStmt>(stmt)->sections)
      llvm::append_range(statements, section.body);
    break;
  }
}

} // namespace hlslc::effects
