#include "frontend/ast/constant.h"

#include "frontend/ast/leaves.h"
#include "ir/evaluate/scalar_arithmetic.h"

#include <llvm/ADT/APFloat.h>

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace hlslc::ast {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using Leaves = llvm::SmallVector<ScalarValue, 4>;

/// Minimum-precision kinds may be computed in 32 bits, and are here.
unsigned foldedWidth(ScalarKind kind) { return isMinPrecision(kind) ? 32 : bitWidth(kind); }

ScalarValue wrap(uint64_t bits, ScalarKind kind) {
  unsigned width = foldedWidth(kind);
  if (isUnsigned(kind) || kind == ScalarKind::Bool)
    return {.integer = int64_t(bits & llvm::maskTrailingOnes<uint64_t>(width))};
  return {.integer = llvm::SignExtend64(bits, width)};
}

ScalarValue round(double value, ScalarKind kind) {
  if (foldedWidth(kind) == 64)
    return {.real = value};
  if (foldedWidth(kind) == 32)
    return {.real = float(value)};
  llvm::APFloat half(value);
  bool inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return {.real = half.convertToDouble()};
}

/// The IR's kind that computes as the integer or bool `kind` does here.
ir::ScalarKind foldedInteger(ScalarKind kind) {
  unsigned width = foldedWidth(kind);
  if (isUnsigned(kind) || kind == ScalarKind::Bool)
    return ir::unsignedKind(width);
  return width == 16 ? ir::ScalarKind::I16 : width == 32 ? ir::ScalarKind::I32 : ir::ScalarKind::I64;
}

/// What the leaf holds once `value` is stored in it.
ScalarValue storedIn(const LeafCursor &leaf, ScalarValue value, ScalarKind from) {
  value = convertScalar(value, from, leaf.type()->scalar);
  const FieldDecl *field = leaf.bitField();
  if (!field)
    return value;
  uint64_t bits = uint64_t(value.integer) & llvm::maskTrailingOnes<uint64_t>(*field->bitWidth);
  return wrap(isSignedBitField(field->type) ? llvm::SignExtend64(bits, *field->bitWidth) : bits,
              field->type->scalar);
}

class Evaluator {
public:
  /// Sets `out`, which is empty, to the leaves of `expr`.
  bool evaluate(const Expr *expr, Leaves &out) {
    uint64_t cost = leafCount(expr->type);
    if (depth == Meter::MaxDepth || containsObject(expr->type) || !afford(cost + 1))
      return false;
    ++depth;
    bool isConstant = dispatch(expr, out);
    --depth;
    return isConstant;
  }

private:
  /// What takes more leaves than this is left to run time.
  static constexpr uint64_t MaxLeaves = 1 << 23;

  /// Evaluation is optional, so it keeps to the first half of the meter.
  bool afford(uint64_t leaves) {
    if (!meter)
      return leaves <= MaxLeaves && (leavesMade += leaves) <= MaxLeaves;
    uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(leaves, 2 * sizeof(ScalarValue));
    return bytes < meter->bytesLeft() && meter->bytesLeft() - bytes > Meter::MaxBytes / 2 &&
           meter->spend(bytes);
  }

  bool dispatch(const Expr *expr, Leaves &out) {
    switch (expr->kind) {
    case ExprKind::Constant:
      out.assign(expr->type->components(), cast<ConstantExpr>(expr)->value);
      return true;
    case ExprKind::VarRef: return slice(expr, 0, expr->type, out);
    case ExprKind::Member: return member(cast<MemberExpr>(expr), out);
    case ExprKind::Index: return element(cast<IndexExpr>(expr), out);
    case ExprKind::Swizzle: return swizzle(cast<SwizzleExpr>(expr), out);
    case ExprKind::Cast: return conversion(cast<CastExpr>(expr), out);
    case ExprKind::Construct: return flatten(cast<ConstructExpr>(expr)->operands, expr->type, out);
    case ExprKind::Unary: return unary(cast<UnaryExpr>(expr), out);
    case ExprKind::Binary: return binary(cast<BinaryExpr>(expr), out);
    case ExprKind::Logical: return logical(cast<LogicalExpr>(expr), out);
    case ExprKind::Conditional: return conditional(cast<ConditionalExpr>(expr), out);
    case ExprKind::String:
    case ExprKind::This:
    case ExprKind::Comma:
    case ExprKind::Assign:
    case ExprKind::CompoundAssign:
    case ExprKind::Call:
    case ExprKind::BuiltinCall:
    case ExprKind::OutArg:
    case ExprKind::Opaque: break;
    }
    return false;
  }

  /// Valid until the next evaluation.
  std::optional<llvm::ArrayRef<ScalarValue>> leavesOf(const VarDecl *var) {
    if (!var->init || !var->constants || !var->type || !var->type->isConst ||
        (var->storage != Storage::Local && var->storage != Storage::Static))
      return std::nullopt;
    // Sema has already folded the initialiser of a const scalar, if it can be folded.
    if (var->type->isScalar()) {
      const auto *constant = dyn_cast<ConstantExpr>(var->init);
      return constant ? std::optional(llvm::ArrayRef(constant->value)) : std::nullopt;
    }
    auto &variables = var->constants->leaves;
    llvm::SaveAndRestore charged(meter, &var->constants->meter);
    // An initialiser that uses its own variable finds the empty entry.
    if (Leaves values; variables.try_emplace(var).second && evaluate(var->init, values))
      variables[var].emplace(values.begin(), values.end());
    return variables[var];
  }

  /// The leaves of a `type` that start at leaf `first` of `base`.
  bool slice(const Expr *base, uint64_t first, const Type *type, Leaves &out) {
    Leaves computed;
    std::optional<llvm::ArrayRef<ScalarValue>> whole;
    if (const auto *reference = dyn_cast<VarRefExpr>(base))
      whole = leavesOf(reference->var);
    else if (evaluate(base, computed))
      whole = computed;
    if (whole)
      llvm::append_range(out, whole->slice(first, leafCount(type)));
    return whole.has_value();
  }

  bool member(const MemberExpr *expr, Leaves &out) {
    return slice(expr->base, expr->field->firstLeaf, expr->type, out);
  }

  bool element(const IndexExpr *expr, Leaves &out) {
    Leaves index;
    if (!evaluate(expr->index, index))
      return false;
    const Type *whole = expr->base->type;
    uint64_t count = whole->isArray() ? whole->count : whole->isMatrix() ? whole->rows : whole->columns;
    uint64_t position = index[0].integer;
    return position < count && slice(expr->base, position * leafCount(expr->type), expr->type, out);
  }

  bool swizzle(const SwizzleExpr *expr, Leaves &out) {
    Leaves base;
    if (!evaluate(expr->base, base))
      return false;
    for (unsigned i = 0; i < expr->type->components(); ++i)
      out.push_back(base[expr->indices[i]]);
    return true;
  }

  bool conversion(const CastExpr *expr, Leaves &out) {
    if (expr->castKind == CastKind::ToBase)
      return slice(expr->operand, 0, expr->type, out);
    if (expr->castKind != CastKind::Convert && expr->castKind != CastKind::Flat)
      return false;
    const Type *from = expr->operand->type;
    // Casts that see the integer which bitfields share are left to lowering.
    if (leafCount(expr->type) == 1 && LeafCursor(from).bitField())
      return false;
    if (!from->isNumeric() || from->components() != 1)
      return flatten(expr->operand, expr->type, out);
    Leaves value;
    if (!evaluate(expr->operand, value))
      return false;
    for (LeafCursor to(expr->type); !to.atEnd(); to.advance()) {
      if (to.bitField() && value[0].integer != 0)
        return false;
      out.push_back(convertScalar(value[0], from->scalar, to.type()->scalar));
    }
    return true;
  }

  bool flatten(llvm::ArrayRef<const Expr *> operands, const Type *type, Leaves &out) {
    LeafCursor to(type);
    for (const Expr *operand : operands) {
      Leaves values;
      if (!evaluate(operand, values))
        return false;
      LeafCursor from(operand->type);
      for (size_t i = 0; i < values.size() && !to.atEnd(); ++i, from.advance(), to.advance())
        out.push_back(storedIn(to, values[i], from.type()->scalar));
    }
    return true;
  }

  bool unary(const UnaryExpr *expr, Leaves &out) {
    if (!evaluate(expr->operand, out))
      return false;
    for (ScalarValue &value : out)
      value = foldUnary(expr->op, expr->type->scalar, value);
    return true;
  }

  bool binary(const BinaryExpr *expr, Leaves &out) {
    Leaves rhs;
    if (!evaluate(expr->rhs, rhs) || !evaluate(expr->lhs, out))
      return false;
    for (size_t i = 0; i < out.size(); ++i) {
      std::optional<ScalarValue> value = foldBinary(expr->op, expr->lhs->type->scalar, out[i], rhs[i]);
      if (!value)
        return false;
      out[i] = *value;
    }
    return true;
  }

  bool logical(const LogicalExpr *expr, Leaves &out) {
    if (!evaluate(expr->lhs, out))
      return false;
    if (bool(out[0].integer) != expr->isAnd)
      return true;
    out.clear();
    return evaluate(expr->rhs, out);
  }

  bool conditional(const ConditionalExpr *expr, Leaves &out) {
    Leaves condition, whenFalse;
    if (!evaluate(expr->condition, condition))
      return false;
    if (expr->shortCircuits)
      return evaluate(condition[0].integer ? expr->whenTrue : expr->whenFalse, out);
    if (!evaluate(expr->whenTrue, out) || !evaluate(expr->whenFalse, whenFalse))
      return false;
    for (size_t i = 0; i < out.size(); ++i)
      if (!condition[condition.size() == 1 ? 0 : i].integer)
        out[i] = whenFalse[i];
    return true;
  }

  /// Set within the initialiser of a variable, whose value is kept.
  Meter *meter = nullptr;
  uint64_t leavesMade = 0;
  unsigned depth = 0;
};

} // namespace

