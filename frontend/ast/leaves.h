// Walks the scalars and objects that a type flattens to.
#pragma once

#include "frontend/ast/decl.h"

#include <llvm/ADT/SmallVector.h>

namespace hlslc::ast {

/// A cursor over the leaves of a type, in order. An unsized array never ends.
class LeafCursor {
public:
  explicit LeafCursor(const Type *type) { enter(type); }

  bool atEnd() const { return current == nullptr; }
  /// The numeric type that the leaf is a component of, or the leaf's own type if that is an object or string.
  const Type *type() const { return current; }
  /// How many leaves of `type()` are left, this one included.
  unsigned run() const { return remaining; }
  /// The field that the leaf is, if it is a bitfield.
  const FieldDecl *bitField() const;
  void advance(uint64_t leaves = 1);

private:
  struct Frame {
    const Type *aggregate;
    uint64_t next;
  };

  /// Goes to the leaf that is `skipped` past the first of `type`.
  void enter(const Type *type, uint64_t skipped = 0);
  const Type *nextChild();

  llvm::SmallVector<Frame, 4> frames;
  const Type *current = nullptr;
  unsigned remaining = 0;
};

} // namespace hlslc::ast
