// Checks what the parser reads, and builds the typed tree. A null type or expression stands for an error that
// has been reported, or for something that depends on a template parameter: every function takes one
// silently.
#pragma once

#include "frontend/ast/constant.h"
#include "frontend/ast/leaves.h"
#include "frontend/intrinsics/resolve.h"
#include "frontend/lex/source.h"
#include "frontend/sema/symbols.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

namespace hlslc::types {
class Sizer;
} // namespace hlslc::types

namespace hlslc::sema {

using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

/// `'text'`, for messages.
std::string quote(StringRef text);
std::string quote(const Type *type);
/// `1 thing` or `2 things`.
std::string counted(uint64_t count, StringRef thing);

/// Whether control can reach the end of `stmt`.
bool canComplete(const Stmt *stmt);
/// The variable that `expr` is a part of, if it is one.
const VarDecl *rootVariable(const Expr *expr);
bool isMeshOutput(const VarDecl &param);
bool isDerivedFrom(const StructDecl *derived, const StructDecl *base);
/// DXC's rank of an implicit conversion: the lower, the better. The ranks of a call's arguments add up.
uint64_t conversionCost(const Type *from, const Type *to);

/// What an attribute is written on, as in `HLSLC_ATTRIBUTES`.
enum class Subject : char {
  Function = 'F',
  Variable = 'V',
  Local = 'L', ///< For modifiers alone.
  Parameter = 'P',
  Field = 'M',
  Typedef = 'T',
  Buffer = 'B',
  Struct = 'S',
  Loop = 'l',
  If = 'i',
  Switch = 's',
  Other = '-',
};

class Sema {
public:
  Sema(lex::Source &source, Context &context, Replayer &replayer);

  lex::Source &source;
  Context &context;
  const lex::LanguageOptions &options;

  /// What changes when Sema turns to code that was written elsewhere.
  struct State {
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
    /// Errors only make a substitution fail.
    bool isMuted = false;
    /// A template that is never used is being checked. Its parameters, and all that is made of them or of
    /// other templates, are null, so only mistakes that every instance would have are reported.
    bool isDryRun = false;
    /// Within `decltype`, where a call needs no body.
    bool isUnevaluated = false;
    Function *function = nullptr;
    BufferDecl *buffer = nullptr;
    const Instantiation *instantiation = nullptr;
    unsigned loops = 0, switches = 0;
    /// By the default argument that is being read, at every depth.
    uint64_t defaultsUsed = 0;
    /// `callees.size()` and `errorCount` when the body of `function` began.
    unsigned firstCallee = 0, errorsBeforeBody = 0;
  } state;
  /// The tokens that instances of templates have been parsed from.
  uint64_t instantiatedTokens = 0;

  /// Restores the state, and drops the locals declared since, when it ends.
  class SavedState {
  public:
    explicit SavedState(Sema &sema) : sema(sema), saved(sema.state), locals(sema.locals.size()) {}
    SavedState(const SavedState &) = delete;
    ~SavedState() {
      sema.dropLocals(locals);
      sema.state = saved;
    }

  private:
    Sema &sema;
    State saved;
    size_t locals;
  };

  // sema.cpp
  /// Returns null, for callers to pass on.
  std::nullptr_t error(Loc loc, const Twine &message);
  std::nullptr_t limitExceeded(Loc loc, const Twine &what, uint64_t limit);
  void warning(const lex::Warning &warning, Loc loc, const Twine &message);
  void note(Loc loc, const Twine &message);
  bool stopped() const { return diagnostics.stopped(); }
  void finishTranslationUnit();

  // lookup.cpp
  /// These last until the caller's `SavedState` ends.
  void enterBlock();
  void enterScope(const Decl *owner);
  void enterQualifier(const Decl *qualifier);
  Binding *lookup(Identifier *ident);
  /// As before `::` and after `struct`, where variables and functions hide nothing.
  Binding *lookupTypeOrNamespace(Identifier *ident);
  Binding *lookupIn(const Decl *owner, Identifier *ident);
  Binding *lookupHere(Identifier *ident);
  /// The innermost namespace, struct, enum or function.
  const Decl *currentOwner() const;
  Record *currentRecord() const;
  const Namespace *declareNamespace(Identifier *ident, Loc loc);
  void declareNamespaceAlias(Identifier *ident, Loc loc, const Name &target);
  void useNamespace(const Name &name);
  void useDeclaration(const Name &name);
  std::nullptr_t reportUndeclared(const Name &name, StringRef what);

