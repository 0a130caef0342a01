#include "frontend/sema/reporter.h"

#include "frontend/lex/source.h"

namespace hlslc::sema {
namespace {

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

std::string quote(StringRef text) { return "'" + text.str() + "'"; }

std::string quote(const Type *type) { return quote(toString(type)); }

std::string counted(uint64_t count, StringRef thing) {
  return (Twine(count) + " " + thing + (count == 1 ? "" : "s")).str();
}

std::nullptr_t Reporter::error(Range range, const Twine &message) {
  ++errors;
  isLastDropped = mode.isMuted;
  if (!mode.isMuted) {
    diagnostics.error(range, message);
    noteInstantiation();
  }
  return nullptr;
}

std::nullptr_t Reporter::unknownName(Loc loc, const Twine &message, StringRef meant) {
  error(loc, meant.empty() ? message.str() : (message + "; did you mean " + quote(meant) + "?").str());
  nameError("unknown-name");
  if (!meant.empty())
    fix("write " + quote(meant), Change::replace(loc, meant.str()));
  return nullptr;
}

void Reporter::stop(Loc loc, const Twine &message) {
  ++errors;
  diagnostics.fatal(loc, message);
}

std::nullptr_t Reporter::limitExceeded(Loc loc, const Twine &what, uint64_t limit) {
  stop(loc, what + " exceeds the limit of " + Twine(limit));
  return nullptr;
}

void Reporter::tooDeep(Loc loc, StringRef things) { stop(loc, Meter::tooDeep(things)); }

bool Reporter::afford(uint64_t steps, Loc loc, StringRef work) {
  if (!meter.spendSteps(steps) && !stopped())
    stop(loc, Meter::tooLarge(work));
  return !stopped();
}

void Reporter::warning(const lex::Warning &warning, Range range, const Twine &message) {
  isLastDropped = mode.isMuted || mode.isDryRun;
  if (isLastDropped)
    return;
  diagnostics.warning(warning, range, message);
  noteInstantiation();
}

void Reporter::note(Range range, const Twine &message) {
  if (!isLastDropped && range.caret.valid())
    diagnostics.note(range, message);
}

void Reporter::fix(const Twine &title, ArrayRef<Change> changes) {
  if (!isLastDropped)
    diagnostics.fix(title, changes);
}

void Reporter::nameError(StringRef name) {
  if (!isLastDropped)
    diagnostics.nameError(name);
}

Range Reporter::rangeOf(const Expr *expr, Loc caret) const {
  return rangeOf(expr, caret.valid() ? caret : expr->loc, expr);
}

Range Reporter::rangeOf(const Expr *first, Loc caret, const Expr *last) const {
  // Each message of a flood must not walk a whole chain of operators.
  constexpr unsigned MaxSteps = 64;
  Range range(caret, caret, caret);
  for (unsigned step = 0; first && step < MaxSteps; first = outerOperands(first).first, ++step)
    if (source.isBefore(first->loc, range.first))
      range.first = first->loc;
  for (unsigned step = 0; last && step < MaxSteps; last = outerOperands(last).second, ++step)
    if (source.isBefore(range.last, last->loc))
      range.last = last->loc;
  return range;
}

void Reporter::noteInstantiation() {
  constexpr unsigned MaxNotes = 8;
  unsigned notes = 0;
  for (const Instantiation *step = mode.instantiation; step && notes < MaxNotes;
       step = step->outer, ++notes) {
    const auto *record = dyn_cast<StructDecl>(step->subject);
    note(step->loc, "while making " + (record ? quote(record->type) : quote(step->subject->name)) +
                        " from its template, for this use");
  }
}

} // namespace hlslc::sema
