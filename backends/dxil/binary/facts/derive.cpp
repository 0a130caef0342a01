// Fills in the parts of a ShaderInfo that follow from the code.
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/facts/view_id.h"
#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/binary/program.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {

namespace {

void markSignatureUsage(const Function &function, EntryPoint &entry) {
  for (const Block *block : function.blocks)
    for (const Instruction *instruction : block->instructions) {
      std::optional<SignatureAccess> access = signatureAccessOf(*instruction);
      if (!access || (access->signature == SignatureAccess::Outputs && !access->stored))
        continue;
      if (Signature &signature = signatureOf(entry, access->signature); access->element < signature.size()) {
        signature[access->element].usageMask |= 1U << access->column;
        if (!access->row)
          signature[access->element].dynamicIndexMask |= 1U << access->column;
      }
    }
}

/// The lowest row that an index can give, taking every unknown term as 0.
uint32_t lowestRow(const Value *row, unsigned depth = 0) {
  const auto *instruction = row->as<Instruction>();
  if (!instruction || depth > 6)
    return constantOf(row).value_or(0);
  auto operand = [&](size_t index) { return lowestRow(instruction->operands[index], depth + 1); };
  switch (instruction->opcode) {
  case Opcode::Add: return operand(0) + operand(1);
  case Opcode::Or: return operand(0) | operand(1);
  case Opcode::Select: return std::min(operand(1), operand(2));
  default: return 0;
  }
}

/// Marks the members of constant buffers that are read, and the views that 64-bit atomics reach.
class ResourceUsage {
public:
  ResourceUsage(const Module &module, ShaderInfo &info) : module(module), info(info), finder(info) {
    for (StructAnnotation &annotation : info.structAnnotations)
      annotations[annotation.type] = &annotation;
  }

  void visit(const Instruction &instruction) {
    std::optional<Op> op = operationOf(instruction);
    if ((op == Op::AtomicBinOp || op == Op::AtomicCompareExchange) && instruction.type->isInteger(64)) {
      if (Resource *resource = resourceOf(instruction.operands[1]))
        resource->hasAtomic64Use = true;
    } else if (instruction.opcode == Opcode::ExtractValue) {
      const auto *load = instruction.operands[0]->as<Instruction>();
      if (load && (operationOf(*load) == Op::CBufferLoadLegacy || operationOf(*load) == Op::BufferLoad))
        markRead(*load, instruction);
    }
  }

private:
  Resource *resourceOf(const Value *handle) {
    std::optional<ResourceId> id = finder.ofHandle(handle);
    return id ? &info.resourcesOf(id->resourceClass)[id->index] : nullptr;
  }

  void markRead(const Instruction &load, const Instruction &component) {
    Resource *resource = resourceOf(load.operands[1]);
    if (!resource || (operationOf(load) == Op::BufferLoad && resource->kind != ResourceKind::TBuffer))
      return;
    StructAnnotation *annotation = annotations.lookup(declaredType(*resource));
    if (!annotation)
      return;
    std::map<uint32_t, FieldAnnotation *> &fields = fieldsByOffset[annotation];
    if (fields.empty())
      for (FieldAnnotation &field : annotation->fields)
        fields[field.offset.value_or(0)] = &field;
    uint32_t offset = lowestRow(load.operands[2]) * 16 +
                      component.indices[0] * allocationSize(component.type, module.native16Bit);
    if (auto after = fields.upper_bound(offset); after != fields.begin())
      std::prev(after)->second->isUsed = true;
  }

  const Module &module;
  ShaderInfo &info;
  ResourceFinder finder;
  llvm::DenseMap<const Type *, StructAnnotation *> annotations;
  llvm::DenseMap<const StructAnnotation *, std::map<uint32_t, FieldAnnotation *>> fieldsByOffset;
};

} // namespace

void deriveFromCode(const Module &module, ShaderInfo &info) {
  for (EntryPoint &entry : info.entryPoints) {
    markSignatureUsage(*entry.function, entry);
    if (entry.patchConstantFunction)
      markSignatureUsage(*entry.patchConstantFunction, entry);
  }
  ResourceUsage usage(module, info);
  for (const Function *function : module.functions)
    for (const Block *block : function->blocks)
      for (const Instruction *instruction : block->instructions)
        usage.visit(*instruction);
  info.shaderFlags = moduleFlags(module, info);
  info.viewIdState = encodeDependencies(info, computeDependencies(module, info));
}

} // namespace hlslc::dxil