  // types.cpp
  bool takesTemplateArgs(const Binding *found) const;
  /// Sets `isType` and `type` from what was found and the arguments.
  void resolveType(Name &name);
  /// The scope that `name::` opens. Null after an error, or if it is dependent.
  const Decl *resolveQualifier(Name &name);
  const Type *arrayOf(const Type *element, const Expr *count, Loc loc);
  const Type *unsizedArrayOf(const Type *element, Loc loc);
  const Type *withSignedness(const Type *type, bool makeUnsigned, Loc loc);
  const Type *withOrientation(const Type *type, Orientation orientation, Loc loc);
  const Type *withNorm(const Type *type, Norm norm, Loc loc);
  const Type *withCoherence(const Type *type, Loc loc);
  const Type *withPackMatrix(const Type *type, lex::PackMatrix pragma);
  const Type *typeOf(const Expr *expr);
  const Expr *makeSizeOf(const Type *type, Loc loc);
  /// Instantiates the type if it is an instance that is not yet defined.
  void instantiateIfNeeded(const Type *type, Loc loc);
  bool requireComplete(const Type *type, Loc loc, StringRef what);

  // variables.cpp
  /// The name is visible in its own initialiser, so a variable is declared in two steps.
  VarDecl *declareVariable(const Declaration &declaration);
  void initializeVariable(VarDecl *var, const Declaration &declaration, const Initializer &initializer);
  void declareTypedef(const Declaration &declaration);
  BufferDecl *beginBuffer(const Declaration &declaration, bool isTextureBuffer);
  void finishBuffer(BufferDecl *buffer);
  void checkStaticAssert(const Expr *condition, StringRef message, Loc loc);

  // subobjects.cpp
  void declareSubobject(SubobjectKind kind, const Declaration &declaration, const Initializer &initializer);

  // records.cpp
  /// `struct name`, as a mention, a forward declaration or the start of a definition.
  enum class TagUse : uint8_t { Mention, Declaration, Definition };
  Record *declareRecord(const Name &name, TagUse use, Loc loc);
  void addBase(Record &record, const Type *base, Loc loc);
  FieldDecl *declareField(const Declaration &declaration, const Expr *width);
  void finishRecord(Record &record, ArrayRef<FieldDecl *> fields);
  Enum *declareEnum(const Name &name, TagUse use, bool isScoped, const Type *underlying, Loc loc);
  /// `value` is the one after the previous enumerator's, and is moved on.
  void declareEnumerator(Enum &owner, Identifier *ident, Loc loc, const Expr *init, int64_t &value);

  // functions.cpp
  VarDecl *makeParameter(const Declaration &declaration, const Initializer &defaultValue);
  Function *declareFunction(const FunctionHeader &header);
  void beginFunctionBody(Function &function);
  void finishFunctionBody(Function &function, const BlockStmt *body, Loc end);

  // attributes.cpp
  bool readsAttribute(StringRef name) const;
  /// `name` includes its namespace. Nothing if the attribute is wrong or is to be ignored.
  std::optional<Attr> makeAttribute(StringRef name, Loc loc, ArrayRef<const Expr *> args);
  /// Those of `attrs` that apply to the subject.
  ArrayRef<Attr> attributesFor(ArrayRef<Attr> attrs, Subject subject);
  /// For a statement that is no loop, `if` or `switch`.
  void applyStatementAttributes(ArrayRef<Attr> attrs);

  // templates.cpp
  void enterTemplateParameters();
  /// Binds parameter `index` to a stand-in, for reading a signature.
  void bindPatternParameter(const TemplateParam &param, unsigned index);
  const Type *opaqueType();
  const Type *dependentArrayOf(const Type *element, TemplateArg count);
  /// If `name` is a value parameter that is bound to a stand-in, the argument that it makes.
  std::optional<TemplateArg> valueParameter(const Name &name);
  /// Its type is null after an error.
  TemplateArg makeValueArgument(const Expr *value, Loc loc);
  Environment currentEnvironment() const;
  void declareTemplate(Template::Form form, const Name &name, const TemplateSource &written,
                       bool isDefinition);
  void declareOutOfLineMember(const Name &name, const TemplateSource &written);
  void declareFunctionTemplate(const FunctionHeader &header, const TemplateSource &written,
                               ArrayRef<Token> resultTokens);
  Record *specializeStruct(const Name &name, bool isDefinition);
  Function *specializeFunction(const Name &name, const FunctionHeader &header);
  void instantiateExplicitly(const Type *type, Loc loc);
  void instantiateExplicitly(const Name &name, const FunctionHeader &header);
  /// If `name` is a template without arguments, the type that stands for it as an argument.
  const Type *templateNameType(const Name &name);
  void specializeVariable(const Name &name, const Declaration &declaration, const Initializer &initializer);

