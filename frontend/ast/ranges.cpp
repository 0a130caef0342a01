#include "frontend/ast/ranges.h"

#include "frontend/lex/source.h"

namespace hlslc::ast {
namespace {

using llvm::cast;

/// The operands that may hold the first and the last token of `expr`. What stands in its own brackets is left
/// out, as a range is widened over those.
std::pair<const Expr *, const Expr *> outerOperands(const Expr *expr) {
  auto sides = [](const auto *binary) { return std::pair(binary->lhs, binary->rhs); };
  auto both = [](const Expr *operand) { return std::pair(operand, operand); };
  auto ofCall = [](const auto *call) -> std::pair<const Expr *, const Expr *> {
    return {call->object, call->args.empty() ? nullptr : call->args.back()};
  };
  using enum ExprKind;
  switch (expr->kind) {
  case Constant:
  case String:
  case VarRef:
  case This:
  case Opaque:
  case Construct: break;
  case Member: return {cast<MemberExpr>(expr)->base, nullptr};
  case Index: return {cast<IndexExpr>(expr)->base, nullptr};
  case Swizzle: return both(cast<SwizzleExpr>(expr)->base);
  case Cast: return both(cast<CastExpr>(expr)->operand);
  case Unary: return both(cast<UnaryExpr>(expr)->operand);
  case OutArg: return both(cast<OutArgExpr>(expr)->target);
  case Binary: return sides(cast<BinaryExpr>(expr));
  case Logical: return sides(cast<LogicalExpr>(expr));
  case Comma: return sides(cast<CommaExpr>(expr));
  case Conditional: return {cast<ConditionalExpr>(expr)->condition, cast<ConditionalExpr>(expr)->whenFalse};
  case Assign: return {cast<AssignExpr>(expr)->target, cast<AssignExpr>(expr)->value};
  case CompoundAssign: {
    const auto *change = cast<CompoundAssignExpr>(expr);
    bool isPrefix = change->value->loc == change->loc && !change->yieldsOldValue;
    return {change->target, isPrefix ? change->target : change->value};
  }
  case Call: return ofCall(cast<CallExpr>(expr));
  case BuiltinCall: return ofCall(cast<BuiltinCallExpr>(expr));
  }
  return {};
}

} // namespace

lex::Range rangeOf(const lex::Source &source, const Expr *first, Loc caret, const Expr *last) {
  // Each message of a flood must not walk a whole chain of operators.
  constexpr unsigned MaxSteps = 64;
  lex::Range range(caret, caret, caret);
  for (unsigned step = 0; first && step < MaxSteps; first = outerOperands(first).first, ++step)
    if (source.isBefore(first->loc, range.first))
      range.first = first->loc;
  for (unsigned step = 0; last && step < MaxSteps; last = outerOperands(last).second, ++step)
    if (source.isBefore(range.last, last->loc))
      range.last = last->loc;
  return range;
}

} // namespace hlslc::ast
