// Steps a wave's lanes through the code together.
#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

/// Far more instructions than one wave of a test runs, unless it never ends.
constexpr uint64_t maxSteps = 20'000'000;

bool isGroupBarrier(const Instruction &inst) {
  const std::optional<Op> op = operationOf(inst);
  // Each has "wait for the group" in bit 0 of its last argument.
  return (op == Op::Barrier || op == Op::BarrierByMemoryType || op == Op::BarrierByMemoryHandle) &&
         (inst.operands.back()->as<Constant>()->bits & 1);
}

/// Where the member that ExtractValue or InsertValue names starts among the aggregate's cells.
size_t memberStart(const Instruction &inst) {
  size_t start = 0;
  const Type *type = inst.operands[0]->type;
  for (uint32_t index : inst.indices) {
    for (uint32_t earlier = 0; earlier < index; ++earlier)
      start += cellCount(type->isStruct() ? type->members[earlier] : type->element);
    type = type->isStruct() ? type->members[index] : type->element;
  }
  return start;
}

} // namespace

void Wave::start() {
  for (Lane &lane : lanes) {
    if (!lane.exists)
      continue;
    lane.registers.assign(machine.registerCount, undefinedCell);
    lane.memory = machine.privateMemory;
    lane.outputs = undefinedVaryings(machine.entry.outputs);
    lane.block = machine.entry.function->blocks.front();
  }
}

bool Wave::pickBlock() {
  active.clear();
  for (Lane &lane : lanes) {
    if (!lane.block || (!active.empty() && lane.rank > active[0]->rank))
      continue;
    if (!active.empty() && lane.rank < active[0]->rank)
      active.clear();
    active.push_back(&lane);
  }
  if (!active.empty())
    pending = active[0]->block->instructions;
  return !active.empty();
}

const Instruction *Wave::run() {
  while (!machine.trapped() && (!pending.empty() || pickBlock())) {
    const Instruction &inst = *pending.consume_front();
    if (++steps == maxSteps)
      machine.trap("the shader does not end");
    if (isGroupBarrier(inst)) {
      if (llvm::any_of(lanes, [&](Lane &lane) { return lane.block && !llvm::is_contained(active, &lane); }))
        machine.trap("only some of a wave's lanes reach a group barrier");
      return &inst;
    }
    if (std::optional<Op> op = operationOf(inst))
      call(inst, *op);
    else if (inst.opcode != Opcode::Phi)
      for (Lane *lane : active)
        execute(*lane, inst);
  }
  return nullptr;
}

Cells Wave::evaluate(const Lane &lane, llvm::ArrayRef<Value *> operands) const {
  Cells cells;
  for (const Value *operand : operands) {
    if (operand->kind != ValueKind::Instruction) {
      machine.appendConstant(operand, cells);
      continue;
    }
    const Cell *first = &lane.registers[machine.firstRegister[operand->id]];
    cells.append(first, first + cellCount(operand->type));
  }
  return cells;
}

llvm::MutableArrayRef<Cell> Wave::resultOf(Lane &lane, const Instruction &inst) const {
  return {lane.registers.data() + machine.firstRegister[inst.id], cellCount(inst.type)};
}

void Wave::execute(Lane &lane, const Instruction &inst) {
  const Cells operands = evaluate(lane, inst.operands);
  const llvm::MutableArrayRef<Cell> result = resultOf(lane, inst);
  if (isTerminator(inst.opcode))
    return branch(lane, inst, operands);
  switch (inst.opcode) {
  case Opcode::Alloca: result[0] = {uint64_t{machine.variableNumber[inst.id]} << 32}; break;
  case Opcode::GetElementPtr: result[0] = machine.elementPointer(inst.operands, operands); break;
  case Opcode::Load:
  case Opcode::Store:
  case Opcode::AtomicRmw:
  case Opcode::CmpXchg: accessMemory(lane, inst, operands); break;
  case Opcode::ExtractValue:
    std::copy_n(operands.begin() + memberStart(inst), result.size(), result.begin());
    break;
  case Opcode::InsertValue:
    std::copy_n(operands.begin(), result.size(), result.begin());
    std::copy(operands.begin() + result.size(), operands.end(), result.begin() + memberStart(inst));
    break;
  case Opcode::Call:
    if (!inst.callee->name.starts_with("llvm.lifetime") && !inst.callee->name.starts_with("llvm.dbg"))
      machine.trap("cannot call " + inst.callee->name);
    break;
  default:
    if (inst.type->isSequence() || inst.opcode == Opcode::ExtractElement)
      return machine.trap("DXIL has no vector instructions");
    result[0] = computeInstruction(inst, operands);
  }
}

