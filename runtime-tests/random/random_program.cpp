#include "runtime-tests/random/random_program.h"

#include "runtime-tests/random/statements.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::runtime {
namespace {

using namespace random;

constexpr ThreadGroup PlainGroups[] = {{4}, {4}, {7}, {12}, {4, 2}, {3, 3}, {5, 2}, {2, 3, 2}, {1, 2, 5}};
constexpr ThreadGroup QuadGroups[] = {{4, 1, 1, true},
                                      {12, 1, 1, true},
                                      {2, 4, 1, true},
                                      {2, 2, 3, true},
                                      {4, 2, 1, true, KnownOfWaves::Members},
                                      {4, 4, 1, true, KnownOfWaves::Members},
                                      {4, 2, 2, true, KnownOfWaves::Members},
                                      {6, 2, 1, true, KnownOfWaves::Nothing},
                                      {8, 2, 1, true, KnownOfWaves::Nothing}};
constexpr size_t MaxPartScalars = 6;

constexpr const char *Prelude = R"(cbuffer Uniforms : register(b0) { int4 uniforms; };
StructuredBuffer<int4> Inputs : register(t0);
RWStructuredBuffer<uint> Hashes : register(u0);
static uint thread, group, slot, hash;
void observe(uint value) { hash = hash * 31 + value; }
)";

class Program {
public:
  Program(uint64_t seed, Lacks lacks, unsigned probeInterval = 0)
      : draft(seed), expressions(draft), statements(draft) {
    statements.probeInterval = probeInterval;
    draft.group = draft.oneIn(3) && !lacks.waves ? draft.pick(QuadGroups) : draft.pick(PlainGroups);
    if (lacks.waves)
      draft.group.waves = KnownOfWaves::Nothing;
    draft.hasTables = !lacks.resourceArrays;
    groupCount = draft.oneIn(5) ? 2 : 1;
    if (draft.oneIn(3) && !lacks.types64)
      draft.kinds.insert(draft.kinds.end(), {Kind::Int64, Kind::Uint64, Kind::Double});
    if (draft.oneIn(3) && !lacks.types16)
      draft.kinds.insert(draft.kinds.end(), {Kind::Int16, Kind::Uint16});
    if (seed % 4 == 3)
      draft.longWidths = {5 + draft.below(4), 5 + draft.below(14)};
    directives = fmt::format("//! flags -T cs_6_{} -enable-16bit-types\n//! groups 1x{}\n",
                             !draft.longWidths.empty() ? 9
                             : draft.group.hasQuads    ? 6 + draft.below(2)
                             : draft.oneIn(2)          ? 6
                                                       : 2,
                             groupCount);
    for (unsigned count = draft.below(5); count > 0; --count)
      globals.push_back(statements.line(draft.addAggregate()));
    addInputs();
    addHelpers();
    addGlobals();
    if (draft.oneIn(3))
      addWholeType();
    for (unsigned count = draft.below(5); count > 0; --count)
      globals.push_back(statements.function());
    if (draft.partType)
      addWholes();
    addHeading();
    addBody();
  }

  std::string caseFile() const {
    std::string text = directives + Prelude;
    print(globals, 0, text);
    text += heading;
    print(body, 1, text);
    text += "  Hashes[slot] = hash; //! expect u0 uint";
    for (unsigned group = 0; group < groupCount; ++group)
      for (uint32_t hash : evaluate(group))
        text += " " + std::to_string(hash);
    return text + "\n}\n";
  }

