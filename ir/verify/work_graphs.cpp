// The rules of a node's declaration, and the types that its ops take and give.

#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {

namespace {

Fault checkPort(const NodePort &port, bool (*isOfKind)(NodeKind), TypeChecker &types) {
  if (Fault fault = types.checkType(port.type))
    return fault;
  return unless(port.type->isNode() && isOfKind(port.type->nodeKind()),
                "a node's input or output has the type of one");
}

/// Whether each op that names the input or an output gives its type.
bool namesItsPorts(const EntryPoint &entry) {
  bool holds = true;
  forEachInstruction(entry.function->body, [&](const Value *inst) {
    if (!inst->is(Op::NodeInput) && !inst->is(Op::NodeOutput))
      return;
    const std::vector<NodePort> &ports = inst->is(Op::NodeInput) ? entry.node.inputs : entry.node.outputs;
    holds &= inst->imm < ports.size() && ports[inst->imm].type == inst->type;
  });
  return holds;
}

} // namespace

Fault checkNodeInfo(const EntryPoint &entry, TypeChecker &types) {
  const NodeInfo &node = entry.node;
  if (entry.stage != Stage::Node)
    return unless(node.inputs.empty() && node.outputs.empty(), "only a node has a node's input and outputs");
  for (const NodePort &input : node.inputs) {
    if (Fault fault = checkPort(input, isInput, types))
      return fault;
    if (node.inputs.size() > 1 || launchOf(input.type->nodeKind()) != node.launch)
      return "a node has at most one input, which suits its launch";
  }
  for (const NodePort &output : node.outputs) {
    if (Fault fault = checkPort(output, isOutput, types))
      return fault;
    if (output.sharesMaxRecordsWith.value_or(0) >= node.outputs.size())
      return "an output shares its records with one that does not exist";
  }
  return unless(!entry.function || namesItsPorts(entry), "its code names an input or output that it lacks");
}

Fault checkNodeOperation(const Value &inst, Forms allowed) {
  using enum NodeKind;
  const Type *result = inst.type, *object = inst.operands.empty() ? result : inst.operand(0)->type;
  const NodeKind kind = object->nodeKind();
  auto keepsRecord = [&] { return result->element == object->element && result->layout == object->layout; };
  bool fits = true;
  switch (inst.op) {
  case Op::NodeInput: fits = isInput(kind); break;
  case Op::NodeOutput: fits = isOutput(kind); break;
  case Op::NodeElement:
    fits =
        isOutputArray(kind) && result->nodeKind() == (isEmpty(kind) ? EmptyOutput : Output) && keepsRecord();
    break;
  case Op::NodeIsValid: fits = kind == Output || kind == EmptyOutput; break;
  case Op::NodeAllocate: fits = kind == Output && isOutputRecords(result->nodeKind()) && keepsRecord(); break;
  case Op::NodeNoRecords:
  case Op::NodeComplete: fits = isOutputRecords(kind); break;
  case Op::NodeIncrement: fits = kind == EmptyOutput; break;
  case Op::NodeRecordRef:
    fits = holdsRecords(kind) && result->space == recordSpace(kind) &&
           (keepsRecord() || allowed.contains(Form::FlatRecords));
    break;
  case Op::NodeInputCount: fits = isInput(kind) && launchOf(kind) == NodeLaunch::Coalescing; break;
  case Op::NodeFinishSharing: fits = kind == RWDispatchInput; break;
  default: break;
  }
  return unless(fits, "it takes or gives another kind of node object");
}

} // namespace hlslc::ir::verify
