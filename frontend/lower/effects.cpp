#include "frontend/lower/effects.h"

#include "frontend/intrinsics/emit.h"
#include "frontend/lower/unit.h"

namespace hlslc::lower {
namespace {

using llvm::cast;
using llvm::dyn_cast;

/// Whether writing to `target` changes only its function's own variables. What a write to a parameter or to
/// `this` does to the caller is judged at the call.
bool isLocal(const ast::Expr *target) {
  if (const auto *member = dyn_cast<ast::MemberExpr>(target))
    return isLocal(member->base);
  if (const auto *element = dyn_cast<ast::IndexExpr>(target))
    return isLocal(element->base);
  if (const auto *swizzle = dyn_cast<ast::SwizzleExpr>(target))
    return isLocal(swizzle->base);
  if (const auto *named = dyn_cast<ast::VarRefExpr>(target))
    return named->var->storage == ast::Storage::Local || named->var->storage == ast::Storage::Parameter;
  return target->kind == ast::ExprKind::This;
}

} // namespace

bool EffectFinder::visitCall(const ast::CallExpr *call) {
  const ast::FunctionDecl *callee = call->callee;
  if (!callee->body || (call->object && !callee->isConstMethod && !isLocal(call->object)))
    return true;
  for (auto [param, argument] : llvm::zip(callee->params, call->args))
    if ((param->has(ast::Modifier::Out) || isNeverCopied(param)) && !isLocal(argument))
      return true;
  expressions.push_back(call->object);
  llvm::append_range(expressions, call->args);
  if (seen.insert(callee).second)
    statements.push_back(callee->body);
  return false;
}

bool EffectFinder::visit(const ast::Expr *expr) {
  auto operandsOf = [&](const auto *binary) { expressions.append({binary->lhs, binary->rhs}); };
  auto assigns = [&](const auto *assignment) {
    expressions.append({assignment->target, assignment->value});
    return !isLocal(assignment->target);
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
  case Binary: operandsOf(cast<ast::BinaryExpr>(expr)); break;
  case Logical: operandsOf(cast<ast::LogicalExpr>(expr)); break;
  case Comma: operandsOf(cast<ast::CommaExpr>(expr)); break;
  case Assign: return assigns(cast<ast::AssignExpr>(expr));
  case CompoundAssign: return assigns(cast<ast::CompoundAssignExpr>(expr));
  case Call: return visitCall(cast<ast::CallExpr>(expr));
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
  case BuiltinCall: {
    const auto *call = cast<ast::BuiltinCallExpr>(expr);
    expressions.push_back(call->object);
    llvm::append_range(expressions, call->args);
    return !intrinsics::isPure(*call);
  }
  }
  return false;
}

bool EffectFinder::visit(const ast::Stmt *stmt) {
  using enum ast::StmtKind;
  switch (stmt->kind) {
  case Break:
  case Continue: break;
  case Discard: return true;
  case Block: llvm::append_range(statements, cast<ast::BlockStmt>(stmt)->body); break;
  case Var: expressions.push_back(cast<ast::VarStmt>(stmt)->var->init); break;
  case Expr: expressions.push_back(cast<ast::ExprStmt>(stmt)->expr); break;
  case Return: expressions.push_back(cast<ast::ReturnStmt>(stmt)->value); break;
  case If: {
    const auto *branch = cast<ast::IfStmt>(stmt);
    expressions.push_back(branch->condition);
    statements.append({branch->thenStmt, branch->elseStmt});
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
  return false;
}

bool EffectFinder::mayHaveEffects(const ast::Expr *expr) {
  auto visitLast = [&](auto &list) {
    const auto *node = list.pop_back_val();
    return node && visit(node);
  };
  expressions = {expr};
  statements.clear();
  while (!expressions.empty() || !statements.empty()) {
    if (budget == 0 || (expressions.empty() ? visitLast(statements) : visitLast(expressions))) {
      seen.clear();
      return true;
    }
    --budget;
  }
  return false;
}

} // namespace hlslc::lower