  // statements.cpp
  const Expr *makeCondition(const Expr *value, StringRef statement);
  const Stmt *makeExprStmt(const Expr *expr);
  const Stmt *makeVarStmt(const VarDecl *var);
  const BlockStmt *makeBlock(ArrayRef<const Stmt *> body, Loc loc);
  const Stmt *makeJump(StmtKind kind, Loc loc);
  const Stmt *makeReturn(std::optional<const Expr *> value, Loc loc);
  const Expr *makeSwitchSelector(const Expr *value);
  std::optional<int64_t> makeCaseLabel(const Expr *label, const Expr *selector);
  /// Gives a type to a value that nothing receives.
  const Expr *discard(const Expr *expr);

  // literals.cpp
  const Expr *makeNumber(const Token &token);
  const Expr *makeCharacter(const Token &token);
  const Expr *makeString(ArrayRef<Token> pieces);
  const Expr *makeInteger(const Type *type, int64_t value, Loc loc);

  // access.cpp
  const Expr *makeNameRef(const Name &name);
  const Expr *makeThis(Loc loc);
  /// What `base.ident` finds, so that the parser knows whether `<` opens template arguments.
  bool isMemberTemplate(const Expr *base, Identifier *ident);
  const Expr *makeMember(const Expr *base, const Name &member);
  const Expr *makeIndex(const Expr *base, const Expr *index, Loc loc);
  /// `base[i]`, or `base.mips[a][b]`.
  const Expr *makeObjectSubscript(const Expr *base, StringRef member, ArrayRef<const Expr *> indices,
                                  Loc loc);

  // operators.cpp
  const Expr *makeUnary(lex::Tok op, const Expr *operand, Loc loc);
  const Expr *makeIncrement(lex::Tok op, const Expr *operand, bool isPostfix, Loc loc);
  /// Assignments and the comma included.
  const Expr *makeBinary(lex::Tok op, const Expr *lhs, const Expr *rhs, Loc loc);
  const Expr *makeConditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse, Loc loc);

  // conversions.cpp
  const Expr *makeCast(const Type *type, const Expr *operand, Loc loc);

  // initializers.cpp
  /// `type(args)`.
  const Expr *makeConstructor(const Type *type, ArrayRef<const Expr *> args, Loc loc);

  // calls.cpp
  const Expr *makeCall(const Name &name, ArrayRef<const Expr *> args);
  const Expr *makeHeapAccess(const Name &heap, const Expr *index);
  const Expr *makeMethodCall(const Expr *object, const Name &name, ArrayRef<const Expr *> args);
  /// `callee(args)` where `callee` is a value.
  const Expr *makeValueCall(const Expr *callee, ArrayRef<const Expr *> args, Loc loc);

private:
  struct Local {
    Identifier *ident;
    Binding *binding;
    /// The `Identifier::tag` that this one replaced.
    uint32_t hidden;
    bool isLoopVariable;
  };
  enum class Conversion : uint8_t {
    None,
    Identity,
    Numeric,
    ToBase,
    Flat,
    BufferContents,
    Object,
    Retype,
    ToVoid,
  };
  struct Candidate {
    Function *function;
    uint64_t cost;
  };
  struct CallSite {
    const Name &name;
    const Expr *object;
    ArrayRef<const Expr *> args;
  };
  /// The arguments of a template while they are worked out. A null type is not known yet.
  using Deduced = SmallVector<TemplateArg, 4>;
  using NamespaceSet = llvm::SmallSetVector<const Decl *, 8>;

  template <typename Node>
  Node *makeExpr(const Type *type, Loc loc) {
    Node *node = context.make<Node>();
    node->type = type;
    node->loc = loc;
    return node;
  }
  /// Records that `child` is below `parent`, and returns it.
  const Expr *adopt(Expr *parent, const Expr *child);
  template <typename Node>
  Node *makeDecl(StringRef name, Loc loc) {
    Node *decl = context.makeDecl<Node>(name, loc);
    decl->parent = currentOwner();
    return decl;
  }
  void noteInstantiation();

