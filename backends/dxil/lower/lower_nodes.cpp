#include "backends/dxil/interface/nodes.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/flatten_records.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

namespace hlslc::dxil {

namespace {

ir::Value *lowerNodeOp(const ir::NodeInfo &node, ir::Builder &builder, ir::Value *instruction) {
  ir::Module &module = builder.module;
  const ir::Type *type = instruction->type;
  llvm::ArrayRef<ir::Value *> operands = instruction->operands;
  auto annotated = [&](Op op, llvm::ArrayRef<ir::Value *> arguments, uint32_t flags) {
    ir::Value *handle = builder.targetOp(uint32_t(op), instruction->effect(), type, arguments);
    Op annotate = isOutput(type->nodeKind()) ? Op::AnnotateNodeHandle : Op::AnnotateNodeRecordHandle;
    return builder.targetOp(
        uint32_t(annotate), ir::Effect::Address, type,
        {handle, builder.vector({module.uint32(flags), module.uint32(recordSizeOf(type))})});
  };
  switch (instruction->op) {
  case ir::Op::NodeInput:
    return annotated(Op::CreateNodeInputRecordHandle, module.uint32(0), nodeFlagsOf(node.inputs[0]));
  case ir::Op::NodeOutput:
    return annotated(Op::CreateNodeOutputHandle, module.uint32(instruction->imm),
                     nodeFlagsOf(node.outputs[instruction->imm]));
  // As in DXC, an element keeps the flags of its array's kind.
  case ir::Op::NodeElement:
    return annotated(Op::IndexNodeHandle, operands, nodeFlagsOf(operands[0]->type->nodeKind()));
  case ir::Op::NodeAllocate:
    return annotated(
        Op::AllocateNodeOutputRecords,
        {operands[0], operands[1], module.boolean(type->nodeKind() == ir::NodeKind::ThreadRecords)},
        nodeFlagsOf(type->nodeKind()));
  case ir::Op::NodeComplete:
    return operands[0]->is(ir::Op::NodeNoRecords) ? module.none()
                                                  : emitSpread(builder, Op::OutputComplete, operands);
  case ir::Op::NodeIncrement:
    return emitSpread(builder, Op::IncrementOutputCount,
                      {operands[0], operands[1], module.boolean(instruction->imm != 0)});
  case ir::Op::NodeRecordRef:
    return builder.targetOp(uint32_t(Op::GetNodeRecordPtr), ir::Effect::Address, type, operands);
  case ir::Op::NodeIsValid: return emitCall(builder, Op::NodeOutputIsValid, operands, ir::Effect::Address);
  case ir::Op::NodeInputCount:
    return emitCall(builder, Op::GetInputRecordCount, operands, ir::Effect::Address);
  case ir::Op::NodeFinishSharing: return emitCall(builder, Op::FinishedCrossGroupSharing, operands);
  case ir::Op::NodeRecursionLeft:
    return emitCall(builder, Op::GetRemainingRecursionLevels, operands, ir::Effect::Address);
  default: return nullptr;
  }
}

} // namespace

void lowerNodes(const Translation &translation) {
  ir::Module &module = translation.module;
  ir::checkRecordsArePacked(module, translation.diagnostics);
  if (!module.mayHave(NodeOps) || translation.diagnostics.hasErrors())
    return;
  ir::FlatRecords records(module, false);
  for (const ir::EntryPoint &entry : module.entryPoints) {
    if (entry.stage != ir::Stage::Node)
      continue;
    records.rewriteAccesses(*entry.function);
    ir::removeDeadCode(module, *entry.function);
    ir::rewrite(module, *entry.function, NodeOps, [&](ir::Builder &builder, ir::Value *instruction) {
      return lowerNodeOp(entry.node, builder, instruction);
    });
  }
  // An export of a lib_6_x may have the one op that needs no port.
  for (ir::Function *function : module.functions)
    if (function->isExported)
      ir::rewrite(module, *function, {ir::Op::NodeRecursionLeft},
                  [&](ir::Builder &builder, ir::Value *instruction) {
                    return instruction->is(ir::Op::NodeRecursionLeft) ? lowerNodeOp({}, builder, instruction)
                                                                      : nullptr;
                  });
}

} // namespace hlslc::dxil
