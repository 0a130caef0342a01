// Where DXC may not give one of these, it is `isOurOwn`, so that a build that passes its -WX passes ours.
#include "frontend/sema/lints.h"

#include "frontend/effects/walk.h"
#include "frontend/intrinsics/emit.h"
#include "frontend/lex/source.h"
#include "frontend/sema/expressions/sequencing.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

using lex::Tok;

constexpr lex::Warning Parentheses{"parentheses"};
constexpr lex::Warning ShiftParentheses{"shift-op-parentheses"};
/// DXC looks at a `<<` only if it knows the left operand's type, which in a template it seldom does.
constexpr lex::Warning TemplateShiftParentheses{.name = ShiftParentheses.name, .isOurOwn = true};
constexpr lex::Warning DanglingElse{"dangling-else"};
constexpr lex::Warning EmptyBody{"empty-body"};
constexpr lex::Warning Unsequenced{"unsequenced"};
constexpr lex::Warning MissingCase{"switch"};
constexpr lex::Warning UnusedValue{"unused-value"};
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

/// A statement such as `x.y;` or `float2(a, b);`, which neither calls nor assigns.
bool onlyReads(const Expr *expr) {
  if (!isa<VarRefExpr, MemberExpr, SwizzleExpr, IndexExpr, UnaryExpr, ConstructExpr, ConditionalExpr>(expr) ||
      expr->type->isVoid())
    return false;
  effects::Walk walk(expr);
  while (const Expr *part = walk.next())
    if (isa<AssignExpr, CompoundAssignExpr, CallExpr, BuiltinCallExpr>(part))
      return false;
  return true;
}

} // namespace

bool Lints::warnOnce(const lex::Warning &warning, Range range, const Twine &message) {
  if (mode.instantiation && (mode.isMuted || !warnedInTemplates.insert(range.caret.raw).second))
    return false;
  report.warning(warning, range, message);
  return true;
}

void Lints::warnOfPrecedence(const lex::Warning &warning, Loc loc, ArrayRef<Token> tokens, const Token &outer,
                             Written side) {
  const Token *first = tokens.begin(), *last = &tokens.back();
  const Token *inner = llvm::find_if(tokens, [&](const Token &token) { return token.loc == side.loc; });
  StringRef innerText = lex::spelling(side.op), outerText = lex::spelling(outer.kind);
  if (!warnOnce(warning, {loc, first->loc, last->loc},
                quote(innerText) + " is worked out before " + quote(outerText) +
                    " here; add parentheses to say which should be") ||
      inner <= first || inner >= last)
    return;
  auto offer = [&](StringRef op, const Token *from, const Token *to) {
    report.fix("work out " + quote(op) + " first",
               {Change::before(from->loc, "("), Change::after(to->loc, ")")});
  };
  bool isLeft = inner < &outer;
  offer(outerText, isLeft ? inner + 1 : first, isLeft ? last : inner - 1);
  offer(innerText, isLeft ? first : &outer + 1, isLeft ? &outer - 1 : last);
}

void Lints::checkPrecedence(ArrayRef<Token> tokens, const Token &op, Written lhs, Written rhs) {
  if (op.isAny(Tok::Amp, Tok::Pipe, Tok::Caret) && (isBareComparison(lhs) || isBareComparison(rhs))) {
    // `a < b & c < d` combines conditions.
    auto isCondition = [](Written side) {
      return isBareComparison(side) || isBare(side, {Tok::Amp, Tok::Pipe, Tok::Caret});
    };
    if (!isCondition(lhs) || !isCondition(rhs))
      warnOfPrecedence(Parentheses, op.loc, tokens, op, isBareComparison(lhs) ? lhs : rhs);
  } else if (op.isAny(Tok::Pipe, Tok::PipePipe) && !source.isInMacro(op.loc)) {
    const bool isLogical = op.is(Tok::PipePipe);
    // DXC lets pass a `&&` with a constant, and does not know the types in a template.
    const lex::Warning warning{.name = isLogical ? "logical-op-parentheses" : "bitwise-op-parentheses",
                               .isOurOwn = isLogical || mode.instantiation};
    for (Written side : {lhs, rhs})
      if (isBare(side, {isLogical ? Tok::AmpAmp : Tok::Amp}))
        warnOfPrecedence(warning, side.loc, tokens, op, side);
  } else if (op.isAny(Tok::LessLess, Tok::GreaterGreater)) {
    for (Written side : {lhs, rhs})
      if (isBare(side, {Tok::Plus, Tok::Minus}))
        warnOfPrecedence(op.is(Tok::LessLess) && mode.instantiation ? TemplateShiftParentheses
                                                                    : ShiftParentheses,
                         side.loc, tokens, op, side);
  }
}

