// Random expressions without side effects.
#pragma once

#include "runtime-tests/random/model.h"

namespace hlslc::runtime::random {

class Expressions {
public:
  explicit Expressions(Draft &draft) : draft(draft) {}

  /// An expression of exactly this type, at most `depth` operators deep, that is fit to be stored.
  Expression storable(const Type *type, unsigned depth) { return settle(any(type, depth)); }
  /// The same, or one that converts to a numeric `type` implicitly.
  Expression assignable(const Type *type, unsigned depth);
  Expression any(const Type *type, unsigned depth);
  /// A list in braces, or for a numeric type sometimes a plain expression.
  Expression initializer(const Type *type, unsigned depth);
  Expression literal(const Type *type);
  /// A uint below `count`.
  Expression index(unsigned count, unsigned depth);
  /// A path into a value of `type`. A swizzle in it names no component twice.
  Access access(const Type *type, unsigned depth, bool mustBeNumeric);

  static Access whole(const Type *type);
  static Access chain(const Access &outer, const Access &inner);
  static Expression read(const Variable &variable);
  static Expression apply(const Expression &whole, const Access &access);

  /// An operator that integers of `kind` can be updated with, and its right operand.
  struct Update {
    std::string symbol;
    Expression operand;
    std::function<int64_t(int64_t, int64_t)> compute;
  };
  Update integerUpdate(const Type *type, unsigned depth);

private:
  Expression settle(Expression value);
  Expression convert(Expression value, Kind kind, bool isImplicit = false);
  Expression reshape(const Expression &value, const Type *type);
  Expression fromVariable(const Type *type, unsigned depth);
  Expression construct(const Type *type, unsigned depth);
  Expression choose(const Type *type, unsigned depth);
  Expression aggregate(const Type *type, unsigned depth);
  Expression call(const Function &callee, unsigned depth);
  Expression classify(const Type *type, unsigned depth);
  Expression logical(const Type *type, unsigned depth);
  Expression integer(const Type *type, unsigned depth);
  Expression floating(const Type *type, unsigned depth);
  Expression product(const Type *type, unsigned depth);
  Access step(const Type *type, unsigned depth);
  Access swizzle(const Type *type, unsigned width, bool mayRepeat);

  Draft &draft;
};

} // namespace hlslc::runtime::random