ScalarValue convertScalar(ScalarValue value, ScalarKind from, ScalarKind to) {
  if (to == ScalarKind::Bool)
    return {.integer = isFloat(from) ? value.real != 0 : value.integer != 0};
  if (isFloat(from))
    return isFloat(to) ? round(value.real, to) : wrap(ir::floatToInteger(value.real, foldedInteger(to)), to);
  if (!isFloat(to))
    return wrap(value.integer, to);
  // Going through double would round a 64-bit integer twice.
  if (foldedWidth(to) == 32)
    return {.real = isUnsigned(from) ? float(uint64_t(value.integer)) : float(value.integer)};
  return round(isUnsigned(from) ? double(uint64_t(value.integer)) : double(value.integer), to);
}

ir::Op opFor(BinaryOp op) {
  using enum BinaryOp;
  switch (op) {
  case Add: return ir::Op::Add;
  case Sub: return ir::Op::Sub;
  case Mul: return ir::Op::Mul;
  case Div: return ir::Op::Div;
  case Rem: return ir::Op::Rem;
  case Shl: return ir::Op::Shl;
  case Shr: return ir::Op::Shr;
  case LogicalAnd:
  case BitAnd: return ir::Op::And;
  case LogicalOr:
  case BitOr: return ir::Op::Or;
  case BitXor: return ir::Op::Xor;
  case Less: return ir::Op::Less;
  case Greater: return ir::Op::Greater;
  case LessEqual: return ir::Op::LessEqual;
  case GreaterEqual: return ir::Op::GreaterEqual;
  case Equal: return ir::Op::Equal;
  case NotEqual: break;
  }
  return ir::Op::NotEqual;
}

