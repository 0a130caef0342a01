#include "frontend/sema/sema.h"

#include "frontend/sema/limits.h"

namespace hlslc::sema {

std::string quote(StringRef text) { return "'" + text.str() + "'"; }
std::string quote(const Type *type) { return quote(toString(type)); }

std::string counted(uint64_t count, StringRef thing) {
  return (Twine(count) + " " + thing + (count == 1 ? "" : "s")).str();
}

Sema::Sema(lex::Source &source, Context &context, Replayer &replayer)
    : source(source), context(context), options(context.options), diagnostics(source.diagnostics()),
      replayer(replayer) {}

std::nullptr_t Sema::error(Loc loc, const Twine &message) {
  ++errorCount;
  if (!state.isMuted) {
    diagnostics.error(loc, message);
    noteInstantiation();
  }
  return nullptr;
}

std::nullptr_t Sema::limitExceeded(Loc loc, const Twine &what, uint64_t limit) {
  ++errorCount;
  diagnostics.fatal(loc, what + " exceeds the limit of " + Twine(limit));
  return nullptr;
}

void Sema::warning(const lex::Warning &warning, Loc loc, const Twine &message) {
  if (state.isMuted || state.isDryRun)
    return;
  diagnostics.warning(warning, loc, message);
  noteInstantiation();
}

void Sema::note(Loc loc, const Twine &message) {
  if (!state.isMuted && loc.valid())
    diagnostics.note(loc, message);
}

void Sema::noteInstantiation() {
  constexpr unsigned mostNotes = 8;
  unsigned notes = 0;
  for (const Instantiation *step = state.instantiation; step && notes < mostNotes;
       step = step->outer, ++notes) {
    const auto *record = dyn_cast<StructDecl>(step->subject);
    note(step->loc, "while making " + (record ? quote(record->type) : quote(step->subject->name)) +
                        " from its template, for this use");
  }
}

const Expr *Sema::adopt(Expr *parent, const Expr *child) {
  if (child->height >= limits::expressionHeight)
    limitExceeded(parent->loc, "the chain of operators in this expression", limits::expressionHeight);
  else if (child->height >= parent->height)
    parent->height = child->height + 1;
  return child;
}

void Sema::finishTranslationUnit() {
  // Instantiating one body may ask for more.
  for (size_t i = 0; i < pendingBodies.size() && !stopped(); ++i)
    instantiateBody(*pendingBodies[i]);
  for (size_t i = 0, count = templates.size(); i < count && !stopped(); ++i)
    checkUnusedTemplate(*templates[i]);
  if (stopped())
    return;
  checkCallGraph();
  parseEntryRootSignatures();
  checkSubobjectNames();
}

} // namespace hlslc::sema