  // lookup.cpp
  void dropLocals(size_t count);
  Binding *&slotHere(Identifier *ident);
  void bind(Identifier *ident, Decl *decl);
  /// Binds the name, or reports that it clashes.
  bool declare(Identifier *ident, Decl *decl);
  void reportRedefinition(StringRef name, Loc loc, const Decl *previous);
  Binding *prepend(Decl *decl, Binding *next);
  Binding *lookupInRecord(const Record *record, Identifier *ident);
  /// For `owner::ident`.
  Binding *lookupInNamespace(const Decl *owner, Identifier *ident);
  /// One step of an unqualified lookup, on its way out. `used` gathers the `using namespace`s passed so far.
  Binding *lookupInScope(const Scope *scope, Identifier *ident, std::optional<NamespaceSet> &used);
  void addNamespacesUsedBy(const Decl *user, NamespaceSet &used) const;
  Binding *ownMembers(const Decl *owner, Identifier *ident);
  Binding *withinHorizon(Binding *found);
  Binding *merge(Binding *first, Binding *second);
  /// Whether the name has two meanings, which is then reported.
  bool reportAmbiguity(const Name &name);

  // builtin_names.cpp
  Binding *declareBuiltin(const Namespace *owner, Identifier *ident);
  Decl *makeLanguageBuiltin(Identifier *ident);
  Decl *makeIntrinsicBuiltin(const intrinsics::Name &entry, Identifier *ident);
  std::optional<uint32_t> intrinsicNamed(Identifier *ident);

  // types.cpp
  const Type *builtinType(const Builtin &builtin, const Name &name);
  const Type *vectorOrMatrixType(bool isMatrix, ArrayRef<TemplateArg> args, Loc loc);
  const Type *objectType(const Builtin &builtin, const Name &name);
  const Type *checkedArray(const Type *element, uint64_t count, Loc loc);

  // variables.cpp
  Storage storageOf(const Declaration &declaration) const;
  bool checkVariableType(const VarDecl &var, bool hasInitializer);
  void checkModifiers(const Declaration &declaration, Subject subject, StringRef what);
  VarDecl *makeVariable(const Declaration &declaration);
  VarDecl *redeclareVariable(const Declaration &declaration);
  const Type *deduceAuto(const Expr *value, Loc loc);

  // subobjects.cpp
  const ir::RootSignature *parseRootSignature(const Expr *text, bool isLocal);
  void parseEntryRootSignatures();
  void checkSubobjectNames();

  // payloads.cpp
  void checkPayloadStruct(const Record &record);
  void checkPayloadField(const FieldDecl &field);
  void checkPayloadArgument(const Expr *payload);

  // records.cpp
  Record *makeRecord(StringRef name, Loc loc);
  void setBitWidth(FieldDecl &field, const Expr *width);

  // functions.cpp
  Function *makeFunction(const FunctionHeader &header);
  void redeclareFunction(Function &function, const FunctionHeader &header);
  void checkParameter(const VarDecl &param);
  void checkOperator(const FunctionHeader &header);
  void checkFunctionHeader(const FunctionHeader &header);
  void warnOfUnsetOutputs(Function &function, Loc exit);

  // call_graph.cpp
  bool isEntryPoint(const FunctionDecl &function) const;
  void checkCallGraph();
  void checkPatchFunction(const Function &entry, const Function &patch);
  void reportRecursion(const Function &root, const Function &recursive);

  // attributes.cpp
  bool evaluateAttributeArgument(char kind, StringRef name, AttrArg &arg);

  // templates.cpp
  Template *makeTemplate(Template::Form form, StringRef name, Loc loc, const TemplateSource &written);
  const Type *makePattern(Pattern form, uint32_t index, ArrayRef<TemplateArg> args,
                          const intrinsics::ObjectInfo *object = nullptr);
  Template *templateOf(const Binding *found) const;
  Function *findInstance(const Name &name, const FunctionHeader &header);
  void declarePartial(Template::Form form, const Name &name, const TemplateSource &written);
  void bindArgument(const TemplateParam &param, TemplateArg arg);

