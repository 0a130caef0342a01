// The scopes that are open, and what each name means in them.
#pragma once

#include "frontend/sema/symbols.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::sema {

class Builtins;
class Reporter;
class Sema;

/// The function, variable or template has a name that a struct or enum may have too.
inline bool canShareWithTag(const Decl *decl) {
  return isOverloadable(decl) || isa<VarDecl, FieldDecl, EnumeratorDecl, SubobjectDecl>(decl);
}

class Scopes {
public:
  explicit Scopes(Sema &sema);

  /// Where in the program the parser is.
  struct Position {
    Environment environment;
    /// Locals up to here belong to a function whose checking was interrupted.
    uint32_t hiddenLocals = 0;
    /// The locals of the innermost block start here.
    uint32_t blockStart = 0;
    bool inBlock = false;
    /// Before HLSL 2021 the variables of a `for` outlive it, and their names may be declared twice.
    bool inForInitializer = false;
    /// A template parameter is bound to a stand-in.
    bool hasDependentArguments = false;
    Function *function = nullptr;
    BufferDecl *buffer = nullptr;
  };

  /// Every change of position lasts until the caller's guard ends, which also drops the locals declared
  /// since.
  class Guard {
  public:
    explicit Guard(Scopes &scopes) : scopes(scopes), saved(scopes.here), locals(scopes.locals.size()) {}
    Guard(const Guard &) = delete;
    ~Guard() {
      scopes.dropLocals(locals);
      scopes.here = saved;
    }

  private:
    Scopes &scopes;
    Position saved;
    size_t locals;
  };

  const Position &position() const { return here; }
  Function *function() const { return here.function; }
  BufferDecl *buffer() const { return here.buffer; }
  bool inBlock() const { return here.inBlock; }
  bool hasDependentArguments() const { return here.hasDependentArguments; }

  /// Goes to where other code was written, from where no local is seen.
  void turnTo(Environment environment) { here = {environment, uint32_t(locals.size())}; }
  void returnTo(const Position &earlier) { here = earlier; }
  void enterBuffer(BufferDecl *buffer) { here.buffer = buffer; }
  void leaveFunction() { here.function = nullptr; }
  void setDeclaresLoopVariables(bool outliveTheLoop) { here.inForInitializer = outliveTheLoop; }

  /// A member of the current owner. It is not declared yet.
  template <typename Node>
  Node *makeDecl(StringRef name, Loc loc) {
    Node *decl = context.makeDecl<Node>(name, loc);
    decl->parent = currentOwner();
    return decl;
  }

  // Where the parser is.
  /// The innermost namespace, struct, enum or function.
  const Decl *currentOwner() const;
  Record *currentRecord() const;
  Environment currentEnvironment() const;
  void enterBlock();
  void enterScope(const Decl *owner);
  void enterQualifier(const Decl *qualifier);
  void enterFunction(Function &function);
  void enterRecord(const Record &record);
  void enterTemplateParameters();
  /// Goes out to the innermost namespace.
  void leaveForNamespace();

  // Declaring, in scopes.cpp.
  /// Binds the name, whatever else has it.
  void bind(Identifier *ident, Decl *decl);
  /// Binds the name, or reports that it clashes.
  bool declare(Identifier *ident, Decl *decl);
  /// In a scope that need not be open. Returns what has the name there already, which then stays.
  const Decl *declareMember(const Decl *owner, Identifier *ident, Decl *member);
  void bindArgument(const TemplateParam &param, TemplateArg arg);
  const Namespace *declareNamespace(Identifier *ident, Loc loc);
  void declareNamespaceAlias(Identifier *ident, Loc loc, const Name &target);
  void useNamespace(const Name &name);
  void useDeclaration(const Name &name);
  /// DXC puts the members of a namespace's constant buffers in the file scope, so they are found from there
  /// too, if nothing else has the name.
  void exposeAtFileScope(Identifier *ident, VarDecl *member);
  void reportRedefinition(StringRef name, Loc loc, const Decl *previous);

