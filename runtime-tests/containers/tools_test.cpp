// Compiled shaders are taken apart, edited and put together again.
#include "backends/dxil/binary/program.h"
#include "runtime-tests/containers/helpers.h"

#include <llvm/ADT/StringExtras.h>

#include <random>

using namespace hlslc;
using namespace hlslc::test;

namespace {

constexpr const char *pixelShader = R"hlsl(
struct Light { float3 color; row_major float2x3 transform[2]; };
cbuffer Scene : register(b1) { float4 tint; Light lights[2]; }
StructuredBuffer<Light> more : register(t0);
Texture2D image : register(t1, space2);
#define LAYOUT "CBV(b1), SRV(t0), DescriptorTable(SRV(t1, space = 2), visibility = SHADER_VISIBILITY_PIXEL)"
[RootSignature(LAYOUT)]
float4 main(float4 position : SV_Position, float2 uv : UV, uint view : SV_ViewID) : SV_Target {
  return float4(uv.y, more[view].color.x, image[position.xy].x, lights[1].transform[1][0][2]) * tint;
})hlsl";

constexpr const char *library = R"hlsl(
StateObjectConfig config = {STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS};
GlobalRootSignature first = {"SRV(t0), UAV(u0)"};
GlobalRootSignature second = {"CBV(b3)"};
LocalRootSignature local = {"RootConstants(num32BitConstants = 2, b0)"};
SubobjectToExportsAssociation association = {"local", "hit;miss"};
RaytracingShaderConfig sizes = {16, 8};
RaytracingPipelineConfig depth = {2};
RaytracingPipelineConfig1 skipping = {3, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
TriangleHitGroup triangles = {"", "hit"};
ProceduralPrimitiveHitGroup spheres = {"", "hit", "intersect"};
struct Payload { float4 color; };
struct Attributes { float2 uv; };
RWStructuredBuffer<float4> colors : register(u0);
float4 elsewhere(float x);
[shader("closesthit")] void hit(inout Payload p, Attributes a) { p.color = colors[0] + elsewhere(a.uv.x); }
[shader("miss")] void miss(inout Payload p) { p.color = 0; }
[shader("intersection")] void intersect() { Attributes a = {0, 0}; ReportHit(1, 0, a); }
)hlsl";

std::string compiledPixelShader() { return run(pixelShader, {"-T", "ps_6_1"}); }
std::string compiledLibrary() { return run(library, {"-T", "lib_6_5"}); }

std::string rootSignature(const std::string &text, const char *profile = "rootsig_1_1") {
  return run("#define LAYOUT " + text, {"-T", profile, "-E", "LAYOUT"});
}

/// The bitcode may differ in the order of its constants, so it is compared as text.
void checkReassembles(const std::string &original) {
  std::string module = run(original, {"-restore"}), again = run(module, {"-assemble"});
  for (llvm::StringRef part : {"SFI0", "ISG1", "OSG1", "PSG1", "PSV0", "RTS0", "RDAT", "VERS"})
    CHECK_MESSAGE(partOf(again, part) == partOf(original, part), part.str());
  CHECK(succeed(dxil::disassemble(again)) == succeed(dxil::disassemble(original)));
  CHECK(succeed(dxil::disassemble(run(module, {"-restore"}))) == succeed(dxil::disassemble(module)));
  CHECK(dxil::isSigned(again));
}

} // namespace

TEST_CASE("a shader that uses SV_ViewID is restored and assembled") {
  std::string container = compiledPixelShader();
  checkReassembles(container);
  CHECK(!llvm::StringRef(succeed(dxil::disassemble(container))).contains("!\"lights\""));
  checkContains(
      succeed(dxil::disassemble(run(container, {"-restore"}))),
      {"!dx.rootSignature = ", "!dx.viewIdState = ", "!dx.typeAnnotations = ", "!\"Scene\"", "!\"lights\""});
}

