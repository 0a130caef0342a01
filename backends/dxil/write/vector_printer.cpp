// The IR has one way to make a vector: to list its components. LLVM inserts them one at a time, or takes many
// from another vector in one shuffle.
#include "backends/dxil/write/instruction_printer.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace hlslc::dxil {
namespace {

/// To take components from a vector may need two shuffles, so it must give more than that.
constexpr size_t MinShuffled = 3;

bool isFromLongVector(const ir::Value *value) {
  return value->is(ir::Op::Extract) && value->operand(0)->type->isLongVector();
}

/// The vectors that are shuffled into a Construct, each with the positions that it fills.
using Shuffles = llvm::MapVector<const ir::Value *, llvm::SmallVector<uint32_t>>;

Shuffles shufflesOf(const ir::Value *instruction) {
  Shuffles shuffles;
  if (!instruction->is(ir::Op::Construct) || !instruction->type->isVector())
    return shuffles;
  for (auto [position, component] : llvm::enumerate(instruction->operands))
    if (isFromLongVector(component))
      shuffles[component->operand(0)].push_back(uint32_t(position));
  shuffles.remove_if([](const auto &entry) { return entry.second.size() < MinShuffled; });
  return shuffles;
}

bool isShuffled(const Shuffles &shuffles, const ir::Value *component) {
  return isFromLongVector(component) && shuffles.contains(component->operand(0));
}

} // namespace

void InstructionPrinter::findUsedComponents(const ir::Function &function) {
  ir::forEachInstruction(function.body, [&](const ir::Value *instruction) {
    const Shuffles shuffles = shufflesOf(instruction);
    for (const ir::Value *operand : instruction->operands)
      if (isFromLongVector(operand) && !isShuffled(shuffles, operand))
        usedComponents.insert(operand);
  });
}

Value *InstructionPrinter::component(const ir::Value *instruction) {
  if (isFromLongVector(instruction) && !usedComponents.contains(instruction))
    return nullptr;
  return extract(operandOf(instruction->operand(0)), instruction->imm);
}

Value *InstructionPrinter::insert(Value *vector, const ir::Value *component, uint32_t index) {
  return append(Opcode::InsertElement, vector->type, {vector, operandOf(component), output.int32(index)});
}

Value *InstructionPrinter::shuffle(Value *first, Value *second, llvm::ArrayRef<uint32_t> picks) {
  llvm::SmallVector<Value *> mask;
  for (uint32_t pick : picks)
    mask.push_back(output.int32(pick));
  return append(Opcode::ShuffleVector, output.vectorType(first->type->element, picks.size()),
                {first, second ? second : output.undef(first->type),
                 output.aggregate(output.vectorType(output.i32, picks.size()), mask)});
}

/// The constant components of a long vector, and undef for the others.
Value *InstructionPrinter::constantComponents(const ir::Value *construct) {
  Type *type = symbols.type(construct->type);
  if (!construct->type->isLongVector())
    return output.undef(type);
  llvm::SmallVector<Value *> parts;
  for (const ir::Value *part : construct->operands)
    parts.push_back(part->isConstant() ? valueOf(part) : output.undef(type->element));
  return output.aggregate(type, parts);
}

Value *InstructionPrinter::buildVector(const ir::Value *instruction) {
  const llvm::ArrayRef<ir::Value *> components = instruction->operands;
  const auto count = uint32_t(components.size());
  const bool isLong = instruction->type->isLongVector();
  const Shuffles shuffles = shufflesOf(instruction);
  Value *vector = constantComponents(instruction);
  if (isLong && shuffles.empty() && llvm::all_equal(components))
    return shuffle(insert(vector, components[0], 0), nullptr, llvm::SmallVector<uint32_t>(count));

  for (const auto &[source, positions] : shuffles) {
    llvm::SmallVector<uint32_t> picks(count), blend(count);
    std::iota(blend.begin(), blend.end(), 0);
    for (uint32_t position : positions) {
      picks[position] = components[position]->imm;
      blend[position] += count;
    }
    Value *placed = shuffle(operandOf(source), nullptr, picks);
    vector = vector->isUndef() ? placed : shuffle(vector, placed, blend);
  }
  for (auto [index, part] : llvm::enumerate(components))
    if (!part->is(ir::Op::Undef) && !(isLong && part->isConstant()) && !isShuffled(shuffles, part))
      vector = insert(vector, part, uint32_t(index));
  return vector;
}

/// `bits` in a scalar, or in every component of a vector.
Value *InstructionPrinter::splat(Type *type, uint64_t bits) {
  if (type->kind != TypeKind::Vector)
    return output.scalar(type, bits);
  return output.aggregate(type, llvm::SmallVector<Value *>(type->count, output.scalar(type->element, bits)));
}

} // namespace hlslc::dxil
