// Declarations. Templates are instantiated by Sema: lowering meets only ordinary structs and functions.
#pragma once

#include "frontend/ast/attribute.h"
#include "frontend/ast/type.h"

#include <llvm/Support/Casting.h>

#include <optional>
#include <vector>

namespace hlslc::ir {
struct RootSignature;
} // namespace hlslc::ir

namespace hlslc::ast {

struct BlockStmt;
struct BufferDecl;
struct EnumeratorDecl;
struct TypedefDecl;

enum class DeclKind : uint8_t {
  Var,
  Field,
  Function,
  Struct,
  Enum,
  Enumerator,
  Typedef,
  Namespace,
  Buffer,
  Subobject,
  Template, ///< Private to Sema.
  Builtin,  ///< Private to Sema.
};

/// Keywords written before a declaration, as bits. Those that qualify its type are on the `Type`.
enum class Modifier : uint8_t {
  Static,
  Extern,
  Uniform,
  GroupShared,
  Shared,
  Volatile,
  Precise,
  Inline,
  Export,
  In, ///< Set on every parameter that is copied in, written or not.
  Out,
  Linear,
  Centroid,
  NoInterpolation,
  NoPerspective,
  Sample,
  Center,
  Point,
  Line,
  Triangle,
  LineAdj,
  TriangleAdj,
  Indices,
  Vertices,
  Primitives,
  Payload,
};

struct Modifiers {
  uint32_t bits = 0;

  bool has(Modifier modifier) const { return (bits >> unsigned(modifier)) & 1; }
  void add(Modifier modifier) { bits |= 1u << unsigned(modifier); }
  void remove(Modifier modifier) { bits &= ~(1u << unsigned(modifier)); }
};

/// `: register(t3, space1)`. Those for another profile, as in `register(vs, t0)`, are already dropped.
struct Register {
  Loc loc;
  char letter = 0; ///< Lower case: b, t, u, s, c or i. 0 for `register(space1)`.
  uint32_t number = 0;
  std::optional<uint32_t> space;
};

/// `: packoffset(c1.y)`.
struct PackOffset {
  Loc loc;
  uint32_t row = 0;
  uint32_t component = 0;
};

/// What follows the colons of a declaration.
struct Annotations {
  llvm::StringRef semantic; ///< As written, with its index. Empty if there is none.
  Loc semanticLoc;
  llvm::ArrayRef<Register> registers;
  std::optional<PackOffset> packOffset;
  bool hasPayloadAccess = false;
  /// The stages in `: read(...)` and `: write(...)`, as bits of `ir::PayloadStage`.
  uint8_t payloadReads = 0, payloadWrites = 0;
};
inline constexpr Annotations NoAnnotations;

struct Decl {
  explicit Decl(DeclKind kind) : kind(kind) {}

  DeclKind kind;
  Modifiers modifiers;
  Loc loc;
  /// Dense over all declarations, below `Context::declCount()`: an index for side tables.
  uint32_t id = 0;
  llvm::StringRef name;
  /// The enclosing namespace, struct, enum or function; null at file scope.
  const Decl *parent = nullptr;
  llvm::ArrayRef<Attr> attrs;
  const Annotations *annotations = &NoAnnotations;
  /// Of a variable, a field or a typedef: the typedef that its type was written as, if any.
  const TypedefDecl *writtenAs = nullptr;

