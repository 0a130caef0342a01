#pragma once

#include "backends/spirv/compilation.h"

namespace hlslc::spirv {

/// One Input or Output global of an entry point, and its signature element.
struct StageVariable {
  ir::Global *global;
  ir::Stage stage;

  const ir::SignatureElement &element() const { return global->interface.elements[0]; }
  ir::InterfaceRole role() const { return global->interface.role; }
  bool isInput() const { return global->space() == ir::Space::Input; }
  /// Without the array of vertices or primitives.
  const ir::Type *type() const {
    return global->interface.arrayed ? global->valueType()->element : global->valueType();
  }
  uint32_t semanticIndex() const {
    return element().semanticIndices.empty() ? 0 : element().semanticIndices[0];
  }
  /// As the source spells it, with its index.
  std::string semantic() const;
};

/// A Vulkan built-in variable.
struct Builtin {
  spv::BuiltIn name;
  /// Null for the clip and cull distances, whose length depends on the shader.
  const ir::Type *type;
  spv::Capability capability = spv::CapabilityShader;
};

/// The built-in that stands for `variable`; nothing if it takes a location.
std::optional<Builtin> findBuiltin(Compilation &compilation, const StageVariable &variable);

/// Decorates each of `variables`, which are all of an entry's inputs or all of its outputs that are not
/// built-ins, with the location that DXC would give it.
void assignLocations(Compilation &compilation, llvm::MutableArrayRef<StageVariable> variables);

} // namespace hlslc::spirv
