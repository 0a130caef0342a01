// The state of a running shader: what all its threads share, one wave of them, and one call in one lane.
#pragma once

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/binary/program.h"
#include "runtime-tests/interpreter/cell.h"
#include "runtime-tests/interpreter/rays/traversal.h"
#include "runtime-tests/interpreter/schedule.h"
#include "runtime-tests/runner/runner.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <deque>
#include <functional>
#include <optional>

namespace hlslc::runtime::interpreter {

using Cells = llvm::SmallVector<Cell, 4>;

/// A variable's bytes. A pointer holds the variable's number in its high half, and an offset in its low.
struct Memory {
  std::vector<uint8_t> bytes, undefined;

  Memory() = default;
  explicit Memory(size_t size) : bytes(size), undefined(size, 0xff) {}
  /// Out of range, a load is undefined and a store is dropped.
  Cell load(uint32_t offset, const dxil::Type *type) const;
  void store(uint32_t offset, const dxil::Type *type, Cell value);
  /// Overwrites the bytes from `offset` on with those of `source` from `start` on, as far as both go.
  void copy(uint32_t offset, const Memory &source, uint32_t start = 0);
};

/// A handle names a declaration by its class and its id, and an element by its register.
inline Cell makeHandle(uint64_t resourceClass, uint64_t id, uint32_t index) {
  return {resourceClass << 56 | id << 32 | index};
}

struct Lane;
/// Sees each instruction just before a lane runs it.
using Watcher = std::function<void(Lane &, const dxil::Instruction &)>;

/// One shader, ready to run against a job's resources.
class Machine {
public:
  /// The shaders of one job share `trapReason`.
  Machine(dxil::Program program, size_t entryIndex, Job &job, std::string &trapReason);

  const dxil::Program program;
  const dxil::EntryPoint &entry;
  const Schedule schedule;
  Job &job;

  /// By Value::id: where an instruction's result, or an argument, starts among a lane's registers.
  std::vector<uint32_t> firstRegister;
  uint32_t registerCount = 0;
  /// By Value::id: the number of a global variable, an alloca, or a payload that the shader is given.
  std::vector<uint32_t> variableNumber;
  /// By variable number. Each lane starts with a copy of the first; the second is the running group's.
  std::vector<Memory> privateMemory, groupMemory;
  /// The records that a running node can reach. Their variable numbers start at `FirstRecordNumber`.
  std::deque<Memory> records;
  static constexpr uint64_t FirstRecordNumber = 1 << 24;

  /// By variable number, in a library: the handle of the first element of the resource that it stands for.
  llvm::DenseMap<uint32_t, Cell> resourceVariables;
  /// What annotations have said of descriptors from the heaps. The first is for those that have none yet.
  std::deque<dxil::Resource> heapDeclarations{1};
  llvm::DenseMap<const dxil::Instruction *, uint32_t> heapDeclarationIds;

  /// The threads of a two-dimensional group must be laid out in squares.
  bool usesQuads = false;
  /// SV_ViewID.
  uint32_t view = 0;
  Watcher watcher;

  uint64_t sizeOf(const dxil::Type *type) const;
  /// Visits the scalars of a value in memory, in order, with their offsets.
  void forEachScalar(const dxil::Type *type, uint32_t offset,
                     llvm::function_ref<void(const dxil::Type *, uint32_t)> visit) const;
  void resetGroupMemory();
  void appendConstant(const dxil::Value *constant, Cells &cells) const;
  /// GetElementPtr, on evaluated operands.
  Cell elementPointer(llvm::ArrayRef<dxil::Value *> operands, llvm::ArrayRef<Cell> cells) const;

  /// Ends the run. Only the first reason is kept.
  void trap(const llvm::Twine &reason);
  bool trapped() const { return !trapReason.empty(); }
  std::string &trapReason;

private:
  uint64_t offsetOf(const dxil::Type *aggregate, uint64_t index) const;
  void addVariable(const dxil::Value *pointer, const dxil::Value *initializer);
  void addRegisters(const dxil::Value *value);
  void addFunction(const dxil::Function &function);
};

/// The values of a signature: for each element, four columns for each row.
using Varyings = std::vector<std::vector<Cell>>;
Varyings undefinedVaryings(const dxil::Signature &signature);

struct Lane {
  bool exists = false;
  /// It runs only to give its quad derivatives: it writes nothing, and takes no part in wave operations.
  bool isHelper = false;
  Extent groupId{}, threadInGroup{};
  /// One for each vertex that the stage sees.
  std::vector<Varyings> inputs;
  Varyings outputs;
  /// The constants of a ray shader's record.
  Resource *record = nullptr;
  std::vector<Traversal> rayQueries;

  std::vector<Cell> registers;
  std::vector<Memory> memory;
  /// The block that it is in or waits to enter, and its rank; null once it has returned.
  const dxil::Block *block = nullptr;
  uint32_t rank = 0;
  /// The calls of functions that it is within.
  uint32_t depth = 0;
};

/// The variable that a pointer is into.
Memory &memoryOf(Machine &machine, Lane &lane, Cell pointer);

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

