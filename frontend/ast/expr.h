// Typed expressions, with every conversion explicit. An lvalue where a value is needed is read: there is no
// node for that. Types that must match do so up to qualifiers (`sameType`).
#pragma once

#include "frontend/ast/decl.h"

namespace hlslc::ast {

enum class ExprKind : uint8_t {
  Constant,
  String,
  VarRef,
  This,
  Member,
  Index,
  Swizzle,
  Cast,
  Construct,
  Unary,
  Binary,
  Logical,
  Conditional,
  Comma,
  Assign,
  CompoundAssign,
  Call,
  BuiltinCall,
  OutArg,
  Opaque,
};

struct Expr {
  explicit Expr(ExprKind kind) : kind(kind) {}

  ExprKind kind;
  /// It names storage. A member, element or swizzle of a value that is no lvalue is none either.
  bool isLValue = false;
  /// The longest chain of nodes below this one, which Sema bounds.
  uint16_t height = 0;
  Loc loc;
  const Type *type = nullptr;
};

template <ExprKind Kind>
struct ExprOf : Expr {
  ExprOf() : Expr(Kind) {}
  static bool classof(const Expr *expr) { return expr->kind == Kind; }
};

/// One scalar. Integers are sign- or zero-extended by their kind, a bool is 0 or 1, and a float is already
/// rounded to its kind.
union ScalarValue {
  int64_t integer;
  double real;
};

/// A numeric constant. Every component of a vector or matrix type has the same value.
struct ConstantExpr : ExprOf<ExprKind::Constant> {
  ScalarValue value{};
};

/// Only in attributes, subobjects, `string` variables and `printf`.
struct StringExpr : ExprOf<ExprKind::String> {
  llvm::StringRef text;
  /// The adjacent literals that it was joined from.
  llvm::ArrayRef<lex::Token> pieces;
};

struct VarRefExpr : ExprOf<ExprKind::VarRef> {
  const VarDecl *var = nullptr;
};

struct ThisExpr : ExprOf<ExprKind::This> {};

/// `base` has the very struct that declares `field`: an inherited field is reached through
/// `CastKind::ToBase`.
struct MemberExpr : ExprOf<ExprKind::Member> {
  const Expr *base = nullptr;
  const FieldDecl *field = nullptr;
};

/// An element of an array, a component of a vector or a row of a matrix. `index` is an integer scalar.
struct IndexExpr : ExprOf<ExprKind::Index> {
  const Expr *base = nullptr;
  const Expr *index = nullptr;
};

/// Picks `type->components()` components of a scalar, vector or matrix, which are numbered row by row on both
/// sides. This is `v.zyx` and `m._m01`, and also every splat, truncation and change of shape.
struct SwizzleExpr : ExprOf<ExprKind::Swizzle> {
  const Expr *base = nullptr;
  llvm::ArrayRef<uint16_t> indices;
};

enum class CastKind : uint8_t {
  Convert, ///< Numeric, of one shape: each component is converted. The kinds may be equal.
  /// The first leaves of the operand, each converted; a one-component operand fills every leaf. To or from
  /// one leaf, bitfields count as the integer that they share.
  Flat,
  ToBase,         ///< A struct to one of its bases. An lvalue if the operand is.
  BufferContents, ///< `ConstantBuffer<T>` or `TextureBuffer<T>` to a const lvalue of T.
  Object,         ///< To or from a built-in object, where `intrinsics` allows it and lowers it.
  ToVoid,
};

struct CastExpr : ExprOf<ExprKind::Cast> {
  CastKind castKind = CastKind::Convert;
  const Expr *operand = nullptr;
};

/// `float4(v.xy, 0, 1)` or a braced list. The operands, left to right, flatten to exactly the leaves of
/// `type` (matrices row by row), and each leaf is converted to its destination's kind. Nested braces are
/// gone.
/// `RayQuery<...>()` has no operands, and is a new query.
struct ConstructExpr : ExprOf<ExprKind::Construct> {
  llvm::ArrayRef<const Expr *> operands;
};

enum class UnaryOp : uint8_t { Negate, BitNot, LogicalNot };

/// The operand has the type of the result.
struct UnaryExpr : ExprOf<ExprKind::Unary> {
  UnaryOp op = UnaryOp::Negate;
  const Expr *operand = nullptr;
};

enum class BinaryOp : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  LogicalAnd,
  LogicalOr,
};
inline bool isComparison(BinaryOp op) { return op >= BinaryOp::Less && op <= BinaryOp::NotEqual; }

