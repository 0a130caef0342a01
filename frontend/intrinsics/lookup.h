// The names that HLSL predeclares. Nothing is built ahead: Sema asks when a name is first mentioned.
#pragma once

#include "frontend/ast/context.h"

#include <optional>
#include <string>
#include <vector>

namespace hlslc::intrinsics {

enum class Namespace : uint8_t { Global, Vk, Dx, HitObject };

struct Name {
  enum class Kind : uint8_t {
    None,
    Function,    ///< `value` is for `resolveFunction`.
    Heap,        ///< A descriptor heap: `heap[i]` is a call of the function `value` with the argument `i`.
    Object,      ///< `object` is for `makeObjectType`.
    Constant,    ///< `value` is a `uint`.
    Declaration, ///< `text` is the HLSL that declares the name: a struct or a typedef.
    Unsupported, ///< `text` says why it is refused; it follows the quoted name.
  };
  Kind kind = Kind::None;
  uint32_t value = 0;
  const ObjectInfo *object = nullptr;
  llvm::StringRef text;
};

Name lookup(Namespace scope, llvm::StringRef name, const lex::LanguageOptions &options);

/// Whether what came with shader model 6.`minor` may be used: the profile has it, or the target ignores that.
bool hasShaderModel(const lex::LanguageOptions &options, unsigned minor);

/// Every built-in name, methods included, for suggestions. Those of a namespace have its prefix.
std::vector<llvm::StringRef> predeclaredNames();

/// Why a type or a call is refused.
struct Failure {
  std::string message;
  /// The argument or template argument at fault, if it is one.
  std::optional<unsigned> argument;
};

enum class ObjectKind : uint8_t {
  Typed, ///< Textures and typed buffers of every access, and `vk::SampledTexture*`.
  Structured,
  AppendStructured,
  ConsumeStructured,
  ByteAddress,
  ConstantBuffer,
  TextureBuffer,
  Feedback,
  SubpassInput,
  AccelerationStructure,
  Sampler,
  ComparisonSampler, ///< The last kind that is a resource.
  HeapResource,      ///< `ResourceDescriptorHeap[i]`, until a conversion gives it a type.
  HeapSampler,
  InputPatch, ///< <T, count>
  OutputPatch,
  PointStream, ///< <T>
  LineStream,
  TriangleStream,
  RayQuery, ///< <ray flags, query flags>
  HitObject,
  Node,             ///< Of a work graph; <record>, unless it is empty.
  BufferPointer,    ///< <T, alignment>; an alignment of 0 stands for that of T.
  SpirvType,        ///< <opcode, size, alignment, operands...>
  SpirvOpaqueType,  ///< <opcode, operands...>
  IntegralConstant, ///< <T, value>, an operand of a SPIR-V type.
  Literal,          ///< <integral_constant>, an operand of a SPIR-V type.
  ExtResultId,      ///< <T>
  ExtType,          ///< <id>
};

constexpr bool isStream(ObjectKind kind) {
  return kind == ObjectKind::PointStream || kind == ObjectKind::LineStream ||
         kind == ObjectKind::TriangleStream;
}
constexpr bool isPatch(ObjectKind kind) {
  return kind == ObjectKind::InputPatch || kind == ObjectKind::OutputPatch;
}

ObjectKind objectKind(const ast::Type *object);
inline bool isObject(const ast::Type *type, ObjectKind kind) {
  return type->isObject() && objectKind(type) == kind;
}
inline bool isResource(const ast::Type *type) {
  return type->isObject() && objectKind(type) <= ObjectKind::ComparisonSampler;
}
/// Whether it is a geometry shader's output stream.
inline bool isStream(const ast::Type *type) { return type->isObject() && isStream(objectKind(type)); }
inline bool isPatch(const ast::Type *type) { return type->isObject() && isPatch(objectKind(type)); }
/// The name of every resource type; those of `vk::` have that prefix.
std::vector<llvm::StringRef> resourceTypeNames();
/// Whether it is an unordered access view, and so may be `globallycoherent`.
bool isWritableResource(const ast::Type *type);
/// Whether an object is plain data, which a buffer may hold: a buffer pointer or a SPIR-V type.
bool isDataObject(const ast::Type *type);
/// `T` of a `ConstantBuffer<T>` or a `TextureBuffer<T>`, and otherwise null.
const ast::Type *bufferContents(const ast::Type *type);

/// Whether `<...>` may follow the name.
bool isTemplate(const ObjectInfo *object);
/// Checks the arguments, none of which is dependent, and fills in defaults. Null on failure.
const ast::Type *makeObjectType(ast::Context &context, const ObjectInfo *object,
                                llvm::ArrayRef<ast::TemplateArg> args, Failure &failure);
/// `patch.Length`, a `uint`.
std::optional<uint32_t> constantMember(const ast::Type *object, llvm::StringRef name);

enum class ObjectConversion : uint8_t {
  None,
  Retype,   ///< Implicit: give the `BuiltinCallExpr` of a descriptor heap the target type.
  Explicit, ///< `CastKind::Object`, in a cast or a constructor. A numeric operand is first made `uint64_t`.
};
/// For two different types, of which at least one is an object.
ObjectConversion objectConversion(const ast::Type *from, const ast::Type *to);

} // namespace hlslc::intrinsics
