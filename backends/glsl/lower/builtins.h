#pragma once

#include "backends/glsl/compilation.h"

namespace hlslc::glsl {

struct Builtin {
  llvm::StringRef name;
  ir::ScalarKind kind = ir::ScalarKind::I32;
  uint32_t width = 1;
  /// If it is an array of scalars.
  uint32_t length = 0;
  const Facility *facility = nullptr;
};

constexpr uint32_t MaxDistances = 8;

/// The language's own variable for an input or output of the entry point; nothing if it takes a location.
/// It reports a system value or a vk::builtin that OpenGL does not have there.
std::optional<Builtin> findBuiltin(Compilation &compilation, const ir::Global &variable);

} // namespace hlslc::glsl
