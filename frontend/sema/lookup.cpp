// Scopes, and finding names in them.
#include "frontend/sema/limits.h"
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning forRedefinition{"for-redefinition"};

bool isTag(const Decl *decl) { return isa<StructDecl, EnumDecl>(decl); }

/// Built-in names have no location, and give way to a user's declaration.
bool isPredeclared(const Decl *decl) { return !decl->loc.valid(); }

/// The function, variable or template has a name that a struct or enum may have too.
bool canShareWithTag(const Decl *decl) {
  return isOverloadable(decl) || isa<VarDecl, FieldDecl, EnumeratorDecl, SubobjectDecl>(decl);
}

bool canCoexist(const Decl *a, const Decl *b) {
  return (isOverloadable(a) && isOverloadable(b)) || (isTag(a) && canShareWithTag(b)) ||
         (isTag(b) && canShareWithTag(a));
}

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

const void *keyOf(const Scope *scope) {
  return scope->owner ? static_cast<const void *>(scope->owner) : scope;
}

Binding *&fileScopeSlot(Identifier *ident) { return reinterpret_cast<Binding *&>(ident->binding); }

/// A null `outer` is the file scope.
bool encloses(const Decl *outer, const Decl *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner == outer;
}

const Decl *namespaceOf(const Name &name) {
  for (const Binding *binding = name.found; binding; binding = binding->next)
    if (isa<NamespaceDecl>(binding->decl))
      return binding->decl;
  return nullptr;
}

} // namespace

void Sema::enterBlock() {
  state.inBlock = true;
  state.blockStart = locals.size();
}

void Sema::enterScope(const Decl *owner) {
  Scope *scope = context.make<Scope>();
  *scope = {owner, state.environment.scope, state.function ? uint32_t(locals.size()) : 0};
  state.environment.scope = scope;
  state.inBlock = false;
}

void Sema::enterQualifier(const Decl *qualifier) {
  if (!qualifier || isa<FunctionDecl>(qualifier) || qualifier == currentOwner())
    return;
  enterQualifier(qualifier->parent);
  enterScope(qualifier);
}

void Sema::dropLocals(size_t count) {
  for (; locals.size() > count; locals.pop_back())
    if (locals.back().ident)
      locals.back().ident->tag = locals.back().hidden;
}

const Decl *Sema::currentOwner() const {
  if (state.inBlock)
    return state.function;
  for (const Scope *scope = state.environment.scope; scope; scope = scope->parent)
    if (scope->owner)
      return scope->owner;
  return nullptr;
}

Record *Sema::currentRecord() const {
  const auto *record = llvm::dyn_cast_or_null<StructDecl>(currentOwner());
  return const_cast<Record *>(static_cast<const Record *>(record));
}

Binding *Sema::prepend(Decl *decl, Binding *next) {
  Binding *binding = context.make<Binding>();
  *binding = {decl, next};
  return binding;
}

