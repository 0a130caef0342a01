#include "frontend/sema/reporter.h"

#include "frontend/ast/ranges.h"
#include "frontend/lex/source.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::sema {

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

bool Reporter::isWrittenAs(const ConstantExpr &fraction) const {
  if (!fraction.loc.valid())
    return false;
  StringRef rest = source.lineText(fraction.loc).substr(source.position(fraction.loc).column - 1);
  bool isNegative = rest.consume_front("-");
  double number = 0;
  return !rest.take_while([](char c) { return llvm::isDigit(c) || c == '.'; }).getAsDouble(number) &&
         float(isNegative ? -number : number) == float(fraction.value.real);
}

Range Reporter::rangeOf(const Expr *expr, Loc caret) const {
  return rangeOf(expr, caret.valid() ? caret : expr->loc, expr);
}

Range Reporter::rangeOf(const Expr *first, Loc caret, const Expr *last) const {
  return ast::rangeOf(source, first, caret, last);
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
