#include "frontend/sema/expressions/operators.h"

#include "frontend/ast/constant.h"
#include "frontend/sema/checks/dxc_differences.h"
#include "frontend/sema/expressions/calls.h"
#include "frontend/sema/expressions/conversion_rules.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {
namespace {

using lex::Tok;

constexpr lex::Warning AmbiguousShift{"ambig-lit-shift"};
/// DXC misses a vector, and code that a constant condition skips.
constexpr lex::Warning DivisionByZero{.name = "division-by-zero", .isOurOwn = true};

struct Operation {
  BinaryOp op;
  bool assigns = false;
};

Operation operationOf(Tok token) {
  switch (token) {
  case Tok::Plus: return {BinaryOp::Add};
  case Tok::Minus: return {BinaryOp::Sub};
  case Tok::Star: return {BinaryOp::Mul};
  case Tok::Slash: return {BinaryOp::Div};
  case Tok::Percent: return {BinaryOp::Rem};
  case Tok::LessLess: return {BinaryOp::Shl};
  case Tok::GreaterGreater: return {BinaryOp::Shr};
  case Tok::Amp: return {BinaryOp::BitAnd};
  case Tok::Pipe: return {BinaryOp::BitOr};
  case Tok::Caret: return {BinaryOp::BitXor};
  case Tok::Less: return {BinaryOp::Less};
  case Tok::Greater: return {BinaryOp::Greater};
  case Tok::LessEqual: return {BinaryOp::LessEqual};
  case Tok::GreaterEqual: return {BinaryOp::GreaterEqual};
  case Tok::EqualEqual: return {BinaryOp::Equal};
  case Tok::ExclaimEqual: return {BinaryOp::NotEqual};
  case Tok::AmpAmp: return {BinaryOp::LogicalAnd};
  case Tok::PlusEqual: return {BinaryOp::Add, true};
  case Tok::MinusEqual: return {BinaryOp::Sub, true};
  case Tok::StarEqual: return {BinaryOp::Mul, true};
  case Tok::SlashEqual: return {BinaryOp::Div, true};
  case Tok::PercentEqual: return {BinaryOp::Rem, true};
  case Tok::LessLessEqual: return {BinaryOp::Shl, true};
  case Tok::GreaterGreaterEqual: return {BinaryOp::Shr, true};
  case Tok::AmpEqual: return {BinaryOp::BitAnd, true};
  case Tok::PipeEqual: return {BinaryOp::BitOr, true};
  case Tok::CaretEqual: return {BinaryOp::BitXor, true};
  default: assert(token == Tok::PipePipe); return {BinaryOp::LogicalOr};
  }
}

bool isShift(BinaryOp op) { return op == BinaryOp::Shl || op == BinaryOp::Shr; }
bool needsIntegers(BinaryOp op) { return op >= BinaryOp::Shl && op <= BinaryOp::BitXor; }
bool isPacked(ScalarKind kind) { return kind == ScalarKind::Int8Packed || kind == ScalarKind::UInt8Packed; }

} // namespace

bool Operators::checkOperand(const Expr *operand, bool needsInteger, Loc loc) {
  const Type *type = operand->type;
  if (!type->isNumeric())
    report.error(report.rangeOf(operand, loc), "this operator works on numbers, and is given " + quote(type));
  else if (needsInteger && isFloat(type->scalar))
    report.error(report.rangeOf(operand, loc), "this operator works on the bits of integers, and is given " +
                                                   quote(type) + "; cast it, or use 'asuint'");
  else
    return true;
  return false;
}

const Expr *Operators::makeUnary(Tok op, const Expr *operand, Loc loc) {
  if (!operand)
    return nullptr;
  if (!operand->type->isNumeric())
    if (std::optional<const Expr *> call = calls.tryOperator(lex::spelling(op), operand, {}, loc))
      return *call;
  if (!checkOperand(operand, op == Tok::Tilde, loc))
    return nullptr;
  // The complement of some flags is flags of the same enum.
  if (const Type *flags = operand->type->canonical; flags->isEnum() && op != Tok::Exclaim)
    return conversions.convertKind(
        makeUnary(op, conversions.convertKind(operand, context.scalarType(flags->scalar)), loc), flags);
  ScalarKind kind = operand->type->scalar;
  kind = op == Tok::Exclaim ? ScalarKind::Bool : kind == ScalarKind::Bool ? ScalarKind::Int : kind;
  const Type *type = context.promotedLike(context.withScalar(operand->type, kind), operand->type);
  if (!(operand = conversions.convert(operand, type)))
    return nullptr;
  if (op == Tok::Plus)
    return operand->isLValue ? nodes.castNode(CastKind::Convert, operand, type) : operand;
  UnaryOp unary = op == Tok::Minus   ? UnaryOp::Negate
                  : op == Tok::Tilde ? UnaryOp::BitNot
                                     : UnaryOp::LogicalNot;
  if (const auto *constant = dyn_cast<ConstantExpr>(operand))
    return nodes.makeConstant(type, foldUnary(unary, kind, constant->value), loc);
  auto *node = nodes.makeExpr<UnaryExpr>(type, loc);
  node->op = unary;
  node->operand = nodes.adopt(node, operand);
  return node;
}

