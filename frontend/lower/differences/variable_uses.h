// Which variables an expression reads and writes, with all that it calls. It errs towards none, as its
// answers become warnings.
#pragma once

#include "frontend/ast/stmt.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::lower {

/// A variable, or a member of one at any depth.
struct VariablePart {
  /// Null for `this`.
  const ast::VarDecl *var = nullptr;
  llvm::SmallVector<const ast::FieldDecl *, 2> fields;
  /// An element, a swizzle or a resource's contents.
  bool isElement = false;
  /// A hash of its swizzles, and of the indices that are constants or plain variables.
  size_t element = 0;
  bool hasDynamicIndex = false;
  bool hasUnknownIndex = false;
  bool isResource = false;

  bool overlaps(const VariablePart &other) const;
  bool isGlobal() const;
  std::string name() const { return var ? var->name.str() : "this"; }
};

/// What `expr` is a member, an element or a swizzle of; or null.
const ast::Expr *containerOf(const ast::Expr *expr);
const ast::Expr *outermostContainer(const ast::Expr *expr);
/// Nothing for what is no part of a variable.
std::optional<VariablePart> partNamedBy(const ast::Expr *expr);

struct Uses {
  llvm::SmallVector<VariablePart, 2> reads, writes;

  /// A part that one of the two writes and the other uses; or null.
  const VariablePart *conflictWith(const Uses &other) const;
};

class VariableUses {
public:
  Uses of(const ast::Expr *expr);
  /// Quick for the usual expression, which neither assigns nor calls.
  bool mayWrite(const ast::Expr *expr);
  /// Only of globals and of `this`.
  const Uses &of(const ast::FunctionDecl *function);
  /// The same, with `this` as the call's object.
  Uses ofBody(const ast::CallExpr &call);

private:
  template <typename Root>
  Uses collect(const Root *root, bool skipsLocals);
  void addCallee(const ast::CallExpr &call, llvm::function_ref<void(VariablePart, bool)> add);
  void addBody(const ast::CallExpr &call, llvm::function_ref<void(VariablePart, bool)> add);

  llvm::DenseMap<const ast::FunctionDecl *, std::unique_ptr<Uses>> functions;
  const Uses none;
  unsigned depth = 0;
};

} // namespace hlslc::lower
