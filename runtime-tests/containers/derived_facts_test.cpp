// What a container says about its code: feature bits, dependencies on inputs, and what is used.
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/facts/view_id.h"
#include "backends/dxil/binary/program.h"
#include "runtime-tests/containers/helpers.h"

#include <llvm/Support/Endian.h>

using namespace hlslc;
using namespace hlslc::test;

namespace {

uint64_t featuresOf(const std::string &declarations, const std::string &body,
                    std::vector<std::string> flags = {"-T", "cs_6_8"}) {
  std::string source = declarations +
                       "RWByteAddressBuffer o; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {" +
                       body + "}";
  return llvm::support::endian::read64le(partOf(run(source, std::move(flags)), "SFI0").data());
}

dxil::Program programOf(llvm::StringRef source, const char *profile) {
  return llvm::cantFail(dxil::readProgram(run(source, {"-T", profile})));
}

std::vector<dxil::DependencyTable> dependenciesOf(llvm::StringRef source, const char *profile) {
  return dxil::decodeDependencies(programOf(source, profile).info)
      .value_or(std::vector<dxil::DependencyTable>(4));
}

using Masks = std::vector<uint32_t>;

} // namespace

TEST_CASE("feature bits are Direct3D's D3D_SHADER_FEATURE values") {
  CHECK(featuresOf("", "o.Store(0, i);") == 0);
  CHECK(featuresOf("", "o.Store(0, WaveActiveSum(i));") == 0x4000);
  CHECK(featuresOf("", "o.Store(0, o.Load<double>(8) * 3);") == 0x1);
  CHECK(featuresOf("", "o.Store(0, 3 / o.Load<double>(8));") == 0x21);
  CHECK(featuresOf("", "o.Store(0, float(min16float(i) * 3));") == 0x10);
  CHECK(featuresOf("", "o.Store(0, half(i) * 3);", {"-T", "cs_6_2", "-enable-16bit-types"}) == 0x40000);
  CHECK(featuresOf("RWTexture1D<float> t;", "o.Store(0, t[i]);") == 0);
  CHECK(featuresOf("RWTexture1D<float2> t;", "o.Store(0, t[i]);") == 0x800);
  CHECK(featuresOf("RWTexture1D<float2> t;", "o.Store(0, t[i]);", {"-T", "cs_6_0"}) == 0x800);
  CHECK(featuresOf("RWBuffer<uint> many[9];", "many[i][0] = 1;") == 0x8);
  CHECK(featuresOf("RWBuffer<uint64_t> b;", "InterlockedAdd(b[0], 1);") == 0x408000);
  CHECK(featuresOf(
            "", "RWByteAddressBuffer b = ResourceDescriptorHeap[i]; b.InterlockedAdd64(0, uint64_t(1));") ==
        0x12008000);
}

TEST_CASE("a library's function needs what its operations and its stage need") {
  dxil::Program program = programOf(R"(
    RWByteAddressBuffer o;
    export float slope(float x) { return ddx(x); }
    export void wait() { GroupMemoryBarrierWithGroupSync(); }
    [shader("compute"), numthreads(4, 1, 1)] void kernel(uint i : SV_GroupIndex) { o.Store(0, slope(i)); })",
                                    "lib_6_6");
  dxil::FunctionRequirements needs = dxil::functionRequirements(*program.module, program.info);
  auto of = [&](llvm::StringRef name) {
    for (const dxil::Function *function : program.module->functions)
      if (function->name.contains(name))
        return needs.lookup(function);
    return dxil::Requirements();
  };
  auto allows = [&](llvm::StringRef name, dxil::ShaderKind kind) {
    return (of(name).stages >> uint32_t(kind) & 1) != 0;
  };
  CHECK(of("slope").minorShaderModel == 0);
  CHECK(of("kernel").minorShaderModel == 6);
  CHECK(allows("slope", dxil::ShaderKind::Pixel));
  CHECK(!allows("slope", dxil::ShaderKind::Vertex));
  CHECK(allows("wait", dxil::ShaderKind::Mesh));
  CHECK(!allows("wait", dxil::ShaderKind::Pixel));
}

