// Ranks conversions as DXC does, since the choice among overloads is part of a shader's meaning.
#include "frontend/sema/expressions/conversion_rules.h"

namespace hlslc::sema {
namespace {

/// From the least to the most costly. A conversion goes from the argument to the kind that both have in
/// common, and from there to the parameter; each leg is ranked by itself.
enum Penalty : unsigned {
  Splat,
  PromotionToParameter,
  PromotionOfArgument,
  SignChangeToParameter,
  SignChangeOfArgument,
  CastToParameter,
  CastOfArgument,
  Truncation,
};

/// Each penalty has a 7-bit counter, above two bits for the object of a method.
uint64_t weight(Penalty penalty) { return uint64_t(1) << (2 + 7 * penalty); }

bool isExactInteger(ScalarKind kind) { return kind >= ScalarKind::Int16 && kind <= ScalarKind::UInt64; }
bool isExactFloat(ScalarKind kind) { return kind >= ScalarKind::Float16; }

bool isPromotion(ScalarKind from, ScalarKind to) {
  if (isLiteral(from) || isLiteral(to))
    return false;
  if (isFloat(from))
    return to > from;
  if (from == ScalarKind::Min12Int && to == ScalarKind::Min16Int)
    return true;
  if (isMinPrecision(from))
    return isExactInteger(to) && bitWidth(to) >= 32 && isUnsigned(from) == isUnsigned(to);
  return isExactInteger(from) && isExactInteger(to) && bitWidth(to) > bitWidth(from);
}

bool literalFits(ScalarKind literal, ScalarKind kind) {
  return (literal == ScalarKind::LiteralInt && isExactInteger(kind)) ||
         (literal == ScalarKind::LiteralFloat && isExactFloat(kind));
}

uint64_t legCost(ScalarKind from, ScalarKind to, bool isArgumentLeg) {
  if (from == to || literalFits(from, to) || literalFits(to, from))
    return 0;
  Penalty penalty = CastToParameter;
  if (isPromotion(from, to))
    penalty = PromotionToParameter;
  else if (isExactInteger(from) && isExactInteger(to) && bitWidth(from) == bitWidth(to))
    penalty = SignChangeToParameter;
  return weight(Penalty(penalty + isArgumentLeg));
}

uint64_t leafCost(const Type *from, const Type *to) {
  if (!from->isNumeric() || !to->isNumeric())
    return sameType(from, to) ? 0 : weight(CastToParameter) | weight(CastOfArgument);
  ScalarKind source = from->promotedFrom.value_or(from->scalar),
             target = to->promotedFrom.value_or(to->scalar);
  // An enum, like a literal, has no width of its own.
  ScalarKind common = commonKind(from->isEnum() ? ScalarKind::LiteralInt : source, target);
  uint64_t argumentLeg = from->isEnum() ? weight(CastOfArgument) : legCost(source, common, true);
  return argumentLeg | legCost(common, target, false);
}

} // namespace

uint64_t conversionCost(const Type *from, const Type *to) {
  if (sameType(from, to)) {
    const Type *fromElement = from->innermost(), *toElement = to->innermost();
    return fromElement->promotedFrom == toElement->promotedFrom ? 0 : leafCost(fromElement, toElement);
  }
  uint64_t fromLeaves = leafCount(from), toLeaves = leafCount(to);
  uint64_t cost = fromLeaves < toLeaves ? weight(Splat) : fromLeaves > toLeaves ? weight(Truncation) : 0;
  if (from->isNumeric() || from->isObject())
    return cost | leafCost(from, to);
  // Structs and arrays convert implicitly only between equal leaves, but the very type is preferred.
  return cost | weight(Splat);
}

} // namespace hlslc::sema
