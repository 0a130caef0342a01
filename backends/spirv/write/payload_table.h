#pragma once

#include "backends/spirv/shader_enqueue.h"
#include "backends/spirv/write/type_table.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::spirv {

/// Declares the inputs and outputs of work graph nodes on first use. Each is a type of its own, an array of
/// payloads whose decorations say where they go.
class PayloadTable {
public:
  PayloadTable(Compilation &compilation, ModuleWriter &writer, TypeTable &types)
      : compilation(compilation), writer(writer), types(types) {}

  Id arrayType(const ir::EntryPoint &entry, const ir::NodePort &port);
  /// The variable of a node that has an input.
  Id input(const ir::EntryPoint &entry);
  void printExecutionModes(const ir::EntryPoint &entry, Id function);

private:
  Id recordType(const ir::Type *object);
  Id string(llvm::StringRef text);

  Compilation &compilation;
  ModuleWriter &writer;
  TypeTable &types;
  llvm::DenseMap<const ir::NodePort *, Id> arrayTypes, inputs;
  /// The structs that are decorated already; several ports may carry one.
  llvm::DenseSet<Id> trackedRecords, gridOwners;
};

} // namespace hlslc::spirv