  WatchedProgram watched() {
    WatchedProgram result{caseFile(), std::move(statements.probes)};
    unsigned line = 0;
    for (llvm::StringRef text : llvm::split(result.caseFile, '\n')) {
      ++line;
      text = text.ltrim();
      if (size_t number = 0; text.consume_front("Probes[slot] = ") && !text.consumeInteger(10, number))
        result.probes[number].line = line;
    }
    result.threadsInRow = draft.group.x;
    result.rowsInSlice = draft.group.y;
    return result;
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
  /// The hash of each thread of a group.
  std::vector<uint32_t> evaluate(unsigned group) const {
    const unsigned count = draft.group.count();
    std::vector<uint32_t> turns(count), hashes(count);
    std::vector<Thread> threads;
    for (unsigned lane = 0; lane < count; ++lane) {
      Thread &thread = threads.emplace_back(Thread{draft.group.indexOf(lane), lane, &turns, group});
      for (size_t size : statements.sizes)
        thread.variables.emplace_back(size);
      thread.variables[0] = uniforms;
      thread.variables[1] = inputs[group * count + thread.index];
    }
    const auto all = llvm::make_pointer_range(threads);
    run(globals, {all.begin(), all.end()});
    run(body, {all.begin(), all.end()});
    for (const Thread &thread : threads)
      hashes[thread.index] = thread.hash;
    return hashes;
  }

  unsigned threadCount() const { return draft.group.count() * groupCount; }

  Value addInput(const char *slot) {
    Value value;
    directives += fmt::format("//! {} int", slot);
    while (value.size() < 4) {
      value.push_back(draft.oneIn(4) ? wrap(Kind::Int, draft.bits())
                                     : static_cast<int64_t>(draft.below(20)) - 5);
      directives += " " + std::to_string(value.back());
    }
    directives += '\n';
    return value;
  }

  /// Each thread has inputs of its own, so that their paths through the program part and meet.
  void addInputs() {
    for (const char *text : {"uniforms", "Inputs[slot]"}) {
      const Variable input = statements.variable(draft.vector(Kind::Int, 4), "");
      draft.scope.push_back({input.type, text, input.slot, /*isWritable=*/false, /*isGlobal=*/true});
    }
    uniforms = addInput("b0");
    while (inputs.size() < threadCount())
      inputs.push_back(addInput("t0"));
  }

  void addHelpers() {
    std::string tables = fmt::format("StructuredBuffer<uint> Tables[{}] : register(t1);", TableCount);
    for (unsigned table = 0; table < TableCount; ++table)
      tables += fmt::format(" //! t{} uint {}", 1 + table, TableBase + table);
    if (statements.probeInterval)
      globals.push_back(statements.line(
          fmt::format("RWStructuredBuffer<uint> Probes : register(u3); //! u3 uint 0*{}", threadCount())));
    if (draft.hasTables)
      globals.push_back(statements.line(tables));
    globals.push_back(
        statements.line(fmt::format("groupshared uint Mailboxes[{0}], Turns[{0}];", draft.group.count())));
    globals.push_back(
        statements.line("template <class T> void put(inout T target, T value) { target = value; }"));
  }

  /// A constant table, a static, and one element each of groupshared memory and of a buffer.
  void addGlobals() {
    for (bool isConstant : {true, false}) {
      if (draft.oneIn(3))
        continue;
      Variable variable = statements.variable(draft.anyType(), isConstant ? "table" : "g");
      variable.isGlobal = true;
      variable.isWritable = !isConstant;
      globals.push_back(
          statements.define((isConstant ? "static const " : "static ") + variable.type->name + " ", variable,
                            expressions.literal(variable.type)));
    }
    for (bool isShared : {true, false}) {
      if (draft.oneIn(2))
        continue;
      const Type *type = draft.anyType();
      Variable variable = statements.variable(type, "");
      variable.isGlobal = true;
      variable.takesAtomics = true;
      variable.text = isShared ? "Shared[thread]" : "Records[slot].value";
      globals.push_back(statements.line(
          isShared ? fmt::format("groupshared {} Shared[{}];", type->name, draft.group.count())
                   : fmt::format("struct Record {{ {} value; }}; RWStructuredBuffer<Record> "
                                 "Records : register(u1); //! u1 int64 0*{}",
                                 type->name, 2 * type->leaves.size() * threadCount())));
      body.push_back(statements.define("", variable, expressions.storable(type, 0)));
    }
  }

  void addWholeType() {
    while (!draft.partType || draft.partType->leaves.size() > MaxPartScalars)
      draft.partType = draft.anyType();
    globals.push_back(statements.line(
        fmt::format("struct Whole {{ {} parts[{}]; }};", draft.partType->name, draft.group.count())));
  }

  /// Memory with a part for each thread. It comes after the functions, which reach it only as a parameter.
  void addWholes() {
    const auto add = [&](const std::string &declaration, const std::string &array,
                         const std::string &around) {
      Variable part = statements.variable(draft.partType, "");
      part.text = array + "[thread]";
      part.wholeArray = array;
      part.wholeStruct = around;
      part.takesAtomics = true;
      globals.push_back(statements.line(declaration));
      body.push_back(statements.define("", part, expressions.storable(part.type, 0)));
    };
    if (draft.oneIn(2))
      add(fmt::format("groupshared {} Parts[{}];", draft.partType->name, draft.group.count()), "Parts", "");
    if (draft.oneIn(2))
      add("groupshared Whole Common;", "Common.parts", "Common");
    else
      add(fmt::format("RWStructuredBuffer<Whole> Wholes : register(u2); //! u2 int64 0*{}",
                      2 * draft.partType->leaves.size() * threadCount()),
          "Wholes[group].parts", "Wholes[group]");
  }

  /// A thread learns who it is from any of the system values.
  void addHeading() {
    const auto [x, y, z, hasQuads, waves] = draft.group;
    const std::string ways[] = {
        "uint index : SV_GroupIndex, uint3 which : SV_GroupID) {\n  thread = index; group = which.y;",
        fmt::format("uint3 id : SV_GroupThreadID, uint2 which : SV_GroupID) {{\n"
                    "  thread = (id.z * {} + id.y) * {} + id.x; group = which.y;",
                    y, x),
        fmt::format("uint3 id : SV_DispatchThreadID) {{\n"
                    "  thread = (id.z * {0} + id.y % {0}) * {1} + id.x; group = id.y / {0};",
                    y, x)};
    heading = fmt::format("[numthreads({}, {}, {})] void main({} slot = group * {} + thread;\n", x, y, z,
                          draft.pick(ways), draft.group.count());
  }

  void addBody() {
    // A debug build does not read a resource for a variable alone.
    if (statements.probeInterval)
      body.push_back(statements.line("Probes[slot] = uniforms.x + Inputs[slot].x;"));
    for (unsigned phases = 1 + draft.below(3), phase = 0; phase < phases; ++phase) {
      llvm::append_range(body, statements.sequence((4 + draft.below(8)) / phases, 3));
      if (const Function *callee = draft.pickCallee(nullptr, false))
        body.push_back(statements.call(*callee));
      for (unsigned count = draft.group.hasQuads ? 1 + draft.below(2) : 0; count > 0; --count)
        body.push_back(statements.quadOperations(2));
      if (phases > 1)
        body.push_back(statements.exchange());
    }
    if (statements.probeInterval)
      body.push_back(statements.probe());
    // After it, a thread sees whether another has stored to its part.
    if (draft.partType)
      body.push_back(statements.line("AllMemoryBarrierWithGroupSync();"));
    for (const Variable &variable : draft.scope)
      if (variable.isWritable)
        body.push_back(statements.observe(variable, true));
  }

  Draft draft;
  Expressions expressions;
  Statements statements;
  unsigned groupCount = 1;
  std::string directives, heading;
  Value uniforms;
  std::vector<Value> inputs;
  Block globals, body;
};

} // namespace

std::string randomProgram(uint64_t seed, Lacks lacks) { return Program(seed, lacks).caseFile(); }

WatchedProgram watchedProgram(uint64_t seed, Lacks lacks) {
  // Sparse probes leave the optimiser more branches to flatten.
  return Program(seed, lacks, 1 + seed % 3).watched();
}

std::string reduceRandomProgram(uint64_t seed, llvm::function_ref<bool(const std::string &)> stillFails,
                                Lacks lacks) {
  Program program(seed, lacks);
  program.reduce(stillFails);
  return program.caseFile();
}

} // namespace hlslc::runtime
