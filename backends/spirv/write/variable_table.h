#pragma once

#include "backends/spirv/write/type_table.h"

namespace hlslc::spirv {

struct Variable {
  Id id = 0;
  spv::StorageClass storage = spv::StorageClassPrivate;
  Id type = 0; ///< Of what it holds; of one descriptor, if it is an array of them.
};

/// Declares the module's variables on first use.
class VariableTable {
public:
  VariableTable(const ir::Module &module, ModuleWriter &writer, TypeTable &types);

  /// Of any global but a resource or a specialisation constant.
  Variable memory(const ir::Global &global);
  Variable descriptor(const DescriptorVariable &described);
  /// The variable of a Global or a DescriptorVariable, or 0 if nothing has used that.
  Id findDeclared(const void *subject) const { return declared.lookup(subject).id; }

private:
  ModuleWriter &writer;
  TypeTable &types;
  llvm::DenseMap<const ir::Global *, uint32_t> positions;
  llvm::DenseMap<const void *, Variable> declared;
};

} // namespace hlslc::spirv
