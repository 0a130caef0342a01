#include "frontend/sema/expressions/declared_type.h"

#include "frontend/intrinsics/lookup.h"
#include "frontend/sema/expressions/lvalues.h"

namespace hlslc::sema {
namespace {

using Form = Written::Form;
using lex::Tok;

/// It is declared const, is a part of something that is, or is one of the application's constants.
bool isConst(const lex::LanguageOptions &options, const Expr *expr) {
  for (const Expr *part = expr; part; part = wholeOf(part)) {
    const auto *named = dyn_cast<VarRefExpr>(part);
    if (part->type->isConst || (named && named->var->storage == Storage::Uniform &&
                                !options.backwardCompatible && !part->type->innermost()->isObject()))
      return true;
  }
  return false;
}

/// From HLSL 202x, a choice between two scalar lvalues of one type is an lvalue too.
const ConditionalExpr *asChoiceOfLValues(const lex::LanguageOptions &options, const Expr *expr) {
  const auto *choice = dyn_cast<ConditionalExpr>(expr);
  bool isOne = choice && options.version >= lex::Hlsl202x && choice->type->isScalar() &&
               !choice->type->isEnum() && choice->whenTrue->isLValue && choice->whenFalse->isLValue;
  return isOne ? choice : nullptr;
}

/// DXC declares `Load` to return a reference if it gives a struct.
bool loadsReference(const Expr *expr) {
  const auto *call = dyn_cast<BuiltinCallExpr>(expr);
  return call && call->object && call->type->isStruct() && intrinsics::isResource(call->object->type);
}

struct Qualities {
  bool isConst = false, isReference = false;
};

Qualities qualitiesOfElement(const lex::LanguageOptions &options, const Expr *expr) {
  if (isa<CallExpr>(expr))
    return {.isConst = expr->type->isConst && !expr->type->isScalar()};
  // DXC forgets that a vector or matrix was const.
  if (const auto *element = dyn_cast<IndexExpr>(expr))
    return {element->base->type->isArray() && isConst(options, expr), true};
  return {expr->type->isConst || !expr->isLValue, true};
}

Qualities qualitiesOfBinary(const lex::LanguageOptions &options, const Expr *expr, Tok op) {
  if (isa<CompoundAssignExpr>(expr))
    return {.isReference = true};
  if (const auto *comma = dyn_cast<CommaExpr>(expr))
    return {.isConst = isConst(options, comma->rhs)};
  // DXC's comparisons and logical operators give a `const bool`.
  bool decides = llvm::is_contained({Tok::EqualEqual, Tok::ExclaimEqual, Tok::Less, Tok::LessEqual,
                                     Tok::Greater, Tok::GreaterEqual, Tok::AmpAmp, Tok::PipePipe},
                                    op);
  return {.isConst = decides && expr->type->isScalar()};
}

Qualities qualitiesOf(const lex::LanguageOptions &options, const Expr *expr, Written written) {
  // A name or a field with no parentheses around it has the type that it was declared with.
  if (!written.isParenthesized && (written.form == Form::Name || written.form == Form::Member)) {
    if (isa<MemberExpr>(expr))
      return {.isConst = expr->type->isConst};
    if (const auto *named = dyn_cast<VarRefExpr>(expr); named && written.form == Form::Name)
      return {isConst(options, expr), named->var->has(Modifier::Out)};
  }
  // As in C++, a scalar that is only a value is never const.
  bool mayBeConst = !expr->type->isScalar();
  switch (written.form) {
  case Form::Other:
  case Form::Name:
  case Form::Member: {
    const auto *swizzle = dyn_cast<SwizzleExpr>(expr);
    bool isCopy = swizzle && !swizzle->isLValue && swizzle->base->isLValue;
    return {!isCopy && isConst(options, expr), expr->isLValue};
  }
  case Form::Subscript: return qualitiesOfElement(options, expr);
  case Form::Call: return {mayBeConst && expr->type->isConst, loadsReference(expr)};
  case Form::Cast:
    return {mayBeConst && written.isCastToConst, mayBeConst && expr->isLValue && written.op == Tok::LParen};
  case Form::Prefix: return {.isReference = isa<CompoundAssignExpr>(expr)};
  case Form::Postfix: break;
  case Form::Binary: return qualitiesOfBinary(options, expr, written.op);
  case Form::Conditional:
    if (const ConditionalExpr *choice = asChoiceOfLValues(options, expr))
      return {isConst(options, choice->whenTrue) || isConst(options, choice->whenFalse), true};
    break;
  }
  return {};
}

} // namespace

const Type *declaredType(Context &context, const Expr *expr, Written written) {
  Qualities qualities = qualitiesOf(context.options, expr, written);
  Type type = *context.withConst(expr->type, qualities.isConst);
  type.isReference = qualities.isReference;
  return context.intern(type);
}

} // namespace hlslc::sema