/// Component-wise, and both sides are evaluated. They have one type, for shifts too, which is the result's
/// but for comparisons. Bools appear only in the logical operators.
struct BinaryExpr : ExprOf<ExprKind::Binary> {
  BinaryOp op = BinaryOp::Add;
  const Expr *lhs = nullptr;
  const Expr *rhs = nullptr;
};

/// Short-circuit `&&` or `||` on scalar bools, from HLSL 2021.
struct LogicalExpr : ExprOf<ExprKind::Logical> {
  bool isAnd = false;
  const Expr *lhs = nullptr;
  const Expr *rhs = nullptr;
};

/// With `shortCircuits`, one arm is evaluated. Otherwise both are, and `condition` is a scalar bool or has
/// the shape of the result.
struct ConditionalExpr : ExprOf<ExprKind::Conditional> {
  bool shortCircuits = false;
  const Expr *condition = nullptr;
  const Expr *whenTrue = nullptr;
  const Expr *whenFalse = nullptr;
};

struct CommaExpr : ExprOf<ExprKind::Comma> {
  const Expr *lhs = nullptr;
  const Expr *rhs = nullptr;
};

/// `value` is evaluated first. Yields the value; or `target`, as an lvalue, where the result is changed
/// again.
struct AssignExpr : ExprOf<ExprKind::Assign> {
  const Expr *target = nullptr;
  const Expr *value = nullptr;
};

/// `target op= value`, `++` and `--`. `value` has the shape of `target` and the kind that `op` computes in,
/// and is evaluated first; `target` is converted to that kind, and the result back. An lvalue as `AssignExpr`
/// is.
struct CompoundAssignExpr : ExprOf<ExprKind::CompoundAssign> {
  BinaryOp op = BinaryOp::Add;
  bool yieldsOldValue = false;
  const Expr *target = nullptr;
  const Expr *value = nullptr;
};

/// One argument for each parameter, of its type. That of an `out` or `inout` parameter is an lvalue, or an
/// `OutArgExpr` if the types differ; that of a `groupshared` or `vk::ext_reference` parameter is an lvalue.
struct CallExpr : ExprOf<ExprKind::Call> {
  const FunctionDecl *callee = nullptr;
  /// Of type `callee->thisStruct`, lvalue or not. Null if there is none.
  const Expr *object = nullptr;
  llvm::ArrayRef<const Expr *> args;
};

/// A built-in function, method or subscript, as `intrinsics` resolved it. Arguments are as in `CallExpr`.
/// `buffer[i]` is an lvalue.
struct BuiltinCallExpr : ExprOf<ExprKind::BuiltinCall> {
  uint32_t intrinsic = 0;
  const Expr *object = nullptr;
  llvm::ArrayRef<const Expr *> args;
  llvm::ArrayRef<TemplateArg> templateArgs;
};

/// Stands for the value being copied, inside the conversions of an `OutArgExpr`.
struct OpaqueExpr : ExprOf<ExprKind::Opaque> {};

/// An `out` or `inout` argument that needs converting. `type` is the parameter's.
struct OutArgExpr : ExprOf<ExprKind::OutArg> {
  const Expr *target = nullptr;
  /// From the value of `target` to `type`. Null for `out`.
  const Expr *copyIn = nullptr;
  /// From the final value of the parameter to the type of `target`.
  const Expr *copyOut = nullptr;
};

} // namespace hlslc::ast
