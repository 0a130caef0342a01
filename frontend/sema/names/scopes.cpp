#include "frontend/sema/names/scopes.h"

#include "frontend/lex/source.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning ForRedefinition{"for-redefinition"};

bool isTag(const Decl *decl) { return isa<StructDecl, EnumDecl>(decl); }

bool canCoexist(const Decl *a, const Decl *b) {
  return (isOverloadable(a) && isOverloadable(b)) || (isTag(a) && canShareWithTag(b)) ||
         (isTag(b) && canShareWithTag(a));
}

const void *keyOf(const Scope *scope) {
  return scope->owner ? static_cast<const void *>(scope->owner) : scope;
}

const Decl *namespaceOf(const Name &name) {
  for (const Binding *binding = name.found; binding; binding = binding->next)
    if (isa<NamespaceDecl>(binding->decl))
      return binding->decl;
  return nullptr;
}

} // namespace

void Scopes::enterBlock() {
  here.inBlock = true;
  here.blockStart = locals.size();
}

void Scopes::enterScope(const Decl *owner) {
  Scope *scope = context.make<Scope>();
  *scope = {owner, here.environment.scope, here.function ? uint32_t(locals.size()) : 0};
  here.environment.scope = scope;
  here.inBlock = false;
}

void Scopes::enterQualifier(const Decl *qualifier) {
  if (!qualifier || isa<FunctionDecl>(qualifier) || qualifier == currentOwner())
    return;
  enterQualifier(qualifier->parent);
  enterScope(qualifier);
}

void Scopes::dropLocals(size_t count) {
  for (; locals.size() > count; locals.pop_back())
    if (locals.back().ident)
      locals.back().ident->tag = locals.back().hidden;
}

const Decl *Scopes::currentOwner() const {
  if (here.inBlock)
    return here.function;
  for (const Scope *scope = here.environment.scope; scope; scope = scope->parent)
    if (scope->owner)
      return scope->owner;
  return nullptr;
}

Record *Scopes::currentRecord() const {
  const auto *record = llvm::dyn_cast_or_null<StructDecl>(currentOwner());
  return const_cast<Record *>(static_cast<const Record *>(record));
}

Binding *Scopes::prepend(Decl *decl, Binding *next) {
  Binding *binding = context.make<Binding>();
  *binding = {decl, next};
  return binding;
}

Binding *&Scopes::slotHere(Identifier *ident) {
  if (!here.inBlock)
    return here.environment.scope ? members[{keyOf(here.environment.scope), ident}]
                                  : fileScopeSlot(source.willBind(ident));
  if (ident->tag <= here.blockStart) {
    locals.push_back({ident, nullptr, ident->tag, false});
    ident->tag = locals.size();
  }
  return locals[ident->tag - 1].binding;
}

Binding *Scopes::lookupHere(Identifier *ident) {
  Binding *found = nullptr;
  if (here.inBlock)
    found = ident->tag > here.blockStart ? locals[ident->tag - 1].binding : nullptr;
  else
    found = here.environment.scope ? members.lookup({keyOf(here.environment.scope), ident})
                                   : fileScopeSlot(ident);
  return found && isPredeclared(found->decl) && !isa<Template>(found->decl) ? nullptr : found;
}

void Scopes::bind(Identifier *ident, Decl *decl) {
  Binding *&slot = slotHere(ident);
  if (slot && isPredeclared(slot->decl))
    slot = nullptr;
  Binding **position = &slot;
  while (isTag(decl) && *position)
    position = &(*position)->next;
  *position = prepend(decl, *position);
}

bool Scopes::declare(Identifier *ident, Decl *decl) {
  for (const Binding *other = lookupHere(ident); other; other = other->next) {
    context.meter.spendSteps(1);
    if (canCoexist(decl, other->decl))
      continue;
    if (!here.inBlock || !(here.inForInitializer || locals[ident->tag - 1].isLoopVariable)) {
      reportRedefinition(ident->name, decl->loc, other->decl);
      return false;
    }
    report.warning(ForRedefinition, decl->loc,
                   "a loop's variable outlives it before HLSL 2021, so " + quote(ident->name) +
                       " is declared twice; from here on it means this one");
    break;
  }
  bind(ident, decl);
  // The IR repeats a namespace's name in that of each member.
  if (const auto *space = llvm::dyn_cast_or_null<NamespaceDecl>(decl->parent))
    context.meter.spend(static_cast<const Namespace *>(space)->nameBytes);
  if (here.inForInitializer && here.inBlock)
    locals[ident->tag - 1].isLoopVariable = true;
  return true;
}

void Scopes::reportRedefinition(StringRef name, Loc loc, const Decl *previous) {
  report.error(loc, quote(name) + " is already defined; rename or remove this redefinition");
  report.note(previous->loc, "it was first defined here");
}

