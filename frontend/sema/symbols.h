// What Sema knows about names and declarations, beyond what the AST keeps.
#pragma once

#include "frontend/ast/context.h"
#include "frontend/intrinsics/lookup.h"

namespace hlslc::lex {
class Source;
} // namespace hlslc::lex

namespace hlslc::sema {

using namespace ast;
using lex::Identifier;
using lex::Token;
using llvm::ArrayRef;
using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;

struct Function;
struct Template;

/// The declarations of one name in one scope: overloads, or a variable or function before a struct or enum.
struct Binding {
  Decl *decl;
  Binding *next;
  /// Something else that `using namespace` lets the name mean.
  const Decl *rival = nullptr;
};

/// A namespace, struct, enum or list of template parameters. The file scope is null, and block scopes are not
/// `Scope`s: their names hang on the identifiers.
struct Scope {
  /// Null for template parameters.
  const Decl *owner;
  const Scope *parent;
  /// How many locals there were when it was entered. Later ones hide its members.
  uint32_t localsBase;
};

/// Where a piece of source was written, so that it can be parsed later as if it were still there.
struct Environment {
  const Scope *scope = nullptr;
  /// Namespace members with this `Decl::id` or a higher one were not declared yet.
  uint32_t horizon = UINT32_MAX;
};

/// One step of the chain of instantiations that led to the code being checked.
struct Instantiation {
  Loc loc;
  const Decl *subject;
  const Instantiation *outer;
  unsigned depth;
};

/// Why the code is being checked. Most parts only read it.
struct Mode {
  const Instantiation *instantiation = nullptr;
  /// Errors only make a substitution fail.
  bool isMuted = false;
  /// A template that is never used is being checked. Its parameters, and all that is made of them or of
  /// other templates, are null, so only mistakes that every instance would have are reported.
  bool isDryRun = false;
  /// Within `decltype`, where a call needs no body.
  bool isUnevaluated = false;
  /// A constant condition skips this code, so what would go wrong as it runs is no fault.
  bool isSkipped = false;
};

/// One of a list of calls.
struct CallEdge {
  const Function *callee;
  const CallEdge *next;
};

struct Parameter : VarDecl {
  Identifier *ident = nullptr;
  /// In `Function::unsetOutputs`.
  uint64_t outputBit = 0;
  bool isReportedUnset = false;
};

struct Function : FunctionDecl {
  /// The `{` of its body, once that has been seen.
  const Token *bodyTokens = nullptr;
  Environment environment;
  Template *origin = nullptr;
  const CallEdge *calls = nullptr;
  /// Where its body was first needed, for an instantiation.
  const Instantiation *neededAt = nullptr;
  /// A built-in function of the same name, which calls try first.
  std::optional<uint32_t> intrinsic;
  bool isInvalid = false;
  bool hasMeshOutputs = false;

  /// The parsing of its body has begun.
  bool isStarted = false;
  bool isExplicitSpecialization = false;
  /// An error, in it or in what it uses, has left parts of its body out.
  bool hasHoles = false;

  // While its body is parsed.
  /// The `out` parameters that some path to here has not mentioned, as bits.
  uint64_t unsetOutputs = 0;
  /// Those around the statement that is being read.
  unsigned loops = 0, switches = 0;
  unsigned errorsBeforeBody = 0;
};

struct Record : StructDecl {
  Template *origin = nullptr;
  /// Its instantiation or definition has begun.
  bool isStarted = false;
  bool isExplicitSpecialization = false;
  /// It was declared in a dry run, and lacks the fields that depend on a parameter.
  bool isDryRun = false;
  /// An error has left out one of its fields, or of theirs.
  bool hasHoles = false;
  /// An error has left out its base, which may have had any member.
  bool lacksBase = false;
  /// Set if this is no struct, but a template passed to another.
  Template *named = nullptr;
  /// One of the effect framework's types, which are accepted and ignored.
  bool isEffectObject = false;
  /// Of `struct { ... };` within a struct, whose fields are named as that one's own: the field that it is.
  const FieldDecl *holder = nullptr;
  /// Its fields and theirs, at every depth.
  uint64_t memberCount = 0;
  /// Those of them that are empty structs, or arrays of such.
  uint64_t emptyCount = 0;
  /// The next instance of `origin`.
  Record *nextInstance = nullptr;
};

struct Enum : EnumDecl {
  bool isDefined = false;
  bool isOpen = false; ///< An initialiser of one of its enumerators is being read.
  uint32_t enumeratorCount = 0;
};

struct Namespace : NamespaceDecl {
  std::optional<intrinsics::Namespace> builtins;
  /// Of its qualified name.
  uint32_t nameBytes = 0;
};

struct Builtin : DeclOf<DeclKind::Builtin> {
  enum class Form : uint8_t { Function, Heap, Object, Vector, Matrix, Subobject, Unsupported };
  Form form = Form::Function;
  /// The function, or the `SubobjectKind`.
  uint32_t value = 0;
  const intrinsics::ObjectInfo *object = nullptr;
  llvm::StringRef reason;
};

inline bool isBuiltin(const Binding *found, Builtin::Form form) {
  return found && llvm::isa<Builtin>(found->decl) && llvm::cast<Builtin>(found->decl)->form == form;
}

struct TemplateParam {
  Identifier *ident = nullptr;
  Loc loc;
  /// The type of a value parameter. Null for a type parameter.
  const Token *typeTokens = nullptr;
  const Token *defaultTokens = nullptr;
  bool isTemplate = false;
};

/// One written declaration of a template.
struct TemplateSource {
  llvm::ArrayRef<TemplateParam> params;
  Environment environment;
  /// What is parsed for each instance. Null if there is no such declaration.
  const Token *tokens = nullptr;
  /// The `<` after the name of a partial specialisation.
  const Token *argumentTokens = nullptr;
  llvm::ArrayRef<Attr> attrs;
  bool isClass = false;
};

/// A template is kept as tokens, and parsed again for each instance with its parameters bound. Only its
/// signature is parsed ahead, with `Dependent` types for the parameters, to deduce arguments from.
struct Template : DeclOf<DeclKind::Template> {
  /// `StandIn` is a template template parameter that has no argument yet.
  enum class Form : uint8_t { Struct, Function, Alias, Variable, OutOfLineMember, StandIn };
  Form form = Form::Struct;
  /// Its position among all templates.
  uint32_t index = 0;
  /// Of a function template that the source declares outside any struct: its position among those.
  std::optional<uint32_t> ordinal;
  TemplateSource declaration, definition;
  /// The parameter types of a function, or the arguments of a partial specialisation.
  llvm::ArrayRef<TemplateArg> pattern;
  /// The result type of a function, and its tokens if that is not deducible: they tell overloads apart.
  const Type *resultPattern = nullptr;
  llvm::ArrayRef<Token> resultTokens;
  std::optional<uint32_t> intrinsic;
  bool isConstMethod = false;
  bool isOutOfLine = false;
  /// A body has been made from its definition.
  bool isUsed = false;
  /// Stands for it as the argument of another template.
  const Type *nameType = nullptr;

