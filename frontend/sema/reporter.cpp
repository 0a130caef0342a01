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

std::nullptr_t Reporter::limitExceeded(Loc loc, const Twine &what, uint64_t limit) {
  ++errors;
  diagnostics.fatal(loc, what + " exceeds the limit of " + Twine(limit));
  return nullptr;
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
