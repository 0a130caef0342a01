// What the case files cannot show: the bytes of libraries, and of what is linked from them.
#include "backends/dxil/binary/container/bytes.h"
#include "frontend/lex/files.h"
#include "runtime-tests/containers/helpers.h"
#include "runtime-tests/linking/random_links.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace hlslc::test {
namespace {

using Words = std::vector<std::string>;

constexpr llvm::StringLiteral Header = R"(
struct Light { float3 color; float4x4 toLight; };
cbuffer Frame { uint lightCount; };
Texture2D Unused;
StructuredBuffer<Light> Lights;
Texture2D Albedo;
SamplerState Linear;
float3 shade(Light light, float3 position, bool isSoft);
)";
constexpr llvm::StringLiteral Shader = R"(
[shader("pixel")] float4 main(float fog : FOG, float2 uv : TEXCOORD, float3 position : POSITION) : SV_Target {
  float3 sum = 0;
  for (uint i = 0; i < lightCount; ++i)
    sum += shade(Lights[i], position, false);
  return float4(sum * Albedo.Sample(Linear, uv).rgb, fog);
})";
constexpr llvm::StringLiteral Lighting = R"(
export float3 shade(Light light, float3 position, bool isSoft) {
  float3 local = mul(light.toLight, float4(position, 1)).xyz;
  return isSoft ? sqrt(light.color) : light.color / dot(local, local);
})";

std::string library(llvm::StringRef source, Words flags = {}) {
  flags.insert(flags.begin(), "-Tlib_6_3");
  return run(Header.str() + source.str(), std::move(flags));
}

/// The libraries are called a.dxil, b.dxil and so on.
driver::Result link(llvm::ArrayRef<std::string> libraries, Words flags = {"-Tps_6_0"}) {
  lex::MemoryFiles files;
  flags.emplace_back("-link");
  for (auto [index, bytes] : llvm::enumerate(libraries))
    files.add(flags.emplace_back(fmt::format("{}.dxil", char('a' + index))), bytes);
  return driver::compile({.arguments = std::move(flags), .files = &files, .alwaysWantObject = true});
}

std::string objectOf(const driver::Result &result) {
  REQUIRE_MESSAGE(result.succeeded, result.messages);
  return result.find(driver::OutputKind::Object)->bytes;
}

std::string together(Words flags = {}) {
  flags.emplace_back("-Tps_6_0");
  return run(Header.str() + Shader.str() + Lighting.str(), std::move(flags));
}

size_t instructionsIn(llvm::StringRef container) {
  return llvm::StringRef(succeed(dxil::dumpContainer(container))).count("\n  ");
}

void checkAsGoodAs(const std::string &linked, const std::string &compiled) {
  for (llvm::StringRef part : {"SFI0", "ISG1", "OSG1", "PSV0"})
    CHECK_MESSAGE(partOf(linked, part) == partOf(compiled, part), part.str());
  CHECK(instructionsIn(linked) <= instructionsIn(compiled));
}

std::string withPart(llvm::StringRef bytes, llvm::StringRef name, llvm::StringRef contents) {
  dxil::Container container = llvm::cantFail(dxil::parseContainer(bytes));
  container.set(name, contents);
  return dxil::writeContainer(container);
}

TEST_CASE("a linked shader has the interface of its sources compiled together, and no more code") {
  checkAsGoodAs(objectOf(link({library(Shader), library(Lighting)})), together());
  checkAsGoodAs(objectOf(link({library(Lighting, {"-Od"}), library(Shader, {"-Tlib_6_x"})})), together());
  std::string both = objectOf(link({library(Shader), library(Lighting)}, {"-Tlib_6_x"}));
  checkAsGoodAs(objectOf(link({both})), together());
}

TEST_CASE("precise and NonUniformResourceIndex reach through the calls between libraries") {
  struct Program {
    const char *declaration, *callee, *caller, *wanted;
  };
  const char *nonUniform = "i1 true)";
  for (const Program &program : {
           Program{"float f(float a, float b)", "return (a + b) - b + a * 0;",
                   "precise float r = f(x, y); return r;", "= fsub float"},
           {"void f(float a, out float2x2 m)", "m = a / 3;", "precise float2x2 m; f(x, m); return m._21;",
            "= fdiv float"},
           {"float f(float a)", "precise float kept = a; return kept;", "return f(x / 3);", "= fdiv float"},
           {"float f(uint i)", "return Many[i + 1][0];", "return f(NonUniformResourceIndex(n));", nonUniform},
           {"float f(uint2x2 i)", "return Many[i._12][0];", "return f(NonUniformResourceIndex((uint2x2)n));",
            nonUniform},
           {"uint f(uint i)", "return NonUniformResourceIndex(i * 3);", "return Many[f(n)][0];", nonUniform},
           {"void f(inout Choice c)", "c.index = NonUniformResourceIndex(c.index);",
            "Choice c = {n}; f(c); return Many[c.index][0];", nonUniform},
       }) {
    CAPTURE(std::string(program.caller));
    const std::string head = fmt::format(
        "Buffer<float> Many[8]; struct Choice {{ uint index; }}; export {};\n", program.declaration);
    const std::string callee = fmt::format("export {} {{ {} }}\n", program.declaration, program.callee);
    const std::string caller = fmt::format(
        "[shader(\"pixel\")] float main(float x : X, float y : Y, uint n : N) : SV_Target {{ {} }}",
        program.caller);
    const std::string whole = run(head + callee + caller, {"-Tps_6_0"});
    checkContains(succeed(dxil::dumpContainer(whole)), {program.wanted});
    const std::string relinked = objectOf(link({library(head + callee)}, {"-Tlib_6_3"}));
    const std::string linked = objectOf(link({library(head + caller), relinked}));
    checkContains(succeed(dxil::dumpContainer(linked)), {program.wanted});
    CHECK(instructionsIn(linked) == instructionsIn(whole));
  }
}

