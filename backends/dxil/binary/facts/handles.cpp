#include "backends/dxil/binary/facts/handles.h"

#include "backends/dxil/binary/model/operations.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::dxil {

namespace {

// Phis, and the instructions of a damaged module, can form cycles.
constexpr unsigned MaxSteps = 256;

/// The value that a phi or a select is taken to be, or null for any other.
const Value *firstChoice(const Instruction &instruction) {
  if (instruction.opcode == Opcode::Select)
    return instruction.operands[1];
  return instruction.opcode == Opcode::Phi && !instruction.operands.empty() ? instruction.operands[0]
                                                                            : nullptr;
}

} // namespace

uint32_t constantMember(const Value *aggregate, size_t index) {
  const auto *constant = aggregate->as<Constant>();
  return constant && index < constant->operands.size() ? constantOf(constant->operands[index]).value_or(0)
                                                       : 0;
}

const Value *rootOfPointer(const Value *pointer) {
  for (unsigned step = 0; step < MaxSteps; ++step) {
    const auto *instruction = pointer->as<Instruction>();
    if (pointer->kind == ValueKind::Expression)
      pointer = pointer->as<Constant>()->operands[0];
    else if (instruction && (isCast(instruction->opcode) || instruction->opcode == Opcode::GetElementPtr))
      pointer = instruction->operands[0];
    else if (instruction && firstChoice(*instruction))
      pointer = firstChoice(*instruction);
    else
      break;
  }
  return pointer;
}

const Instruction *originOfHandle(const Value *handle) {
  for (unsigned step = 0; handle && step < MaxSteps; ++step) {
    const auto *instruction = handle->as<Instruction>();
    if (!instruction || instruction->opcode == Opcode::Call)
      return instruction;
    handle = firstChoice(*instruction);
  }
  return nullptr;
}

ResourceFinder::ResourceFinder(const ShaderInfo &info) : info(info) {
  for (auto [resourceClass, resources] : llvm::enumerate(info.resources))
    for (auto [index, resource] : llvm::enumerate(resources)) {
      ResourceId id{ResourceClass(resourceClass), uint32_t(index)};
      if (const Value *root = rootOfPointer(resource.symbol); !root->isConstant())
        bySymbol.insert({root, id});
      if (info.shaderModel >= Version{6, 6})
        byBinding.insert({{resourceClass, resource.space, resource.lowerBound}, id});
    }
}

std::optional<ResourceId> ResourceFinder::ofSymbol(const Value *symbol) const {
  auto found = bySymbol.find(symbol);
  return found == bySymbol.end() ? std::nullopt : std::optional(found->second);
}

std::optional<ResourceId> ResourceFinder::ofHandle(const Value *handle) const {
  const Instruction *call = originOfHandle(handle);
  if (call && operationOf(*call) == Op::AnnotateHandle)
    call = originOfHandle(call->operands[1]);
  if (!call)
    return std::nullopt;
  std::optional<Op> op = operationOf(*call);
  if (op == Op::CreateHandle) {
    std::optional<uint32_t> resourceClass = constantOf(call->operands[1]),
                            index = constantOf(call->operands[2]);
    if (resourceClass && index && *resourceClass < info.resources.size() &&
        *index < info.resources[*resourceClass].size())
      return ResourceId{ResourceClass(*resourceClass), *index};
  } else if (op == Op::CreateHandleFromBinding) {
    const Value *binding = call->operands[1];
    auto found =
        byBinding.find({constantMember(binding, 3), constantMember(binding, 2), constantMember(binding, 0)});
    if (found != byBinding.end())
      return found->second;
  } else if (op == Op::CreateHandleForLib) {
    if (const auto *load = call->operands[1]->as<Instruction>(); load && load->opcode == Opcode::Load)
      return ofSymbol(rootOfPointer(load->operands[0]));
  }
  return std::nullopt;
}

const Type *declaredType(const Resource &resource) {
  const Type *type = resource.symbol->type->element;
  while (type->kind == TypeKind::Array)
    type = type->element;
  return type;
}

} // namespace hlslc::dxil
