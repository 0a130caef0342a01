// Runs shaders, and reads their variables through the debug module as a debugger would.
#include "backends/dxil/binary/model/debug_info.h"
#include "runtime-tests/containers/helpers.h"
#include "runtime-tests/harness/case_file.h"
#include "runtime-tests/interpreter/debugger.h"
#include "runtime-tests/random/random_program.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

using namespace hlslc;
using namespace hlslc::test;
using runtime::interpreter::ShownValues;
using runtime::interpreter::Stop;

namespace {

/// In[i] is i, which the compiler cannot know. No optimisation moves or removes a STOP.
constexpr llvm::StringLiteral Prologue = "StructuredBuffer<int> In : register(t0); "
                                         "RWStructuredBuffer<int> Out : register(u0);\n"
                                         "#define STOP InterlockedAdd(Out[0], 1)\n"
                                         "//! t0 int 0 1 2 3 4 5 6 7 //! u0 int 0*8 //! expect u0 int _\n";

runtime::Case caseOf(const std::string &text) { return llvm::cantFail(runtime::parseCaseFile(text)).front(); }

std::string debugBuild(const runtime::Case &test, const char *level) {
  std::vector<std::string> flags{"-Tcs_6_0", "-Zi", "-Qembed_debug", "-verify-ir", level};
  llvm::append_range(flags, test.flags);
  return run(test.source, flags);
}

void debug(const runtime::Case &test, const char *level, runtime::interpreter::StopHandler onStop) {
  runtime::Job job = test.job;
  job.shaders = {{.code = debugBuild(test, level)}};
  if (!job.tables.generation.empty()) {
    std::string library = std::move(job.shaders[0].code);
    job.shaders.clear();
    for (const runtime::EntryPoint &entry : test.stages)
      job.shaders.push_back({*entry.rayStage, entry.name, library});
  }
  REQUIRE(llvm::toString(runtime::createDxilDebugger(std::move(onStop))->run(job)) == "");
  CHECK(llvm::join(runtime::compareResults(test, job), "\n") == "");
}

bool isAtomic(const Stop &stop) { return dxil::operationOf(stop.inst) == dxil::Op::AtomicBinOp; }

/// 2.5 is a float, 2.5h a half, 2.5L a double and -2 an int.
uint64_t bitsOf(llvm::StringRef text) {
  if (!text.contains('.'))
    return text.starts_with("-") ? uint32_t(std::stoi(text.str())) : std::stoull(text.str(), nullptr, 0);
  double value = 0;
  REQUIRE(!text.rtrim("hL").getAsDouble(value));
  return text.ends_with("h")   ? runtime::interpreter::doubleToHalf(value)
         : text.ends_with("L") ? std::bit_cast<uint64_t>(value)
                               : std::bit_cast<uint32_t>(float(value));
}

/// After each STOP, a comment says what the last visit must show: `path=value`, or `!name` for a variable
/// that is out of scope. Optimised code may lack a value, unless it is given with `==`.
void checkValues(llvm::StringRef shader) {
  const runtime::Case test = caseOf((Prologue + shader).str());
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(test.source).split(lines, '\n');
  for (llvm::StringRef level : {"-Od", "-O3"}) {
    std::map<uint32_t, ShownValues> visits;
    debug(test, level.data(), [&](const Stop &stop) {
      if (isAtomic(stop))
        visits[stop.line()] = stop.variables();
    });
    CHECK(visits.size() == shader.count("STOP;"));
    for (auto &[line, shown] : visits) {
      REQUIRE(lines[line - 1].contains("STOP; // "));
      for (llvm::StringRef claim : llvm::split(lines[line - 1].split("STOP; // ").second, ' ')) {
        INFO(level.str(), ", line ", line, ": ", claim.str());
        auto [path, value] = claim.split('=');
        bool mustBeKnown = value.consume_front("=") || level == "-Od";
        if (path.consume_front("!"))
          CHECK(!shown.contains(path.str()));
        else if (std::optional<uint64_t> bits = shown[path.str()])
          CHECK(*bits == bitsOf(value));
        else
          CHECK(!mustBeKnown);
      }
    }
  }
}

} // namespace

TEST_CASE("scalars show their values through branches, loops and scopes") {
  checkValues(R"(
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  int a = In[3];
  int unused = a * 7;
  const float half = 0.5;
  bool isBig = a > 2, never = false;
  STOP; // a==3 unused=21 half==0.5 isBig=1 never==0 id.x=0 id.z=0
  int copy = a;
  if (isBig) {
    int a = In[5];
    copy = 4;
    STOP; // a=5 copy==4
  } else {
    copy = 9;
  }
  STOP; // a==3 copy==4
  int sum = 0;
  for (int i = 0; i < a; ++i) {
    int square = i * i;
    sum += square;
    STOP; // i==2 square=4 sum==5
    if (sum > 100)
      break;
  }
  STOP; // sum=5 !i !square
  switch (a) {
  case 3: sum = -1; break;
  default: sum = 2; break;
  }
  STOP; // sum==-1
  Out[1] = sum + copy + a;
})");
}