void Wave::accessMemory(Lane &lane, const Instruction &inst, llvm::ArrayRef<Cell> operands) {
  const bool isStore = inst.opcode == Opcode::Store;
  const Type *pointerType = inst.operands[isStore]->type, *type = pointerType->element;
  if (type->isSequence() || type->isStruct())
    return machine.trap("DXIL loads and stores only scalars");
  const Cell pointer = operands[isStore];
  if (!pointer.isDefined())
    return machine.trap("an address is undefined");
  Memory &memory =
      (pointerType->addressSpace == GroupSharedSpace ? machine.groupMemory : lane.memory)[pointer.bits >> 32];
  const auto offset = static_cast<uint32_t>(pointer.bits);
  if (isStore)
    return memory.store(offset, type, operands[0]);

  const llvm::MutableArrayRef<Cell> result = resultOf(lane, inst);
  const Cell old = result[0] = memory.load(offset, type);
  if (inst.opcode == Opcode::Load)
    return;
  const auto op = static_cast<RmwOp>(inst.immediate);
  if (inst.opcode == Opcode::AtomicRmw && op == RmwOp::Xchg)
    return memory.store(offset, type, operands[1]);
  if (!old.isDefined() || !operands[1].isDefined())
    return machine.trap("an atomic works on an undefined value");
  if (inst.opcode == Opcode::AtomicRmw)
    return memory.store(offset, type, {atomicResult(op, type, old.bits, operands[1].bits)});
  result[1] = {old.bits == operands[1].bits};
  if (result[1].bits)
    memory.store(offset, type, operands[2]);
}

void Wave::branch(Lane &lane, const Instruction &inst, llvm::ArrayRef<Cell> operands) {
  const Block *from = std::exchange(lane.block, nullptr);
  if (inst.opcode == Opcode::Unreachable)
    machine.trap("'unreachable' was reached");
  if (inst.blocks.empty())
    return;
  if (!operands.empty() && !operands[0].isDefined())
    return machine.trap("a branch depends on an undefined value");
  size_t edge = inst.opcode == Opcode::Br && !operands.empty() && !operands[0].bits;
  for (size_t index = 1; index < operands.size(); ++index)
    if (operands[index].bits == operands[0].bits)
      edge = index;
  lane.block = inst.blocks[edge];
  lane.rank = machine.schedule.rank(from, lane.block);

  // All phis read their values before any is written.
  const auto phis = llvm::ArrayRef(lane.block->instructions).take_while([](const Instruction *next) {
    return next->opcode == Opcode::Phi;
  });
  llvm::SmallVector<Cells, 8> incoming;
  for (const Instruction *phi : phis) {
    const size_t index = llvm::find(phi->blocks, from) - phi->blocks.begin();
    if (index == phi->blocks.size())
      return machine.trap("a phi has no value for one of its predecessors");
    incoming.push_back(evaluate(lane, phi->operands[index]));
  }
  for (auto [phi, cells] : llvm::zip(phis, incoming))
    llvm::copy(cells, resultOf(lane, *phi).begin());
}

void Wave::call(const Instruction &inst, Op op) {
  llvm::SmallVector<Call, waveSize> calls;
  WaveCalls wave{};
  for (Lane *lane : active) {
    const auto index = static_cast<uint32_t>(lane - lanes.data());
    calls.push_back({machine, inst, op, *lane, index, evaluate(*lane, inst.operands.drop_front()),
                     resultOf(*lane, inst)});
    llvm::fill(calls.back().results, undefinedCell);
    wave[index] = &calls.back();
  }
  for (Call &each : calls)
    if (!runMathOperation(each) && !runWaveOperation(each, wave) && !runBufferOperation(each) &&
        !runStageOperation(each) && !runTextureOperation(each, wave))
      each.trap("the interpreter does not have this operation");
}

} // namespace hlslc::runtime::interpreter
