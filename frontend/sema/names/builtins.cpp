#include "frontend/sema/names/builtins.h"

#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/names/scopes.h"

namespace hlslc::sema {
namespace {

struct ScalarName {
  llvm::StringLiteral name;
  ScalarKind kind;
  /// With -enable-16bit-types.
  ScalarKind native;
  bool needsNative = false;
};

using enum ScalarKind;
constexpr ScalarName ScalarNames[] = {
    {"float", Float, Float},
    {"uint", UInt, UInt},
    {"int", Int, Int},
    {"bool", Bool, Bool},
    {"half", Half, Float16},
    {"double", Double, Double},
    {"dword", UInt, UInt},
    {"min16float", Min16Float, Float16},
    {"min16int", Min16Int, Int16},
    {"min16uint", Min16UInt, UInt16},
    {"min10float", Min10Float, Float16},
    {"min12int", Min12Int, Int16},
    {"float16_t", Float16, Float16, true},
    {"int16_t", Int16, Int16, true},
    {"uint16_t", UInt16, UInt16, true},
    {"float32_t", Float, Float},
    {"int32_t", Int, Int},
    {"uint32_t", UInt, UInt},
    {"float64_t", Double, Double},
    {"int64_t", Int64, Int64},
    {"uint64_t", UInt64, UInt64},
    {"int8_t4_packed", Int8Packed, Int8Packed},
    {"uint8_t4_packed", UInt8Packed, UInt8Packed},
};

constexpr llvm::StringLiteral SubobjectTypes[] = {
    "StateObjectConfig",           "GlobalRootSignature",
    "LocalRootSignature",          "SubobjectToExportsAssociation",
    "RaytracingShaderConfig",      "RaytracingPipelineConfig",
    "RaytracingPipelineConfig1",   "TriangleHitGroup",
    "ProceduralPrimitiveHitGroup",
};

constexpr llvm::StringLiteral EffectTypes[] = {
    "BlendState",     "ComputeShader", "DepthStencilState", "DepthStencilView", "DomainShader",
    "GeometryShader", "HullShader",    "PixelShader",       "RasterizerState",  "RenderTargetView",
    "Texture",        "VertexShader",  "pixelfragment",     "pixelshader",      "texture",
    "vertexfragment", "vertexshader",
};

constexpr llvm::StringLiteral StandardLibrary = R"(namespace std {
  template <typename A, typename B> struct is_same { static const bool value = false; };
  template <typename A> struct is_same<A, A> { static const bool value = true; };
})";

bool isDimension(char digit) { return digit >= '1' && digit <= '4'; }

/// `float`, `float4` or `float4x3`.
const Type *numericTypeNamed(Context &context, StringRef name, const ScalarName *&entry) {
  for (const ScalarName &candidate : ScalarNames) {
    StringRef shape = name;
    if (name[0] != candidate.name[0] || !shape.consume_front(candidate.name))
      continue;
    entry = &candidate;
    Type type{.kind = TypeKind::Scalar};
    if (shape.size() == 1 && isDimension(shape[0]))
      type = {.kind = TypeKind::Vector, .columns = uint8_t(shape[0] - '0')};
    else if (shape.size() == 3 && isDimension(shape[0]) && shape[1] == 'x' && isDimension(shape[2]))
      type = {.kind = TypeKind::Matrix, .rows = uint8_t(shape[0] - '0'), .columns = uint8_t(shape[2] - '0')};
    else if (!shape.empty())
      continue;
    type.scalar = context.options.native16BitTypes ? candidate.native
                  : candidate.kind == Min10Float   ? Min16Float
                  : candidate.kind == Min12Int     ? Min16Int
                                                   : candidate.kind;
    if (isMinPrecision(candidate.kind) && candidate.kind != type.scalar)
      type.promotedFrom = candidate.kind;
    return context.intern(type);
  }
  return nullptr;
}

Builtin *makeBuiltin(Context &context, Identifier *ident, Builtin::Form form) {
  auto *builtin = context.makeDecl<Builtin>(ident->name, {});
  builtin->form = form;
  return builtin;
}

Decl *makeAlias(Context &context, Identifier *ident, const Type *type) {
  auto *alias = context.makeDecl<TypedefDecl>(ident->name, {});
  alias->type = type;
  return alias;
}

} // namespace

