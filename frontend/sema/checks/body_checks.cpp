#include "frontend/sema/checks/body_checks.h"

#include "frontend/effects/effects.h"
#include "frontend/lex/source.h"
#include "frontend/sema/checks/unset_values.h"
#include "frontend/sema/declarations/call_graph.h"
#include "frontend/sema/names/scopes.h"

namespace hlslc::sema {

void BodyChecks::noteVariable(const VarDecl &var) {
  if (var.isReferenced)
    selfInitialized.insert(&var);
}

void BodyChecks::noteDroppedResult(const CallExpr &call) {
  auto givesOutput = [](const VarDecl *param) {
    return param->has(Modifier::Out) || param->has(Modifier::GroupShared) || !param->attrs.empty() ||
           containsObject(param->type);
  };
  if (!call.type->isVoid() && !call.object && !mode.instantiation && !mode.isDryRun &&
      !source.isInMacro(call.loc) && llvm::none_of(call.callee->params, givesOutput))
    droppedResults.emplace_back(scopes.function(), &call);
}

std::vector<bool> BodyChecks::findFunctionsOfInterest() const {
  std::vector<bool> isFound(context.declCount());
  SmallVector<const Function *, 32> pending;
  auto add = [&](const Function *function) {
    if (!isFound[function->id])
      pending.push_back(function);
    isFound[function->id] = true;
  };
  for (const FunctionDecl *decl : context.unit.functions) {
    const auto *function = static_cast<const Function *>(decl);
    if (function->body && (context.options.checksUnusedIncludes || callGraph.isRoot(*function) ||
                           !source.includeLocation(function->body->loc).valid()))
      add(function);
  }
  while (!pending.empty())
    for (const CallEdge *call = pending.pop_back_val()->calls; call; call = call->next)
      add(call->callee);
  return isFound;
}

void BodyChecks::checkDroppedResults(const std::vector<bool> &isOfInterest) {
  effects::EffectFinder effects;
  for (auto [caller, call] : droppedResults)
    if (isOfInterest[caller->id] && !effects.hasEffect(call))
      report.warning({.name = "unused-value", .isOurOwn = true}, report.rangeOf(call),
                     quote(call->callee->name) + " changes nothing, and its result is dropped; assign it");
}

void BodyChecks::run() {
  const std::vector<bool> isOfInterest = findFunctionsOfInterest();
  if (report.errorCount() == 0)
    checkDroppedResults(isOfInterest);

  unset::Analysis analysis(report, context.options);
  analysis.selfInitialized = std::move(selfInitialized);
  SmallVector<const Function *, 32> functions;
  llvm::DenseSet<StringRef> patchFunctions;
  for (const FunctionDecl *decl : context.unit.functions) {
    const auto *function = static_cast<const Function *>(decl);
    if (isOfInterest[function->id])
      functions.push_back(function);
    if (!isEntryPoint(context.options, *function))
      continue;
    analysis.entries.insert(function);
    if (const Attr *patchFunction = function->attr(AttrKind::PatchConstantFunc))
      patchFunctions.insert(patchFunction->args.front().string);
  }
  if (!patchFunctions.empty())
    for (const FunctionDecl *decl : context.unit.functions)
      if (const auto *function = static_cast<const Function *>(decl);
          patchFunctions.contains(function->name)) {
        analysis.entries.insert(function);
        functions.push_back(function);
      }
  for (const Function *function : functions)
    analysis.check(*function);
}

} // namespace hlslc::sema
