// Steps a wave's lanes through the code together.
#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

/// Far more instructions than one wave of a test runs, unless it never ends.
constexpr uint64_t MaxSteps = 20'000'000;

bool isGroupBarrier(const Instruction &inst) {
  const std::optional<Op> op = operationOf(inst);
  if (op == Op::DispatchMesh)
    return true;
  // Each has "wait for the group" in bit 0 of its last argument.
  return (op == Op::Barrier || op == Op::BarrierByMemoryType || op == Op::BarrierByMemoryHandle ||
          op == Op::BarrierByNodeRecordHandle) &&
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

std::vector<Varyings> runThreads(Machine &machine, uint32_t count,
                                 llvm::function_ref<void(uint32_t, Lane &)> prepare, StageOperations stage,
                                 const Function *function) {
  std::vector<Varyings> outputs;
  for (uint32_t first = 0; first < count; first += LanesPerWave) {
    Wave wave(machine, stage);
    const auto lanes = llvm::MutableArrayRef<Lane>(wave.lanes).take_front(count - first);
    for (auto [index, lane] : llvm::enumerate(lanes)) {
      lane.exists = true;
      lane.threadInGroup[0] = first + index;
      prepare(first + index, lane);
    }
    wave.start(function);
    if (wave.run())
      machine.trap("this stage has no group to wait for");
    for (Lane &lane : lanes)
      outputs.push_back(std::move(lane.outputs));
  }
  return outputs;
}

void Wave::start(const Function *function) {
  for (Lane &lane : lanes) {
    if (!lane.exists)
      continue;
    lane.registers.assign(machine.registerCount, UndefinedCell);
    lane.memory = machine.privateMemory;
    lane.outputs = undefinedVaryings(machine.entry.outputs);
    lane.block = (function ? function : machine.entry.function)->blocks.front();
    for (const Argument *payload : machine.entry.function->arguments)
      resultOf(lane, *payload)[0] = {uint64_t{machine.variableNumber[payload->id]} << 32};
  }
}

bool Wave::pickBlock() {
  active.clear();
  for (Lane &lane : lanes) {
    if (!lane.block || lane.depth != frames.size() || (!active.empty() && lane.rank > active[0]->rank))
      continue;
    if (!active.empty() && lane.rank < active[0]->rank)
      active.clear();
    active.push_back(&lane);
  }
  if (!active.empty()) {
    pending = active[0]->block->instructions;
    return true;
  }
  if (frames.empty())
    return false;
  llvm::copy_if(frames.back().callers, std::back_inserter(active), [](Lane *lane) { return lane->block; });
  pending = frames.back().pending;
  frames.pop_back();
  return !active.empty() || pickBlock();
}

void Wave::enter(const Instruction &call) {
  if (llvm::any_of(frames, [&](const Frame &frame) { return frame.call->callee == call.callee; }))
    return machine.trap("a function calls itself");
  frames.push_back({active, &call, active[0]->block, active[0]->rank, std::exchange(pending, {})});
  for (Lane *lane : active) {
    for (auto [parameter, operand] : llvm::zip(call.callee->arguments, call.operands))
      llvm::copy(evaluate(*lane, operand), resultOf(*lane, *parameter).begin());
    lane->block = call.callee->blocks.front();
    lane->rank = 0;
    ++lane->depth;
  }
}

const Instruction *Wave::run() {
  while (!machine.trapped() && (!pending.empty() || pickBlock())) {
    const Instruction &inst = *pending.front();
    if (++steps == MaxSteps)
      machine.trap("the shader does not end");
    if (isGroupBarrier(inst) && (isWaiting = !isWaiting)) {
      if (llvm::any_of(lanes, [&](Lane &lane) { return lane.block && !llvm::is_contained(active, &lane); }))
        machine.trap("only some of a wave's lanes reach a group barrier");
      return &inst;
    }
    pending = pending.drop_front();
    if (machine.watcher)
      for (Lane *lane : active)
        machine.watcher(*lane, inst);
    if (std::optional<Op> op = operationOf(inst))
      call(inst, *op);
    else if (inst.opcode == Opcode::Call && !inst.callee->isDeclaration())
      enter(inst);
    else if (inst.opcode != Opcode::Phi)
      for (Lane *lane : active)
        execute(*lane, inst);
  }
  return nullptr;
}

Cells Wave::evaluate(const Lane &lane, llvm::ArrayRef<Value *> operands) const {
  Cells cells;
  for (const Value *operand : operands) {
    if (operand->kind != ValueKind::Instruction && operand->kind != ValueKind::Argument) {
      machine.appendConstant(operand, cells);
      continue;
    }
    const Cell *first = &lane.registers[machine.firstRegister[operand->id]];
    cells.append(first, first + cellCount(operand->type));
  }
  return cells;
}

llvm::MutableArrayRef<Cell> Wave::resultOf(Lane &lane, const Value &value) const {
  return {lane.registers.data() + machine.firstRegister[value.id], cellCount(value.type)};
}

void Wave::execute(Lane &lane, const Instruction &inst) {
  if (inst.opcode == Opcode::Call && inst.callee->name.starts_with("llvm.dbg"))
    return;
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
    // In a library, this stands for the condition that keeps a break inside its loop.
    if (inst.callee->name == "dx.break")
      result[0] = {1};
    else if (!inst.callee->name.starts_with("llvm.lifetime"))
      machine.trap("cannot call " + inst.callee->name);
    break;
  default:
    if (inst.type->isSequence() || inst.opcode == Opcode::ExtractElement)
      return computeVector(machine, inst, operands, result);
    result[0] =
        inst.type->isPointer() && isCast(inst.opcode) ? operands[0] : computeInstruction(inst, operands);
  }
}

