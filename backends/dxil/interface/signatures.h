#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/binary/model/shader_info.h"
#include "backends/dxil/translation.h"

#include <llvm/ADT/DenseMap.h>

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

using InterfaceSlots = llvm::DenseMap<const ir::Global *, InterfaceSlot>;
InterfaceSlots slotsOf(const ir::EntryPoint &entry);

/// The three signatures of an entry point, packed.
struct Signatures {
  Signature inputs, outputs, patchConstants;
};

Signatures buildSignatures(const Translation &translation, const ir::EntryPoint &entry, bool packsTightly);

/// The registers that a signature takes.
uint32_t rowCount(const Signature &signature);

ComponentType componentTypeOf(ir::ScalarKind kind, ir::Normalization normalization = ir::Normalization::None);

} // namespace hlslc::dxil
