#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/binary/model/shader_info.h"
#include "backends/dxil/context.h"

namespace hlslc::dxil {

/// How code reaches one Input or Output global.
struct InterfaceSlot {
  /// Its element in its signature.
  uint32_t id = 0;
  /// Render targets cannot be indexed, so each row is an element, from `id` on.
  bool hasElementPerRow = false;
  /// The operation that reads a system value which is not passed in a register.
  std::optional<Op> systemRead;
};

/// The three signatures of an entry point, packed.
struct Signatures {
  Signature inputs, outputs, patchConstants;
  llvm::DenseMap<const ir::Global *, InterfaceSlot> slots;
};

Signatures buildSignatures(const Context &context, const ir::EntryPoint &entry);

/// The registers that a signature takes.
uint32_t rowCount(const Signature &signature);

ComponentType componentTypeOf(ir::ScalarKind kind, ir::Normalization normalization = ir::Normalization::None);

} // namespace hlslc::dxil
