#pragma once

#include "backends/spirv/type_table.h"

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
  VariableTable(Context &context, ModuleWriter &writer, TypeTable &types);

  /// Of any global but a resource or a specialisation constant.
  Variable memory(const ir::Global &global);
  /// The variable that holds the descriptor behind a Handle or HeapHandle. `view` is the OpBufferView or
  /// OpCounterView of a buffer, and null for other descriptors.
  Variable descriptor(ir::Value *handle, const ir::Value *view);
  /// Declares a resource, and its counter, if nothing has.
  void preserve(const ir::Global &resource, BufferViews &views, llvm::SmallVectorImpl<Variable> &declared);
  /// Adds the decorations that depend on which other variables there are.
  void finish();

private:
  /// One way of seeing a resource, or a heap.
  struct Request {
    const ir::Global *global; ///< Null for a heap.
    const ir::Type *handleType;
    const ir::Type *view = nullptr;
    bool isCounter = false;
    bool isCoherent = false;
    bool hasAtomics = false;
    uint32_t element = 0; ///< Of an array that is flattened.
  };

  Variable declare(const Request &request);
  void describeBuffer(const Request &request, Variable &variable);
  void describeOpaque(const Request &request, Variable &variable);
  void bind(const Request &request, Id variable);
  void reflect(const Request &request, Id variable);
  bool isFlattened(const ir::Global *global) const;

  /// The variables of one resource.
  struct Declared {
    llvm::SmallVector<Id, 1> views;
    Id counter = 0;
  };

  Context &context;
  ModuleWriter &writer;
  TypeTable &types;
  llvm::DenseMap<const ir::Global *, Variable> memories;
  llvm::DenseMap<std::tuple<const ir::Global *, Id, uint32_t, uint32_t>, Id> descriptors;
  llvm::DenseMap<const ir::Global *, Declared> resources;
  llvm::SmallDenseSet<const ir::Value *> atomicImages; ///< Globals, and heap handles.
};

} // namespace hlslc::spirv
