// The ops of work graphs. An input is a variable, and output records are the pointer that allocates them. An
// output is no value: its type and its index are found where it is used.

#include "backends/spirv/write/instruction_printer.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {

using namespace ir;

static const EntryPoint &entryOf(const Module &module, const Value *instruction) {
  const Region *body = instruction->parent;
  while (body->owner)
    body = body->owner->parent;
  return *llvm::find_if(module.entryPoints,
                        [&](const EntryPoint &entry) { return &entry.function->body == body; });
}

InstructionPrinter::Chain InstructionPrinter::recordChain(Value *root) {
  return {{operand(root->operand(0)), amdx::StorageClassNodePayload},
          {operand(root->operand(1))},
          types.laidOut(root->type->element, root->type->layout)};
}

void InstructionPrinter::printNodeOp(Value *instruction) {
  const EntryPoint &entry = entryOf(tables.compilation.module, instruction);
  Value *object = instruction->operands.empty() ? nullptr : instruction->operand(0);
  const bool isElement = object && object->is(Op::NodeElement);
  auto arrayType = [&] {
    return tables.payloads.arrayType(entry,
                                     entry.node.outputs[(isElement ? object->operand(0) : object)->imm]);
  };
  auto nodeIndex = [&] { return isElement ? operand(object->operand(1)) : writer.uintConstant(0); };
  auto allocate = [&](bool isOfThread) {
    return emit(amdx::OpAllocatePayloads, writer.pointerType(amdx::StorageClassNodePayload, arrayType()),
                {writer.uintConstant(isOfThread ? spv::ScopeInvocation : spv::ScopeWorkgroup),
                 operand(instruction->operand(1)), nodeIndex()});
  };
  auto give = [&](spv::Op opcode, Words operands) {
    define(instruction, emit(opcode, types.value(instruction->type), operands));
  };
  switch (instruction->op) {
  case Op::NodeInput: return define(instruction, tables.payloads.input(entry));
  case Op::NodeAllocate:
    return define(instruction, allocate(instruction->type->nodeKind() == NodeKind::ThreadRecords));
  case Op::NodeComplete: return code.add(amdx::OpEnqueuePayloads, {operand(object)});
  case Op::NodeIncrement: return code.add(amdx::OpEnqueuePayloads, {allocate(instruction->imm != 0)});
  case Op::NodeInputCount: return give(amdx::OpPayloadArrayLength, {operand(object)});
  case Op::NodeFinishSharing: return give(amdx::OpFinishWritingPayload, {operand(object)});
  case Op::NodeIsValid: {
    // The validator refuses a type as an operand, so DXC names it by a variable.
    Id variable = writer.newId();
    locals.add(spv::OpVariable, {writer.pointerType(spv::StorageClassFunction, arrayType()), variable,
                                 spv::StorageClassFunction});
    return give(amdx::OpIsPayloadValid, {variable, nodeIndex()});
  }
  default: return;
  }
}

} // namespace hlslc::spirv
