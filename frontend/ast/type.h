// HLSL types. A `Context` interns them, so two types are the same when their `canonical` pointers are equal.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace hlslc::intrinsics {
/// A row of the table of built-in object types. Opaque to the AST.
struct ObjectInfo;
} // namespace hlslc::intrinsics

namespace hlslc::ast {

struct EnumDecl;
struct StructDecl;
struct Type;

/// `Half` is `half` without -enable-16bit-types: a 32-bit float that overloads apart from `float`. With the
/// flag, `half` and the min-precision names are `Float16`, `Int16` and `UInt16`. The packed kinds are 32-bit
/// unsigned. The literal kinds exist only until context fixes them: no expression that reaches lowering has
/// one.
enum class ScalarKind : uint8_t {
  Bool,
  LiteralInt,
  Min12Int,
  Min16Int,
  Min16UInt,
  Int16,
  UInt16,
  Int,
  UInt,
  Int64,
  UInt64,
  Int8Packed,
  UInt8Packed,
  LiteralFloat,
  Min10Float,
  Min16Float,
  Float16,
  Half,
  Float,
  Double,
};
inline constexpr unsigned ScalarKindCount = unsigned(ScalarKind::Double) + 1;

inline bool isFloat(ScalarKind kind) { return kind >= ScalarKind::LiteralFloat; }
inline bool isInteger(ScalarKind kind) { return kind != ScalarKind::Bool && !isFloat(kind); }
inline bool isLiteral(ScalarKind kind) {
  return kind == ScalarKind::LiteralInt || kind == ScalarKind::LiteralFloat;
}
bool isUnsigned(ScalarKind kind);
bool isMinPrecision(ScalarKind kind);
/// Bits of precision: 1 for bool, 16 for `min16float`, 32 for `Half`, 64 for literals.
unsigned bitWidth(ScalarKind kind);
llvm::StringRef spelling(ScalarKind kind);
/// The usual arithmetic conversion: the kind in which `a + b` is computed.
ScalarKind commonKind(ScalarKind a, ScalarKind b);

enum class TypeKind : uint8_t {
  Void,
  Scalar, ///< Enums too, with `enumDecl` set and `scalar` their underlying kind.
  Vector,
  Matrix,
  Array,
  Struct,
  Object, ///< A built-in object: a resource, sampler, patch, stream, ray query, `vk::BufferPointer`...
  String,
  Dependent, ///< Only in the signature of a template. Never reaches lowering.
};

/// From shader model 6.9 a vector may be *long*: wider than a matrix, a swizzle or a texel can be.
inline constexpr unsigned MaxShortWidth = 4, MaxVectorWidth = 1024;

/// `Default` leaves it to -Zpr; ask `Context::isRowMajor`.
enum class Orientation : uint8_t { Default, RowMajor, ColumnMajor };
enum class Norm : uint8_t { None, SNorm, UNorm };

/// An argument of a built-in object or of a template: a type, or an integer with its type.
struct TemplateArg {
  const Type *type = nullptr;
  int64_t value = 0;
  bool isValue = false;

  static TemplateArg ofType(const Type *type) { return {type, 0, false}; }
  static TemplateArg ofValue(const Type *type, int64_t value) { return {type, value, true}; }
  bool operator==(const TemplateArg &) const = default;
};

struct Type {
  TypeKind kind = TypeKind::Void;
  /// Of a scalar, vector or matrix. A scalar is 1 x 1, and a vector 1 x N.
  ScalarKind scalar = ScalarKind::Bool;
  uint8_t rows = 1;
  uint16_t columns = 1;

  // Qualifiers. On an array they are found on the innermost element, and `isConst` on every level.
  Orientation orientation = Orientation::Default;
  Norm norm = Norm::None;
  bool isConst = false;
  bool isGloballyCoherent = false;
  bool isReorderCoherent = false;
  /// From `decltype` of an lvalue. Templates tell it from the plain type; nothing else does.
  bool isReference = false;
  /// The minimum-precision kind that was written, if `scalar` stands in for it. Functions overload on it.
  std::optional<ScalarKind> promotedFrom;

  /// Of an array; 0 for `[]`.
  uint32_t count = 0;
  /// How many arrays and object arguments nest here.
  uint32_t depth = 0;
  /// This type without qualifiers at any depth.
  const Type *canonical = nullptr;
  const Type *element = nullptr;
  const StructDecl *structDecl = nullptr;
  const EnumDecl *enumDecl = nullptr;
  const intrinsics::ObjectInfo *object = nullptr;
  llvm::StringRef objectName;
  /// Of an object, with defaults filled in.
  llvm::ArrayRef<TemplateArg> args;

  bool isVoid() const { return kind == TypeKind::Void; }
  bool isScalar() const { return kind == TypeKind::Scalar; }
  bool isVector() const { return kind == TypeKind::Vector; }
  bool isLongVector() const { return isVector() && columns > MaxShortWidth; }
  bool isMatrix() const { return kind == TypeKind::Matrix; }
  bool isArray() const { return kind == TypeKind::Array; }
  bool isStruct() const { return kind == TypeKind::Struct; }
  bool isObject() const { return kind == TypeKind::Object; }
  bool isString() const { return kind == TypeKind::String; }
  bool isDependent() const { return kind == TypeKind::Dependent; }
  bool isEnum() const { return enumDecl != nullptr; }
  /// A scalar, vector or matrix.
  bool isNumeric() const { return kind >= TypeKind::Scalar && kind <= TypeKind::Matrix; }
  bool isLiteral() const { return isNumeric() && ast::isLiteral(scalar); }
  bool isUnsizedArray() const { return isArray() && count == 0; }
  /// Of a numeric type.
  unsigned components() const { return unsigned(rows) * columns; }
  /// This type with every level of array removed.
  const Type *innermost() const {
    const Type *type = this;
    while (type->isArray())
      type = type->element;
    return type;
  }
};

inline bool sameType(const Type *a, const Type *b) { return a->canonical == b->canonical; }

/// How many scalars and objects the type flattens to; a bitfield is one. Saturates, and never overflows.
uint64_t leafCount(const Type *type);
bool containsObject(const Type *type);
bool containsLongVector(const Type *type);
/// The error for a `type` that contains one where `holder`, such as "a constant buffer", cannot.
std::string longVectorFault(const Type *type, llvm::StringRef holder);
/// The type as a user writes it, for messages.
std::string toString(const Type *type);

} // namespace hlslc::ast
