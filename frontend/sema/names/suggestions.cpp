// What a name that was not found may have been meant to be.
#include "frontend/intrinsics/lookup.h"
#include "frontend/lex/source.h"
#include "frontend/sema/names/builtins.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"
#include "ir/support/spelling.h"

namespace hlslc::sema {

std::string Scopes::suggest(StringRef written, llvm::function_ref<bool(Identifier *)> fits) {
  // Each search reads every name, so a flood of errors goes without.
  constexpr unsigned MaxSearches = 50;
  if (mode.isMuted || unknownNames.size() > MaxSearches)
    return {};
  Speller speller(written);
  auto offer = [&](StringRef name) { speller.offer(name, [&] { return fits(source.identifier(name)); }); };
  for (StringRef name : source.identifiers())
    offer(name);
  for (StringRef name : intrinsics::predeclaredNames())
    offer(name.substr(name.rfind(':') + 1));
  for (const std::string &name : numericTypeNames())
    offer(name);
  for (StringRef name : {"true", "false", "sizeof"})
    offer(name);
  return speller.best();
}

std::nullptr_t Scopes::reportUnknown(const Name &name, const void *owner, const Twine &message,
                                     llvm::function_ref<bool(Identifier *)> fits) {
  if (!mode.isMuted && !unknownNames.insert({owner, name.ident}).second)
    return report.repeatError();
  return report.unknownName(name.loc, message, suggest(name.ident->name, fits));
}

bool Scopes::couldStandFor(Identifier *other, const Name &name, bool needsType) {
  if (llvm::is_contained({lex::Tok::KwTrue, lex::Tok::KwFalse, lex::Tok::KwSizeof}, other->kind))
    return !needsType && !name.isQualified;
  const Binding *found = name.isQualified ? lookupIn(name.qualifier, other) : lookup(other);
  if (!found || isBuiltin(found, Builtin::Form::Unsupported))
    return false;
  while (needsType && found && (canShareWithTag(found->decl) || isBuiltin(found, Builtin::Form::Function)))
    found = found->next;
  return found != nullptr;
}

} // namespace hlslc::sema