  // Finding, in lookup.cpp and suggestions.cpp.
  Binding *lookup(Identifier *ident);
  /// As before `::` and after `struct`, where variables and functions hide nothing.
  Binding *lookupTypeOrNamespace(Identifier *ident);
  Binding *lookupIn(const Decl *owner, Identifier *ident);
  /// What `dx::HitObject::` looks into.
  const Decl *hitObjectStatics();
  /// The built-in function of this name that a `using namespace` offers here, whatever else has the name.
  std::optional<uint32_t> usedIntrinsic(Identifier *ident);
  Binding *lookupHere(Identifier *ident);
  /// Adds the overloads that the namespaces of the arguments' types have.
  Binding *addAssociatedFunctions(const Name &name, ArrayRef<const Expr *> args);
  /// Drops the meanings of the name that cannot stand before `::`.
  void keepQualifiers(Name &name);
  /// Whether the name has two meanings, which is then reported.
  bool reportAmbiguity(const Name &name);
  std::nullptr_t reportUndeclared(const Name &name, StringRef what);
  /// Reports a name that was not found, with the nearest of those that fit, if any is near. It does so once
  /// for each `owner`, as one missing declaration explains every use.
  std::nullptr_t reportUnknown(const Name &name, const void *owner, const Twine &message,
                               llvm::function_ref<bool(Identifier *)> fits);

private:
  struct Local {
    Identifier *ident;
    Binding *binding;
    /// The `Identifier::tag` that this one replaced.
    uint32_t hidden;
    bool isLoopVariable;
  };
  using NamespaceSet = llvm::SmallSetVector<const Decl *, 8>;

  static Binding *&fileScopeSlot(Identifier *ident) { return reinterpret_cast<Binding *&>(ident->binding); }
  void dropLocals(size_t count);
  Binding *&slotHere(Identifier *ident);
  Binding *prepend(Decl *decl, Binding *next);
  Binding *lookupInRecord(const Record *record, Identifier *ident);
  /// For `owner::ident`.
  Binding *lookupInNamespace(const Decl *owner, Identifier *ident);
  /// One step of an unqualified lookup, on its way out. `used` gathers the `using namespace`s passed so far.
  Binding *lookupInScope(const Scope *scope, Identifier *ident, std::optional<NamespaceSet> &used);
  void addNamespacesUsedBy(const Decl *user, NamespaceSet &used) const;
  Binding *ownMembers(const Decl *owner, Identifier *ident);
  Binding *withinHorizon(Binding *found);
  std::string suggest(StringRef written, llvm::function_ref<bool(Identifier *)> fits);
  bool couldStandFor(Identifier *other, const Name &name, bool needsType);
  Binding *merge(Binding *first, Binding *second);

  lex::Source &source;
  Context &context;
  const Mode &mode;
  Reporter &report;
  Builtins &builtins;

  Position here;
  /// `Identifier::tag` is one more than the index here of its innermost local, and `Identifier::binding` is
  /// its `Binding` at file scope. Members of everything else are in `members`, by owner or by `Scope`.
  std::vector<Local> locals;
  llvm::DenseMap<std::pair<const void *, const Identifier *>, Binding *> members;
  /// The namespaces that `using namespace` names in a namespace, or at file scope (null).
  llvm::DenseMap<const Decl *, SmallVector<const Decl *, 2>> usedNamespaces;

  llvm::DenseMap<const Identifier *, Binding *> nestedBufferMembers;
  llvm::DenseSet<std::pair<const void *, const Identifier *>> unknownNames;
  Namespace *hitObjectSpace = nullptr;
};

/// For a visit to code that was written elsewhere: restores the position and the mode when it ends.
class Detour {
public:
  Detour(Scopes &scopes, Mode &mode) : position(scopes), mode(mode), saved(mode) {}
  Detour(const Detour &) = delete;
  ~Detour() { mode = saved; }

private:
  Scopes::Guard position;
  Mode &mode;
  Mode saved;
};

} // namespace hlslc::sema