Binding *Sema::lookup(Identifier *ident) {
  uint32_t local = ident->tag > state.hiddenLocals ? ident->tag : 0;
  std::optional<NamespaceSet> used;
  for (const Scope *scope = state.environment.scope; scope && local <= scope->localsBase;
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
  if (state.environment.horizon == UINT32_MAX)
    return found;
  // As in DXC, a template may use a name that is declared after it if it would otherwise find none.
  Binding *earlier = withinHorizon(found);
  return earlier ? earlier : found;
}

Binding *Sema::lookupTypeOrNamespace(Identifier *ident) {
  // Declared after the template that is being instantiated, so it hides nothing.
  Binding *tooLate = nullptr;
  std::optional<NamespaceSet> used;
  uint32_t local = ident->tag > state.hiddenLocals ? ident->tag : 0;
  for (const Scope *scope = state.environment.scope;; scope = scope->parent) {
    for (; local > std::max(state.hiddenLocals, scope ? scope->localsBase : 0);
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

Binding *Sema::withinHorizon(Binding *found) {
  // The newest declarations come first.
  while (found && found->decl->id >= state.environment.horizon && !isPredeclared(found->decl))
    found = found->next;
  return found;
}

Binding *Sema::lookupIn(const Decl *owner, Identifier *ident) {
  if (!owner || isa<NamespaceDecl>(owner))
    return lookupInNamespace(owner, ident);
  if (const auto *record = dyn_cast<StructDecl>(owner))
    return lookupInRecord(static_cast<const Record *>(record), ident);
  return members.lookup({owner, ident});
}

Binding *Sema::lookupInRecord(const Record *record, Identifier *ident) {
  for (; record; record = static_cast<const Record *>(record->base))
    if (Binding *found = members.lookup({record, ident}))
      return found;
  return nullptr;
}

Binding *Sema::ownMembers(const Decl *owner, Identifier *ident) {
  if (Binding *found = owner ? members.lookup({owner, ident}) : fileScopeSlot(ident))
    return found;
  const auto *space = static_cast<const Namespace *>(owner);
  return !space || space->builtins ? declareBuiltin(space, ident) : nullptr;
}

void Sema::addNamespacesUsedBy(const Decl *user, NamespaceSet &used) const {
  if (auto spaces = usedNamespaces.find(user); spaces != usedNamespaces.end())
    used.insert_range(spaces->second);
}

Binding *Sema::lookupInNamespace(const Decl *owner, Identifier *ident) {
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

Binding *Sema::lookupInScope(const Scope *scope, Identifier *ident, std::optional<NamespaceSet> &used) {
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

Binding *Sema::merge(Binding *first, Binding *second) {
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
    while (same && same->decl != second->decl)
      same = same->next;
    if (!same && isOverloadable(second->decl))
      merged = prepend(second->decl, merged);
  }
  return merged;
}

bool Sema::reportAmbiguity(const Name &name) {
  const Decl *decl = name.found->decl, *rival = name.found->rival;
  // A template is read at the end of the unit, under `using namespace`s that may have come after it.
  if (!rival || name.isUnknowable || state.instantiation || state.isDryRun)
    return false;
  // Inside a struct, its name means itself.
  if (isa<StructDecl>(decl) && encloses(decl, currentOwner()))
    return false;
  error(name.loc,
        "ambiguous: " + quote(name.ident->name) + " has two meanings here; write its namespace before it");
  for (const Decl *candidate : {decl, rival})
    note(candidate->loc, "it may be " + quote(qualifiedName(*candidate)));
  return true;
}

Binding *&Sema::slotHere(Identifier *ident) {
  if (!state.inBlock)
    return state.environment.scope ? members[{keyOf(state.environment.scope), ident}] : fileScopeSlot(ident);
  if (ident->tag <= state.blockStart) {
    locals.push_back({ident, nullptr, ident->tag, false});
    ident->tag = locals.size();
  }
  return locals[ident->tag - 1].binding;
}

Binding *Sema::lookupHere(Identifier *ident) {
  Binding *found = nullptr;
  if (state.inBlock)
    found = ident->tag > state.blockStart ? locals[ident->tag - 1].binding : nullptr;
  else
    found = state.environment.scope ? members.lookup({keyOf(state.environment.scope), ident})
                                    : fileScopeSlot(ident);
  return found && isPredeclared(found->decl) && !isa<Template>(found->decl) ? nullptr : found;
}

void Sema::bind(Identifier *ident, Decl *decl) {
  Binding *&slot = slotHere(ident);
  if (slot && isPredeclared(slot->decl))
    slot = nullptr;
  Binding **position = &slot;
  while (isTag(decl) && *position)
    position = &(*position)->next;
  *position = prepend(decl, *position);
}

bool Sema::declare(Identifier *ident, Decl *decl) {
  for (const Binding *other = lookupHere(ident); other; other = other->next) {
    if (canCoexist(decl, other->decl))
      continue;
    if (!state.inBlock || !(state.inForInitializer || locals[ident->tag - 1].isLoopVariable)) {
      reportRedefinition(ident->name, decl->loc, other->decl);
      return false;
    }
    warning(forRedefinition, decl->loc,
            "a loop's variable outlives it before HLSL 2021, so " + quote(ident->name) +
                " is declared twice; from here on it means this one");
    break;
  }
  bind(ident, decl);
  if (state.inForInitializer && state.inBlock)
    locals[ident->tag - 1].isLoopVariable = true;
  return true;
}

void Sema::reportRedefinition(StringRef name, Loc loc, const Decl *previous) {
  error(loc, quote(name) + " is already defined; rename or remove this redefinition");
  note(previous->loc, "it was first defined here");
}

const Namespace *Sema::declareNamespace(Identifier *ident, Loc loc) {
  Identifier *key = ident ? ident : source.identifier("(anonymous namespace)");
  // `vk`, `dx` and `std` are reopened, not replaced.
  Binding *previous = state.environment.scope ? lookupHere(key) : ownMembers(nullptr, key);
  if (previous && isa<NamespaceDecl>(previous->decl))
    return static_cast<Namespace *>(previous->decl);
  auto *space = makeDecl<Namespace>(ident ? ident->name : "", loc);
  if (qualifiedName(*space).size() > limits::namespaceNameBytes)
    limitExceeded(loc, "the length of this namespace's qualified name", limits::namespaceNameBytes);
  declare(key, space);
  if (!ident)
    usedNamespaces[currentOwner()].push_back(space);
  return space;
}

void Sema::declareNamespaceAlias(Identifier *ident, Loc loc, const Name &target) {
  const Decl *space = namespaceOf(target);
  if (!space)
    reportUndeclared(target, "namespace");
  else if (const Binding *previous = lookupHere(ident); !previous)
    bind(ident, const_cast<Decl *>(space));
  else if (previous->decl != space)
    reportRedefinition(ident->name, loc, previous->decl);
}

void Sema::useNamespace(const Name &name) {
  const Decl *space = namespaceOf(name);
  if (!space) {
    reportUndeclared(name, "namespace");
    return;
  }
  everUsedNamespaces.insert(space);
  if (everUsedNamespaces.size() > limits::usedNamespaces)
    limitExceeded(name.loc, "the number of namespaces in using directives", limits::usedNamespaces);
  const Decl *user = currentOwner();
  if (state.inBlock) {
    auto isOfBlock = [](const Scope *scope) {
      return scope && llvm::isa_and_nonnull<NamespaceDecl>(scope->owner) && scope->owner->name.empty() &&
             !scope->owner->parent;
    };
    for (const Scope *earlier = state.environment.scope; isOfBlock(earlier); earlier = earlier->parent)
      if (llvm::is_contained(usedNamespaces[earlier->owner], space))
        return;
    // It belongs to an empty namespace, which surrounds the rest of the block and hides no local.
    user = context.makeDecl<Namespace>("", name.loc);
    const Scope *outer = state.environment.scope;
    Scope *scope = context.make<Scope>();
    *scope = {user, outer, outer ? outer->localsBase : 0};
    state.environment.scope = scope;
  }
  if (!llvm::is_contained(usedNamespaces[user], space))
    usedNamespaces[user].push_back(space);
}

void Sema::useDeclaration(const Name &name) {
  if (!name.found) {
    reportUndeclared(name, "identifier");
    return;
  }
  SmallVector<Decl *, 4> decls;
  for (const Binding *binding = name.found; binding; binding = binding->next)
    decls.push_back(binding->decl);
  for (Decl *decl : llvm::reverse(decls)) {
    const Binding *same = lookupHere(name.ident);
    unsigned overloads = 1;
    for (; same && same->decl != decl; same = same->next)
      ++overloads;
    if (overloads > limits::overloads) {
      limitExceeded(name.loc, "the number of overloads of this name", limits::overloads);
      return;
    }
    if (!same)
      declare(name.ident, decl);
  }
}

std::nullptr_t Sema::reportUndeclared(const Name &name, StringRef what) {
  if (name.isUnknowable || !name.ident)
    return nullptr;
  if (name.found) {
    if (const auto *builtin = dyn_cast<Builtin>(name.found->decl);
        builtin && builtin->form == Builtin::Form::Unsupported)
      return error(name.loc, quote(name.ident->name) + " " + builtin->reason);
    return error(name.loc, quote(name.ident->name) + " is declared, but is no " + what);
  }
  if (name.qualifier)
    return error(name.loc,
                 quote(qualifiedName(*name.qualifier)) + " has no member " + quote(name.ident->name));
  return error(name.loc, "undeclared " + what + " " + quote(name.ident->name));
}

} // namespace hlslc::sema