  // instantiation.cpp
  /// Turns to the place where the template was written. False past a limit.
  bool enterTemplate(const TemplateSource &written, const Decl *subject, Loc loc);
  bool enterInstance(const TemplateSource &written, ArrayRef<TemplateArg> args, const Decl *subject, Loc loc);
  /// Checks, converts and binds `args`, and fills in defaults.
  bool completeArguments(const Template &owner, Deduced &args, Loc loc);
  bool completeArgument(const Template &owner, const TemplateParam &param, TemplateArg &arg, Loc loc);
  bool matchesPartial(const Template &partial, ArrayRef<TemplateArg> args, Deduced &deduced, Loc loc);
  const Type *instantiateType(Template &owner, const Name &name);
  const Template *choosePartial(const Template &owner, ArrayRef<TemplateArg> args, Deduced &deduced, Loc loc);
  void instantiateRecord(Record &record, Loc loc);
  void instantiateOutOfLine(const Template &member, const Record &record);
  const VarDecl *instantiateVariable(Template &owner, const Name &name);
  Function *instantiateSignature(Template &owner, Deduced &args, Loc loc);
  void requireBody(Function &function, Loc loc);
  void instantiateBody(Function &function);
  void checkUnusedTemplate(const Template &pattern);

  // deduction.cpp
  bool deduce(TemplateArg pattern, TemplateArg actual, Deduced &deduced);
  bool deduceAll(ArrayRef<TemplateArg> patterns, ArrayRef<TemplateArg> actuals, Deduced &deduced);
  bool deduceCompound(const Type *pattern, const Type *actual, Deduced &deduced);
  bool isMoreSpecialized(const Template &first, const Template &second);
  /// `result` is given for an explicit specialisation.
  Function *deduceCall(Template &owner, const Name &name, ArrayRef<const Type *> argumentTypes,
                       const Type *result = nullptr);

  // literals.cpp
  const Expr *makeFloatLiteral(StringRef text, Loc loc);
  const Expr *makeIntegerLiteral(StringRef text, Loc loc);
  const Expr *makeConstant(const Type *type, ScalarValue value, Loc loc);
  /// An expression of literal type, computed as `kind`.
  const Expr *retypeLiteral(const Expr *expr, ScalarKind kind);
  /// Gives an expression of literal type the kind that it has when nothing else decides.
  const Expr *settleLiteral(const Expr *expr);

  // conversions.cpp
  Conversion classify(const Type *from, const Type *to, bool isExplicit);
  Conversion classifyAggregate(const Type *from, const Type *to, bool isExplicit);
  const Expr *apply(Conversion conversion, const Expr *expr, const Type *to);
  /// An implicit conversion, with its warnings. They point at `loc`, or at `expr` without one.
  const Expr *convert(const Expr *expr, const Type *to, Loc loc = {});
  void checkRead(const Expr *expr);
  void warnOfLoss(const Expr *expr, const Type *to, Loc loc);
  const Expr *convertKind(const Expr *expr, const Type *to);
  /// A type promoted from minimum precision keeps that name for choosing overloads. This gives it to the
  /// result of an operation, unless an operand has the very type that it was promoted to.
  const Type *promotedLikeOperands(const Type *result, ArrayRef<const Expr *> operands);
  /// `expr`, with the `promotedFrom` of `model`.
  const Expr *withPromotionOf(const Expr *expr, const Type *model);
  const Expr *reshape(const Expr *expr, const Type *shape);
  const Expr *castNode(CastKind kind, const Expr *operand, const Type *type);
  const Expr *toBase(const Expr *expr, const StructDecl *base);
  const Expr *retypeHeapAccess(const Expr *expr, const Type *to);
  /// The contents of a `ConstantBuffer<T>`, or `expr` itself.
  const Expr *openBuffer(const Expr *expr);
  /// The shape in which two numeric operands meet, or null.
  const Type *commonShape(const Type *a, const Type *b);

  // initializers.cpp
  /// `type` gets its size here if it is an unsized array.
  const Expr *initialize(const Type *&type, const Initializer &initializer);
  const Expr *initializeFromList(const Type *&type, ArrayRef<const Expr *> values, Loc loc);
  /// Checks one operand of a list against the next leaves of `target`, and moves past them.
  const Expr *fitToLeaves(const Expr *operand, LeafCursor &target);

