#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>

namespace hlslc::runtime::interpreter {

using namespace dxil;

static size_t storedBytes(const Type *type) { return type->isPointer() ? 4 : (type->bits + 7) / 8; }

Cell Memory::load(uint32_t offset, const Type *type) const {
  if (offset + storedBytes(type) > bytes.size())
    return UndefinedCell;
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

void Memory::copy(uint32_t offset, const Memory &source, uint32_t start) {
  for (; offset < bytes.size() && start < source.bytes.size(); ++offset, ++start) {
    bytes[offset] = source.bytes[start];
    undefined[offset] = source.undefined[start];
  }
}

Memory &memoryOf(Machine &machine, Lane &lane, Cell pointer) {
  if (pointer.bits >> 32 >= Machine::FirstRecordNumber)
    return machine.records[(pointer.bits >> 32) - Machine::FirstRecordNumber];
  Memory &shared = machine.groupMemory[pointer.bits >> 32];
  return shared.bytes.empty() ? lane.memory[pointer.bits >> 32] : shared;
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
    varyings.emplace_back(element.rows * 4, UndefinedCell);
  return varyings;
}

Machine::Machine(Program code, size_t entryIndex, Job &job, std::string &trapReason)
    : program(std::move(code)), entry(program.info.entryPoints[entryIndex]), schedule(*program.module),
      job(job), firstRegister(program.module->valueCount()), variableNumber(program.module->valueCount()),
      trapReason(trapReason) {
  for (const GlobalVariable *global : program.module->globals)
    addVariable(global, global->initializer);
  for (auto [resourceClass, declarations] : llvm::enumerate(program.info.resources)) {
    for (auto [id, declaration] : llvm::enumerate(declarations)) {
      Cells pointer;
      appendConstant(declaration.symbol, pointer);
      if (pointer[0].isDefined())
        resourceVariables[pointer[0].bits >> 32] = makeHandle(resourceClass, id, declaration.lowerBound);
    }
  }
  for (const Argument *payload : entry.function->arguments)
    addVariable(payload, nullptr);
  for (const Function *function : program.module->functions)
    addFunction(*function);
}

void Machine::addRegisters(const Value *value) {
  firstRegister[value->id] = registerCount;
  registerCount += cellCount(value->type);
}

/// Nothing recurses, so every function has registers and variables of its own.
void Machine::addFunction(const Function &function) {
  for (const Argument *argument : function.arguments)
    addRegisters(argument);
  for (const Block *block : function.blocks) {
    for (const Instruction *inst : block->instructions) {
      addRegisters(inst);
      const std::optional<Op> op = operationOf(*inst);
      if (inst->opcode == Opcode::Alloca || op == Op::GetMeshPayload)
        addVariable(inst, nullptr);
      // Before shader model 6.6, a quad is any four lanes in a row.
      const bool readsQuad = op == Op::QuadOp || op == Op::QuadReadLaneAt || op == Op::QuadVote;
      usesQuads |= (op && (opInfo(*op).traits & GradientOp)) ||
                   (readsQuad && program.info.shaderModel >= Version{6, 6});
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
    forEachScalar(initializer->type, 0, [&](const Type *scalar, uint32_t offset) {
      privateMemory.back().store(offset, scalar, rest.consume_front());
    });
  }
}

void Machine::forEachScalar(const Type *type, uint32_t offset,
                            llvm::function_ref<void(const Type *, uint32_t)> visit) const {
  if (!type->isSequence() && !type->isStruct())
    return visit(type, offset);
  for (uint64_t index = 0; index < (type->isStruct() ? type->members.size() : type->count); ++index)
    forEachScalar(type->isStruct() ? type->members[index] : type->element, offset + offsetOf(type, index),
                  visit);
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
    return UndefinedCell;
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
    cells.append(cellCount(value->type), value->isUndef() ? UndefinedCell : Cell{});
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

Memory Call::pointee(unsigned index) const {
  Memory copy(machine.sizeOf(argumentType(index)->element));
  if (const auto offset = static_cast<uint32_t>(bits(index)); !machine.trapped())
    copy.copy(0, memoryOf(machine, lane, arguments[index]), offset);
  return copy;
}

Cell *Call::varying(Varyings &varyings) const {
  const uint64_t element = bits(0), index = bits(1) * 4 + bits(2);
  if (element < varyings.size() && index < varyings[element].size())
    return &varyings[element][index];
  trap("the signature has no such element, row or column");
  return nullptr;
}

void Call::loadVarying(Varyings &varyings) {
  if (const Cell *cell = varying(varyings))
    results[0] = *cell;
}

void Call::storeVarying(Varyings &varyings) const {
  if (Cell *cell = varying(varyings))
    *cell = arguments[3];
}

void Call::trap(const llvm::Twine &reason) const {
  machine.trap(llvm::Twine(opInfo(op).name) + ": " + reason);
}

} // namespace hlslc::runtime::interpreter
