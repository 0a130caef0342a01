#include "backends/spirv/write/variable_table.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

VariableTable::VariableTable(const Module &module, ModuleWriter &writer, TypeTable &types)
    : writer(writer), types(types) {
  for (auto [position, global] : llvm::enumerate(module.globals))
    if (global->space() != Space::Resource)
      positions[global] = position;
}

Variable VariableTable::memory(const Global &global) {
  if (auto known = declared.find(&global); known != declared.end())
    return known->second;
  const Type *type = global.valueType();
  Variable variable{.storage = storageOf(global), .type = types.value(type)};
  types.requireStorage(type, variable.storage);
  bool isInitialized = global.initializer && !global.initializer->is(Op::Undef) &&
                       variable.storage == spv::StorageClassPrivate;
  variable.id = writer.variable(rankOf(positions.lookup(&global)), variable.storage, variable.type,
                                isInitialized ? types.constant(global.initializer) : 0);
  writer.name(variable.id, global.name);
  types.decorate(variable.id, global.decorations);
  if (isRelaxed(type))
    writer.decorate(variable.id, spv::DecorationRelaxedPrecision);
  return declared[&global] = variable;
}

Variable VariableTable::descriptor(const DescriptorVariable &described) {
  if (auto known = declared.find(&described); known != declared.end())
    return known->second;
  Id counter = described.counter ? descriptor(*described.counter).id : 0;
  Variable variable{.storage = described.storage};
  types.loc = described.loc;
  if (described.type->isRef()) {
    variable.type =
        types.block(described.type, described.blockKind, described.isReadOnly, described.blockName);
    types.requireStorage(described.type->element, variable.storage,
                         variable.storage == spv::StorageClassUniform &&
                             described.blockKind == spv::DecorationBlock);
  } else {
    variable.type = types.descriptor(*described.type->resource, *described.format);
  }
  variable.id = writer.variable(
      described.rank, variable.storage,
      described.arrayLength ? writer.arrayType(variable.type, *described.arrayLength) : variable.type);
  writer.name(variable.id, described.name);
  types.decorate(variable.id, described.decorations);
  if (counter)
    writer.annotations.add(spv::OpDecorateId, {variable.id, spv::DecorationCounterBuffer, counter});
  return declared[&described] = variable;
}

} // namespace hlslc::spirv
