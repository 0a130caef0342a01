#include "frontend/sema/expressions/lvalues.h"

#include "frontend/sema/reporter.h"

#include <bitset>

namespace hlslc::sema {
namespace {

/// An assignment or a prefix `++` names its target, as do its parts, but is made an lvalue only if need be.
bool namesAssignedTarget(const Expr *expr) {
  for (; const Expr *whole = wholeOf(expr); expr = whole)
    if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr); swizzle && hasDuplicates(swizzle->indices))
      return false;
  const auto *compound = dyn_cast<CompoundAssignExpr>(expr);
  return isa<AssignExpr>(expr) || (compound && !compound->yieldsOldValue);
}

} // namespace

const Expr *wholeOf(const Expr *expr) {
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return member->base;
  if (const auto *index = dyn_cast<IndexExpr>(expr))
    return index->base;
  if (const auto *swizzle = dyn_cast<SwizzleExpr>(expr))
    return swizzle->base;
  if (const auto *comma = dyn_cast<CommaExpr>(expr))
    return comma->isLValue ? comma->rhs : nullptr;
  const auto *base = dyn_cast<CastExpr>(expr);
  return base && base->castKind == CastKind::ToBase ? base->operand : nullptr;
}

bool hasDuplicates(ArrayRef<uint16_t> indices) {
  std::bitset<MaxVectorWidth> seen;
  for (uint16_t index : indices) {
    if (seen[index])
      return true;
    seen[index] = true;
  }
  return false;
}

const VarDecl *rootVariable(const Expr *expr) {
  while (const Expr *whole = wholeOf(expr))
    expr = whole;
  const auto *reference = dyn_cast<VarRefExpr>(expr);
  return reference ? reference->var : nullptr;
}

std::string whyNotModifiable(const lex::LanguageOptions &options, const Expr *expr) {
  if (!expr->isLValue && !namesAssignedTarget(expr)) {
    const auto *swizzle = dyn_cast<SwizzleExpr>(expr);
    return swizzle && swizzle->base->isLValue
               ? "a swizzle that repeats a component cannot be written to"
               : "this value is temporary and cannot be written to; store it in a variable";
  }
  for (const Expr *part = expr; part; part = wholeOf(part)) {
    const auto *reference = dyn_cast<VarRefExpr>(part);
    if (part->type->isConst)
      return reference ? quote(reference->var->name) + " is const, so it cannot be written to"
                       : "this " + quote(part->type->canonical) + " is read-only, so it cannot be written to";
    if (reference && reference->var->storage == Storage::Uniform && !options.backwardCompatible &&
        !expr->type->innermost()->isObject())
      return quote(reference->var->name) +
             " is a constant that the application sets; declare it 'static' to write to it";
  }
  return {};
}

bool requireModifiable(Reporter &report, const lex::LanguageOptions &options, const Expr *expr, Loc loc) {
  std::string reason = whyNotModifiable(options, expr);
  if (!reason.empty())
    return bool(report.error(report.rangeOf(expr, loc), reason));
  for (; expr && !expr->isLValue; expr = wholeOf(expr))
    const_cast<Expr *>(expr)->isLValue = true;
  return true;
}

bool isMeshOutput(const VarDecl &param) {
  return param.has(Modifier::Indices) || param.has(Modifier::Vertices) || param.has(Modifier::Primitives);
}

} // namespace hlslc::sema
