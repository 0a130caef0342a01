#include "runtime-tests/random/random_program.h"

#include "runtime-tests/random/statements.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime {
namespace {

using namespace random;

/// Each has inputs of its own, so that their paths through the program part and meet.
constexpr unsigned threadCount = 4;

constexpr const char *prelude = R"(cbuffer Uniforms : register(b0) { int4 uniforms; };
StructuredBuffer<int4> Inputs : register(t0);
RWStructuredBuffer<uint> Hashes : register(u0);
groupshared uint Mailboxes[4];
static uint thread, hash;
void observe(uint value) { hash = hash * 31 + value; }
)";

class Program {
public:
  explicit Program(uint64_t seed) : context(seed), expressions(context), statements(context) {
    if (context.oneIn(3))
      context.kinds.insert(context.kinds.end(), {Kind::Int64, Kind::Uint64, Kind::Double});
    if (context.oneIn(3))
      context.kinds.insert(context.kinds.end(), {Kind::Int16, Kind::Uint16});
    for (unsigned count = context.below(5); count > 0; --count)
      globals.push_back(statements.line(context.addAggregate()));
    addInputs();
    addGlobals();
    for (unsigned count = context.below(5); count > 0; --count)
      globals.push_back(statements.function());
    for (unsigned phases = 1 + context.below(3), phase = 0; phase < phases; ++phase) {
      llvm::append_range(body, statements.sequence((4 + context.below(8)) / phases, 3));
      if (phases > 1)
        body.push_back(statements.exchange());
    }
    for (const Variable &variable : context.scope)
      if (variable.isWritable)
        body.push_back(statements.observe(variable, true));
  }

  std::string caseFile() const {
    std::string text = "//! flags -T cs_6_2 -enable-16bit-types\n" + directives + prelude;
    print(globals, 0, text);
    text += fmt::format(
        "[numthreads({}, 1, 1)] void main(uint index : SV_GroupIndex) {{\n  thread = index;\n", threadCount);
    print(body, 1, text);
    text += "  Hashes[index] = hash; //! expect u0 uint";
    WaveOperands waveOperands;
    for (unsigned lane = 0; lane < threadCount; ++lane)
      evaluate(lane, waveOperands);
    for (unsigned lane = 0; lane < threadCount; ++lane)
      text += " " + std::to_string(evaluate(lane, waveOperands));
    return text + "\n}\n";
  }

  /// Inner statements come before those that hold them, so going backwards tries large cuts first.
  void reduce(llvm::function_ref<bool(const std::string &)> stillFails) {
    for (std::string smallest = caseFile(), before; smallest != before;) {
      before = smallest;
      for (Statement &statement : llvm::reverse(statements.all)) {
        if (statement.isRemoved || statement.isNeeded)
          continue;
        statement.isRemoved = true;
        if (std::string text = caseFile(); text == smallest || stillFails(text))
          smallest = std::move(text);
        else
          statement.isRemoved = false;
      }
    }
  }

private:
  uint32_t evaluate(unsigned lane, WaveOperands &waveOperands) const {
    State state{.waveOperands = &waveOperands, .lane = lane};
    for (size_t size : statements.sizes)
      state.variables.emplace_back(size);
    state.variables[0] = uniforms;
    state.variables[1] = inputs[lane];
    run(globals, state);
    run(body, state);
    return state.hash;
  }

  Value addInput(const char *slot) {
    Value value;
    directives += fmt::format("//! {} int", slot);
    while (value.size() < 4) {
      value.push_back(context.oneIn(4) ? wrap(Kind::Int, context.bits())
                                       : static_cast<int64_t>(context.below(20)) - 5);
      directives += " " + std::to_string(value.back());
    }
    directives += '\n';
    return value;
  }

  void addInputs() {
    for (const char *text : {"uniforms", "Inputs[thread]"}) {
      const Variable input = statements.variable(context.vector(Kind::Int, 4), "");
      context.scope.push_back({input.type, text, input.slot, /*isWritable=*/false, /*isGlobal=*/true});
    }
    uniforms = addInput("b0");
    while (inputs.size() < threadCount)
      inputs.push_back(addInput("t0"));
  }

  /// A constant table, a static, and one element each of groupshared memory and of a buffer.
  void addGlobals() {
    for (bool isConstant : {true, false}) {
      if (context.oneIn(3))
        continue;
      Variable variable = statements.variable(context.anyType(), isConstant ? "table" : "g");
      variable.isGlobal = true;
      variable.isWritable = !isConstant;
      globals.push_back(
          statements.define((isConstant ? "static const " : "static ") + variable.type->name + " ", variable,
                            expressions.literal(variable.type)));
    }
    for (bool isShared : {true, false}) {
      if (context.oneIn(2))
        continue;
      const Type *type = context.anyType();
      Variable variable = statements.variable(type, "");
      variable.isGlobal = true;
      variable.takesAtomics = true;
      variable.text = isShared ? "Shared[thread]" : "Records[thread].value";
      globals.push_back(
          statements.line(isShared ? fmt::format("groupshared {} Shared[{}];", type->name, threadCount)
                                   : fmt::format("struct Record {{ {} value; }}; RWStructuredBuffer<Record> "
                                                 "Records : register(u1); //! u1 int64 0*{}",
                                                 type->name, 2 * type->leaves.size() * threadCount)));
      body.push_back(statements.define("", variable, expressions.storable(type, 0)));
    }
  }

  Context context;
  Expressions expressions;
  Statements statements;
  std::string directives;
  Value uniforms;
  std::vector<Value> inputs;
  Block globals, body;
};

} // namespace

std::string randomProgram(uint64_t seed) { return Program(seed).caseFile(); }

std::string reduceRandomProgram(uint64_t seed, llvm::function_ref<bool(const std::string &)> stillFails) {
  Program program(seed);
  program.reduce(stillFails);
  return program.caseFile();
}

} // namespace hlslc::runtime
