#include "frontend/sema/expressions/nodes.h"

#include "frontend/effects/effects.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/expressions/lvalues.h"
#include "frontend/sema/reporter.h"

namespace hlslc::sema {

const Expr *Nodes::adopt(Expr *parent, const Expr *child) {
  if (child->height >= Meter::MaxDepth)
    report.tooDeep(parent->loc, "the operators of this expression");
  else if (child->height >= parent->height)
    parent->height = child->height + 1;
  return child;
}

const Expr *Nodes::makeConstant(const Type *type, ScalarValue value, Loc loc) {
  auto *constant = makeExpr<ConstantExpr>(type, loc);
  constant->value = value;
  return constant;
}

const Expr *Nodes::makeInteger(const Type *type, int64_t value, Loc loc) {
  return makeConstant(type, convertScalar({.integer = value}, ScalarKind::Int64, type->scalar), loc);
}

const Expr *Nodes::castNode(CastKind kind, const Expr *operand, const Type *type) {
  auto *node = makeExpr<CastExpr>(type, operand->loc);
  node->castKind = kind;
  node->operand = adopt(node, operand);
  node->isLValue = kind == CastKind::BufferContents || (kind == CastKind::ToBase && operand->isLValue);
  return node;
}

const Expr *Nodes::toBase(const Expr *expr, const StructDecl *base) {
  return expr->type->structDecl == base ? expr : castNode(CastKind::ToBase, expr, base->type);
}

const Expr *Nodes::openBuffer(const Expr *expr) {
  const Type *contents = expr->type->isObject() ? intrinsics::bufferContents(expr->type) : nullptr;
  return contents ? castNode(CastKind::BufferContents, expr, context.withConst(contents)) : expr;
}

const Expr *Nodes::makeSwizzle(const Expr *base, ArrayRef<uint16_t> indices, const Type *type, Loc loc) {
  if (const auto *constant = dyn_cast<ConstantExpr>(base))
    return makeConstant(type, constant->value, loc);
  if (type->isScalar() && sameType(type, base->type))
    return base;
  auto *swizzle = makeExpr<SwizzleExpr>(type, loc);
  swizzle->isLValue = base->isLValue && !hasDuplicates(indices);
  const auto *inner = dyn_cast<SwizzleExpr>(base);
  SmallVector<uint16_t, 16> picked;
  for (uint16_t index : indices)
    picked.push_back(inner ? inner->indices[index] : index);
  swizzle->indices = context.copy<uint16_t>(picked);
  swizzle->base = adopt(swizzle, inner ? inner->base : base);
  return swizzle;
}

const Expr *Nodes::afterEffectsOf(const Expr *object, const Expr *member) {
  if (!member || !effects::mayHaveEffects(object))
    return member;
  auto *comma = makeExpr<CommaExpr>(member->type, member->loc);
  comma->lhs = adopt(comma, object);
  comma->rhs = adopt(comma, member);
  comma->isLValue = member->isLValue;
  return comma;
}

} // namespace hlslc::sema
