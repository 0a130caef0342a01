// Unary, binary and conditional operators.
#include "frontend/ast/constant.h"
#include "frontend/sema/sema.h"

namespace hlslc::sema {
namespace {

using lex::Tok;

constexpr lex::Warning ambiguousShift{"ambig-lit-shift"};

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

/// An enum has no width of its own in arithmetic, unless it is wider than an int.
ScalarKind operandKind(const Type *type, const Type *other) {
  bool adapts = type->isEnum() && !other->isEnum() && !other->isLiteral() && bitWidth(type->scalar) <= 32 &&
                !isUnsigned(type->scalar) && other->scalar != ScalarKind::Bool;
  return adapts ? other->scalar : type->scalar;
}

} // namespace

std::optional<const Expr *> Sema::tryOperator(StringRef spelling, const Expr *object,
                                              ArrayRef<const Expr *> args, Loc loc) {
  object = openBuffer(object);
  if (!object->type->isStruct())
    return std::nullopt;
  Name name{.ident = source.identifier(("operator" + spelling).str()), .loc = loc};
  Binding *overloads = lookupIn(object->type->structDecl, name.ident);
  if (!overloads)
    return std::nullopt;
  return callOverloads(overloads, {name, object, args});
}

bool Sema::checkOperand(const Expr *operand, bool needsInteger, Loc loc) {
  const Type *type = operand->type;
  if (!type->isNumeric())
    error(loc, "this operator works on numbers, and is given " + quote(type));
  else if (needsInteger && isFloat(type->scalar))
    error(loc, "this operator works on the bits of integers, and is given " + quote(type) +
                   "; cast it, or use 'asuint'");
  else
    return true;
  return false;
}

const Expr *Sema::makeUnary(Tok op, const Expr *operand, Loc loc) {
  if (!operand)
    return nullptr;
  if (!operand->type->isNumeric())
    if (std::optional<const Expr *> call = tryOperator(lex::spelling(op), operand, {}, loc))
      return *call;
  if (!checkOperand(operand, op == Tok::Tilde, loc))
    return nullptr;
  ScalarKind kind = operand->type->scalar;
  kind = op == Tok::Exclaim ? ScalarKind::Bool : kind == ScalarKind::Bool ? ScalarKind::Int : kind;
  const Type *type = context.promotedLike(context.withScalar(operand->type, kind), operand->type);
  if (!(operand = convert(operand, type)))
    return nullptr;
  if (op == Tok::Plus)
    return operand->isLValue ? castNode(CastKind::Convert, operand, type) : operand;
  UnaryOp unary = op == Tok::Minus   ? UnaryOp::Negate
                  : op == Tok::Tilde ? UnaryOp::BitNot
                                     : UnaryOp::LogicalNot;
  if (const auto *constant = dyn_cast<ConstantExpr>(operand))
    return makeConstant(type, foldUnary(unary, kind, constant->value), loc);
  auto *node = makeExpr<UnaryExpr>(type, loc);
  node->op = unary;
  node->operand = adopt(node, operand);
  return node;
}

const Expr *Sema::makeIncrement(Tok op, const Expr *operand, bool isPostfix, Loc loc) {
  if (!operand || !checkOperand(operand, false, loc) || !requireModifiable(operand, loc))
    return nullptr;
  if (operand->type->isEnum() || operand->type->scalar == ScalarKind::Bool)
    return error(loc, quote(lex::spelling(op)) + " has no meaning for " + quote(operand->type) +
                          "; assign the value that you want");
  auto *node =
      makeExpr<CompoundAssignExpr>(context.promotedLike(operand->type->canonical, operand->type), loc);
  node->op = op == Tok::PlusPlus ? BinaryOp::Add : BinaryOp::Sub;
  node->yieldsOldValue = isPostfix;
  node->target = adopt(node, operand);
  node->value = makeInteger(node->type, 1, loc);
  return node;
}

const Expr *Sema::makeBinary(Tok op, const Expr *lhs, const Expr *rhs, Loc loc) {
  if (!lhs || !rhs)
    return nullptr;
  if (op == Tok::Equal)
    return makeAssign(lhs, rhs, loc);
  if (!lhs->type->isNumeric())
    if (std::optional<const Expr *> call = tryOperator(lex::spelling(op), lhs, rhs, loc))
      return *call;
  if (op == Tok::Comma) {
    auto *comma = makeExpr<CommaExpr>(rhs->type, loc);
    comma->lhs = adopt(comma, discard(lhs));
    comma->rhs = adopt(comma, rhs);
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

const Expr *Sema::makeAssign(const Expr *target, const Expr *value, Loc loc) {
  // `(T)x = value` assigns to all of `x`, if it has as many leaves as T.
  if (const auto *view = dyn_cast<CastExpr>(target);
      view && view->castKind == CastKind::Flat && view->operand->isLValue &&
      leafCount(view->type) == leafCount(view->operand->type)) {
    value = makeCast(view->operand->type, convert(value, view->type, loc), loc);
    return value ? makeCast(view->type, makeAssign(view->operand, value, loc), loc) : nullptr;
  }
  if (!requireModifiable(target, loc))
    return nullptr;
  if (target->type->isUnsizedArray() || target->type->isString())
    return error(loc, "a variable of type " + quote(target->type) + " cannot be written to");
  if (!(value = convert(value, target->type, loc)))
    return nullptr;
  auto *node = makeExpr<AssignExpr>(target->type, loc);
  node->target = adopt(node, target);
  node->value = adopt(node, value);
  return node;
}

std::optional<ScalarKind> Sema::computationKind(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  const Type *left = lhs->type, *right = rhs->type;
  ScalarKind kind = commonKind(operandKind(left, right), operandKind(right, left));
  if (isShift(op)) {
    kind = left->scalar;
    if (left->isLiteral() && !right->isLiteral()) {
      if (!isa<ConstantExpr>(rhs))
        warning(ambiguousShift, loc,
                "this literal has no width of its own, and is shifted in 32 bits; say which you mean, as in "
                "'1u' or '1ull'");
      kind = right->scalar == ScalarKind::UInt ? ScalarKind::UInt : ScalarKind::Int;
    }
  }
  if (kind == ScalarKind::Bool)
    return ScalarKind::Int;
  if (isPacked(kind))
    return ScalarKind::UInt;
  if ((op == BinaryOp::Div || op == BinaryOp::Rem) && kind == ScalarKind::Min16Int) {
    error(loc, "'min16int' has no '/' or '%'; widen an operand to 'int'");
    return std::nullopt;
  }
  if (op == BinaryOp::Rem && kind == ScalarKind::Double) {
    error(loc, "'double' has no '%'; narrow the operands to 'float'");
    return std::nullopt;
  }
  return kind;
}

const Expr *Sema::makeCompoundAssign(BinaryOp op, const Expr *target, const Expr *value, Loc loc) {
  if (!requireModifiable(target, loc))
    return nullptr;
  if (target->type->scalar == ScalarKind::Bool && (op < BinaryOp::BitAnd || op > BinaryOp::BitXor))
    return error(loc, "a bool is changed only by '=', '&=', '|=' and '^='");
  std::optional<ScalarKind> kind = computationKind(op, target, value, loc);
  if (!kind)
    return nullptr;
  const Type *computed = context.withScalar(target->type, *kind);
  if (isShift(op))
    value = convertKind(value, context.withScalar(value->type, *kind));
  if (!(value = convert(value, computed, loc)))
    return nullptr;
  if (*kind != target->type->scalar)
    warnOfLoss(value, target->type, loc);
  auto *node = makeExpr<CompoundAssignExpr>(context.promotedLike(target->type->canonical, target->type), loc);
  node->op = op;
  node->target = adopt(node, target);
  node->value = adopt(node, value);
  return node;
}

const Expr *Sema::binaryNode(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  if (!lhs || !rhs)
    return nullptr;
  const Type *type = isComparison(op) ? context.withScalar(lhs->type, ScalarKind::Bool)
                                      : context.promotedLike(lhs->type->canonical, lhs->type);
  const auto *left = dyn_cast<ConstantExpr>(lhs), *right = dyn_cast<ConstantExpr>(rhs);
  if (left && right)
    if (std::optional<ScalarValue> value = foldBinary(op, lhs->type->scalar, left->value, right->value))
      return makeConstant(type, *value, lhs->loc);
  if (isComparison(op) && lhs->type->isLiteral()) {
    const Type *settled = context.withScalar(
        type, commonKind(settleLiteral(lhs)->type->scalar, settleLiteral(rhs)->type->scalar));
    lhs = convertKind(lhs, settled);
    rhs = convertKind(rhs, settled);
  }
  auto *node = makeExpr<BinaryExpr>(type, loc);
  node->op = op;
  node->lhs = adopt(node, lhs);
  node->rhs = adopt(node, rhs);
  return node;
}

const Expr *Sema::makeArithmetic(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  std::optional<ScalarKind> kind = computationKind(op, lhs, rhs, loc);
  if (!kind)
    return nullptr;
  const Type *shape = commonShape(lhs->type, rhs->type);
  const Type *type = context.withScalar(shape ? shape : lhs->type, *kind);
  // Two values of one enum give another, and may be scoped.
  if (lhs->type->isEnum() && sameType(lhs->type, rhs->type)) {
    const Expr *result = binaryNode(op, convertKind(lhs, type), convertKind(rhs, type), loc);
    return isComparison(op) ? result : convertKind(result, lhs->type->canonical);
  }
  type = isShift(op) ? promotedLikeOperands(type, {lhs}) : promotedLikeOperands(type, {lhs, rhs});
  if (isShift(op))
    rhs = convertKind(rhs, context.withScalar(rhs->type, *kind));
  rhs = convert(rhs, type);
  lhs = rhs ? convert(lhs, type) : nullptr;
  return binaryNode(op, withPromotionOf(lhs, type), rhs, loc);
}

const Expr *Sema::makeLogical(BinaryOp op, const Expr *lhs, const Expr *rhs, Loc loc) {
  bool shortCircuits = options.version >= 2021;
  if (shortCircuits && (!lhs->type->isScalar() || !rhs->type->isScalar()))
    return error(loc, Twine(op == BinaryOp::LogicalAnd ? "'&&'" : "'||'") +
                          " takes only scalars from HLSL 2021 on; to work on each component, call " +
                          (op == BinaryOp::LogicalAnd ? "'and'" : "'or'"));
  const Type *shape = commonShape(lhs->type, rhs->type);
  const Type *type = context.withScalar(shape ? shape : lhs->type, ScalarKind::Bool);
  lhs = convert(lhs, type);
  rhs = convert(rhs, type);
  if (!lhs || !rhs || !shortCircuits || (isa<ConstantExpr>(lhs) && isa<ConstantExpr>(rhs)))
    return binaryNode(op, lhs, rhs, loc);
  auto *node = makeExpr<LogicalExpr>(type, loc);
  node->isAnd = op == BinaryOp::LogicalAnd;
  node->lhs = adopt(node, lhs);
  node->rhs = adopt(node, rhs);
  return node;
}

const Type *Sema::conditionalType(const Type *condition, const Type *a, const Type *b, Loc loc) {
  if (!a->isNumeric() || !b->isNumeric()) {
    if (a->isObject() && b->isObject() && condition->components() == 1) {
      if (classify(b, a, false) != Conversion::None)
        return a;
      if (classify(a, b, false) != Conversion::None)
        return b;
    }
    return error(loc, "'?:' cannot choose between " + quote(a) + " and " + quote(b) +
                          "; it takes numbers, or two objects of one type, so write an 'if'");
  }
  const Type *shape = commonShape(a, b);
  if (!shape)
    return error(loc, "the arms of '?:' have shapes that do not meet: " + quote(a) + " and " + quote(b));
  if (condition->components() != 1) {
    if (shape->components() == 1)
      shape = condition;
    else if (shape->rows != condition->rows || shape->columns != condition->columns)
      return error(loc, "a condition of type " + quote(condition) + " cannot choose the components of " +
                            quote(shape) + "; give both one shape");
  }
  if (shape->isEnum() && sameType(a, b))
    return a->canonical;
  return context.withScalar(shape, commonKind(operandKind(a, b), operandKind(b, a)));
}

const Expr *Sema::makeConditional(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                                  Loc loc) {
  if (!condition || !whenTrue || !whenFalse)
    return nullptr;
  return conditionalNode(condition, whenTrue, whenFalse, options.version >= 2021, loc);
}

const Expr *Sema::conditionalNode(const Expr *condition, const Expr *whenTrue, const Expr *whenFalse,
                                  bool shortCircuits, Loc loc) {
  if (!condition->type->isNumeric())
    return error(loc, quote(condition->type) + " is neither true nor false, so '?:' cannot test it");
  if (shortCircuits && !condition->type->isScalar())
    return error(loc, "'?:' tests only a scalar from HLSL 2021 on; to choose each component, call 'select'");
  const Type *type = conditionalType(condition->type, whenTrue->type, whenFalse->type, loc);
  if (!type)
    return nullptr;
  type = promotedLikeOperands(type, {whenTrue, whenFalse});
  const Type *truth = context.scalarType(ScalarKind::Bool);
  condition = convert(condition,
                      condition->type->components() == 1 ? truth : context.withScalar(type, truth->scalar));
  whenTrue = convert(whenTrue, type);
  whenFalse = convert(whenFalse, type);
  if (!condition || !whenTrue || !whenFalse)
    return nullptr;
  if (const auto *known = dyn_cast<ConstantExpr>(condition);
      known && isa<ConstantExpr>(whenTrue) && isa<ConstantExpr>(whenFalse))
    return withPromotionOf(known->value.integer ? whenTrue : whenFalse, type);
  auto *node = makeExpr<ConditionalExpr>(type, loc);
  node->shortCircuits = shortCircuits;
  node->condition = adopt(node, condition);
  node->whenTrue = adopt(node, whenTrue);
  node->whenFalse = adopt(node, whenFalse);
  return node;
}

} // namespace hlslc::sema
