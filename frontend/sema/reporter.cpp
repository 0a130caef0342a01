#include "frontend/sema/reporter.h"

namespace hlslc::sema {

std::string quote(StringRef text) { return "'" + text.str() + "'"; }

std::string quote(const Type *type) { return quote(toString(type)); }

std::string counted(uint64_t count, StringRef thing) {
  return (Twine(count) + " " + thing + (count == 1 ? "" : "s")).str();
}

std::nullptr_t Reporter::error(Loc loc, const Twine &message) {
  ++errors;
  if (!mode.isMuted) {
    diagnostics.error(loc, message);
    noteInstantiation();
  }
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

void Reporter::warning(const lex::Warning &warning, Loc loc, const Twine &message) {
  if (mode.isMuted || mode.isDryRun)
    return;
  diagnostics.warning(warning, loc, message);
  noteInstantiation();
}

void Reporter::note(Loc loc, const Twine &message) {
  if (!mode.isMuted && loc.valid())
    diagnostics.note(loc, message);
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