  /// Of a vector, these two give the component.
  const dxil::Type *argumentType(unsigned index) const {
    return inst.operands[index + 1]->type->scalarType();
  }
  /// The result's type, or that of its first member.
  const dxil::Type *resultType() const {
    return (inst.type->isStruct() ? inst.type->members[0] : inst.type)->scalarType();
  }
  /// An argument that must be defined.
  uint64_t bits(unsigned index) const;
  uint32_t u32(unsigned index) const { return bits(index); }
  double real(unsigned index) const { return floatValue(argumentType(index), bits(index)); }
  /// A copy of what a pointer argument points to.
  Memory pointee(unsigned index) const;
  /// The cell that the arguments (element, row, column) name. If there is none, it traps and gives null.
  Cell *varying(Varyings &varyings) const;
  void loadVarying(Varyings &varyings);
  /// The value is the fourth argument.
  void storeVarying(Varyings &varyings) const;
  void trap(const llvm::Twine &reason) const;
};

/// Does the operations that only one stage has, and returns false for any other.
using StageOperations = llvm::function_ref<bool(Call &)>;

/// The calls of a wave's active lanes, by lane; null for the others.
using WaveCalls = std::array<Call *, LanesPerWave>;

class Wave {
public:
  explicit Wave(Machine &machine, StageOperations stage = nullptr) : machine(machine), stage(stage) {}

  /// Set `exists` and the inputs of each before `start`.
  std::array<Lane, LanesPerWave> lanes;

  /// Starts the entry point, unless another function is given.
  void start(const dxil::Function *function = nullptr);
  /// Runs until every lane has returned, or up to a group barrier, which it then gives.
  const dxil::Instruction *run();

private:
  /// Where the lanes that called a function go on.
  struct Frame {
    llvm::SmallVector<Lane *, LanesPerWave> callers;
    const dxil::Instruction *call;
    const dxil::Block *block;
    uint32_t rank;
    llvm::ArrayRef<dxil::Instruction *> pending;
  };

  bool pickBlock();
  void enter(const dxil::Instruction &call);
  Cells evaluate(const Lane &lane, llvm::ArrayRef<dxil::Value *> operands) const;
  llvm::MutableArrayRef<Cell> resultOf(Lane &lane, const dxil::Value &value) const;
  void execute(Lane &lane, const dxil::Instruction &inst);
  void accessMemory(Lane &lane, const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands);
  void branch(Lane &lane, const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands);
  void call(const dxil::Instruction &inst, dxil::Op op);
  void dispatch(llvm::MutableArrayRef<Call> calls);

  Machine &machine;
  StageOperations stage;
  std::vector<Frame> frames;
  /// It waits at the first of `pending`, a barrier.
  bool isWaiting = false;
  llvm::SmallVector<Lane *, LanesPerWave> active;
  /// What is left of the active lanes' block.
  llvm::ArrayRef<dxil::Instruction *> pending;
  uint64_t steps = 0;
};

/// Runs one thread for each of `count` indices, a wave at a time, and gives their outputs. `stage` finds a
/// thread's index in its lane's `threadInGroup[0]`.
std::vector<Varyings> runThreads(Machine &machine, uint32_t count,
                                 llvm::function_ref<void(uint32_t, Lane &)> prepare,
                                 StageOperations stage = nullptr, const dxil::Function *function = nullptr);

/// The scalars in a value of this type.
uint32_t cellCount(const dxil::Type *type);

// The operations, by family. Each of these returns false if the call is of another family.
bool runMathOperation(Call &call);
bool runBufferOperation(Call &call);
bool runStageOperation(Call &call);
bool runRayQueryOperation(Call &call);
/// These see all lanes: for the waves' and quads' own operations, and for implicit derivatives.
bool runTextureOperation(Call &call, const WaveCalls &wave);
bool runWaveOperation(Call &call, const WaveCalls &wave);

/// If the calls of a wave apply an operation to each component of a vector, this makes one scalar call of
/// each.
bool runByComponent(llvm::MutableArrayRef<Call> calls,
                    llvm::function_ref<void(llvm::MutableArrayRef<Call>)> runScalar);

/// An instruction that takes or gives a vector, and touches no memory.
void computeVector(Machine &machine, const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands,
                   llvm::MutableArrayRef<Cell> result);
/// A binary operator, a cast, a comparison or a select; of vectors, for one component.
Cell computeInstruction(const dxil::Instruction &inst, llvm::ArrayRef<Cell> operands);
uint64_t atomicResult(dxil::RmwOp op, const dxil::Type *type, uint64_t old, uint64_t operand);
/// The change in argument `index` across the call's quad, along x (0) or y (1).
std::optional<double> derivative(const Call &call, const WaveCalls &wave, unsigned index, unsigned axis,
                                 bool fine);

} // namespace hlslc::runtime::interpreter