TEST_CASE("outputs depend on inputs through values, branches, loops and memory") {
  std::vector<dxil::DependencyTable> tables = dependenciesOf(R"(
    float4 main(float4 a : A, nointerpolation uint2 n : N, uint view : SV_ViewID) : SV_Target {
      float chosen = 1;
      [branch] if (a.y > 0) chosen = 2;
      float sum = 0;
      [loop] for (uint i = 0; i < n.x; ++i) sum = sum * 2 + view;
      float cells[3] = {a.z, 1, 2};
      return float4(a.x, chosen, sum, cells[n.y]);
    })",
                                                             "ps_6_1");
  CHECK(tables[0].onViewId == Masks{4});
  CHECK(tables[0].onInputs == Masks{1, 2, 8, 0, 4, 8});
}

TEST_CASE("patch constants depend on inputs through the output control points") {
  std::vector<dxil::DependencyTable> tables = dependenciesOf(R"(
    struct Point { float2 v : V; };
    struct Patch { float edges[2] : SV_TessFactor; };
    Patch constants(InputPatch<Point, 2> input, OutputPatch<Point, 2> output) {
      Patch patch = {output[0].v.x, input[1].v.x};
      return patch;
    }
    [domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(2), patchconstantfunc("constants")]
    Point main(InputPatch<Point, 2> input, uint i : SV_OutputControlPointID) {
      Point result = {input[i].v.y, 1};
      return result;
    })",
                                                             "hs_6_0");
  CHECK(tables[0].onInputs == Masks{0, 1});
  CHECK(tables[1].onInputs == Masks{0x80, 0x08}); // Tessellation factors lie in column w.
}

TEST_CASE("used members and components are marked") {
  dxil::Program program = programOf(R"(
    cbuffer C { float unused; float scalar; float4 array[4]; float4 last; }
    float main(float4 a[2] : A, nointerpolation uint i : I) : SV_Target { return scalar + array[i].x + a[i].y + a[0].w; })",
                                    "ps_6_0");
  std::string used;
  for (const dxil::StructAnnotation &annotation : program.info.structAnnotations)
    for (const dxil::FieldAnnotation &field : annotation.fields)
      used += field.isUsed ? field.name.str() + " " : "";
  CHECK(used == "scalar array ");
  CHECK(program.info.entryPoints[0].inputs[0].usageMask == 0b1010);
  CHECK((program.info.entryPoints[0].inputs[0].dynamicIndexMask & 0b0010) != 0);
}

TEST_CASE("a hull shader that takes no patch is drawn with patches of one point") {
  std::string state = partOf(run(R"(
    struct Patch { float edges[2] : SV_TessFactor; };
    Patch constants() { return (Patch)1; }
    [domain("isoline"), partitioning("integer"), outputtopology("line"), outputcontrolpoints(3), patchconstantfunc("constants")]
    void main() {})",
                                 {"-T", "hs_6_0"}),
                             "PSV0");
  CHECK(llvm::support::endian::read32le(state.data() + 4) == 1);
  CHECK(llvm::support::endian::read32le(state.data() + 8) == 3);
}

TEST_CASE("a geometry shader's SV_PrimitiveID belongs to no vertex, and so has no interpolation") {
  dxil::Program program = programOf(R"(
    struct Vertex { uint tag : TAG; };
    [maxvertexcount(1)] void main(point Vertex input[1], uint id : SV_PrimitiveID, inout PointStream<Vertex> stream) {
      Vertex output = {input[0].tag + id};
      stream.Append(output);
    })",
                                    "gs_6_0");
  const dxil::Signature &inputs = program.info.entryPoints[0].inputs;
  CHECK(inputs[0].interpolation == dxil::InterpolationMode::Constant);
  CHECK(inputs[1].interpolation == dxil::InterpolationMode::Undefined);
}
