#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime::interpreter {

using namespace dxil;

static size_t storedBytes(const Type *type) { return (type->bits + 7) / 8; }

Cell Memory::load(uint32_t offset, const Type *type) const {
  if (offset + storedBytes(type) > bytes.size())
    return undefinedCell;
  Cell cell;
  std::memcpy(&cell.bits, &bytes[offset], storedBytes(type));
  std::memcpy(&cell.undefined, &undefined[offset], storedBytes(type));
  return cell;
}

void Memory::store(uint32_t offset, const Type *type, Cell value) {
  if (offset + storedBytes(type) > bytes.size())
    return;
  std::memcpy(&bytes[offset], &value.bits, storedBytes(type));
  std::memcpy(&undefined[offset], &value.undefined, storedBytes(type));
}

uint32_t cellCount(const Type *type) {
  if (type->isSequence())
    return type->count * cellCount(type->element);
  uint32_t count = !type->isStruct() && !type->isVoid();
  for (const Type *member : type->members)
    count += cellCount(member);
  return count;
}

Varyings undefinedVaryings(const Signature &signature) {
  Varyings varyings;
  for (const SignatureElement &element : signature)
    varyings.emplace_back(element.rows * 4, undefinedCell);
  return varyings;
}

Machine::Machine(Program code, Job &job)
    : program(std::move(code)), entry(program.info.entryPoints.front()),
      schedule(*entry.function, program.module->blockCount()), job(job),
      firstRegister(program.module->valueCount()), variableNumber(program.module->valueCount()) {
  for (const GlobalVariable *global : program.module->globals)
    addVariable(global, global->initializer);
  for (const Block *block : entry.function->blocks) {
    for (const Instruction *inst : block->instructions) {
      firstRegister[inst->id] = registerCount;
      registerCount += cellCount(inst->type);
      if (inst->opcode == Opcode::Alloca)
        addVariable(inst, nullptr);
      if (const std::optional<Op> op = operationOf(*inst))
        usesDerivatives |= (opInfo(*op).traits & GradientOp) != 0;
    }
  }
}

void Machine::addVariable(const Value *pointer, const Value *initializer) {
  variableNumber[pointer->id] = privateMemory.size();
  const bool isShared = pointer->type->addressSpace == GroupSharedSpace;
  const size_t size = sizeOf(pointer->type->element);
  groupMemory.emplace_back(isShared ? size : 0);
  privateMemory.emplace_back(isShared ? 0 : size);
  if (initializer && !isShared) {
    Cells cells;
    appendConstant(initializer, cells);
    llvm::ArrayRef<Cell> rest = cells;
    initialize(privateMemory.back(), 0, initializer->type, rest);
  }
}

void Machine::initialize(Memory &memory, uint32_t offset, const Type *type,
                         llvm::ArrayRef<Cell> &cells) const {
  if (!type->isSequence() && !type->isStruct())
    return memory.store(offset, type, cells.consume_front());
  for (uint64_t index = 0; index < (type->isStruct() ? type->members.size() : type->count); ++index)
    initialize(memory, offset + offsetOf(type, index),
               type->isStruct() ? type->members[index] : type->element, cells);
}

void Machine::resetGroupMemory() {
  for (Memory &memory : groupMemory)
    memory = Memory(memory.bytes.size());
}

uint64_t Machine::sizeOf(const Type *type) const { return allocationSize(type, program.module->native16Bit); }

uint64_t Machine::offsetOf(const Type *aggregate, uint64_t index) const {
  if (!aggregate->isStruct())
    return index * sizeOf(aggregate->element);
  uint64_t offset = 0;
  for (uint64_t member = 0;; offset += sizeOf(aggregate->members[member++])) {
    offset = llvm::alignTo(offset, alignmentOf(aggregate->members[member], program.module->native16Bit));
    if (member == index)
      return offset;
  }
}

Cell Machine::elementPointer(llvm::ArrayRef<Value *> operands, llvm::ArrayRef<Cell> cells) const {
  if (!llvm::all_of(cells, [](Cell cell) { return cell.isDefined(); }))
    return undefinedCell;
  const Type *type = operands[0]->type;
  uint64_t offset = static_cast<uint32_t>(cells[0].bits);
  for (auto [operand, index] : llvm::drop_begin(llvm::zip(operands, cells))) {
    offset += offsetOf(type, signedValue(operand->type, index.bits));
    type = type->isStruct() ? type->members[index.bits] : type->element;
  }
  return {(cells[0].bits & ~uint64_t{UINT32_MAX}) | std::min<uint64_t>(offset, UINT32_MAX)};
}

void Machine::appendConstant(const Value *value, Cells &cells) const {
  const auto *constant = value->as<Constant>();
  if (!constant) {
    cells.push_back({uint64_t{variableNumber[value->id]} << 32});
  } else if (value->kind == ValueKind::Undef || value->kind == ValueKind::Null) {
    cells.append(cellCount(value->type), value->isUndef() ? undefinedCell : Cell{});
  } else if (value->kind == ValueKind::Integer || value->kind == ValueKind::Float) {
    cells.push_back({constant->bits});
  } else {
    Cells parts;
    for (const Value *operand : constant->operands)
      appendConstant(operand, parts);
    if (value->kind == ValueKind::Expression && constant->opcode == Opcode::GetElementPtr)
      cells.push_back(elementPointer(constant->operands, parts));
    else
      cells.append(parts);
  }
}

void Machine::trap(const llvm::Twine &reason) {
  if (!trapped())
    trapReason = reason.str();
}

uint64_t Call::bits(unsigned index) const {
  if (!arguments[index].isDefined())
    trap("argument " + llvm::Twine(index + 1) + " is undefined");
  return arguments[index].bits;
}

void Call::trap(const llvm::Twine &reason) const {
  machine.trap(llvm::Twine(opInfo(op).name) + ": " + reason);
}

} // namespace hlslc::runtime::interpreter
