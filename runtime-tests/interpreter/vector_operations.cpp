// Instructions and operations on vectors. Nearly all work on each component as their scalar forms do.
#include "runtime-tests/interpreter/machine.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using namespace dxil;

namespace {

bool isVector(const Value *value) { return value->type->kind == TypeKind::Vector; }

/// The cells of `operands`, with only that component of each vector.
Cells componentOf(llvm::ArrayRef<Value *> operands, llvm::ArrayRef<Cell> cells, size_t component) {
  Cells picked;
  for (const Value *operand : operands) {
    picked.push_back(cells[isVector(operand) ? component : 0]);
    cells = cells.drop_front(cellCount(operand->type));
  }
  return picked;
}

/// An index out of range leaves the whole result undefined.
void moveComponents(const Instruction &inst, llvm::ArrayRef<Cell> operands,
                    llvm::MutableArrayRef<Cell> result) {
  const auto element = [](llvm::ArrayRef<Cell> vector, Cell index) {
    return index.isDefined() && index.bits < vector.size() ? vector[index.bits] : UndefinedCell;
  };
  const Cell index = operands.back();
  if (inst.opcode == Opcode::ExtractElement) {
    result[0] = element(operands.drop_back(), index);
  } else if (inst.opcode == Opcode::ShuffleVector) {
    for (auto [cell, pick] : llvm::zip(result, operands.take_back(result.size())))
      cell = element(operands.drop_back(result.size()), pick);
  } else if (index.isDefined() && index.bits < result.size()) {
    llvm::copy(operands.take_front(result.size()), result.begin());
    result[index.bits] = operands[result.size()];
  } else {
    llvm::fill(result, UndefinedCell);
  }
}

/// Whether the operation may take vectors, and then works on each component.
bool isElementwise(Op op) {
  const llvm::StringRef function = opInfo(op).functionName;
  if (op == Op::Msad || op == Op::Ibfe || op == Op::Ubfe)
    return false;
  return llvm::is_contained({"unary", "unaryBits", "binary", "tertiary", "isSpecialFloat"}, function) ||
         ((opInfo(op).traits & WaveOp) && opInfo(op).signature[2] == 'o');
}

} // namespace

void computeVector(Machine &machine, const Instruction &inst, llvm::ArrayRef<Cell> operands,
                   llvm::MutableArrayRef<Cell> result) {
  const ShaderInfo &info = machine.program.info;
  const bool moves = inst.opcode >= Opcode::ExtractElement && inst.opcode <= Opcode::ShuffleVector;
  if (!info.hasNativeVectors() && !(moves && info.isLibrary()))
    return machine.trap("before shader model 6.9, vectors only carry values in and out of a library");
  if (moves)
    return moveComponents(inst, operands, result);
  if (cellCount(inst.operands.back()->type) != result.size())
    return machine.trap("a cast changes the number of components");
  for (auto [component, cell] : llvm::enumerate(result))
    cell = computeInstruction(inst, componentOf(inst.operands, operands, component));
}

bool runByComponent(llvm::MutableArrayRef<Call> calls,
                    llvm::function_ref<void(llvm::MutableArrayRef<Call>)> runScalar) {
  const Call &first = calls.front();
  const llvm::ArrayRef<Value *> operands = first.inst.operands.drop_front();
  if (operands.empty() || !isVector(operands[0]) || !isElementwise(first.op))
    return false;
  if (!first.machine.program.info.hasNativeVectors())
    first.trap("vectors need shader model 6.9");
  // Lanes match if they match in every component.
  const bool matches = first.op == Op::WaveMatch;
  for (size_t component = 0; component < operands[0]->type->count; ++component) {
    llvm::SmallVector<Call, LanesPerWave> parts;
    Cells matched;
    for (const Call &call : calls) {
      matched.push_back(component == 0 ? Cell{UINT32_MAX} : call.results[0]);
      parts.push_back({call.machine, call.inst, call.op, call.lane, call.laneIndex,
                       componentOf(operands, call.arguments, component),
                       matches ? call.results : call.results.slice(component, 1)});
    }
    runScalar(parts);
    if (matches)
      for (auto [call, before] : llvm::zip(calls, matched))
        call.results[0].bits &= before.bits;
  }
  return true;
}

} // namespace hlslc::runtime::interpreter
