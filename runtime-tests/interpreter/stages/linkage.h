// Which output of one stage each input of the next one reads.
#pragma once

#include "runtime-tests/interpreter/machine.h"

#include <optional>
#include <vector>

namespace hlslc::runtime::interpreter {

/// A component among a signature's Varyings.
struct Component {
  size_t element, cell;
};

/// Direct3D links by packed register and component, and wants the semantics there to agree. Only a mesh
/// shader is linked by semantic alone.
std::optional<Component> findOutput(const dxil::Signature &outputs, const dxil::SignatureElement &input,
                                    uint32_t cell, bool bySemantic = false);

/// Traps for an input that nothing feeds, as Direct3D refuses such a pipeline.
void reportUnlinked(Machine &consumer, const dxil::SignatureElement &input);

/// The inputs that each of these outputs becomes.
std::vector<Varyings> link(const dxil::Signature &outputs, llvm::ArrayRef<Varyings> values, Machine &consumer,
                           const dxil::Signature &inputs);

/// The components of a system value, in the stream that is rasterized.
std::vector<Component> componentsOf(const dxil::Signature &signature, dxil::SemanticKind semantic);

/// The type in which an element's values are loaded and stored.
const dxil::Type *typeOf(const Machine &machine, const dxil::SignatureElement &element);

} // namespace hlslc::runtime::interpreter