TEST_CASE("a library's own code is approximated, though its IR is not") {
  checkContains(succeed(dxil::dumpContainer(library("export float f(float a) { return a / 3; }"))),
                {"fmul fast"});
}

TEST_CASE("a linked library hands on the initialisers of its statics, which only a link sees") {
  const std::string callee = "static float first = Lights[0].color.x; export float f() { return first; }";
  const std::string caller = R"(float f(); [shader("pixel")] float main(uint n : N) : SV_Target {
    float sum = 0;
    for (uint i = 0; i < n; ++i)
      sum += f() * sum + 1;
    return sum;
  })";
  const std::string relinked = objectOf(link({library(callee)}, {"-Tlib_6_3"}));
  CHECK_FALSE(llvm::StringRef(succeed(dxil::dumpContainer(relinked))).contains("init.library"));
  checkAsGoodAs(objectOf(link({library(caller), relinked})),
                run(Header.str() + callee + caller, {"-Tps_6_0"}));
}

TEST_CASE("a library may leave a call for a later link") {
  std::string open = objectOf(link({library(Shader)}, {"-Tlib_6_6"}));
  checkContains(succeed(dxil::dumpContainer(open)), {"declare <3 x float> @\"\\01?shade@@"});
  checkAsGoodAs(objectOf(link({open, library(Lighting)})), together());
  checkContains(link({open}, {"-Tlib_6_6", "-export-shaders-only"}).messages, {"'a.dxil' calls 'shade'"});
}

TEST_CASE("the flags that shape a library's interface hold in the link") {
  for (const Words &flags : {Words{"-pack-optimized"}, Words{"-auto-binding-space", "7"}}) {
    REQUIRE(partOf(together(flags), "PSV0") != partOf(together(), "PSV0"));
    checkAsGoodAs(objectOf(link({library(Shader, flags), library(Lighting, flags)})), together(flags));
  }
}

TEST_CASE("libraries whose numbers mean different things are refused") {
  checkContains(link({library(Shader), library(Lighting, {"-enable-16bit-types"})}, {"-Tps_6_2"}).messages,
                {"'b.dxil' was compiled with -enable-16bit-types, and 'a.dxil' without"});
  checkContains(
      link({library(Shader, {"-denorm", "ftz"}), library(Lighting, {"-denorm", "preserve"})}, {"-Tps_6_2"})
          .messages,
      {"'a.dxil' and 'b.dxil' were compiled with different values of -denorm"});
}

TEST_CASE("code that has no lines is named by its function and its library") {
  const std::string heap = library("export float3 shade(Light l, float3 p, bool b) {\n"
                                   "  Buffer<float3> all = ResourceDescriptorHeap[0]; return all[0]; }",
                                   {"-Tlib_6_6"});
  checkContains(link({library(Shader), heap}).messages,
                {"in 'shade' of 'b.dxil': indexing a descriptor heap requires shader model 6.6"});
}

TEST_CASE("-exports must name something, and no two things alike") {
  std::vector<std::string> libraries = {
      library(Lighting), library("export float3 tint(Light l, float3 p, bool b) { return p; }")};
  checkContains(link(libraries, {"-Tlib_6_3", "-exports", "glow"}).messages, {"-exports names 'glow'"});
  checkContains(link(libraries, {"-Tlib_6_3", "-exports", "shade;shade=tint"}).messages,
                {"to 'shade' of 'a.dxil' and to 'tint' of 'b.dxil'"});
}