TEST_CASE("the constants that code names are shown") {
  checkValues(R"(
static const int Steps = 4, Unnamed = 5;
static const float2 Scale = {0.5, 2.5};
static const int Primes[3] = {2, 3, 5};
int stepped(int x) { return x * Steps; }
[numthreads(1, 1, 1)] void main() {
  STOP; // Steps==4 Scale.y==2.5 Primes[2]==5 !Unnamed
  Out[1] = stepped(Primes[In[1]]) * Scale.y;
})");
}

TEST_CASE("a struct shows its bases, bit fields, enums, matrices and scalars of every width") {
  checkValues(R"(//! flags -T cs_6_2 -enable-16bit-types
enum Mode : uint { Off, On = 5 };
struct Nothing {};
struct Base : Nothing { int id; };
template <typename T> struct Pair { T first, second; };
typedef float3 Color;
struct Item : Base {
  half small; double wide; uint low : 3; uint high : 9; Mode mode; bool flag; Color color;
  float2x3 turn; row_major int2x2 rows; Pair<uint64_t> pair; uint16_t tail[3];
};
[numthreads(1, 1, 1)] void main() {
  Item item = (Item)0;
  item.id = In[1]; item.small = In[2]; item.wide = In[3]; item.low = In[4]; item.high = 300;
  item.mode = On; item.flag = In[1]; item.color.zx = float2(In[6], 7);
  item.turn[1] = float3(In[1], In[2], In[3]); item.rows._12 = In[7];
  item.pair.second = (uint64_t)In[1] << 40; item.tail[2] = In[5];
  STOP; // item.id==1 item.small=2.0h item.wide=3.0L item.low=4 item.high=300 item.mode==5 item.flag=1
  STOP; // item.color.x==7.0 item.color.y==0.0 item.color.z=6.0 item.turn._12=0.0 item.turn._21=1.0 item.turn._23=3.0
  STOP; // item.rows._12=7 item.rows._21=0 item.pair.first=0 item.pair.second=0x10000000000 item.tail[1]=0 item.tail[2]=5
  Out[1] = item.id;
})");
}

TEST_CASE("minimum precision shows as 16 bits") {
  checkValues(R"(
struct Both { min16float2 v; min16uint n; float after; };
[numthreads(1, 1, 1)] void main() {
  Both both = {In[1], 2.5, In[3], In[4]};
  min16float list[3] = {1, 2, 3};
  list[In[1]] = 6;
  STOP; // both.v.x=1.0h both.v.y==2.5h both.n=3 both.after=4.0 list[0]==1.0h list[1]==6.0h list[2]==3.0h
  Out[1] = list[In[2]];
})");
}

TEST_CASE("arrays that stay in memory show each scalar, however they are split or ordered") {
  checkValues(R"(
struct Light { int kind; float2 at; bool isOn[2]; };
groupshared int shared_[4];
groupshared Light lamps[3];
groupshared int2x2 grid[2];
[numthreads(1, 1, 1)] void main() {
  int3 split[2][2] = (int3[2][2])0;
  split[In[1]][In[0]] = int3(1, 2, 3);
  int2x3 turned[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, flat[2] = turned;
  turned[In[1]]._13 = 20;
  flat[In[1]][In[1]][In[0]] = 30;
  Light lights[2] = (Light[2])0;
  lights[In[1]].at.y = 4;
  lights[In[1]].isOn[In[1]] = true;
  shared_[In[2]] = 8;
  lamps[In[2]] = lights[In[1]];
  grid[In[1]] = int2x2(1, 2, 3, 4);
  STOP; // lamps[2].at.y==4.0 lamps[2].isOn[1]=1 grid[1]._12==2 grid[1]._21=3
  STOP; // split[1][0].x==1 split[1][0].y=2 split[1][0].z=3 split[0][1].x==0 shared_[2]==8
  STOP; // turned[0]._13==3 turned[1]._13==20 turned[1]._21=10 flat[0]._12==2 flat[1]._13==9 flat[1]._21==30
  STOP; // lights[0].at.y=0.0 lights[1].at.x=0.0 lights[1].at.y=4.0 lights[1].isOn[0]=0 lights[1].isOn[1]=1 lights[1].kind=0
  Out[1] = split[In[0]][In[1]].x + turned[In[0]]._13 + flat[In[0]][In[1]][In[2]] + lights[In[0]].at.y +
           lights[In[0]].isOn[In[1]] + shared_[In[2]] + lamps[In[2]].at.y + grid[In[1]]._12;
})");
}

TEST_CASE("inlined functions show their own parameters, `this` and the statics") {
  checkValues(R"(
static int calls = 10;
struct Counter {
  int total;
  void add(int step) {
    total += step;
    STOP; // this.total=9 step=6 calls=12
  }
};
int twice(int x, inout int2 seen, out int half) {
  ++calls;
  half = x / 2;
  seen.y += x;
  int result = 2 * x;
  STOP; // x=3 half=1 seen.y=5 result=6 calls==12 !first
  return result;
}
[numthreads(1, 1, 1)] void main() {
  int2 seen = 0;
  int low;
  int first = twice(In[2], seen, low);
  int second = twice(In[3], seen, low);
  Counter counter = {In[3]};
  counter.add(second);
  STOP; // first==4 second==6 seen.x=0 seen.y=5 low=1 counter.total=9 !x
  Out[1] = first * second;
})");
}

TEST_CASE("ray shaders show their payloads") {
  checkValues(R"(//! flags -T lib_6_5
//! raygen generate //! miss missed //! scene t1 triangles opaque  9 9 2  10 9 2  9 10 2
RaytracingAccelerationStructure Scene : register(t1);
struct Payload { float3 color; bool isHit; int2 cells[2]; int2x3 turn; row_major int2x2 rows; };
[shader("raygeneration")] void generate() {
  Payload payload = {In[1], 2, 3, true, 4, 5, 6, 7, 11, 12, 13, 21, 22, 23, 1, 2, 3, 4};
  RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 100};
  TraceRay(Scene, 0, 0xFF, 0, 0, 0, ray, payload);
  STOP; // payload.color.x=1.0 payload.color.y=8.0 payload.isHit=0 payload.cells[1].x=6 payload.turn._13=13 ray.TMax=100.0
}
[shader("miss")] void missed(inout Payload given) {
  given.color.y = 8;
  given.isHit = false;
  STOP; // given.color.x=1.0 given.color.y=8.0 given.isHit=0 given.cells[1].y=7 given.turn._12=12 given.turn._21=21 given.rows._12=2
})");
}