  bool has(Modifier modifier) const { return modifiers.has(modifier); }
  const Attr *attr(AttrKind which) const { return findAttr(attrs, which); }
};

/// `Outer::Inner::name`.
std::string qualifiedName(const Decl &decl);

template <DeclKind Kind>
struct DeclOf : Decl {
  DeclOf() : Decl(Kind) {}
  static bool classof(const Decl *decl) { return decl->kind == Kind; }
};

enum class Storage : uint8_t {
  Local,
  Parameter,
  Static, ///< A static global, static local or static member.
  GroupShared,
  Uniform, ///< Any other global: a resource, a member of `buffer` or of $Globals, a push or specialisation
           ///< constant.
};

struct ConstantCache;

struct VarDecl : DeclOf<DeclKind::Var> {
  Storage storage = Storage::Local;
  /// Whether any expression names it, reachable or not.
  bool isReferenced = false;
  const Type *type = nullptr;
  /// Of `type`. For a parameter, its default argument.
  const Expr *init = nullptr;
  /// The cbuffer or tbuffer that it is declared in.
  const BufferDecl *buffer = nullptr;
  /// Where evaluation keeps its value: that of its `Context`. Null for a parameter.
  ConstantCache *constants = nullptr;
};

struct FieldDecl : DeclOf<DeclKind::Field> {
  const Type *type = nullptr;
  /// In `StructDecl::fields`.
  uint32_t index = 0;
  /// Among the leaves of its struct.
  uint64_t firstLeaf = 0;
  /// Set for a bitfield. An unnamed one has an empty name, may be 0 wide, and is no leaf.
  std::optional<uint32_t> bitWidth;
  /// Of a bitfield, in the integer that it shares with those before it. At 0 it starts a new one, of its
  /// type.
  uint32_t bitOffset = 0;
};

struct FunctionDecl : DeclOf<DeclKind::Function> {
  const Type *result = nullptr;
  /// Redeclarations share one `FunctionDecl`, whose parameters and annotations are those of the definition.
  llvm::ArrayRef<VarDecl *> params;
  /// Those of its first declaration, whose `const`s go into its mangled name.
  llvm::ArrayRef<VarDecl *> firstParams;
  /// Null if it is only declared.
  const BlockStmt *body = nullptr;
  /// Set for a method that is not static: it takes `this` by reference.
  const StructDecl *thisStruct = nullptr;
  bool isConstMethod = false;
  /// It comes from a template, or is a member of one.
  bool isInstantiation = false;
  /// Its body does not come with its struct or its template: it is defined outside the struct, or explicitly
  /// specialised or instantiated.
  bool isDefinedApart = false;
  llvm::ArrayRef<TemplateArg> templateArgs;
  /// Parsed from its attribute, for the entry point and for the functions of a library.
  const ir::RootSignature *rootSignature = nullptr;
};

struct StructDecl : DeclOf<DeclKind::Struct> {
  const Type *type = nullptr;
  /// Laid out, and flattened, before the fields.
  const StructDecl *base = nullptr;
  /// Its own, without those of `base`.
  llvm::ArrayRef<FieldDecl *> fields;
  llvm::ArrayRef<TemplateArg> templateArgs;
  uint64_t leafCount = 0;
  /// How many structs and arrays nest here.
  uint32_t depth = 0;
  bool isComplete = false;
  bool isInterface = false;
  bool isClass = false;
  bool containsObject = false;
  bool containsLongVector = false;
};

struct EnumDecl : DeclOf<DeclKind::Enum> {
  const Type *type = nullptr;
  bool isScoped = false;
  /// Unless it is scoped or names its integer type, that type is the first of `int`, `uint` and `int64_t`
  /// that holds its enumerators.
  bool isFixed = false;
  int64_t least = 0, greatest = 0;
  const EnumeratorDecl *lastEnumerator = nullptr;
};

/// An enum that was not given a type has a sign bit only if an enumerator needs one.
inline bool isSignedBitField(const Type *type) {
  if (type->isEnum() && !type->enumDecl->isFixed)
    return type->enumDecl->least < 0;
  return !isUnsigned(type->scalar) && type->scalar != ScalarKind::Bool;
}

/// An enumerator, or the value bound to a template parameter. Uses of it become `ConstantExpr`.
struct EnumeratorDecl : DeclOf<DeclKind::Enumerator> {
  const Type *type = nullptr;
  int64_t value = 0;
  /// Between the braces of an enum whose type is not yet known: that of its initialiser, or of the one
  /// before.
  ScalarKind ownKind = ScalarKind::Int;
  const EnumeratorDecl *previous = nullptr; ///< In its enum.
};

struct TypedefDecl : DeclOf<DeclKind::Typedef> {
  const Type *type = nullptr;
};

struct NamespaceDecl : DeclOf<DeclKind::Namespace> {};

/// A `cbuffer` or `tbuffer`. One nested in another is a buffer of its own.
struct BufferDecl : DeclOf<DeclKind::Buffer> {
  bool isTextureBuffer = false;
  /// Its variables that are not static, resources included. They are in `TranslationUnit::globals` too.
  llvm::ArrayRef<VarDecl *> members;
};

enum class SubobjectKind : uint8_t {
  StateObjectConfig,             ///< integers: flags.
  GlobalRootSignature,           ///< rootSignature; strings: its text.
  LocalRootSignature,            ///< rootSignature; strings: its text.
  SubobjectToExportsAssociation, ///< strings: the subobject, then each export.
  RaytracingShaderConfig,        ///< integers: payload size, attribute size.
  RaytracingPipelineConfig,      ///< integers: recursion depth.
  RaytracingPipelineConfig1,     ///< integers: recursion depth, flags.
  TriangleHitGroup,              ///< strings: any hit, closest hit.
  ProceduralPrimitiveHitGroup,   ///< strings: any hit, closest hit, intersection.
};

struct SubobjectDecl : DeclOf<DeclKind::Subobject> {
  SubobjectKind subobjectKind = SubobjectKind::StateObjectConfig;
  llvm::ArrayRef<llvm::StringRef> strings;
  llvm::ArrayRef<uint32_t> integers;
  const ir::RootSignature *rootSignature = nullptr;
};

/// Flat lists in source order, through namespaces and structs.
struct TranslationUnit {
  /// Every `BufferDecl`, and every `VarDecl` but parameters and locals (static locals are not here).
  std::vector<const Decl *> globals;
  /// Methods and instantiations included.
  std::vector<const FunctionDecl *> functions;
  std::vector<const SubobjectDecl *> subobjects;
  /// Each mention of an alias that has attributes. A type does not know the name that it was given by.
  std::vector<const TypedefDecl *> attributedAliases;
};

} // namespace hlslc::ast
