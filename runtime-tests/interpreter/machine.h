// The state of a running shader: what all its threads share, one wave of them, and one call in one lane.
#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/binary/program.h"
#include "runtime-tests/interpreter/cell.h"
#include "runtime-tests/interpreter/schedule.h"
#include "runtime-tests/runner/runner.h"

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <functional>
#include <optional>

namespace hlslc::runtime::interpreter {

using Cells = llvm::SmallVector<Cell, 4>;

/// A variable's bytes. A pointer holds the variable's number in its high half, and an offset in its low.
struct Memory {
  std::vector<uint8_t> bytes, undefined;

  explicit Memory(size_t size = 0) : bytes(size), undefined(size, 0xff) {}
  /// Out of range, a load is undefined and a store is dropped.
  Cell load(uint32_t offset, const dxil::Type *type) const;
  void store(uint32_t offset, const dxil::Type *type, Cell value);
};

/// One shader, ready to run against a job's resources.
class Machine {
public:
  Machine(dxil::Program program, Job &job);

  const dxil::Program program;
  const dxil::EntryPoint &entry;
  const Schedule schedule;
  Job &job;

  /// By Value::id: where an instruction's result starts among a lane's registers.
  std::vector<uint32_t> firstRegister;
  uint32_t registerCount = 0;
  /// By Value::id: the number of a global variable or an alloca.
  std::vector<uint32_t> variableNumber;
  /// By variable number. Each lane starts with a copy of the first; the second is the running group's.
  std::vector<Memory> privateMemory, groupMemory;

  bool usesDerivatives = false;

  void resetGroupMemory();
  void appendConstant(const dxil::Value *constant, Cells &cells) const;
  /// GetElementPtr, on evaluated operands.
  Cell elementPointer(llvm::ArrayRef<dxil::Value *> operands, llvm::ArrayRef<Cell> cells) const;

  /// Ends the run. Only the first reason is kept.
  void trap(const llvm::Twine &reason);
  bool trapped() const { return !trapReason.empty(); }
  std::string trapReason;

private:
  uint64_t sizeOf(const dxil::Type *type) const;
  uint64_t offsetOf(const dxil::Type *aggregate, uint64_t index) const;
  void addVariable(const dxil::Value *pointer, const dxil::Value *initializer);
  void initialize(Memory &memory, uint32_t offset, const dxil::Type *type, llvm::ArrayRef<Cell> &cells) const;
};

/// The values of a signature: for each element, four columns for each row.
using Varyings = std::vector<std::vector<Cell>>;
Varyings undefinedVaryings(const dxil::Signature &signature);

struct Lane {
  bool exists = false;
  /// It runs only to give its quad derivatives: it writes nothing, and takes no part in wave operations.
  bool isHelper = false;
  Extent groupId{}, threadInGroup{};
  Varyings inputs, outputs;
  /// Of a pixel: its inputs at this distance from its centre.
  std::function<Varyings(double x, double y)> inputsAt;

  std::vector<Cell> registers;
  std::vector<Memory> memory;
  /// The block that it is in or waits to enter, and its rank; null once it has returned.
  const dxil::Block *block = nullptr;
  uint32_t rank = 0;
};

/// One lane's part in a dx.op call.
struct Call {
  Machine &machine;
  const dxil::Instruction &inst;
  dxil::Op op;
  Lane &lane;
  uint32_t laneIndex;
  /// After the operation's number. A struct is spread out.
  Cells arguments;
  /// One for each member of a struct; they start undefined.
  llvm::MutableArrayRef<Cell> results;

  const dxil::Type *argumentType(unsigned index) const { return inst.operands[index + 1]->type; }
  /// The result's type, or that of its first member.
  const dxil::Type *resultType() const { return inst.type->isStruct() ? inst.type->members[0] : inst.type; }
  /// An argument that must be defined.
  uint64_t bits(unsigned index) const;
  uint32_t u32(unsigned index) const { return bits(index); }
  double real(unsigned index) const { return floatValue(argumentType(index), bits(index)); }
  void trap(const llvm::Twine &reason) const;
};

/// The calls of a wave's active lanes, by lane; null for the others.
using WaveCalls = std::array<Call *, waveSize>;

class Wave {
public:
  explicit Wave(Machine &machine) : machine(machine) {}

  /// Set `exists` and the inputs of each before `start`.
  std::array<Lane, waveSize> lanes;

  void start();
  /// Runs until every lane has returned, or to just after a group barrier, which it then gives.
  const dxil::Instruction *run();

private:
  bool pickBlock();
  Cells evaluate(const Lane &lane, llvm::ArrayRef<dxil::Value *> operands) const;
  llvm::MutableArrayRef<Cell> resultOf(Lane &lane, const dxil::Instruction &inst) const;
  void execute(Lane &lane, const dxil::Instruction &inst);
  void accessMemory(Lane &lane, const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands);
  void branch(Lane &lane, const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands);
  void call(const dxil::Instruction &inst, dxil::Op op);

  Machine &machine;
  llvm::SmallVector<Lane *, waveSize> active;
  /// What is left of the active lanes' block.
  llvm::ArrayRef<dxil::Instruction *> pending;
  uint64_t steps = 0;
};

/// The scalars in a value of this type.
uint32_t cellCount(const dxil::Type *type);

// The operations, by family. Each of these returns false if the call is of another family.
bool runMathOperation(Call &call);
bool runBufferOperation(Call &call);
bool runStageOperation(Call &call);
/// These see all lanes: for the waves' and quads' own operations, and for implicit derivatives.
bool runTextureOperation(Call &call, const WaveCalls &wave);
bool runWaveOperation(Call &call, const WaveCalls &wave);

/// A binary operator, a cast, a comparison or a select.
Cell computeInstruction(const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands);
uint64_t atomicResult(dxil::RmwOp op, const dxil::Type *type, uint64_t old, uint64_t operand);
/// The change in argument `index` across the call's quad, along x (0) or y (1).
std::optional<double> derivative(const Call &call, const WaveCalls &wave, unsigned index, unsigned axis,
                                 bool fine);

} // namespace hlslc::runtime::interpreter
