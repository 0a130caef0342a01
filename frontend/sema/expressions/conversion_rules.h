// Which types convert to which, and at what cost. These only answer questions.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

enum class Conversion : uint8_t {
  None,
  Identity,
  Numeric,
  ToBase,
  Flat,
  BufferContents,
  Object,
  Retype,
  ToVoid
};

Conversion classify(const lex::LanguageOptions &options, const Type *from, const Type *to, bool isExplicit);
/// DXC's rank of an implicit conversion: the lower, the better. The ranks of a call's arguments add up.
uint64_t conversionCost(const Type *from, const Type *to);
bool isDerivedFrom(const StructDecl *derived, const StructDecl *base);
/// The shape in which two numeric operands meet, or null.
const Type *commonShape(const Type *a, const Type *b);
/// Where DXC puts a vector or matrix type together, for a swizzle, a `?:` or an intrinsic, a 32-bit `half`
/// becomes `float`. Overloads see that.
const Type *asComposed(Context &context, const Type *type);
/// An enum has no type of its own in arithmetic, unless an int cannot hold it.
ScalarKind operandKind(const Type *type, const Type *other);

} // namespace hlslc::sema
