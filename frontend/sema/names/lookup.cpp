// Finding names.
#include "frontend/sema/names/builtins.h"
#include "frontend/sema/names/scopes.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

const Type *typeNamedBy(const Decl *decl) {
  if (const auto *alias = dyn_cast<TypedefDecl>(decl))
    return alias->type;
  if (const auto *record = dyn_cast<StructDecl>(decl))
    return record->type;
  const auto *enumeration = dyn_cast<EnumDecl>(decl);
  return enumeration ? enumeration->type : nullptr;
}

bool meanTheSame(const Decl *a, const Decl *b) {
  const Type *first = typeNamedBy(a), *second = typeNamedBy(b);
  return a == b || (first && second && sameType(first, second));
}

Binding *skipValues(Binding *found) {
  while (found && canShareWithTag(found->decl))
    found = found->next;
  return found;
}

/// A null `outer` is the file scope.
bool encloses(const Decl *outer, const Decl *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner == outer;
}

} // namespace

Binding *Scopes::lookup(Identifier *ident) {
  uint32_t local = ident->tag > here.hiddenLocals ? ident->tag : 0;
  std::optional<NamespaceSet> used;
  for (const Scope *scope = here.environment.scope; scope && local <= scope->localsBase;
       scope = scope->parent) {
    Binding *found = lookupInScope(scope, ident, used);
    if (found && scope->owner && isa<NamespaceDecl>(scope->owner))
      found = withinHorizon(found);
    if (found)
      return found;
  }
  if (local)
    return locals[local - 1].binding;
  Binding *found = lookupInScope(nullptr, ident, used);
  if (!found)
    return nestedBufferMembers.lookup(ident);
  if (here.environment.horizon == UINT32_MAX)
    return found;
  // As in DXC, a template may use a name that is declared after it if it would otherwise find none.
  Binding *earlier = withinHorizon(found);
  return earlier ? earlier : found;
}

Binding *Scopes::lookupTypeOrNamespace(Identifier *ident) {
  // Declared after the template that is being instantiated, so it hides nothing.
  Binding *tooLate = nullptr;
  std::optional<NamespaceSet> used;
  uint32_t local = ident->tag > here.hiddenLocals ? ident->tag : 0;
  for (const Scope *scope = here.environment.scope;; scope = scope->parent) {
    for (; local > std::max(here.hiddenLocals, scope ? scope->localsBase : 0);
         local = locals[local - 1].hidden)
      if (Binding *found = skipValues(locals[local - 1].binding))
        return found;
    if (!scope) {
      Binding *found = skipValues(lookupInScope(nullptr, ident, used));
      return tooLate && !withinHorizon(found) ? tooLate : found;
    }
    Binding *found = skipValues(lookupInScope(scope, ident, used));
    if (found && llvm::isa_and_nonnull<NamespaceDecl>(scope->owner) && !withinHorizon(found))
      tooLate = tooLate ? tooLate : found;
    else if (found)
      return found;
  }
}

Binding *Scopes::withinHorizon(Binding *found) {
  // The newest declarations come first.
  while (found && found->decl->id >= here.environment.horizon && !isPredeclared(found->decl))
    found = found->next;
  return found;
}

Binding *Scopes::lookupIn(const Decl *owner, Identifier *ident) {
  if (!owner || isa<NamespaceDecl>(owner))
    return lookupInNamespace(owner, ident);
  if (const auto *record = dyn_cast<StructDecl>(owner))
    return lookupInRecord(static_cast<const Record *>(record), ident);
  return members.lookup({owner, ident});
}

const Decl *Scopes::hitObjectStatics() {
  if (!hitObjectSpace) {
    hitObjectSpace = context.makeDecl<Namespace>("dx::HitObject", {});
    hitObjectSpace->builtins = intrinsics::Namespace::HitObject;
  }
  return hitObjectSpace;
}

Binding *Scopes::lookupInRecord(const Record *record, Identifier *ident) {
  for (; record; record = static_cast<const Record *>(record->base))
    if (Binding *found = members.lookup({record, ident}))
      return found;
  return nullptr;
}

Binding *Scopes::ownMembers(const Decl *owner, Identifier *ident) {
  // A search may pass any number of namespaces, and ends at the file scope.
  if (owner)
    context.meter.spendSteps(1);
  if (Binding *found = owner ? members.lookup({owner, ident}) : fileScopeSlot(ident))
    return found;
  const auto *space = static_cast<const Namespace *>(owner);
  if ((space && !space->builtins) || !builtins.declareBuiltin(space, ident))
    return nullptr;
  return owner ? members.lookup({owner, ident}) : fileScopeSlot(ident);
}

void Scopes::addNamespacesUsedBy(const Decl *user, NamespaceSet &used) const {
  if (auto spaces = usedNamespaces.find(user);
      spaces != usedNamespaces.end() && context.meter.spendSteps(spaces->second.size()))
    used.insert(spaces->second.begin(), spaces->second.end());
}

std::optional<uint32_t> Scopes::usedIntrinsic(Identifier *ident) {
  if (usedNamespaces.empty())
    return std::nullopt;
  NamespaceSet used;
  for (const Scope *scope = here.environment.scope; scope; scope = scope->parent)
    if (llvm::isa_and_nonnull<NamespaceDecl>(scope->owner))
      addNamespacesUsedBy(scope->owner, used);
  addNamespacesUsedBy(nullptr, used);
  for (size_t i = 0; i < used.size(); ++i) {
    addNamespacesUsedBy(used[i], used);
    if (const auto &builtinSpace = static_cast<const Namespace *>(used[i])->builtins)
      if (intrinsics::Name entry = intrinsics::lookup(*builtinSpace, ident->name, context.options);
          entry.kind == intrinsics::Name::Kind::Function)
        return entry.value;
  }
  return std::nullopt;
}

