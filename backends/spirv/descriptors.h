#pragma once

#include "backends/spirv/images.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace hlslc::spirv {

/// The variable for one way of seeing a resource or a heap, with all that its declaration says.
struct DescriptorVariable {
  /// Of one descriptor: a resource type, or for a buffer the ref type of its view.
  const ir::Type *type = nullptr;
  const ImageFormat *format = &unknownImageFormat();
  spv::StorageClass storage = spv::StorageClassUniformConstant;
  /// Set if it takes the handle's index; 0 is unbounded.
  std::optional<uint32_t> arrayLength;

  // Of a buffer's struct.
  spv::Decoration blockKind = spv::DecorationBlock;
  bool isReadOnly = false;
  std::string blockName;

  std::string name;
  std::vector<ir::SpirvAnnotation> decorations;
  const DescriptorVariable *counter = nullptr; ///< For a CounterBuffer decoration.
  ir::SourceLoc loc;
  uint64_t rank = 0;        ///< Variables are written from the lowest rank up.
  bool isPreserved = false; ///< It is declared even if nothing uses it.
  bool isListed = false;    ///< It is in every entry point's interface, too.
};

/// The rank of the global at `position` in its module, which leaves room for the variables of a resource.
constexpr uint64_t rankOf(uint64_t position) { return position << 32; }

struct Descriptors {
  std::deque<DescriptorVariable> variables;
  /// For each handle and each view of a buffer that an instruction uses.
  llvm::DenseMap<const ir::Value *, const DescriptorVariable *> variableOf;
};

} // namespace hlslc::spirv
