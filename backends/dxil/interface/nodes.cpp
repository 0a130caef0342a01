#include "backends/dxil/interface/nodes.h"

namespace hlslc::dxil {

namespace {

NodePort describePort(const ir::NodePort &port) {
  NodePort result{.flags = nodeFlagsOf(port),
                  .recordSize = recordSizeOf(port.type),
                  .maxRecords = port.maxRecords,
                  .target = {port.target.name, port.target.index},
                  .sharesMaxRecordsWith = port.sharesMaxRecordsWith,
                  .arraySize = port.arraySize,
                  .allowsSparseNodes = port.allowsSparseNodes};
  if (!port.type->element)
    return result;
  result.recordAlignment = port.type->layout->alignment;
  if (std::optional<ir::DispatchGrid> grid = ir::findDispatchGrid(port.type->element, port.type->layout)) {
    result.gridOffset = grid->offset;
    result.gridComponents = grid->components;
    result.gridType = grid->kind == ir::ScalarKind::U16 ? ComponentType::U16 : ComponentType::U32;
  }
  return result;
}

} // namespace

uint32_t nodeFlagsOf(ir::NodeKind kind) {
  using namespace NodeFlags;
  switch (kind) {
  case ir::NodeKind::DispatchInput: return Input | OfDispatch;
  case ir::NodeKind::RWDispatchInput: return Input | OfDispatch | Writable;
  case ir::NodeKind::GroupInput: return Input | OfGroup;
  case ir::NodeKind::RWGroupInput: return Input | OfGroup | Writable;
  case ir::NodeKind::ThreadInput: return Input | OfThread;
  case ir::NodeKind::RWThreadInput: return Input | OfThread | Writable;
  case ir::NodeKind::EmptyInput: return Input | Empty;
  case ir::NodeKind::Output: return Output | Writable;
  case ir::NodeKind::OutputArray: return Output | Writable | Array;
  case ir::NodeKind::EmptyOutput: return Output | Empty;
  case ir::NodeKind::EmptyOutputArray: return Output | Empty | Array;
  case ir::NodeKind::ThreadRecords: return Output | Writable | OfThread;
  case ir::NodeKind::GroupRecords: break;
  }
  return Output | Writable | OfGroup;
}

uint32_t nodeFlagsOf(const ir::NodePort &port) {
  uint32_t flags = nodeFlagsOf(port.type->nodeKind());
  if (port.type->element && port.type->element->structure->tracksSharing)
    flags |= NodeFlags::TracksSharing;
  return port.coherent ? flags | NodeFlags::GloballyCoherent : flags;
}

NodeInfo describeNode(const ir::NodeInfo &node) {
  static_assert(uint8_t(ir::NodeLaunch::Thread) + 1 == uint8_t(NodeLaunch::Thread));
  NodeInfo result{.launch = NodeLaunch(uint8_t(node.launch) + 1),
                  .id = {node.id.name, node.id.index},
                  .sharesInputOf = {node.sharesInputOf.name, node.sharesInputOf.index},
                  .isProgramEntry = node.isProgramEntry,
                  .localRootIndex = node.localRootIndex,
                  .dispatchGrid = node.dispatchGrid,
                  .maxDispatchGrid = node.maxDispatchGrid,
                  .maxRecursionDepth = node.maxRecursionDepth};
  for (const ir::NodePort &input : node.inputs)
    result.inputs.push_back(describePort(input));
  for (const ir::NodePort &output : node.outputs)
    result.outputs.push_back(describePort(output));
  return result;
}

std::optional<ir::NodeKind> nodeKindOf(uint32_t flags) {
  for (uint8_t kind = 0; kind <= uint8_t(ir::NodeKind::GroupRecords); ++kind)
    if (nodeFlagsOf(ir::NodeKind(kind)) == (flags & NodeFlags::KindMask))
      return ir::NodeKind(kind);
  return std::nullopt;
}

ir::NodeInfo declarationOf(const NodeInfo &node) {
  ir::NodeInfo result{.launch = ir::NodeLaunch(uint8_t(node.launch) - 1),
                      .id = {node.id.name.str(), node.id.index},
                      .isProgramEntry = node.isProgramEntry,
                      .localRootIndex = node.localRootIndex,
                      .sharesInputOf = {node.sharesInputOf.name.str(), node.sharesInputOf.index},
                      .dispatchGrid = node.dispatchGrid,
                      .maxDispatchGrid = node.maxDispatchGrid,
                      .maxRecursionDepth = node.maxRecursionDepth};
  for (auto [from, to] : {std::pair(&node.inputs, &result.inputs), std::pair(&node.outputs, &result.outputs)})
    for (const NodePort &port : *from)
      to->push_back({.maxRecords = port.maxRecords,
                     .coherent = (port.flags & NodeFlags::GloballyCoherent) != 0,
                     .target = {port.target.name.str(), port.target.index},
                     .sharesMaxRecordsWith = port.sharesMaxRecordsWith,
                     .arraySize = port.arraySize,
                     .allowsSparseNodes = port.allowsSparseNodes});
  return result;
}

} // namespace hlslc::dxil