std::vector<std::string> numericTypeNames() {
  std::vector<std::string> names;
  for (const ScalarName &scalar : ScalarNames) {
    names.push_back(scalar.name.str());
    for (char rows : {'1', '2', '3', '4'})
      for (const char *columns : {"", "x1", "x2", "x3", "x4"})
        names.push_back(scalar.name.str() + rows + columns);
  }
  return names;
}

Decl *Builtins::makeLanguageBuiltin(Identifier *ident) {
  StringRef name = ident->name;
  const ScalarName *scalar = nullptr;
  if (const Type *type = numericTypeNamed(context, name, scalar)) {
    if (!scalar->needsNative || options.native16BitTypes)
      return makeAlias(context, ident, type);
    Builtin *refused = makeBuiltin(context, ident, Builtin::Form::Unsupported);
    refused->reason = "needs the flag -enable-16bit-types";
    return refused;
  }
  if (name == "vector" || name == "matrix")
    return makeBuiltin(context, ident, name == "vector" ? Builtin::Form::Vector : Builtin::Form::Matrix);
  if (name == "string")
    return makeAlias(context, ident, context.stringType());
  if ((name == "vk" && options.target->vulkanFeatures) || name == "dx") {
    auto *space = context.makeDecl<Namespace>(name, {});
    space->builtins = name == "vk" ? intrinsics::Namespace::Vk : intrinsics::Namespace::Dx;
    return space;
  }
  if (const auto *kind = llvm::find(SubobjectTypes, name); kind != std::end(SubobjectTypes)) {
    Builtin *subobject = makeBuiltin(context, ident, Builtin::Form::Subobject);
    subobject->value = kind - SubobjectTypes;
    return subobject;
  }
  if (!llvm::is_contained(EffectTypes, name))
    return nullptr;
  auto *effect = context.makeDecl<Record>(name, {});
  effect->type = context.intern({.kind = TypeKind::Struct, .structDecl = effect});
  effect->isComplete = effect->isStarted = effect->isEffectObject = true;
  return effect;
}

Decl *Builtins::makeIntrinsicBuiltin(const intrinsics::Name &entry, Identifier *ident) {
  using Kind = intrinsics::Name::Kind;
  if (entry.kind == Kind::Constant) {
    auto *constant = context.makeDecl<EnumeratorDecl>(ident->name, {});
    constant->type = context.scalarType(ScalarKind::UInt);
    constant->value = entry.value;
    return constant;
  }
  Builtin *builtin = makeBuiltin(context, ident,
                                 entry.kind == Kind::Function ? Builtin::Form::Function
                                 : entry.kind == Kind::Heap   ? Builtin::Form::Heap
                                 : entry.kind == Kind::Object ? Builtin::Form::Object
                                                              : Builtin::Form::Unsupported);
  builtin->value = entry.value;
  builtin->object = entry.object;
  builtin->reason = entry.text;
  return builtin;
}

bool Builtins::declareBuiltin(const Namespace *owner, Identifier *ident) {
  intrinsics::Name entry =
      intrinsics::lookup(owner ? *owner->builtins : intrinsics::Namespace::Global, ident->name, options);
  if (!owner && ident->name == "std")
    entry = {.kind = intrinsics::Name::Kind::Declaration, .text = StandardLibrary};
  Decl *decl = nullptr;
  if (entry.kind == intrinsics::Name::Kind::None) {
    decl = owner ? nullptr : makeLanguageBuiltin(ident);
    if (!decl)
      return false;
  } else if (entry.kind != intrinsics::Name::Kind::Declaration) {
    decl = makeIntrinsicBuiltin(entry, ident);
  }
  Detour detour(scopes, mode);
  mode = {};
  scopes.turnTo({});
  scopes.enterQualifier(owner);
  if (decl) {
    scopes.bind(ident, decl);
  } else {
    // The declaration mentions its own name, which must not be declared again meanwhile.
    scopes.bind(ident, makeBuiltin(context, ident, Builtin::Form::Function));
    replayer.parsePrelude(entry.text);
  }
  return true;
}

std::optional<uint32_t> Builtins::intrinsicNamed(Identifier *ident) {
  const Decl *owner = scopes.currentOwner();
  if (owner && !isa<NamespaceDecl>(owner))
    return std::nullopt;
  const auto *space = static_cast<const Namespace *>(owner);
  intrinsics::Name entry = intrinsics::lookup(
      space && space->builtins ? *space->builtins : intrinsics::Namespace::Global, ident->name, options);
  return entry.kind == intrinsics::Name::Kind::Function ? std::optional(entry.value) : std::nullopt;
}

} // namespace hlslc::sema
