#pragma once

#include "ir/core/module.h"

namespace hlslc::ir {

enum class VerifyMode : uint8_t {
  /// The module is on its way to a target. If it says that it is optimised, the guarantees of `optimize` are
  /// checked too.
  Portable,
  /// A target's lowerings have run: its own ops may appear, and those guarantees may have been given up.
  Lowered,
};

/// Checks all that passes and targets assume, so that a module from a file is as safe as one from the front
/// end. Reports the first fault, at the source location of what holds it, and returns false.
bool verifyModule(Module &module, Diagnostics &diagnostics, VerifyMode mode = VerifyMode::Portable);

} // namespace hlslc::ir