TEST_CASE("a shader with long vectors is restored, and assembled from its module or its listing") {
  std::string container = run(R"hlsl(
RWStructuredBuffer<vector<float, 300> > data;
groupshared vector<int, 6> counts;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
  counts[i] = all(data[i] > 1);
  data[i] = max(data[1] * data[0][i], 2);
  data[2][0] = dot((vector<float, 6>)data[3], counts + vector<int, 6>(1, 2, 3, 4, 5, i));
})hlsl",
                              {"-T", "cs_6_9"});
  checkReassembles(container);
  std::string listing = succeed(dxil::disassemble(container));
  checkContains(listing,
                {"%dx.types.ResRet.v300f32 = type { <300 x float>, i32 }", "shufflevector", "float300"});
  CHECK(succeed(dxil::disassemble(run(run(container, {"-restore"}), {"-assemble"}))) == listing);
  CHECK(partOf(run(listing, {"-assemble"}), "PSV0") == partOf(container, "PSV0"));
}

TEST_CASE("dependencies that a module lacks are restored from PSV0") {
  std::string original = compiledPixelShader();
  dxil::Program program = llvm::cantFail(dxil::readProgram(original));
  std::vector<uint32_t> expected = std::exchange(program.info.viewIdState, {});
  std::string programPart = partOf(dxil::buildContainer(*program.module, program.info), "DXIL");
  dxil::Container container = llvm::cantFail(dxil::parseContainer(original));
  container.set("DXIL", programPart);
  CHECK(llvm::cantFail(dxil::readProgram(run(dxil::writeContainer(container), {"-restore"})))
            .info.viewIdState == expected);
}

TEST_CASE("a library with every kind of subobject is restored and assembled") {
  std::string container = compiledLibrary();
  checkReassembles(container);
  checkContains(succeed(dxil::disassemble(run(container, {"-restore"}))),
                {"!dx.subobjects = ", "StateObjectConfig config = { 0x1 };",
                 "GlobalRootSignature second = {\n;   \"CBV(b3)\"", "LocalRootSignature local = {",
                 R"(SubobjectToExportsAssociation association = { "local", "hit;miss" };)",
                 "RaytracingShaderConfig sizes = { 16, 8 };", "RaytracingPipelineConfig depth = { 2 };",
                 "RaytracingPipelineConfig1 skipping = { 3, 0x100 };",
                 R"(TriangleHitGroup triangles = { "", "hit" };)",
                 R"(ProceduralPrimitiveHitGroup spheres = { "", "hit", "intersect" };)"});
}

TEST_CASE("the dump shows parts, signatures, layouts and bindings") {
  checkContains(
      succeed(dxil::dumpContainer(compiledPixelShader())),
      {" bytes, signed\n;   SFI0 8 bytes\n", "; UV                            0 xy          1      float  y",
       "row_major float2x3 transform[2];                 ; Offset:   32", // In the cbuffer.
       "row_major float2x3 transform[2];                 ; Offset:   12", // In the structured buffer.
       "texture       f32          2d      T1      t1,space2         1", "define void @main()"});
}

TEST_CASE("the dump shows a structured buffer's offsets under other layout rules") {
  std::string container = run("struct S { float a; float2 b; double c; }; StructuredBuffer<S> s; float "
                              "main() : SV_Target { return s[0].b.x; }",
                              {"-T", "ps_6_0", "-layout=std"});
  checkContains(succeed(dxil::dumpContainer(container)),
                {"float2 b;                                        ; Offset:    8"});
}

TEST_CASE("the dumped root signature compiles to the same bytes") {
  std::string container = compiledPixelShader(), dump = succeed(dxil::dumpContainer(container)), text;
  for (llvm::StringRef line : llvm::split(dump, '\n'))
    if (line.consume_front(";   \""))
      text += "\"" + line.str();
  CHECK(rootSignature(text) == run(container, {"-extractrootsignature"}));
}

