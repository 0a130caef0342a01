// The cases show that the interpreter runs right code. These show that it notices wrong code.
#include "runtime-tests/interpreter/interpreter.h"

#include "runtime-tests/interpreter/machine.h"

#include <doctest/doctest.h>

using namespace hlslc;
using namespace hlslc::dxil;
using namespace hlslc::runtime::interpreter;

namespace {

/// A function that is built by hand, and run in one wave.
struct Code {
  Program program{std::make_unique<Module>()};
  Module &module = *program.module;
  Function *function = module.addFunction("main", module.functionType(module.voidType, {}));
  Block *block = addBlock();
  std::array<runtime::interpreter::Lane, runtime::LanesPerWave> lanes;

  Block *addBlock() { return function->blocks.emplace_back(module.createBlock()); }
  Instruction *add(Opcode opcode, Type *type, llvm::ArrayRef<Value *> operands) {
    return block->instructions.emplace_back(module.createInstruction(opcode, type, operands));
  }
  Instruction *call(Op op, llvm::ArrayRef<Value *> arguments = {}) {
    return block->instructions.emplace_back(createOperation(module, op, module.i32, arguments));
  }
  Instruction *equal(Value *a, Value *b) {
    Instruction *comparison = add(Opcode::ICmp, module.i1, {a, b});
    comparison->immediate = static_cast<uint32_t>(Predicate::Eq);
    return comparison;
  }
  void branch(llvm::ArrayRef<Value *> condition, llvm::ArrayRef<Block *> targets) {
    add(Opcode::Br, module.voidType, condition)->blocks = module.save(targets);
  }

  /// Ends the current block with a return, and gives the reason for a trap.
  std::string run() {
    add(Opcode::Ret, module.voidType, {});
    program.info.entryPoints.push_back({.function = function});
    runtime::Job job;
    machine = std::make_unique<Machine>(std::move(program), 0, job, trapReason);
    Wave wave(*machine);
    for (Lane &lane : wave.lanes)
      lane.exists = true;
    wave.start();
    wave.run();
    lanes = wave.lanes;
    return machine->trapReason;
  }
  Cell valueOf(const Value *value, size_t lane = 0) const {
    return lanes[lane].registers[machine->firstRegister[value->id]];
  }

  std::string trapReason;
  std::unique_ptr<Machine> machine;
};

} // namespace

TEST_CASE("undefined bits spread, until a mask clears them") {
  Code code;
  Module &module = code.module;
  Value *masked = code.add(Opcode::And, module.i32, {module.undef(module.i32), module.int32(0xff00)});
  Value *cleared = code.add(Opcode::LShr, module.i32, {masked, module.int32(16)});
  Value *sum = code.add(Opcode::Add, module.i32, {masked, module.int32(1)});
  Value *overShifted = code.add(Opcode::Shl, module.i32, {module.int32(1), module.int32(32)});
  Value *quotient = code.add(Opcode::UDiv, module.i32, {module.int32(1), module.int32(0)});
  REQUIRE(code.run() == "");
  CHECK(code.valueOf(masked).undefined == 0xff00);
  CHECK(code.valueOf(cleared).isDefined());
  for (const Value *value : {sum, overShifted, quotient})
    CHECK(code.valueOf(value).undefined == 0xffffffff);
}

TEST_CASE("a branch on uninitialised memory traps") {
  Code code;
  Module &module = code.module;
  Value *variable = code.add(Opcode::Alloca, module.pointerType(module.i32), {module.int32(1)});
  Block *next = code.addBlock();
  code.branch(code.equal(code.add(Opcode::Load, module.i32, {variable}), module.int32(0)), {next, next});
  code.block = next;
  CHECK(code.run() == "a branch depends on an undefined value");
}

TEST_CASE("a group barrier that only some lanes reach traps") {
  Code code;
  Block *some = code.addBlock(), *all = code.addBlock();
  code.branch(code.equal(code.call(Op::WaveGetLaneIndex), code.module.int32(0)), {some, all});
  code.block = some;
  code.call(Op::Barrier, {code.module.int32(9)});
  code.branch({}, {all});
  code.block = all;
  CHECK(code.run() == "only some of a wave's lanes reach a group barrier");
}

TEST_CASE("lanes that leave a loop at different times meet in its exit block, as on a driver") {
  // Lane i leaves in iteration i.
  Code code;
  Module &module = code.module;
  Block *entry = code.block, *exit = code.addBlock(), *loop = code.addBlock();
  code.branch({}, {loop});
  code.block = loop;
  Instruction *counter = code.add(Opcode::Phi, module.i32, {module.int32(0), module.int32(0)});
  counter->blocks = module.save(llvm::ArrayRef<Block *>{entry, loop});
  counter->operands[1] = code.add(Opcode::Add, module.i32, {counter, module.int32(1)});
  Value *inside = code.call(Op::WaveAllBitCount, {module.int1(true)});
  code.branch(code.equal(counter, code.call(Op::WaveGetLaneIndex)), {exit, loop});
  code.block = exit;
  Value *after = code.call(Op::WaveAllBitCount, {module.int1(true)});
  REQUIRE(code.run() == "");
  CHECK(code.valueOf(inside, 5).bits == 3);
  CHECK(code.valueOf(after, 5).bits == 8);
}