  // access.cpp
  const Expr *makeVarRef(const VarDecl *var, Loc loc);
  const Expr *makeField(const Expr *base, const FieldDecl *field, Loc loc);
  const Expr *makeSwizzle(const Expr *base, ArrayRef<uint8_t> indices, const Type *type, Loc loc);
  const Expr *makeVectorSwizzle(const Expr *base, StringRef text, Loc loc);
  const Expr *makeMatrixSwizzle(const Expr *base, StringRef text, Loc loc);
  const Expr *makeStructMember(const Expr *base, const Name &member);
  /// A static member has no use for its object, but working that out may have effects.
  const Expr *afterEffectsOf(const Expr *object, const Expr *member);
  /// Why the expression cannot be assigned to; empty if it can.
  std::string whyNotModifiable(const Expr *expr) const;
  bool requireModifiable(const Expr *expr, Loc loc);

  // operators.cpp
  const Expr *makeAssign(const Expr *target, const Expr *value, Loc loc);
  const Expr *makeCompoundAssign(BinaryOp op, const Expr *target, const Expr *value, Loc loc);
  const Expr *makeArithmetic(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  const Expr *makeLogical(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  const Expr *binaryNode(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  bool checkOperand(const Expr *operand, bool needsInteger, Loc loc);
  const Expr *conditionalNode(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                              bool shortCircuits, Loc loc);
  const Type *conditionalType(const Type *condition, const Type *a, const Type *b, Loc loc);
  std::optional<ScalarKind> computationKind(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc);
  /// Nothing if the struct has no such operator.
  std::optional<const Expr *> tryOperator(StringRef spelling, const Expr *object, ArrayRef<const Expr *> args,
                                          Loc loc);

  // calls.cpp
  const Expr *callOverloads(Binding *overloads, const CallSite &site);
  Binding *addAssociatedFunctions(const Name &name, ArrayRef<const Expr *> args);
  std::optional<uint64_t> argumentCost(const VarDecl &param, const Expr *arg);
  std::optional<uint64_t> callCost(const Function &function, const CallSite &site);
  Function *chooseBest(ArrayRef<Candidate> candidates, const CallSite &site);
  void reportNoMatch(const Binding *overloads, const CallSite &site);
  std::string whyNotViable(const Function &function, ArrayRef<const Expr *> args);
  const Expr *callNode(Function &function, const CallSite &site);
  const Expr *passOutput(const Expr *arg, const Type *type, bool isCopiedIn);
  const Expr *builtinCallNode(const intrinsics::Call &call, const CallSite &site);
  std::nullptr_t reportFailure(const intrinsics::Failure &failure, const CallSite &site);

  lex::Diagnostics &diagnostics;
  Replayer &replayer;
  /// Muted ones included.
  unsigned errorCount = 0;

  /// `Identifier::tag` is one more than the index here of its innermost local, and `Identifier::binding` is
  /// its `Binding` at file scope. Members of everything else are in `members`, by owner or by `Scope`.
  std::vector<Local> locals;
  llvm::DenseMap<std::pair<const void *, const Identifier *>, Binding *> members;
  /// The namespaces that `using namespace` names in a namespace, or at file scope (null).
  llvm::DenseMap<const Decl *, SmallVector<const Decl *, 2>> usedNamespaces;
  llvm::DenseSet<const Decl *> everUsedNamespaces;
  /// The members of constant buffers in namespaces. DXC puts them in the file scope, so they are found from
  /// there too, if nothing else has the name.
  llvm::DenseMap<const Identifier *, Binding *> nestedBufferMembers;

  std::vector<Template *> templates;
  /// By the `Pattern::Instance` of their arguments. Null where substitution fails.
  llvm::DenseMap<const Type *, Decl *> instances;
  std::vector<Function *> pendingBodies;
  unsigned instantiationCount = 0;

  llvm::DenseMap<const Type *, std::optional<uint32_t>> sizes;
  std::shared_ptr<types::Sizer> sizer;
  /// The lowest and highest constant below each operator on literal integers.
  llvm::DenseMap<const Expr *, std::pair<int64_t, int64_t>> literalRanges;
  /// `State::defaultsUsed` for each default argument, itself included.
  llvm::DenseMap<const Expr *, uint64_t> defaultWeights;
  /// The calls so far of the functions being checked.
  std::vector<Function *> callees;
  /// The strings of subobjects that name other things, with the subobject.
  std::vector<std::pair<const SubobjectDecl *, SmallVector<Loc, 3>>> subobjectNames;
};

} // namespace hlslc::sema