TEST_CASE("a library that holds no usable IR is refused by name, with the cause") {
  const std::string good = library(Lighting);
  auto faultWith = [](const std::string &bytes) {
    driver::Result result = link({library(Shader), bytes});
    CHECK(result.outputs.empty());
    checkContains(result.messages, {"cannot link 'b.dxil': "});
    return result.messages;
  };
  checkContains(faultWith(library(Lighting, {"-Qstrip_reflect"})), {"-Qstrip_reflect removes"});
  checkContains(faultWith(succeed(dxil::assembleModule(good))), {"DXC, an assembler or an earlier hlslc"});
  checkContains(faultWith(together()), {"it is not a library"});
  checkContains(faultWith(Lighting.str()), {"not a DXIL container"});
  checkContains(faultWith(withPart(good, "DXIL", partOf(library(Lighting, {"-Od"}), "DXIL"))),
                {"a tool has changed it"});
  std::string reflection = partOf(good, "STAT");
  reflection[reflection.rfind("return")] = 'R';
  checkContains(faultWith(withPart(good, "STAT", reflection)), {"the IR in it is damaged"});
}

TEST_CASE("a lib_6_x links although it is stripped, and goes through the container tools") {
  const std::string stripped = library(Lighting, {"-Tlib_6_x", "-Qstrip_reflect"});
  CHECK(partOf(stripped, "STAT") == "");
  checkAsGoodAs(objectOf(link({library(Shader), stripped})), together());
  const std::string again = succeed(dxil::assembleModule(succeed(dxil::restoreModule(stripped))));
  checkContains(succeed(dxil::dumpContainer(again)), {"Profile: lib_6_x", "!{!\"lib\", i32 6, i32 15}"});
}

TEST_CASE("a library says nothing of its source files, unless it is only for linking") {
  const std::string plain = library(Lighting, {"secret.hlsl"});
  CHECK(plain == library("\n// A comment.\n" + Lighting.str(), {"other.hlsl"}));
  CHECK_FALSE(llvm::StringRef(succeed(dxil::extractReflection(plain))).contains("hlslc-ir"));
  CHECK_FALSE(llvm::StringRef(library(Lighting, {"secret.hlsl", "-Zi", "-Qstrip_debug"})).contains("secret"));
  checkContains(link({library(Shader, {"-Tlib_6_x", "main.hlsl"})}).messages, {"main.hlsl:13:"});
}

TEST_CASE("a link keeps the debug information of the libraries that have it") {
  const Words debug = {"-Zi", "-Qembed_debug"}, flags = {"-Tps_6_0", "-Zi", "-Qembed_debug"};
  const std::string shader = library(Shader, debug);
  const std::string linked = objectOf(link({shader, library(Lighting, debug)}, flags));
  checkContains(succeed(dxil::dumpContainer(linked)),
                {"name: \"shade\"", "name: \"local\"", "name: \"sum\""});
  CHECK(link({shader, library(Lighting)}, flags).succeeded);
  checkContains(driver::compile({.arguments = {"-recompile", "a.dxil"}, .source = linked}).messages,
                {"comes from a link"});
}

// Libraries like this one are in users' hands. Do not change the text or its framing.
TEST_CASE("a library of format 1 links") {
  constexpr llvm::StringLiteral Text = R"(hlslc-ir 1
module {options = {stage = Library, shaderModelMinor = 3, target = "dxil", ruleSet = "dx"}, isOptimized = true}
function @corner(%0: f32x2x2): f32 {mangledName = "\01?corner@@YAMV?$matrix@M$01$01@@@Z", forms = [{}, {orientation = RowMajor}], isExported = true} body {
  %1: f32x2 = extract<0>(%0)
  %2: f32 = extract<1>(%1)
  return(%2)
}
end
)";
  const std::string carrier = succeed(dxil::assembleModule(library("")));
  auto checksum = [](llvm::StringRef bytes) {
    return uint32_t(llvm::xxh3_64bits(llvm::arrayRefFromStringRef(bytes)));
  };
  auto withVersion = [&](uint32_t version) {
    dxil::ByteWriter part;
    part.text(partOf(carrier, "STAT") + "HLIR");
    part.words({version, checksum(partOf(carrier, "DXIL")), checksum(partOf(carrier, "RDAT")), checksum(Text),
                uint32_t(Text.size())});
    part.text(Text);
    part.alignToWord();
    return withPart(carrier, "STAT", part.bytes);
  };
  const std::string caller =
      library("float corner(row_major float2x2 m);\n"
              "[shader(\"pixel\")] float main() : SV_Target { return corner(float2x2(1, 2, 3, 4)); }");
  checkContains(succeed(dxil::dumpContainer(objectOf(link({caller, withVersion(1)})))),
                {"float 2.000000e+00)"});
  checkContains(link({caller, withVersion(2)}).messages, {"'b.dxil': a later release of hlslc made it"});
}

TEST_CASE("random programs are split so that their libraries call each other") {
  unsigned elsewhere = 0;
  for (uint64_t seed = 1; seed < 40; seed += 2)
    elsewhere += llvm::StringRef(runtime::randomLink(seed)).count("#if LIBRARY == 1\nexport");
  CHECK(elsewhere >= 4);
}

} // namespace
} // namespace hlslc::test
