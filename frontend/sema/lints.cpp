// These are given only where DXC gives them too, so that a build that passes its -WX passes ours.
#include "frontend/sema/lints.h"

#include "frontend/intrinsics/emit.h"
#include "frontend/lex/source.h"
#include "frontend/sema/expressions/sequencing.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

using lex::Tok;

constexpr lex::Warning Parentheses{"parentheses"};
constexpr lex::Warning ShiftParentheses{.name = "shift-op-parentheses", .group = "parentheses"};
/// DXC looks at a `<<` only if it knows the left operand's type, which in a template it seldom does.
constexpr lex::Warning TemplateShiftParentheses{
    .name = ShiftParentheses.name, .group = ShiftParentheses.group, .isOurOwn = true};
constexpr lex::Warning DanglingElse{.name = "dangling-else", .group = "parentheses"};
constexpr lex::Warning EmptyBody{"empty-body"};
constexpr lex::Warning Unsequenced{"unsequenced"};
constexpr lex::Warning MissingCase{"switch"};
constexpr lex::Warning UnusedValue{"unused-value"};
constexpr lex::Warning UnusedComparison{.name = "unused-comparison", .group = "unused-value"};
/// DXC knows of fewer built-ins than we do that they are pure.
constexpr lex::Warning UnusedResult{.name = "unused-value", .isOurOwn = true};

bool isBare(Written operand, std::initializer_list<Tok> operators) {
  return operand.form == Written::Form::Binary && !operand.isParenthesized &&
         llvm::is_contained(operators, operand.op);
}

bool isBareComparison(Written operand) {
  return isBare(operand, {Tok::EqualEqual, Tok::ExclaimEqual, Tok::Less, Tok::LessEqual, Tok::Greater,
                          Tok::GreaterEqual});
}

std::string goesFirst(Tok inner, const Token &outer) {
  return quote(lex::spelling(inner)) + " is worked out before " + quote(lex::spelling(outer.kind)) +
         " here; add parentheses to say which should be";
}

} // namespace

void Lints::warnOnce(const lex::Warning &warning, Loc loc, const Twine &message) {
  if (!mode.instantiation || (!mode.isMuted && warnedInTemplates.insert(loc.raw).second))
    report.warning(warning, loc, message);
}

void Lints::checkPrecedence(const Token &op, Written lhs, Written rhs) {
  if (op.isAny(Tok::Amp, Tok::Pipe, Tok::Caret) && (isBareComparison(lhs) || isBareComparison(rhs))) {
    // `a < b & c < d` combines conditions.
    auto isCondition = [](Written side) {
      return isBareComparison(side) || isBare(side, {Tok::Amp, Tok::Pipe, Tok::Caret});
    };
    if (!isCondition(lhs) || !isCondition(rhs))
      warnOnce(Parentheses, op.loc, goesFirst(isBareComparison(lhs) ? lhs.op : rhs.op, op));
  } else if (op.isAny(Tok::LessLess, Tok::GreaterGreater)) {
    for (Written side : {lhs, rhs})
      if (isBare(side, {Tok::Plus, Tok::Minus}))
        warnOnce(op.is(Tok::LessLess) && mode.instantiation ? TemplateShiftParentheses : ShiftParentheses,
                 side.loc, goesFirst(side.op, op));
  }
}

void Lints::checkCondition(Written condition) {
  if (isBare(condition, {Tok::Equal, Tok::PipeEqual}))
    warnOnce(Parentheses, condition.loc,
             Twine("this condition assigns; write ") + (condition.op == Tok::Equal ? "'=='" : "'!='") +
                 " to compare, or put the assignment in parentheses of its own");
}

void Lints::checkSequencing(const Expr *expr) {
  if (mode.isUnevaluated)
    return;
  if (const VarRefExpr *change = findUnsequencedChange(expr))
    warnOnce(Unsequenced, change->loc,
             quote(change->var->name) +
                 " is changed here and used elsewhere in the same expression, and other "
                 "compilers may pick another order; split the statement");
}

void Lints::checkUnusedValue(const Expr *expr) {
  const auto *binary = dyn_cast<BinaryExpr>(expr);
  const auto *call = dyn_cast<BuiltinCallExpr>(expr);
  if ((!binary && !call) || mode.instantiation || source.isInMacro(expr->loc))
    return;
  if (call && !call->type->isVoid() && intrinsics::isPure(*call))
    report.warning(UnusedResult, expr->loc,
                   "this call changes nothing, and its result is dropped; assign it");
  else if (binary && isComparison(binary->op))
    report.warning(UnusedComparison, expr->loc, "nothing uses this comparison; to assign, write '='");
  else if (binary && binary->op != BinaryOp::LogicalAnd && binary->op != BinaryOp::LogicalOr)
    report.warning(UnusedValue, expr->loc, "nothing uses this value; assign it, or remove the statement");
}

void Lints::checkEnumerators(const SwitchStmt &stmt) {
  const auto *type = stmt.selector ? static_cast<const Enum *>(stmt.selector->type->enumDecl) : nullptr;
  if (!type || evaluateInteger(stmt.selector))
    return;
  SmallVector<int64_t, 16> labels;
  for (const SwitchSection &section : stmt.sections) {
    if (section.isDefault)
      return;
    llvm::append_range(labels, section.labels);
  }
  llvm::sort(labels);
  const Enumerator *first = nullptr;
  unsigned missing = 0;
  report.afford(type->enumeratorCount, stmt.loc, "checking switches");
  for (const Enumerator *each = type->lastEnumerator; each; each = each->previous)
    if (!llvm::binary_search(labels, each->value)) {
      first = each;
      ++missing;
    }
  if (first)
    warnOnce(MissingCase, stmt.selector->loc,
             "this switch has no case for " + quote(first->name) +
                 (missing > 1 ? " or for " + counted(missing - 1, "other enumerator") : "") +
                 "; add what is missing, or a 'default'");
}

void Lints::checkEmptyBody(const Token &keyword, const Token &semicolon) {
  const Token &close = (&semicolon)[-1], &after = (&semicolon)[1];
  if (source.isInMacro(close.loc) || source.isInMacro(semicolon.loc))
    return;
  // It is meant if it has a line of its own, or follows a macro that expands to nothing.
  lex::Position from = source.position(close.loc), to = source.position(semicolon.loc);
  if (from.line != to.line || !source.lineText(close.loc).slice(from.column, to.column - 1).trim().empty())
    return;
  // A loop may do all its work in its head, unless what follows looks like a body.
  if (keyword.isAny(Tok::KwFor, Tok::KwWhile) && !after.is(Tok::LBrace) &&
      (after.is(Tok::RBrace) || source.position(after.loc).column <= source.position(keyword.loc).column))
    return;
  warnOnce(EmptyBody, semicolon.loc,
           "this ';' is the whole body of the " + quote(keyword.text()) + "; remove it, or write '{}'");
}

void Lints::warnOfDanglingElse(Loc loc) {
  warnOnce(DanglingElse, loc, "this 'else' goes with the inner of two 'if's; put braces around that one");
}

} // namespace hlslc::sema
