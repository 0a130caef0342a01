#pragma once

#include "backends/spirv/words.h"
#include "ir/core/module.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>

namespace hlslc::spirv {

/// A type and its layout as SPIR-V decorations can state them, with every scalar at the same byte.
struct StoredForm {
  const ir::Type *type = nullptr; ///< Null if Vulkan would refuse the decorations.
  const ir::Layout *layout = nullptr;
  /// A struct's new position for each member; empty if none moved.
  std::vector<uint32_t> memberIndices;

  // As Vulkan's "Offset and Stride Assignment" measures it.
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// Bit n: at an offset of n modulo 16, a vector within straddles improperly.
  uint16_t straddlingStarts = 0;
};

/// Decides how each buffer is declared. It assigns no offsets: it only asks whether Vulkan accepts the ones
/// in the annotation.
class BufferViews {
public:
  BufferViews(ir::Module &module, bool scalarBlockLayout)
      : module(module), scalarBlockLayout(scalarBlockLayout) {}

  /// `isUniform`: under the stricter alignments of uniform buffers.
  const StoredForm &form(const ir::Type *type, const ir::Layout *layout, bool isUniform);

  /// The type of an OpBufferView that shows the members of a block or the records of a structured buffer;
  /// null if the buffer has to be read by address.
  const ir::Type *typedView(const ir::ResourceAttributes &attributes, bool isUniform);
  /// The type of an OpBufferView that shows an array of `bytes`-sized integers, or of uint4 in a uniform
  /// buffer.
  const ir::Type *wordView(const ir::ResourceAttributes &attributes, bool isUniform, uint32_t bytes = 4);
  const ir::Type *counterView();
  const ir::Layout *scalarLayout(uint32_t bytes);
  /// The view to declare for a buffer that nothing accesses.
  const ir::Type *defaultView(const ir::Global &buffer);

private:
  StoredForm numericForm(const ir::Type *type, const ir::Layout *layout, bool isUniform);
  StoredForm vectorForm(ir::ScalarKind kind, unsigned count, uint32_t stride, const ir::Layout *scalar,
                        bool isUniform);
  StoredForm arrayForm(const StoredForm &element, uint32_t count, uint32_t stride, bool isUniform);
  StoredForm structForm(const ir::Type *type, const ir::Layout *layout, bool isUniform);
  uint32_t aggregateAlignment(uint32_t alignment, bool isUniform) const;

  const ir::Type *blockOf(const ir::Type *member, const ir::Layout *layout, ir::Space space);

  ir::Module &module;
  bool scalarBlockLayout;
  std::deque<StoredForm> forms;
  llvm::DenseMap<std::pair<const ir::Type *, const ir::Layout *>, const StoredForm *> known[2];
  llvm::DenseMap<const ir::Type *, const ir::Type *> wrappers;
};

/// The kind that a scalar of `bytes` bytes has in memory.
ir::ScalarKind storedKind(ir::ScalarKind kind, uint32_t bytes);

/// Whether a buffer is in the Uniform storage class as a Block. `global` is null for one from a heap.
bool isUniformBuffer(const ir::ResourceAttributes &attributes, const ir::Global *global);

} // namespace hlslc::spirv