const Expr *Operators::makeIncrement(Tok op, const Expr *operand, bool isPostfix, Loc loc) {
  if (!operand || !checkOperand(operand, false, loc) || !requireModifiable(report, options, operand, loc))
    return nullptr;
  if (operand->type->isEnum() || operand->type->scalar == ScalarKind::Bool)
    return report.error(loc, quote(lex::spelling(op)) + " has no meaning for " + quote(operand->type) +
                                 "; assign the value that you want");
  auto *node =
      nodes.makeExpr<CompoundAssignExpr>(context.promotedLike(operand->type->canonical, operand->type), loc);
  node->op = op == Tok::PlusPlus ? BinaryOp::Add : BinaryOp::Sub;
  node->yieldsOldValue = isPostfix;
  node->target = nodes.adopt(node, operand);
  node->value = nodes.makeInteger(node->type, 1, loc);
  return node;
}

const Expr *Operators::makeBinary(Tok op, const Expr *lhs, const Expr *rhs, Loc loc) {
  if (!lhs || !rhs)
    return nullptr;
  if (op == Tok::Equal)
    return makeAssign(lhs, rhs, loc);
  if (!lhs->type->isNumeric())
    if (std::optional<const Expr *> call = calls.tryOperator(lex::spelling(op), lhs, rhs, loc))
      return *call;
  if (op == Tok::Comma) {
    auto *comma = nodes.makeExpr<CommaExpr>(rhs->type, loc);
    comma->lhs = nodes.adopt(comma, literals.discard(lhs));
    comma->rhs = nodes.adopt(comma, rhs);
    return comma;
  }
  Operation operation = operationOf(op);
  bool onIntegers = needsIntegers(operation.op);
  if (!checkOperand(lhs, onIntegers, loc) || !checkOperand(rhs, onIntegers, loc))
    return nullptr;
  if (operation.assigns)
    return makeCompoundAssign(operation.op, lhs, rhs, loc);
  if (operation.op == BinaryOp::LogicalAnd || operation.op == BinaryOp::LogicalOr)
    return makeLogical(operation.op, lhs, rhs, loc);
  return makeArithmetic(operation.op, lhs, rhs, loc);
}

const Expr *Operators::makeAssign(const Expr *target, const Expr *value, Loc loc) {
  // `(T)x = value` assigns to all of `x`, if it has as many leaves as T.
  if (const auto *view = dyn_cast<CastExpr>(target);
      view && view->castKind == CastKind::Flat && view->operand->isLValue &&
      leafCount(view->type) == leafCount(view->operand->type)) {
    value = conversions.makeCast(view->operand->type, conversions.convert(value, view->type, loc), loc);
    return value ? conversions.makeCast(view->type, makeAssign(view->operand, value, loc), loc) : nullptr;
  }
  if (!requireModifiable(report, options, target, loc))
    return nullptr;
  if (target->type->isUnsizedArray() || target->type->isString())
    return report.error(loc, "a variable of type " + quote(target->type) + " cannot be written to");
  conversions.warnOfBitfieldLoss(target, value);
  if (!(value = conversions.convert(value, target->type, loc)))
    return nullptr;
  auto *node = nodes.makeExpr<AssignExpr>(target->type, loc);
  node->target = nodes.adopt(node, target);
  node->value = nodes.adopt(node, value);
  return node;
}

std::optional<ScalarKind> Operators::computationKind(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  const Type *left = lhs->type, *right = rhs->type;
  ScalarKind kind = commonKind(operandKind(left, right), operandKind(right, left));
  if (isShift(op)) {
    kind = left->scalar;
    if (left->isLiteral() && !right->isLiteral()) {
      if (!isa<ConstantExpr>(rhs))
        report.warning(
            AmbiguousShift, loc,
            "this literal has no width of its own, and is shifted in 32 bits; say which you mean, as in "
            "'1u' or '1ull'");
      kind = right->scalar == ScalarKind::UInt ? ScalarKind::UInt : ScalarKind::Int;
    }
  }
  if (const auto *divisor = dyn_cast<ConstantExpr>(rhs); divisor && !isFloat(kind) && !mode.isSkipped &&
                                                         divisor->value.integer == 0 &&
                                                         (op == BinaryOp::Div || op == BinaryOp::Rem))
    report.warning(DivisionByZero, report.rangeOf(lhs, loc, rhs),
                   "this divides an integer by zero, and compilers and drivers disagree on the result");
  if (kind == ScalarKind::Bool)
    return ScalarKind::Int;
  if (isPacked(kind))
    return ScalarKind::UInt;
  if ((op == BinaryOp::Div || op == BinaryOp::Rem) && kind == ScalarKind::Min16Int) {
    report.error(loc, "'min16int' has no '/' or '%'; widen an operand to 'int'");
    return std::nullopt;
  }
  if (op == BinaryOp::Rem && kind == ScalarKind::Double) {
    report.error(loc, "'double' has no '%'; narrow the operands to 'float'");
    return std::nullopt;
  }
  return kind;
}

