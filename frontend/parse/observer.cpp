// What the parser does only for an Observer.
#include "frontend/parse/parser.h"

namespace hlslc::parse {

void Parser::observeBound(Identifier *ident, Loc loc, const Token *templateTokens) {
  if (!observer || !ident)
    return;
  const Binding *first = sema.scopes.lookupHere(ident), *found = first;
  auto isThisOne = [&](const Decl *decl) {
    const auto *pattern = dyn_cast<Template>(decl);
    return decl->loc == loc || (pattern && templateTokens && pattern->definition.tokens == templateTokens);
  };
  while (found && !isThisOne(found->decl))
    found = found->next;
  if (!first)
    return;
  const Decl *decl = (found ? found : first)->decl;
  const auto *pattern = dyn_cast<Template>(decl);
  observer->declared(*ident, loc, *decl, !pattern || pattern->definition.tokens == templateTokens);
}

void Parser::readUncalledMethods() {
  llvm::DenseSet<const Token *> read;
  const std::vector<Function *> methods = std::move(methodsOfInstances);
  for (const Function *method : methods)
    if (method->isStarted)
      read.insert(method->bodyTokens);
  for (Function *method : methods) {
    if (sema.report.stopped() || !method->bodyTokens || !read.insert(method->bodyTokens).second)
      continue;
    Detour detour(sema.scopes, sema.mode);
    sema.mode = {.isMuted = true};
    sema.scopes.turnTo(method->environment);
    replayFunctionBody(*method);
  }
}

} // namespace hlslc::parse
