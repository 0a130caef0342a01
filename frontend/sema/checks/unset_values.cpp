#include "frontend/sema/checks/unset_walker.h"

namespace hlslc::sema::unset {
namespace {

using enum Origin::Kind;

StringRef phrase(Need need) {
  switch (need) {
  case Need::Read: return "when it is read here";
  case Need::Stored: return "when it is stored here";
  case Need::Passed: return "when this call reads it";
  case Need::Returned: return "when it is returned here";
  case Need::Output: return "when the shader outputs it";
  case Need::Traced: return "when 'TraceRay' takes it, as its 'write(caller)' asks";
  case Need::LeftInPayload: return "when the shader ends, so what earlier stages wrote there is lost";
  case Need::LeftInParameter: return "whenever the function returns, and replaces what the caller had";
  }
  llvm_unreachable("not a need");
}

StringRef advice(Origin::Kind kind, Need need) {
  switch (kind) {
  case Local:
  case Input: return "give it a value first";
  case Output:
    return need == Need::Output            ? "give it a value"
           : need == Need::LeftInParameter ? "give it a value, or declare the parameter 'inout'"
                                           : "to get the caller's value, declare the parameter 'inout'";
  case IncomingPayload: return "write it first, or add this stage to its 'read(...)'";
  case TracedPayload: return "write it first, or add 'caller' to its 'read(...)'";
  }
  llvm_unreachable("not a kind");
}

lex::Warning warningFor(const Origin &origin, const Use &use, bool isSometimes) {
  if (origin.kind == IncomingPayload)
    return {"payload-access-shader"};
  if (origin.kind == TracedPayload || use.need == Need::Traced)
    return {"payload-access-trace"};
  if (origin.kind == Output && use.need != Need::Output)
    return {.name = "parameter-usage", .isOurOwn = !use.isPlain};
  return {.name = isSometimes ? "sometimes-uninitialized" : "uninitialized", .isOurOwn = true};
}

void offerZero(Reporter &report, const VarDecl &var) {
  if (var.init || var.type->isArray() || var.type->isEnum() || containsObject(var.type) ||
      var.annotations != &NoAnnotations)
    return;
  std::string cast = var.type->isStruct() ? "(" + toString(var.type->canonical) + ")" : "";
  report.fix("start " + quote(var.name) + " at zero", Change::after(var.loc, " = " + cast + "0"));
}

} // namespace

const Results *Analysis::check(const Function &function) {
  if (results.try_emplace(&function).second && function.body && !function.hasHoles) {
    std::unique_ptr<Results> found = Walker(*this, function).check();
    results[&function] = std::move(found);
  }
  return results[&function].get();
}

ArrayRef<Handling> Analysis::handlingOf(const Function &function) {
  if (handlings.try_emplace(&function).second && function.body && !function.hasHoles) {
    std::vector<Handling> found = Walker(*this, function).followArguments();
    handlings[&function] = std::move(found);
  }
  return handlings[&function];
}

uint32_t Analysis::addOrigin(Origin::Kind kind, const Type *type, const VarDecl *var, Loc loc) {
  origins.push_back({kind, nextMark, type, var, loc});
  work += slots.count(type);
  return std::exchange(nextMark, nextMark + slots.count(type));
}

Origin &Analysis::originOf(uint32_t mark) {
  return *std::prev(
      llvm::partition_point(origins, [&](const Origin &origin) { return origin.firstMark <= mark; }));
}

std::string Analysis::nameOf(const Origin &origin, ArrayRef<Cell> cells) {
  SmallVector<uint32_t> unset;
  for (Cell cell : cells)
    if (&originOf(cell.mark) == &origin && cell.branch == cells.front().branch)
      unset.push_back(cell.mark - origin.firstMark);
  llvm::sort(unset);
  unset.erase(llvm::unique(unset), unset.end());
  bool hasMore = false;
  std::string path = slots.pathTo(origin.type, unset, hasMore);
  return quote((origin.var ? origin.var->name.str() : "this") + path) +
         (hasMore ? ", among other parts," : "");
}

void Analysis::warn(const Use &use) {
  const auto *fresh = llvm::find_if(use.cells, [&](Cell cell) { return !originOf(cell.mark).isReported; });
  if (fresh == use.cells.end())
    return;
  Origin &origin = originOf(fresh->mark);
  origin.isReported = true;
  bool isSometimes = fresh->branch != 0;
  report.warning(warningFor(origin, use, isSometimes), use.expr ? report.rangeOf(use.expr) : use.loc,
                 nameOf(origin, {fresh, use.cells.end()}) + (isSometimes ? " can be" : " is") +
                     " uninitialized " + phrase(use.need) + "; " + advice(origin.kind, use.need));
  if (const Branch &branch = branches[fresh->branch]; isSometimes)
    report.note(branch.condition ? report.rangeOf(branch.condition) : branch.loc,
                "it is left so whenever " + branch.when);
  if (origin.kind == TracedPayload)
    report.note(origin.loc, "this call brings back only the fields that 'caller' reads");
  else if (use.expr || use.loc != origin.loc)
    report.note(origin.loc, quote(origin.var->name) + " is declared here");
  if (origin.kind == Local)
    offerZero(report, *origin.var);
}

} // namespace hlslc::sema::unset