void Wave::accessMemory(Lane &lane, const Instruction &inst, llvm::ArrayRef<Cell> operands) {
  const bool isStore = inst.opcode == Opcode::Store;
  const Type *type = inst.operands[isStore]->type->element;
  const bool isNative = type->kind == TypeKind::Vector && machine.program.info.hasNativeVectors();
  if ((type->isSequence() || type->isStruct()) && !isNative && !machine.program.info.isLibrary())
    return machine.trap("only a library loads and stores more than scalars");
  const Cell pointer = isStore ? operands.back() : operands[0];
  if (!pointer.isDefined())
    return machine.trap("an address is undefined");
  Memory &memory = memoryOf(machine, lane, pointer);
  const auto offset = static_cast<uint32_t>(pointer.bits);
  if (isStore)
    return machine.forEachScalar(type, offset, [&](const Type *scalar, uint32_t at) {
      memory.store(at, scalar, operands.consume_front());
    });

  llvm::MutableArrayRef<Cell> result = resultOf(lane, inst);
  if (const auto resource = machine.resourceVariables.find(pointer.bits >> 32);
      resource != machine.resourceVariables.end())
    return llvm::fill(result,
                      Cell{resource->second.bits + offset / std::max<uint64_t>(machine.sizeOf(type), 1)});
  if (inst.opcode == Opcode::Load)
    return machine.forEachScalar(type, offset, [&](const Type *scalar, uint32_t at) {
      result.consume_front() = memory.load(at, scalar);
    });
  const Cell old = result[0] = memory.load(offset, type);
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
  if (inst.opcode == Opcode::Ret && !frames.empty()) {
    llvm::copy(operands, resultOf(lane, *frames.back().call).begin());
    lane.block = frames.back().block;
    lane.rank = frames.back().rank;
    --lane.depth;
  }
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
  llvm::SmallVector<Call, LanesPerWave> calls;
  for (Lane *lane : active) {
    const auto index = static_cast<uint32_t>(lane - lanes.data());
    calls.push_back({machine, inst, op, *lane, index, evaluate(*lane, inst.operands.drop_front()),
                     resultOf(*lane, inst)});
    llvm::fill(calls.back().results, UndefinedCell);
  }
  if (!runByComponent(calls, [&](llvm::MutableArrayRef<Call> scalars) { dispatch(scalars); }))
    dispatch(calls);
  // Some operations of rays end the shader.
  llvm::erase_if(active, [](Lane *lane) { return !lane->block; });
  if (active.empty())
    pending = {};
}

void Wave::dispatch(llvm::MutableArrayRef<Call> calls) {
  WaveCalls wave{};
  for (Call &each : calls)
    wave[each.laneIndex] = &each;
  for (Call &each : calls)
    if (!(stage && stage(each)) && !runRayQueryOperation(each) && !runMathOperation(each) &&
        !runWaveOperation(each, wave) && !runBufferOperation(each) && !runStageOperation(each) &&
        !runTextureOperation(each, wave))
      each.trap("the interpreter does not have this operation");
}

} // namespace hlslc::runtime::interpreter