const Namespace *Scopes::declareNamespace(Identifier *ident, Loc loc) {
  Identifier *key = ident ? ident : source.identifier("(anonymous namespace)");
  // `vk`, `dx` and `std` are reopened, not replaced.
  Binding *previous = here.environment.scope ? lookupHere(key) : ownMembers(nullptr, key);
  if (previous && isa<NamespaceDecl>(previous->decl))
    return static_cast<Namespace *>(previous->decl);
  auto *space = makeDecl<Namespace>(ident ? ident->name : "", loc);
  const auto *outer = static_cast<const Namespace *>(space->parent);
  space->nameBytes = (outer ? outer->nameBytes : 0) + space->name.size() + StringRef("::").size();
  declare(key, space);
  if (!ident)
    usedNamespaces[currentOwner()].push_back(space);
  return space;
}

void Scopes::declareNamespaceAlias(Identifier *ident, Loc loc, const Name &target) {
  const Decl *space = namespaceOf(target);
  if (!space)
    reportUndeclared(target, "namespace");
  else if (const Binding *previous = lookupHere(ident); !previous)
    bind(ident, const_cast<Decl *>(space));
  else if (previous->decl != space)
    reportRedefinition(ident->name, loc, previous->decl);
}

void Scopes::useNamespace(const Name &name) {
  const Decl *space = namespaceOf(name);
  if (!space) {
    reportUndeclared(name, "namespace");
    return;
  }
  const Decl *user = currentOwner();
  if (here.inBlock) {
    auto isOfBlock = [](const Scope *scope) {
      return scope && llvm::isa_and_nonnull<NamespaceDecl>(scope->owner) && scope->owner->name.empty() &&
             !scope->owner->parent;
    };
    for (const Scope *earlier = here.environment.scope; isOfBlock(earlier); earlier = earlier->parent)
      if (!context.meter.spendSteps(1) || llvm::is_contained(usedNamespaces[earlier->owner], space))
        return;
    // It belongs to an empty namespace, which surrounds the rest of the block and hides no local.
    user = context.makeDecl<Namespace>("", name.loc);
    const Scope *outer = here.environment.scope;
    Scope *scope = context.make<Scope>();
    *scope = {user, outer, outer ? outer->localsBase : 0};
    here.environment.scope = scope;
  }
  context.meter.spendSteps(usedNamespaces[user].size());
  if (!llvm::is_contained(usedNamespaces[user], space))
    usedNamespaces[user].push_back(space);
}

void Scopes::useDeclaration(const Name &name) {
  if (!name.found) {
    reportUndeclared(name, "identifier");
    return;
  }
  SmallVector<Decl *, 4> decls;
  for (const Binding *binding = name.found; binding; binding = binding->next)
    decls.push_back(binding->decl);
  for (Decl *decl : llvm::reverse(decls)) {
    const Binding *same = lookupHere(name.ident);
    for (; same && same->decl != decl; same = same->next)
      context.meter.spendSteps(1);
    if (!same)
      declare(name.ident, decl);
  }
}

Environment Scopes::currentEnvironment() const {
  return {here.environment.scope, std::min(here.environment.horizon, context.declCount() + 1)};
}

void Scopes::enterTemplateParameters() { enterScope(nullptr); }

void Scopes::bindArgument(const TemplateParam &param, TemplateArg arg) {
  if (!param.ident)
    return;
  here.hasDependentArguments |= arg.type && arg.type->isDependent();
  if (param.isTemplate && arg.type && arg.type->isStruct()) {
    declare(param.ident, static_cast<const Record *>(arg.type->structDecl)->named);
  } else if (param.isTemplate) {
    auto *standIn = makeDecl<Template>(param.ident->name, param.loc);
    standIn->form = Template::Form::StandIn;
    standIn->nameType = arg.type;
    declare(param.ident, standIn);
  } else if (arg.isValue) {
    auto *constant = makeDecl<EnumeratorDecl>(param.ident->name, param.loc);
    constant->type = arg.type;
    constant->value = arg.value;
    declare(param.ident, constant);
  } else {
    auto *alias = makeDecl<TypedefDecl>(param.ident->name, param.loc);
    alias->type = arg.type;
    declare(param.ident, alias);
  }
}

void Scopes::enterFunction(Function &function) {
  here.environment.scope = function.environment.scope;
  here.function = &function;
  here.buffer = nullptr;
  enterBlock();
}

void Scopes::enterRecord(const Record &record) {
  if (here.inBlock)
    enterScope(&record);
  else
    enterQualifier(&record);
  here.buffer = nullptr;
}

void Scopes::leaveForNamespace() {
  here.inBlock = false;
  const Scope *&scope = here.environment.scope;
  while (scope && !llvm::isa_and_nonnull<NamespaceDecl>(scope->owner))
    scope = scope->parent;
}

const Decl *Scopes::declareMember(const Decl *owner, Identifier *ident, Decl *member) {
  Binding *&slot = members[{owner, ident}];
  if (slot)
    return slot->decl;
  slot = prepend(member, nullptr);
  return nullptr;
}

void Scopes::exposeAtFileScope(Identifier *ident, VarDecl *member) {
  Binding *&known = nestedBufferMembers[ident];
  known = merge(known, prepend(member, nullptr));
}

} // namespace hlslc::sema