Binding *Scopes::lookupInNamespace(const Decl *owner, Identifier *ident) {
  Binding *found = nullptr;
  NamespaceSet reached;
  reached.insert(owner);
  for (size_t i = 0; i < reached.size(); ++i) {
    Binding *own = ownMembers(reached[i], ident);
    found = merge(found, own);
    // A namespace that declares the name hides those that it uses.
    if (!own || isPredeclared(own->decl))
      addNamespacesUsedBy(reached[i], reached);
  }
  return found || owner ? found : nestedBufferMembers.lookup(ident);
}

Binding *Scopes::lookupInScope(const Scope *scope, Identifier *ident, std::optional<NamespaceSet> &used) {
  if (scope && !llvm::isa_and_nonnull<NamespaceDecl>(scope->owner))
    return scope->owner ? lookupIn(scope->owner, ident) : members.lookup({scope, ident});
  const Decl *space = scope ? scope->owner : nullptr;
  Binding *own = ownMembers(space, ident);
  if (usedNamespaces.empty())
    return own;

  if (!used)
    used.emplace();
  size_t known = used->size();
  for (addNamespacesUsedBy(space, *used); known < used->size(); ++known)
    addNamespacesUsedBy((*used)[known], *used);
  context.meter.spendSteps(known);
  // As in C++, the names of a used namespace join the nearest one that encloses both it and its user.
  Binding *found = withinHorizon(own), *tooLate = own;
  for (const Decl *other : *used) {
    Binding *theirs = encloses(space, other) ? ownMembers(other, ident) : nullptr;
    if (Binding *earlier = withinHorizon(theirs))
      found = merge(found, earlier);
    else
      tooLate = merge(tooLate, theirs);
  }
  return found ? found : tooLate;
}

Binding *Scopes::merge(Binding *first, Binding *second) {
  if (!first || !second)
    return first ? first : second;
  if (isPredeclared(first->decl))
    return second;
  if (!(isOverloadable(first->decl) && isOverloadable(second->decl)) && !isPredeclared(second->decl) &&
      !meanTheSame(first->decl, second->decl)) {
    Binding *ambiguous = prepend(first->decl, first->next);
    ambiguous->rival = second->decl;
    return ambiguous;
  }
  if (!isOverloadable(first->decl))
    return first;
  Binding *merged = first;
  for (; second; second = second->next) {
    const Binding *same = first;
    while (same && same->decl != second->decl && context.meter.spendSteps(1))
      same = same->next;
    if (!same && isOverloadable(second->decl))
      merged = prepend(second->decl, merged);
  }
  return merged;
}

bool Scopes::reportAmbiguity(const Name &name) {
  const Decl *decl = name.found->decl, *rival = name.found->rival;
  // A template is read at the end of the unit, under `using namespace`s that may have come after it.
  if (!rival || name.isUnknowable || mode.instantiation || mode.isDryRun)
    return false;
  // Inside a struct, its name means itself.
  if (isa<StructDecl>(decl) && encloses(decl, currentOwner()))
    return false;
  report.error(name.loc, "ambiguous: " + quote(name.ident->name) +
                             " has two meanings here; write its namespace before it");
  for (const Decl *candidate : {decl, rival})
    report.note(candidate->loc, "it may be " + quote(qualifiedName(*candidate)));
  return true;
}

std::nullptr_t Scopes::reportUndeclared(const Name &name, StringRef what) {
  if (name.isUnknowable || !name.ident)
    return nullptr;
  if (name.found) {
    if (const auto *builtin = dyn_cast<Builtin>(name.found->decl);
        builtin && builtin->form == Builtin::Form::Unsupported)
      return report.error(name.loc, quote(name.ident->name) + " " + builtin->reason);
    return report.error(name.loc, quote(name.ident->name) + " is declared, but is no " + what);
  }
  bool needsType = what != "identifier" && what != "template";
  std::string message = name.qualifier ? quote(qualifiedName(*name.qualifier)) + " has no member "
                                       : "undeclared " + what.str() + " ";
  return reportUnknown(name, name.qualifier, message + quote(name.ident->name),
                       [&](Identifier *other) { return couldStandFor(other, name, needsType); });
}

Binding *Scopes::addAssociatedFunctions(const Name &name, ArrayRef<const Expr *> args) {
  Binding *overloads = name.found;
  for (const Expr *arg : args) {
    const Type *type = arg->type->innermost();
    const Decl *owner = type->isStruct() ? static_cast<const Decl *>(type->structDecl) : type->enumDecl;
    if (!owner)
      continue;
    while (owner && !isa<NamespaceDecl>(owner))
      owner = owner->parent;
    if (Binding *found = ownMembers(owner, name.ident);
        found && found != overloads && isOverloadable(found->decl))
      overloads = merge(overloads, found);
  }
  return overloads;
}

void Scopes::keepQualifiers(Name &name) {
  while (name.found && name.found->next && isa<VarDecl, FieldDecl, FunctionDecl>(name.found->decl))
    name.found = name.found->next;
  if (name.found && llvm::isa_and_nonnull<VarDecl, EnumeratorDecl, FunctionDecl>(name.found->rival))
    name.found = prepend(name.found->decl, name.found->next);
}

} // namespace hlslc::sema
