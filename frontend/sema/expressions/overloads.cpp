#include "frontend/sema/expressions/overloads.h"

#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/templates/deduction.h"
#include "frontend/sema/templates/instantiator.h"
#include "frontend/sema/templates/patterns.h"
#include "frontend/sema/types.h"

namespace hlslc::sema {
namespace {

/// `(float, int2)`, for messages.
std::string describeArguments(ArrayRef<const Expr *> args) {
  std::string text;
  for (const Expr *arg : args)
    text += (text.empty() ? "" : ", ") + toString(arg->type->canonical);
  return "(" + text + ")";
}

size_t requiredArguments(const Function &function) {
  size_t count = function.params.size();
  while (count != 0 && function.params[count - 1]->init)
    --count;
  return count;
}

} // namespace

std::optional<uint64_t> OverloadResolver::argumentCost(const VarDecl &param, const Expr *arg) {
  const Type *from = arg->type, *to = param.type;
  if (isByReference(param)) {
    const VarDecl *root = rootVariable(arg);
    bool isShared = root && (root->storage == Storage::GroupShared || root->has(Modifier::GroupShared));
    if (!sameType(from, to) || (param.has(Modifier::GroupShared) && !isShared))
      return std::nullopt;
    return 0;
  }
  if (param.has(Modifier::Out) && !whyNotModifiable(options, arg).empty() &&
      !takesUnwritableOutput(param, arg))
    return std::nullopt;
  if (sameType(from, to))
    return conversionCost(from, to);
  types.instantiateIfNeeded(to, arg->loc);
  Conversion inward = classify(options, from, to, false);
  if (inward == Conversion::ToBase || inward == Conversion::Identity)
    return conversionCost(from, to);
  if (inward == Conversion::None)
    return std::nullopt;
  uint64_t cost = param.has(Modifier::In) ? conversionCost(from, to) : 0;
  if (param.has(Modifier::Out)) {
    if (classify(options, to, from, false) == Conversion::None)
      return std::nullopt;
    cost += conversionCost(to, from);
  }
  return cost;
}

std::optional<uint64_t> OverloadResolver::callCost(const Function &function, const CallSite &site) {
  if (site.args.size() > function.params.size() || site.args.size() < requiredArguments(function))
    return std::nullopt;
  // Any method can be called on a const object, but one that agrees with the object is preferred.
  uint64_t total = site.object && site.object->type->isConst != function.isConstMethod;
  for (size_t i = 0; i < site.args.size(); ++i) {
    std::optional<uint64_t> cost = argumentCost(*function.params[i], site.args[i]);
    if (!cost)
      return std::nullopt;
    // An overload that has no need to write to a const is preferred.
    bool writesToConst =
        function.params[i]->has(Modifier::Out) && !whyNotModifiable(options, site.args[i]).empty();
    total += *cost + writesToConst;
  }
  return total;
}

Function *OverloadResolver::resolve(Binding *overloads, const CallSite &site) {
  if (mode.isDryRun && (templateOf(overloads) || isMember(overloads->decl)))
    return nullptr;
  SmallVector<Candidate, 4> candidates;
  for (const Binding *binding = overloads; binding; binding = binding->next) {
    context.meter.spendSteps(1);
    Function *function = nullptr;
    if (isa<FunctionDecl>(binding->decl) && !site.name.hasArgs) {
      function = static_cast<Function *>(binding->decl);
    } else if (isa<Template>(binding->decl) && isOverloadable(binding->decl)) {
      SmallVector<const Type *, 8> given;
      for (const Expr *arg : site.args)
        given.push_back(arg->type);
      function = instantiator.deduceCall(*cast<Template>(binding->decl), site.name, given);
    }
    if (function && function->isInvalid)
      return nullptr;
    if (std::optional<uint64_t> cost = function ? callCost(*function, site) : std::nullopt)
      candidates.push_back({function, *cost});
  }
  if (candidates.empty()) {
    reportNoMatch(overloads, site);
    return nullptr;
  }
  return chooseBest(candidates, site);
}

Function *OverloadResolver::chooseBest(ArrayRef<Candidate> candidates, const CallSite &site) {
  auto isBetter = [&](const Candidate &a, const Candidate &b) {
    if (a.cost != b.cost)
      return a.cost < b.cost;
    const Template *first = a.function->origin, *second = b.function->origin;
    if (first && second)
      return isMoreSpecialized(context, *first, *second);
    if (first || second)
      return !first;
    // A method hides the one that a using-declaration brings in from a base.
    return a.function->thisStruct && b.function->thisStruct &&
           isDerivedFrom(a.function->thisStruct, b.function->thisStruct);
  };
  const Candidate *best = &candidates.front();
  for (const Candidate &candidate : candidates.drop_front())
    if (isBetter(candidate, *best))
      best = &candidate;
  if (llvm::all_of(candidates,
                   [&](const Candidate &other) { return &other == best || isBetter(*best, other); }))
    return best->function;
  report.error(site.name.loc, "ambiguous: several overloads of " + quote(site.name.ident->name) + " fit " +
                                  describeArguments(site.args) +
                                  " equally well; cast an argument to choose one");
  for (const Candidate &candidate : llvm::reverse(candidates))
    if (candidate.cost == best->cost)
      report.note(candidate.function->loc, "this one fits");
  return nullptr;
}

std::string OverloadResolver::whyNotViable(const Function &function, ArrayRef<const Expr *> args) {
  if (args.size() > function.params.size() || args.size() < requiredArguments(function))
    return "it takes " + counted(function.params.size(), "argument") + ", and is given " +
           std::to_string(args.size());
  for (size_t i = 0; i < args.size(); ++i) {
    const VarDecl &param = *function.params[i];
    if (argumentCost(param, args[i]))
      continue;
    std::string which = "argument " + std::to_string(i + 1);
    if (isByReference(param))
      return which + " must be a " + (param.has(Modifier::GroupShared) ? "groupshared " : "") +
             "variable of type " + quote(param.type);
    if (std::string reason = param.has(Modifier::Out) ? whyNotModifiable(options, args[i]) : "";
        !reason.empty())
      return which + " is an output: " + reason;
    return which + " has type " + quote(args[i]->type) + ", where it takes " + quote(param.type);
  }
  return "it is not a template";
}

void OverloadResolver::reportNoMatch(const Binding *overloads, const CallSite &site) {
  constexpr unsigned MaxNotes = 8;
  report.error(site.name.loc,
               "no overload of " + quote(site.name.ident->name) + " takes " + describeArguments(site.args));
  for (unsigned notes = 0; overloads && notes < MaxNotes; overloads = overloads->next, ++notes) {
    const Decl *decl = overloads->decl;
    if (isa<FunctionDecl>(decl))
      report.note(decl->loc,
                  "not this one: " + whyNotViable(static_cast<const Function &>(*decl), site.args));
    else if (isOverloadable(decl))
      report.note(decl->loc, "not this template: it has no instance that takes these arguments");
  }
}

} // namespace hlslc::sema
