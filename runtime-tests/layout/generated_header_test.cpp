// A C++ program fills the structs of -layout-header, and a shader reads the values back.
#include "runtime-tests/harness/compiler.h"
#include "runtime-tests/layout/support.h"

#include <fmt/core.h>

#include <deque>
#include <numeric>

using namespace hlslc;
using namespace hlslc::runtime;

namespace {

// Under the dx rules `xor` follows `wide` at byte 12, and `concept` is in the last row of `not`.
constexpr llvm::StringLiteral Source = R"(
struct Wide { double first; float second; };
struct Empty {};
struct Light : Wide { float3 color; Empty nothing; uint low : 4; uint high : 28; };
cbuffer Scene : register(b0) {
  Wide wide; uint xor; float not[3]; uint concept; float2x3 Scene_; row_major int2x3 rows[2]; bool on;
  Light Lights[2];
};
StructuredBuffer<Light> Records : register(t0);
StructuredBuffer<float3> Points : register(t1);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)] void main() {
  uint values[] = {on, wide.first, wide.second, xor, not[2], concept, Scene_[1][2], rows[1][1][2],
                   Lights[1].color.z, Lights[1].second, Records[1].high, Records[1].first, Points[1].y};
  for (uint i = 0; i < 13; ++i)
    Out[i] = values[i];
})";

constexpr llvm::StringLiteral Filler = R"(
#include <cstdio>
template <class T> void print(const T &value) {
  for (std::size_t i = 0; i < sizeof value; ++i)
    std::printf("%02x", reinterpret_cast<const unsigned char *>(&value)[i]);
  std::printf("\n");
}
template <class Scene, class Record, class Point> void fill() {
  Scene scene{};
  Record records[2]{};
  Point points[2]{};
  scene.on = 1;
  scene.wide.first = 2;
  scene.wide.second = 3;
  scene.xor_ = 4;
  scene.not_[2] = 5;
  scene.concept_ = 6;
  scene.Scene_[2][1] = 7;
  scene.rows[1][1][2] = 8;
  scene.Lights[1].color[2] = 9;
  scene.Lights[1].Wide.second = 10;
  records[1].low = 11 << 4;
  records[1].Wide.first = 12;
  points[1].value[1] = 13;
  print(scene), print(records), print(points);
}
#define FILL(space) fill<space::buffers::Scene, space::buffers::Records, space::buffers::Points>()
int main() { FILL(dx_layout), FILL(relaxed_layout), FILL(std_layout), FILL(scalar_layout); }
)";

constexpr const char *RuleSets[] = {"dx", "relaxed", "std", "scalar"};

std::string buildAndRun(llvm::StringRef compiler, const std::string &program) {
  TemporaryFile source(program, "cpp"), executable;
  ProgramResult built = runProgram(
      compiler, {"-std=c++11", "-Wall", "-Wextra", "-Werror", source.path(), "-o", executable.path()});
  CHECK_MESSAGE(built.succeeded, built.output);
  return built.succeeded ? runProgram(executable.path(), {}).output : "";
}

} // namespace

TEST_CASE("a generated header has the bytes that the shader reads") {
  std::deque<TemporaryFile> headers;
  std::string program;
  for (const char *rules : RuleSets) {
    std::string flags = fmt::format("{0}.hlsl -layout={0} -layout-header out.h", rules);
    headers.emplace_back(compile(Source, flags, driver::OutputKind::LayoutHeader), "h");
    program += "#include \"" + headers.back().path() + "\"\n";
  }
  program += Filler;
  std::string printed = buildAndRun("g++", program);
  CHECK(buildAndRun(HLSLC_CXX, program) == printed);
  std::vector<std::string> buffers = words(printed);
  if (buffers.size() != 3 * std::size(RuleSets)) {
    FAIL_CHECK("the program printed: ", printed);
    return;
  }

  std::vector<uint32_t> expected(13);
  std::iota(expected.begin(), expected.end(), 1);
  forEachRunner([&](Runner &runner) {
    auto next = buffers.begin();
    for (std::string rules : RuleSets) {
      INFO(rules);
      Job job;
      for (const char *slot : {"b0", "t0", "t1"})
        llvm::append_range(bytesAt(job, slot), llvm::fromHex(*next++));
      bytesAt(job, "u0").resize(expected.size() * 4);
      if (run(runner, job,
              compile(Source, fmt::format("test.hlsl -T cs_6_0 -layout={} {}", rules, flagsOf(runner)))))
        CHECK(wordsAt(job, "u0") == expected);
    }
  });
}
