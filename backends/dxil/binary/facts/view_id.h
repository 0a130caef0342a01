// Which inputs, and whether SV_ViewID, can affect each output. Direct3D uses this for view instancing.
#pragma once

#include "backends/dxil/binary/model/shader_info.h"

namespace hlslc::dxil {

/// Scalars are numbered 4 * row + column, and a set of outputs is a bit mask.
struct DependencyTable {
  uint32_t inputCount = 0, outputCount = 0;
  std::vector<uint32_t> onViewId; // Empty if the shader does not read SV_ViewID.
  std::vector<uint32_t> onInputs; // A mask for each input.

  uint32_t maskWords() const { return (outputCount + 31) / 32; }
};

/// Zeroed tables of the right sizes: one for each output stream, then one for the patch constants or
/// primitive outputs of a stage that has them. A domain shader's last table is from its patch constants to
/// its outputs.
std::vector<DependencyTable> emptyDependencies(const ShaderInfo &info);

/// Needs `info.shaderFlags`.
std::vector<DependencyTable> computeDependencies(const Module &module, const ShaderInfo &info);

/// To and from the words of !dx.viewIdState. Decoding gives nothing if they do not fit the signatures.
std::vector<uint32_t> encodeDependencies(const ShaderInfo &info, llvm::ArrayRef<DependencyTable> tables);
std::optional<std::vector<DependencyTable>> decodeDependencies(const ShaderInfo &info);

/// A call that reads or writes one component of a signature's element.
struct SignatureAccess {
  enum Which : uint8_t { Inputs, Outputs, PatchConstants } signature;
  uint32_t element;
  std::optional<uint32_t> row; // Nothing if it is computed.
  uint32_t column;
  const Value *stored; // Null for a load.
};

std::optional<SignatureAccess> signatureAccessOf(const Instruction &instruction);

template <typename Entry>
auto &signatureOf(Entry &entry, SignatureAccess::Which which) {
  return which == SignatureAccess::Inputs    ? entry.inputs
         : which == SignatureAccess::Outputs ? entry.outputs
                                             : entry.patchConstants;
}

} // namespace hlslc::dxil