TEST_CASE("a debug build stops at each statement in order, within the calls that were inlined") {
  const runtime::Case test = caseOf(Prologue.str() + R"(namespace math { int one() {
  return 1; } }
[numthreads(1, 1, 1)] void main() {
  int a = 2;
  a = math::one();
  if (a == 1)
    a = 5;
  return;
})");
  std::string steps;
  debug(test, "-Od", [&](const Stop &stop) {
    if (stop.startsStatement())
      steps += std::to_string(stop.line()) + " " + llvm::join(stop.callStack(), "<") + ", ";
  });
  checkContains(steps, {"7 main, 8 main, 5 one<main, 9 main, 10 main, 11 main, "});
}

TEST_CASE("in a debug build each value of a variable is an instruction, as PIX needs") {
  std::string container = debugBuild(caseOf(Prologue.str() + R"([numthreads(1, 1, 1)] void main() {
  int a = 2;
  int b = In[0];
  a = b;
  Out[1] = a;
})"),
                                     "-Od");
  dxil::Program program = llvm::cantFail(dxil::readProgram(container, dxil::ProgramSource::PreferDebug));
  std::set<const dxil::Value *> values;
  for (const dxil::Instruction *inst : program.info.entryPoints[0].function->blocks[0]->instructions)
    if (dxil::isDebugIntrinsic(inst->callee))
      if (const dxil::Value *value = inst->operands[0]->as<dxil::Argument>()->metadata->value;
          !value->isUndef())
        values.insert(value->as<dxil::Instruction>());
  CHECK(values.size() == 3);
  CHECK(!values.contains(nullptr));
}

TEST_CASE("optimised random programs are the same code, and show no value that their debug builds do not") {
  size_t known = 0;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    INFO("seed ", seed);
    const runtime::Case test = caseOf(runtime::randomProgram(seed));
    std::vector<std::string> flags{"-Tcs_6_0"};
    llvm::append_range(flags, test.flags);
    CHECK((partOf(debugBuild(test, "-O3"), "DXIL") == partOf(run(test.source, flags), "DXIL")));

    // By line, for the first thread. These instructions stay where the source has them.
    std::set<std::tuple<uint32_t, std::string, uint64_t>> seen;
    std::set<std::pair<uint32_t, std::string>> undefined;
    auto valuesAt = [](const Stop &stop) {
      std::optional<dxil::Op> op = dxil::operationOf(stop.inst);
      bool isFirst = stop.lane.threadInGroup == runtime::Extent{} && stop.lane.groupId == runtime::Extent{};
      return isFirst && op && (isAtomic(stop) || stop.inst.type->isVoid()) ? stop.variables() : ShownValues();
    };
    debug(test, "-Od", [&](const Stop &stop) {
      for (const auto &[path, bits] : valuesAt(stop))
        if (bits)
          seen.emplace(stop.line(), path, *bits);
        else
          undefined.emplace(stop.line(), path);
    });
    debug(test, "-O3", [&](const Stop &stop) {
      for (const auto &[path, bits] : valuesAt(stop))
        if (bits && !undefined.contains({stop.line(), path})) {
          ++known;
          INFO("line ", stop.line(), ": ", path, " = ", *bits);
          CHECK(seen.contains({stop.line(), path, *bits}));
        }
    });
  }
  CHECK(known > 100);
}
