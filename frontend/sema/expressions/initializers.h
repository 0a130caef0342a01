// Initialisers and constructors, whose operands are flattened.
#pragma once

#include "frontend/ast/leaves.h"
#include "frontend/sema/symbols.h"

namespace hlslc::sema {

class Conversions;
class Literals;
class Nodes;
class Reporter;
class Sema;
class Types;

class Initializers {
public:
  explicit Initializers(Sema &sema);

  /// `type(args)`.
  const Expr *makeConstructor(const Type *type, ArrayRef<const Expr *> args, Loc loc);
  /// `type` gets its size here if it is an unsized array.
  const Expr *initialize(const Type *&type, const Initializer &initializer);

private:
  const Expr *initializeFromList(const Type *&type, ArrayRef<const Expr *> values, Loc loc);
  /// Checks one operand of a list against the next leaves of `target`, and moves past them.
  const Expr *fitToLeaves(const Expr *operand, LeafCursor &target);

  Context &context;
  Reporter &report;
  Types &types;
  Nodes &nodes;
  Literals &literals;
  Conversions &conversions;
};

} // namespace hlslc::sema
