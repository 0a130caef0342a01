#include "backends/spirv/write/payload_table.h"

namespace hlslc::spirv {

using namespace ir;

Id PayloadTable::string(llvm::StringRef text) {
  Id id = writer.newId();
  writer.globals.addText(amdx::OpConstantString, {id}, text);
  return id;
}

Id PayloadTable::recordType(const Type *object) {
  if (!object->element)
    return writer.structType({});
  const Layout *form = compilation.records.formOf(object->layout);
  Id id = types.laidOut(form->structType, form);
  if (object->element->structure->tracksSharing && trackedRecords.insert(id).second)
    writer.decorate(id, amdx::DecorationTrackFinishWriting);
  if (std::optional<DispatchGrid> grid = findDispatchGrid(form->structType, form))
    if (Id owner = types.laidOut(grid->owner->structType, grid->owner); gridOwners.insert(owner).second)
      writer.decorateMember(owner, grid->member, amdx::DecorationDispatchIndirect);
  return id;
}

Id PayloadTable::arrayType(const EntryPoint &entry, const NodePort &port) {
  if (Id known = arrayTypes.lookup(&port))
    return known;
  // The operands of a decoration are declared before its target.
  llvm::SmallVector<std::pair<spv::Decoration, Id>, 5> decorations;
  const NodePort &budget = port.sharesMaxRecordsWith ? entry.node.outputs[*port.sharesMaxRecordsWith] : port;
  if (budget.sharesMaxRecordsWith)
    compilation.diagnostics.error(
        port.loc, "in Vulkan, '" + port.name +
                      "' can share only the records of an output that has its own [MaxRecords]");
  else if (&budget != &port)
    decorations.push_back({amdx::DecorationSharesPayloadLimitsWith, arrayType(entry, budget)});
  decorations.push_back({amdx::DecorationMaxPayloads, writer.uintConstant(std::max(budget.maxRecords, 1U))});
  if (!port.target.name.empty())
    decorations.push_back({amdx::DecorationNodeName, string(port.target.name)});
  if (port.target.index)
    decorations.push_back({amdx::DecorationNodeBaseIndex, writer.uintConstant(port.target.index)});
  if (port.arraySize && port.arraySize != NodePort::Unbounded)
    decorations.push_back({amdx::DecorationNodeArraySize, writer.uintConstant(port.arraySize)});

  types.loc = port.loc;
  Id record = recordType(port.type), id = writer.newId();
  writer.globals.add(amdx::OpTypePayloadArray, {id, record});
  for (auto [decoration, operand] : decorations)
    writer.annotations.add(spv::OpDecorateId, {id, decoration, operand});
  if (port.allowsSparseNodes)
    writer.decorate(id, amdx::DecorationNodeSparseArray);
  return arrayTypes[&port] = id;
}

Id PayloadTable::input(const EntryPoint &entry) {
  const NodePort &port = entry.node.inputs.front();
  if (Id known = inputs.lookup(&port))
    return known;
  Id id = writer.variable(0, amdx::StorageClassNodePayload, arrayType(entry, port));
  writer.name(id, "in.var." + port.name);
  if (port.coherent && !compilation.features.usesVulkanMemoryModel())
    writer.decorate(id, spv::DecorationCoherent);
  return inputs[&port] = id;
}

void PayloadTable::printExecutionModes(const EntryPoint &entry, Id function) {
  const NodeInfo &node = entry.node;
  auto add = [&](spv::ExecutionMode mode, Words ids) {
    writer.executionModes.add(spv::OpExecutionModeId, {function, mode}, ids);
  };
  auto addNumbers = [&](spv::ExecutionMode mode, Words numbers) {
    WordList ids;
    for (uint32_t number : numbers)
      ids.push_back(writer.uintConstant(number));
    add(mode, ids);
  };
  // A thread-launch node coalesces one record into a group of one thread.
  if (node.launch != NodeLaunch::Broadcasting)
    writer.executionModes.add(spv::OpExecutionMode, {function, amdx::ExecutionModeCoalescing});
  addNumbers(amdx::ExecutionModeShaderIndex, node.id.index);
  if (!node.sharesInputOf.name.empty()) {
    add(amdx::ExecutionModeSharesInputWith,
        {string(node.sharesInputOf.name), writer.uintConstant(node.sharesInputOf.index)});
    add(amdx::ExecutionModeIsApiEntry, types.constant(compilation.module.boolean(false)));
  }
  if (node.maxRecursionDepth)
    addNumbers(amdx::ExecutionModeMaxNodeRecursion, node.maxRecursionDepth);
  if (node.dispatchGrid[0])
    addNumbers(amdx::ExecutionModeStaticNumWorkgroups, node.dispatchGrid);
  if (node.maxDispatchGrid[0])
    addNumbers(amdx::ExecutionModeMaxNumWorkgroups, node.maxDispatchGrid);
  // Outputs are declared whether or not the code uses them.
  for (const NodePort &output : node.outputs)
    arrayType(entry, output);
}

} // namespace hlslc::spirv