  // Lists, linked by `next`.
  Template *partials = nullptr;
  Template *outOfLineMembers = nullptr;
  Template *next = nullptr;
  Record *instances = nullptr;
};

/// A function or a function template.
inline bool isOverloadable(const Decl *decl) {
  const auto *pattern = llvm::dyn_cast<Template>(decl);
  return llvm::isa<FunctionDecl>(decl) || (pattern && pattern->form == Template::Form::Function);
}

/// Built-in names have no location, and give way to a user's declaration.
inline bool isPredeclared(const Decl *decl) { return !decl->loc.valid(); }
inline bool isMember(const Decl *decl) { return llvm::isa_and_nonnull<StructDecl>(decl->parent); }

/// A name as the parser read it: `a`, `n::a` or `n::t<int>::a<3>`.
struct Name {
  Identifier *ident = nullptr;
  Loc loc;
  bool isQualified = false;
  bool hasArgs = false;
  bool isType = false;
  /// It depends on a template parameter, or an error in it has been reported: say no more about it.
  bool isUnknowable = false;
  Binding *found = nullptr;
  /// If `isType`. Null if that is in error.
  const Type *type = nullptr;
  /// The namespace, struct or enum before the last `::`.
  const Decl *qualifier = nullptr;
  const Type *dependentQualifier = nullptr;
  llvm::ArrayRef<TemplateArg> args;
};

/// The outermost form of an expression as it was written, which folding and conversions hide in the tree.
struct Written {
  /// `Binary` includes assignments and the comma.
  enum class Form : uint8_t {
    Other,
    Name,
    Member,
    Subscript,
    Call,
    Cast,
    Prefix,
    Postfix,
    Binary,
    Conditional
  };
  Form form = Form::Other;
  bool isParenthesized = false;
  /// Its operator.
  lex::Tok op = lex::Tok::Eof;
  bool isCastToConst = false;
  Loc loc;
};

/// One declarator with the specifiers before it.
struct Declaration {
  Identifier *ident = nullptr;
  Loc loc;
  Modifiers modifiers;
  /// Null if it is in error, or `auto`.
  const Type *type = nullptr;
  const TypedefDecl *writtenAs = nullptr;
  bool isAuto = false;
  bool isConst = false;
  llvm::ArrayRef<Attr> attrs;
  const Annotations *annotations = &NoAnnotations;
  /// For a member that is defined outside of its struct or namespace.
  const Decl *qualifier = nullptr;

  llvm::StringRef name() const { return ident ? ident->name : ""; }
};

struct FunctionHeader : Declaration {
  llvm::SmallVector<VarDecl *, 8> params;
  bool isConstMethod = false;
  const Token *bodyTokens = nullptr;
};

/// `= value`, `= {...}` with its braces flattened, or `(values)`. A null value is in error.
struct Initializer {
  enum class Form : uint8_t { None, Value, List, Parenthesized };
  Form form = Form::None;
  Loc loc;
  llvm::SmallVector<const Expr *, 4> values;
};

/// How Sema has the parser read tokens that it skipped before. Sema sets up the scope.
class Replayer {
public:
  virtual const Type *replayType(const Token *tokens) = 0;
  virtual TemplateArg replayTemplateArgument(const Token *tokens) = 0;
  virtual llvm::ArrayRef<TemplateArg> replayTemplateArguments(const Token *tokens) = 0;
  virtual bool replayFunctionHeader(const Token *tokens, FunctionHeader &header) = 0;
  virtual void replayFunctionBody(Function &function) = 0;
  /// From the base clause on.
  virtual void replayStructBody(Record &record, const Token *tokens) = 0;
  virtual bool replayVariable(const Token *tokens, Declaration &declaration, Initializer &initializer) = 0;
  virtual void replayDeclaration(const Token *tokens) = 0;
  /// Declares a built-in from its HLSL.
  virtual void parsePrelude(llvm::StringRef text) = 0;

protected:
  ~Replayer() = default;
};

} // namespace hlslc::sema