const Expr *Operators::makeCompoundAssign(BinaryOp op, const Expr *target, const Expr *value, Loc loc) {
  if (!requireModifiable(report, options, target, loc))
    return nullptr;
  if (target->type->scalar == ScalarKind::Bool && (op < BinaryOp::BitAnd || op > BinaryOp::BitXor))
    return report.error(loc, "a bool is changed only by '=', '&=', '|=' and '^='");
  std::optional<ScalarKind> kind = computationKind(op, target, value, loc);
  if (!kind)
    return nullptr;
  const Type *computed = context.withScalar(target->type, *kind);
  if (isShift(op))
    value = conversions.convertKind(value, context.withScalar(value->type, *kind));
  if (!(value = conversions.convert(value, computed, loc)))
    return nullptr;
  // The fraction of `n *= 0.5` is not lost: the product is a float.
  if (*kind != target->type->scalar &&
      !(isa<ConstantExpr>(value) && isFloat(*kind) && !isFloat(target->type->scalar)))
    conversions.warnOfLoss(value, target->type, loc);
  auto *node =
      nodes.makeExpr<CompoundAssignExpr>(context.promotedLike(target->type->canonical, target->type), loc);
  node->op = op;
  node->target = nodes.adopt(node, target);
  node->value = nodes.adopt(node, value);
  return node;
}

const Expr *Operators::binaryNode(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  if (!lhs || !rhs)
    return nullptr;
  const Type *type = isComparison(op) ? context.withScalar(lhs->type, ScalarKind::Bool)
                                      : context.promotedLike(lhs->type->canonical, lhs->type);
  const auto *left = dyn_cast<ConstantExpr>(lhs), *right = dyn_cast<ConstantExpr>(rhs);
  if (left && right)
    if (std::optional<ScalarValue> value = foldBinary(op, lhs->type->scalar, left->value, right->value))
      return nodes.makeConstant(type, *value, lhs->loc);
  if (isComparison(op) && lhs->type->isLiteral()) {
    const Type *settled = context.withScalar(type, commonKind(literals.settleLiteral(lhs)->type->scalar,
                                                              literals.settleLiteral(rhs)->type->scalar));
    lhs = conversions.convertKind(lhs, settled);
    rhs = conversions.convertKind(rhs, settled);
  }
  auto *node = nodes.makeExpr<BinaryExpr>(type, loc);
  node->op = op;
  node->lhs = nodes.adopt(node, lhs);
  node->rhs = nodes.adopt(node, rhs);
  return node;
}

const Expr *Operators::makeArithmetic(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  std::optional<ScalarKind> kind = computationKind(op, lhs, rhs, loc);
  if (!kind)
    return nullptr;
  if (lhs->type->isEnum() || rhs->type->isEnum())
    checkEnumsAgainstDxc(report, context, op, lhs, rhs, loc);
  const Type *shape = commonShape(lhs->type, rhs->type);
  shape = shape ? shape : lhs->type;
  const Type *type = context.withScalar(shape, *kind);
  if (shape->scalar != *kind)
    type = asComposed(context, type);
  // Two values of one enum give another, and may be scoped.
  if (lhs->type->isEnum() && sameType(lhs->type, rhs->type)) {
    const Expr *result =
        binaryNode(op, conversions.convertKind(lhs, type), conversions.convertKind(rhs, type), loc);
    return isComparison(op) ? result : conversions.convertKind(result, lhs->type->canonical);
  }
  type = isShift(op) ? conversions.promotedLikeOperands(type, {lhs})
                     : conversions.promotedLikeOperands(type, {lhs, rhs});
  if (isShift(op))
    rhs = conversions.convertKind(rhs, context.withScalar(rhs->type, *kind));
  rhs = conversions.convert(rhs, type);
  lhs = rhs ? conversions.convert(lhs, type) : nullptr;
  return binaryNode(op, conversions.withPromotionOf(lhs, type), rhs, loc);
}

const Expr *Operators::makeLogical(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  bool shortCircuits = options.version >= 2021;
  if (shortCircuits && (!lhs->type->isScalar() || !rhs->type->isScalar()))
    return report.error(report.rangeOf(lhs, loc, rhs),
                        Twine(op == BinaryOp::LogicalAnd ? "'&&'" : "'||'") +
                            " takes only scalars from HLSL 2021 on; to work on each component, call " +
                            (op == BinaryOp::LogicalAnd ? "'and'" : "'or'"));
  const Type *shape = commonShape(lhs->type, rhs->type);
  const Type *type = context.withScalar(shape ? shape : lhs->type, ScalarKind::Bool);
  lhs = conversions.convert(lhs, type);
  rhs = conversions.convert(rhs, type);
  if (!lhs || !rhs || !shortCircuits || (isa<ConstantExpr>(lhs) && isa<ConstantExpr>(rhs)))
    return binaryNode(op, lhs, rhs, loc);
  auto *node = nodes.makeExpr<LogicalExpr>(type, loc);
  node->isAnd = op == BinaryOp::LogicalAnd;
  node->lhs = nodes.adopt(node, lhs);
  node->rhs = nodes.adopt(node, rhs);
  return node;
}

} // namespace hlslc::sema
