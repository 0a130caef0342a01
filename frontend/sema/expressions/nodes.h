// Allocates expressions. It checks no rule of the language.
#pragma once

#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Reporter;
class Sema;

class Nodes {
public:
  explicit Nodes(Sema &sema);

  template <typename Node>
  Node *makeExpr(const Type *type, Loc loc) {
    Node *node = context.make<Node>();
    node->type = type;
    node->loc = loc;
    return node;
  }
  const Expr *makeInteger(const Type *type, int64_t value, Loc loc);
  /// Records that `child` is below `parent`, and returns it.
  const Expr *adopt(Expr *parent, const Expr *child);
  const Expr *makeConstant(const Type *type, ScalarValue value, Loc loc);
  const Expr *castNode(CastKind kind, const Expr *operand, const Type *type);
  const Expr *toBase(const Expr *expr, const StructDecl *base);
  /// The contents of a `ConstantBuffer<T>`, or `expr` itself.
  const Expr *openBuffer(const Expr *expr);
  const Expr *makeSwizzle(const Expr *base, ArrayRef<uint16_t> indices, const Type *type, Loc loc);
  /// A static member has no use for its object, but working that out may have effects.
  const Expr *afterEffectsOf(const Expr *object, const Expr *member);

private:
  Context &context;
  Reporter &report;
};

} // namespace hlslc::sema