TEST_CASE("a root signature is set only if it binds all that the shader uses") {
  std::string bare = run(compiledPixelShader(), {"-Qstrip_rootsignature"});
  CHECK(faultOf(dxil::extractRootSignature(bare)) == "the container has no root signature");
  std::string fitting = rootSignature("\"DescriptorTable(CBV(b1), SRV(t0), SRV(t1, space = 2))\"");
  std::string changed = succeed(dxil::setRootSignature(bare, fitting));
  CHECK(partOf(changed, "RTS0") == partOf(fitting, "RTS0"));
  CHECK(dxil::isSigned(changed));
  checkContains(faultOf(dxil::setRootSignature(bare, rootSignature("\"CBV(b1), SRV(t0)\""))), {"'image'"});
  checkContains(llvm::toString(dxil::verifyRootSignature(
                    bare, rootSignature("\"CBV(b1), SRV(t0), SRV(t1, space = 2)\""))),
                {"'image'"});
  checkContains(faultOf(dxil::setRootSignature(bare, bare)), {"cannot read the root signature"});
}

TEST_CASE("an added root parameter goes last, and may not clash") {
  for (const char *profile : {"rootsig_1_0", "rootsig_1_1"})
    CHECK(run(rootSignature("\"CBV(b0), StaticSampler(s0)\"", profile),
              {"-add-root-parameter", "UAV(u0, space=9)"}) ==
          rootSignature("\"CBV(b0), UAV(u0, space=9), StaticSampler(s0)\"", profile));
  driver::Result clash = driver::compile({.arguments = {"-add-root-parameter", "SRV(t0)"},
                                          .source = compiledPixelShader(),
                                          .alwaysWantObject = true});
  CHECK(!clash.succeeded);
  checkContains(clash.messages, {"the parameter cannot be added", "t0"});
}

TEST_CASE("a root parameter is added to each global root signature of a library") {
  std::string original = compiledLibrary(),
              changed = run(original, {"-add-root-parameter", "UAV(u0, space=9)"});
  std::string dump = succeed(dxil::dumpContainer(changed));
  checkContains(dump, {"\"UAV(u0), \"\n;   \"UAV(u0, space = 9)\"",
                       "\"CBV(b3), \"\n;   \"UAV(u0, space = 9)\"", ", signed"});
  CHECK(llvm::StringRef(dump).count("space = 9") == 2);
  CHECK(partOf(changed, "DXIL") == partOf(original, "DXIL"));
}

TEST_CASE("reflection is stripped, or kept alone") {
  std::string container = compiledPixelShader(), stripped = run(container, {"-Qstrip_reflect"});
  CHECK(stripped == run(pixelShader, {"-T", "ps_6_1", "-Qstrip_reflect"}));
  CHECK(!llvm::StringRef(succeed(dxil::dumpContainer(stripped))).contains("cbuffer Scene"));
  CHECK(faultOf(dxil::extractReflection(stripped)) == "the container has no reflection");
  std::string reflection = succeed(dxil::extractReflection(container));
  CHECK(reflection.substr(0, 4) == "STAT");
  CHECK(reflection.substr(8) == partOf(container, "STAT"));
}

TEST_CASE("a container with a changed byte is refused with a message, or is assembled again") {
  std::mt19937 random(1);
  for (const std::string &original : {compiledPixelShader(), compiledLibrary()})
    for (unsigned round = 0; round < 300; ++round) {
      std::string bytes = original;
      bytes[random() % bytes.size()] = char(random());
      llvm::Expected<std::string> dump = dxil::dumpContainer(bytes), module = dxil::restoreModule(bytes);
      CHECK(!(dump ? *dump : faultOf(std::move(dump))).empty());
      llvm::Expected<std::string> again = module ? dxil::assembleModule(*module) : std::move(module);
      CHECK((again ? dxil::isSigned(*again) : !faultOf(std::move(again)).empty()));
    }
}
