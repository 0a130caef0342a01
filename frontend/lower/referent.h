#pragma once

#include "frontend/ast/decl.h"

namespace hlslc::lower {

/// Who else may be writing a piece of memory.
enum class Sharing : uint8_t {
  None,   ///< It is the thread's own.
  Group,  ///< It is groupshared.
  Device, ///< It is in a writable resource, or at a device address.
  /// It is the thread's copy of such memory. Beside it is a record, of the same type, that starts as zeros
  /// and gets a one wherever the copy is written.
  Recorded,
};

/// What must be known of memory to write to it, or to pass it on. A ref's type cannot say this, as a ref
/// parameter takes any memory; so a function is lowered once for each set of referents that it is given.
struct Referent {
  Sharing sharing = Sharing::None;
  bool isPrecise = false;
  /// The groupshared variable or the resource that it is within; null if that is not known.
  const ast::VarDecl *variable = nullptr;

  auto operator<=>(const Referent &) const = default;
};

} // namespace hlslc::lower
