#include "frontend/sema/expressions/initializers.h"

#include "frontend/ast/leaves.h"
#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/expressions/conversions.h"
#include "frontend/sema/expressions/literals.h"
#include "frontend/sema/expressions/nodes.h"
#include "frontend/sema/limits.h"
#include "frontend/sema/reporter.h"
#include "frontend/sema/types.h"

namespace hlslc::sema {
namespace {

constexpr lex::Warning CommaInInitializer{"comma-in-init"};

bool hasHoles(const Type *type) {
  const auto *record = static_cast<const Record *>(type->innermost()->structDecl);
  return record && record->hasHoles;
}

} // namespace

const Expr *Initializers::initialize(const Type *&type, const Initializer &initializer) {
  if (!type || type->isDependent() || llvm::is_contained(initializer.values, nullptr))
    return nullptr;
  switch (initializer.form) {
  case Initializer::Form::None: break;
  case Initializer::Form::Parenthesized:
    if (initializer.values.size() != 1)
      return makeConstructor(type, initializer.values, initializer.loc);
    [[fallthrough]];
  case Initializer::Form::Value: {
    const Expr *value = initializer.values.front();
    if (type->isUnsizedArray() && value->type->isArray() && !value->type->isUnsizedArray())
      type = context.arrayType(type->element, value->type->count);
    if (isa<CommaExpr>(value) && type->isNumeric() && type->components() > 1 && value->type->isScalar())
      report.warning(CommaInInitializer, value->loc,
                     "only the value after the last comma is used; write " + quote(type->canonical) +
                         " before the parentheses to use them all");
    return conversions.convert(value, type, initializer.loc);
  }
  case Initializer::Form::List: return initializeFromList(type, initializer.values, initializer.loc);
  }
  return nullptr;
}

const Expr *Initializers::initializeFromList(const Type *&type, ArrayRef<const Expr *> values, Loc loc) {
  if (values.size() == 1 && !type->isArray() && !type->isStruct() && !type->isNumeric())
    return conversions.convert(values.front(), type);
  SmallVector<const Expr *, 16> operands(values);
  bool isAllNumeric = !containsObject(type);
  uint64_t given = 0;
  for (const Expr *&operand : operands) {
    if (operand->type->isVoid() || operand->type->isString() || operand->type->isUnsizedArray())
      return report.error(operand->loc,
                          "a value of type " + quote(operand->type) + " cannot be in an initializer");
    if (isAllNumeric)
      operand = nodes.openBuffer(operand);
    given += leafCount(operand->type);
  }
  if (report.errorCount() != 0 &&
      (hasHoles(type) || llvm::any_of(operands, [](const Expr *operand) { return hasHoles(operand->type); })))
    return report.repeatError();
  if (given > MaxTypeLeaves)
    return report.limitExceeded(loc, "the number of scalars and objects in this initializer", MaxTypeLeaves);
  if (type->isUnsizedArray()) {
    uint64_t each = leafCount(type->element);
    if (given == 0 || each == 0)
      return report.error(loc, "this list has no values to size " + quote(type) + " by");
    type = context.arrayType(type->element, llvm::divideCeil(given, each));
  }
  if (uint64_t needed = leafCount(type); given != needed)
    return report.error(loc, quote(type) + " is made of " + counted(needed, "value") + ", and is given " +
                                 Twine(given));

  LeafCursor target(type);
  for (const Expr *&operand : operands) {
    // Any number converts to any other, so a large aggregate's leaves need no look.
    if (isAllNumeric && (operand->type->isArray() || operand->type->isStruct()) &&
        !containsObject(operand->type))
      target.advance(leafCount(operand->type));
    else if (!(operand = fitToLeaves(operand, target)))
      return nullptr;
  }
  if (operands.size() == 1 && sameType(operands.front()->type, type) && !operands.front()->isLValue)
    return operands.front();
  auto *node = nodes.makeExpr<ConstructExpr>(type, loc);
  for (const Expr *operand : operands)
    nodes.adopt(node, operand);
  node->operands = context.copy<const Expr *>(operands);
  return node;
}

const Expr *Initializers::fitToLeaves(const Expr *operand, LeafCursor &target) {
  const Type *from = operand->type;
  if (from->isNumeric() && target.type()->isNumeric() && from->components() <= target.run()) {
    const Type *to = context.withScalar(from, target.type()->scalar);
    target.advance(from->components());
    if (from->scalar == to->scalar)
      return operand;
    return conversions.convertKind(operand, to);
  }
  if (from->isObject()) {
    const Type *to = target.type();
    target.advance();
    return conversions.convertPart(operand, to);
  }
  for (LeafCursor leaf(from); !leaf.atEnd();) {
    if (leaf.type()->isNumeric() ? !target.type()->isNumeric() : !sameType(leaf.type(), target.type()))
      return report.error(operand->loc, quote(leaf.type()) + " does not convert to " + quote(target.type()));
    unsigned run = std::min(leaf.run(), target.run());
    leaf.advance(run);
    target.advance(run);
  }
  return literals.settleLiteral(operand);
}

const Expr *Initializers::makeConstructor(const Type *type, ArrayRef<const Expr *> args, Loc loc) {
  if (!type || type->isDependent() || llvm::is_contained(args, nullptr))
    return nullptr;
  if (args.size() == 1 && (type->isScalar() || type->isObject() || type->isVoid()))
    return conversions.makeCast(type, args.front(), loc);
  if (args.empty())
    return intrinsics::isObject(type, intrinsics::ObjectKind::RayQuery) ||
                   intrinsics::isObject(type, intrinsics::ObjectKind::HitObject)
               ? nodes.makeExpr<ConstructExpr>(type, loc)
               : report.error(loc,
                              "the parentheses need a value; for zeros, write '(" + toString(type) + ")0'");
  if (!type->isNumeric() && args.size() != 1)
    return report.error(loc,
                        quote(type) + " has no constructor; initialize a variable of it with a braced list");
  if (!types.requireComplete(type, loc, "the constructed value"))
    return nullptr;
  const Type *plain = type->canonical;
  return conversions.withPromotionOf(initializeFromList(plain, args, loc), type);
}

} // namespace hlslc::sema