std::optional<ScalarValue> foldOp(ir::Op op, ScalarKind kind, ScalarValue a, ScalarValue b) {
  if (isFloat(kind)) {
    std::optional<double> real = ir::floatResult(op, a.real, b.real);
    return real ? std::optional(round(*real, kind)) : std::nullopt;
  }
  std::optional<uint64_t> bits = ir::integerResult(op, foldedInteger(kind), a.integer, b.integer);
  return bits ? std::optional(wrap(*bits, kind)) : std::nullopt;
}

ScalarValue foldUnary(UnaryOp op, ScalarKind kind, ScalarValue operand) {
  if (op == UnaryOp::LogicalNot)
    return {.integer = operand.integer == 0};
  return foldOp(op == UnaryOp::Negate ? ir::Op::Neg : ir::Op::Not, kind, operand, operand).value_or(operand);
}

std::optional<ScalarValue> foldBinary(BinaryOp op, ScalarKind kind, ScalarValue lhs, ScalarValue rhs) {
  if (!isFloat(kind) && (op == BinaryOp::Div || op == BinaryOp::Rem) && rhs.integer == 0)
    return std::nullopt;
  std::optional<ScalarValue> result = foldOp(opFor(op), kind, lhs, rhs);
  return result && isComparison(op) ? convertScalar(*result, kind, ScalarKind::Bool) : result;
}

bool evaluate(const Expr *expr, llvm::SmallVectorImpl<ScalarValue> &leaves) {
  Leaves values;
  if (!Evaluator().evaluate(expr, values))
    return false;
  leaves.append(values);
  return true;
}

std::optional<int64_t> evaluateInteger(const Expr *expr) {
  Leaves values;
  if (!expr->type->isNumeric() || expr->type->components() != 1 || !Evaluator().evaluate(expr, values))
    return std::nullopt;
  return convertScalar(values[0], expr->type->scalar, ScalarKind::Int64).integer;
}

} // namespace hlslc::ast
