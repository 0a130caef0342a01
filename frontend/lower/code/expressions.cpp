// Operators, conversions and assignments.
#include "frontend/ast/leaves.h"
#include "frontend/lower/code/function.h"

namespace hlslc::lower {

using ast::ExprKind;
using ir::Op;
using ir::Value;
using llvm::cast;

Value *FunctionLowering::value(const ast::Expr *expr) {
  switch (expr->kind) {
  case ExprKind::Constant:
    return reshaper().constant(lowerType(expr->type), cast<ast::ConstantExpr>(expr)->value);
  case ExprKind::String: return module.none();
  case ExprKind::Opaque: return opaque;
  case ExprKind::VarRef:
  case ExprKind::This:
  case ExprKind::Member:
  case ExprKind::Index:
  case ExprKind::Swizzle:
  case ExprKind::Comma:
  case ExprKind::Assign:
  case ExprKind::CompoundAssign:
  case ExprKind::BuiltinCall: return read(expr);
  case ExprKind::Cast: return lowerCast(cast<ast::CastExpr>(expr));
  case ExprKind::Construct: return lowerConstruct(cast<ast::ConstructExpr>(expr));
  case ExprKind::Conditional: return lowerConditional(cast<ast::ConditionalExpr>(expr));
  case ExprKind::Call: return lowerCall(cast<ast::CallExpr>(expr));
  case ExprKind::Unary: {
    const auto *unary = cast<ast::UnaryExpr>(expr);
    Value *operand = value(unary->operand);
    at(expr->loc);
    return builder.op(unary->op == ast::UnaryOp::Negate ? Op::Neg : Op::Not, operand);
  }
  case ExprKind::Binary: {
    const auto *binary = cast<ast::BinaryExpr>(expr);
    Value *lhs = value(binary->lhs);
    Value *rhs = value(binary->rhs);
    at(expr->loc);
    return emitBinary(binary->op, lhs, rhs);
  }
  case ExprKind::Logical: {
    const auto *logical = cast<ast::LogicalExpr>(expr);
    auto evaluate = [&] { return value(logical->rhs); };
    auto skip = [&] { return module.boolean(!logical->isAnd); };
    Value *lhs = value(logical->lhs);
    return logical->isAnd ? emitChoice(lhs, lhs->type, evaluate, skip)
                          : emitChoice(lhs, lhs->type, skip, evaluate);
  }
  case ExprKind::OutArg: break;
  }
  llvm_unreachable("an out argument is lowered by its call");
}

/// Evaluates an expression for its effects alone, and reads no memory for its value.
void FunctionLowering::discardValue(const ast::Expr *expr) {
  const auto *call = llvm::dyn_cast<ast::BuiltinCallExpr>(expr);
  bool isHeapElement = isObject(expr->type, intrinsics::ObjectKind::HeapResource) ||
                       isObject(expr->type, intrinsics::ObjectKind::HeapSampler);
  place(call && isHeapElement ? call->args[0] : expr);
}

Value *FunctionLowering::emitBinary(ast::BinaryOp op, Value *lhs, Value *rhs) {
  if (op == ast::BinaryOp::Shl || op == ast::BinaryOp::Shr)
    return builder.shift(opFor(op), lhs, rhs);
  return builder.op(opFor(op), {lhs, rhs});
}

Value *FunctionLowering::lowerCast(const ast::CastExpr *expr) {
  switch (expr->castKind) {
  case ast::CastKind::ToVoid: discardValue(expr->operand); return module.none();
  case ast::CastKind::ToBase:
  case ast::CastKind::BufferContents: return load(place(expr));
  case ast::CastKind::Convert:
  case ast::CastKind::Object: {
    Value *operand = value(expr->operand);
    const ir::Type *type = lowerType(expr->type);
    return type->isNumeric() ? reshaper().convert(operand, type->scalar) : operand;
  }
  case ast::CastKind::Flat: break;
  }
  Value *operand = value(expr->operand);
  const ast::Type *from = expr->operand->type;
  at(expr->loc);
  if (!program.canHold(std::max(leafCount(expr->type), leafCount(from)))) {
    program.hasRoomFor(expr->loc, "this cast", Meter::MaxBytes);
    return module.undef(lowerType(expr->type));
  }
  if (from->isNumeric() && from->components() == 1)
    return reshaper().fill(expr->type, builder.extract(operand, 0));
  if (leafCount(expr->type) == 1 && ast::LeafCursor(from).bitField())
    return reshaper().fill(expr->type, reshaper().firstStorage({operand, from}));
  return reshaper().assemble(expr->type, Reshaper::Piece{operand, from});
}

Value *FunctionLowering::lowerConstruct(const ast::ConstructExpr *expr) {
  llvm::SmallVector<Reshaper::Piece, 8> pieces;
  for (const ast::Expr *operand : expr->operands)
    pieces.push_back({value(operand), operand->type});
  at(expr->loc);
  const ir::Type *type = lowerType(expr->type);
  if (pieces.empty() && type->kind == ir::TypeKind::RayQuery)
    return builder.emit(Op::RayQueryCreate, type, {});
  if (pieces.empty() && type->kind == ir::TypeKind::HitObject)
    return builder.emit(Op::HitNop, type, {});
  return reshaper().assemble(expr->type, pieces);
}

Value *FunctionLowering::emitChoice(Value *condition, const ir::Type *type,
                                    llvm::function_ref<Value *()> whenTrue,
                                    llvm::function_ref<Value *()> whenFalse) {
  if (type->isVoid()) {
    emitIf(condition, [&] { whenTrue(); }, [&] { whenFalse(); });
    return module.none();
  }
  ir::Construct *choice = builder.createIf(condition, type);
  fillRegion(choice, choice->thenRegion(), [&] { builder.exit(choice, whenTrue()); });
  fillRegion(choice, choice->elseRegion(), [&] { builder.exit(choice, whenFalse()); });
  return choice->results[0];
}

Value *FunctionLowering::lowerConditional(const ast::ConditionalExpr *expr) {
  Value *condition = value(expr->condition);
  const ir::Type *type = lowerType(expr->type);
  auto whenTrue = [&] { return value(expr->whenTrue); };
  auto whenFalse = [&] { return value(expr->whenFalse); };
  bool armsAreConstant =
      llvm::isa<ast::ConstantExpr>(expr->whenTrue) && llvm::isa<ast::ConstantExpr>(expr->whenFalse);
  if (expr->shortCircuits && !armsAreConstant)
    return emitChoice(condition, type, whenTrue, whenFalse);
  Value *first = whenTrue();
  Value *second = whenFalse();
  at(expr->loc);
  return type->isVoid() ? module.none() : builder.select(condition, first, second);
}

Place FunctionLowering::lowerAssign(const ast::AssignExpr *expr) {
  Value *assigned = value(expr->value);
  Place target = place(expr->target);
  at(expr->loc);
  store(target, assigned);
  // A bitfield yields what it could hold.
  return expr->isLValue || target.bitField ? target : Place::of(assigned);
}

Place FunctionLowering::lowerCompoundAssign(const ast::CompoundAssignExpr *expr) {
  Value *operand = value(expr->value);
  Place target = place(expr->target);
  at(expr->loc);
  Value *old = load(target);
  Value *computed = emitBinary(expr->op, builder.convert(old, operand->type->scalar), operand);
  Value *assigned = builder.convert(computed, old->type->scalar);
  store(target, assigned);
  if (expr->yieldsOldValue)
    return Place::of(old);
  return expr->isLValue || target.bitField ? target : Place::of(assigned);
}

} // namespace hlslc::lower
