#pragma once

#include "backends/spirv/write/type_table.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::spirv {

class BufferViews;

struct Variable {
  Id id = 0;
  spv::StorageClass storage = spv::StorageClassPrivate;
  Id type = 0;                    ///< Of what it holds; of one descriptor, if it is an array of them.
  bool isDescriptorArray = false; ///< It takes the handle's index.
  const ImageFormat *format = &unknownImageFormat();
};

/// Declares the module's variables on first use.
class VariableTable {
public:
  VariableTable(Context &context, BufferViews &views, ModuleWriter &writer, TypeTable &types);

  /// Of any global but a resource or a specialisation constant.
  Variable memory(const ir::Global &global);
  /// The variable that holds the descriptor behind a Handle or HeapHandle. `view` is the OpBufferView or
  /// OpCounterView of a buffer, and null for other descriptors.
  Variable descriptor(ir::Value *handle, const ir::Value *view);
  /// Declares a resource, and its counter, if nothing has.
  void preserve(const ir::Global &resource, llvm::SmallVectorImpl<Variable> &declared);
  /// Marks the variables that are views of one writable buffer.
  void decorateAliases();

private:
  /// One way of seeing a resource, or a heap.
  struct Request {
    const ir::Global *global; ///< Null for a heap.
    const ir::Type *handleType;
    const ir::Type *view = nullptr;
    bool isSamplerHeap = false;
    bool isCounter = false;
    bool isCoherent = false;
    bool hasAtomics = false;
    uint32_t element = 0; ///< Of an array that is flattened.
  };

  Variable declare(const Request &request);
  Variable declareCounter(const ir::Global &buffer);
  void describeBuffer(const Request &request, Variable &variable);
  void describeOpaque(const Request &request, Variable &variable);
  void bind(const Request &request, Id variable);
  void reflect(const Request &request, Id variable, Id counter);
  bool isFlattened(const ir::Global *global) const;

  Context &context;
  BufferViews &views;
  ModuleWriter &writer;
  TypeTable &types;
  llvm::DenseMap<const ir::Global *, Variable> memories;
  llvm::DenseMap<std::tuple<const ir::Global *, Id, uint32_t, uint32_t>, Id> descriptors;
  llvm::DenseMap<const ir::Global *, llvm::SmallVector<Id, 1>> resources; ///< The variables of each.
  llvm::SmallDenseSet<const ir::Value *> atomicImages;                    ///< Globals, and heap handles.
};

} // namespace hlslc::spirv