void Lints::checkChoice(const Expr *condition, Written written, const Token &question) {
  const auto *sum = llvm::dyn_cast_or_null<BinaryExpr>(condition);
  if (!sum || !isBare(written, {Tok::Plus, Tok::Minus, Tok::Star, Tok::Slash}))
    return;
  auto isBool = [](const Expr *operand) {
    while (const auto *conversion = dyn_cast<CastExpr>(operand))
      operand = conversion->operand;
    return operand->type->scalar == ScalarKind::Bool;
  };
  if (isBool(sum->rhs) && !isBool(sum->lhs))
    warnOnce({.name = Parentheses.name, .isOurOwn = true}, question.loc,
             quote(lex::spelling(written.op)) + " is worked out before '?', so its result is the condition; "
                                                "add parentheses to say which should be");
}

void Lints::checkCondition(const Expr *value, Written condition) {
  if (!isBare(condition, {Tok::Equal, Tok::PipeEqual}))
    return;
  std::string comparison = condition.op == Tok::Equal ? "==" : "!=";
  if (warnOnce(Parentheses, report.rangeOf(value, condition.loc),
               "this condition assigns; write " + quote(comparison) +
                   " to compare, or put the assignment in parentheses of its own"))
    report.fix("compare with " + quote(comparison), Change::replace(condition.loc, comparison));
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
  if (llvm::isa<AssignExpr, CompoundAssignExpr, CallExpr>(expr) || source.isInMacro(expr->loc))
    return;
  const bool isInTemplate = mode.instantiation != nullptr;
  bool isWarned = false;
  if (binary && isComparison(binary->op))
    isWarned = warnOnce({.name = "unused-comparison", .isOurOwn = isInTemplate}, report.rangeOf(expr),
                        "nothing uses this comparison; to assign, write '='");
  else if (isInTemplate)
    return;
  else if (call && !call->type->isVoid() && intrinsics::isPure(*call))
    report.warning(UnusedResult, report.rangeOf(expr),
                   "this call changes nothing, and its result is dropped; assign it");
  else if (binary ? binary->op != BinaryOp::LogicalAnd && binary->op != BinaryOp::LogicalOr : onlyReads(expr))
    report.warning(binary || isa<UnaryExpr>(expr) ? UnusedValue : UnusedResult, report.rangeOf(expr),
                   "nothing uses this value; assign it, or remove the statement");
  if (isWarned && binary->op == BinaryOp::Equal && binary->lhs->isLValue)
    report.fix("assign with '='", Change::replace(expr->loc, "="));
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
  const EnumeratorDecl *first = nullptr;
  unsigned missing = 0;
  report.afford(type->enumeratorCount, stmt.loc, "checking switches");
  for (const EnumeratorDecl *each = type->lastEnumerator; each; each = each->previous)
    if (!llvm::binary_search(labels, each->value)) {
      first = each;
      ++missing;
    }
  if (first)
    warnOnce(MissingCase, report.rangeOf(stmt.selector),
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
  if (warnOnce(EmptyBody, semicolon.loc,
               "this ';' is the whole body of the " + quote(keyword.text()) + "; remove it, or write '{}'"))
    report.fix("remove the ';'", Change::replace(semicolon.loc, ""));
}

void Lints::warnOfDanglingElse(Loc loc) {
  warnOnce(DanglingElse, loc, "this 'else' goes with the inner of two 'if's; put braces around that one");
}

} // namespace hlslc::sema
