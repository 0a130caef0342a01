#include "backends/dxil/binary/model/numbering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace hlslc::dxil {

namespace {

constexpr uint32_t Reached = ~0U;

const Metadata *metadataOperand(const Value *value) {
  const auto *argument = value->as<Argument>();
  return argument ? argument->metadata : nullptr;
}

} // namespace

bool isDataSequence(const Constant &constant) {
  if (constant.kind != ValueKind::Aggregate || !constant.type->isSequence())
    return false;
  const Type *element = constant.type->element;
  if (element->kind == TypeKind::Half ||
      !(element->bits == 8 || element->bits == 16 || element->bits == 32 || element->bits == 64))
    return false;
  return llvm::all_of(constant.operands, [](const Value *value) {
    return value->kind == ValueKind::Integer || value->kind == ValueKind::Float;
  });
}

Numbering::Numbering(const Module &module, Bodies bodies)
    : typeNumbers(module.typeCount()), valueNumbers(module.valueCount()),
      metadataNumbers(module.metadataCount()), blockNumbers(module.blockCount()) {
  for (const GlobalVariable *global : module.globals) {
    addType(global->type);
    valueNumbers[global->id] = ++moduleValueCount;
  }
  for (const Function *function : module.functions) {
    addType(function->type);
    valueNumbers[function->id] = ++moduleValueCount;
  }
  for (const GlobalVariable *global : module.globals)
    if (global->initializer)
      addValue(global->initializer);
  addType(module.metadataType);
  for (const NamedMetadata &entry : module.namedMetadata)
    for (const Metadata *operand : entry.operands)
      addMetadata(operand);
  if (bodies == Bodies::Write)
    for (const Function *function : module.functions)
      addBody(*function);

  // Each change of type costs a record, so the constants that have no parts are grouped by type.
  std::vector<std::vector<const Constant *>> groups(module.typeCount() + 1);
  for (const Constant *constant : std::exchange(constants, {}))
    (constant->operands.empty() ? groups[constant->type->id] : groups.back()).push_back(constant);
  for (const std::vector<const Constant *> &group : groups)
    llvm::append_range(constants, group);
  for (const Constant *constant : constants)
    valueNumbers[constant->id] = ++moduleValueCount;
}

void Numbering::addType(const Type *type) {
  if (typeNumbers[type->id])
    return;
  if (type->element)
    addType(type->element);
  for (const Type *member : type->members)
    addType(member);
  types.push_back(type);
  typeNumbers[type->id] = types.size();
}

void Numbering::addValue(const Value *value) {
  if (!value->isConstant() || valueNumbers[value->id])
    return;
  const auto &constant = *value->as<Constant>();
  addType(value->type);
  if (!isDataSequence(constant))
    for (const Value *operand : constant.operands)
      addValue(operand);
  constants.push_back(&constant);
  valueNumbers[value->id] = Reached;
}

void Numbering::addMetadata(const Metadata *root) {
  // Debug information makes chains too long to follow by recursion.
  llvm::SmallVector<std::pair<const Metadata *, size_t>, 16> stack;
  auto visit = [&](const Metadata *item) {
    if (!item || metadataNumbers[item->id] || isLocal(*item))
      return;
    metadataNumbers[item->id] = Reached;
    stack.push_back({item, 0});
  };
  visit(root);
  while (!stack.empty()) {
    auto &[item, next] = stack.back();
    if (next < item->operands.size()) {
      visit(item->operands[next++]);
      continue;
    }
    if (item->value)
      addValue(item->value);
    metadata.push_back(item);
    metadataNumbers[item->id] = metadata.size();
    stack.pop_back();
  }
}

void Numbering::addBody(const Function &function) {
  for (const Block *block : function.blocks)
    for (const Instruction *instruction : block->instructions) {
      addType(instruction->type);
      for (const Value *operand : instruction->operands)
        if (const Metadata *wrapped = metadataOperand(operand))
          addMetadata(wrapped);
        else
          addValue(operand);
      for (const Attachment *attachment = instruction->attachments; attachment; attachment = attachment->next)
        addMetadata(attachment->node);
      if (instruction->location) {
        addMetadata(instruction->location->scope);
        addMetadata(instruction->location->inlinedAt);
      }
    }
}

void Numbering::enterFunction(const Function &function) {
  uint32_t valueCount = moduleValueCount, blockCount = 0;
  localMetadata.clear();
  for (const Argument *argument : function.arguments)
    valueNumbers[argument->id] = ++valueCount;
  for (const Block *block : function.blocks) {
    blockNumbers[block->id] = blockCount++;
    for (const Instruction *instruction : block->instructions) {
      if (!instruction->type->isVoid())
        valueNumbers[instruction->id] = ++valueCount;
      if (!instruction->callee || instruction->callee->isOperation)
        continue;
      for (const Value *operand : instruction->operands)
        if (const Metadata *wrapped = metadataOperand(operand); wrapped && !metadataNumbers[wrapped->id]) {
          localMetadata.push_back(wrapped);
          metadataNumbers[wrapped->id] = metadata.size() + localMetadata.size();
        }
    }
  }
}

} // namespace hlslc::dxil
