#include <fmt/core.h>

#include <random>

#include "driver/dxcompiler/test_reflection.h"

namespace hlslc::dxc {
namespace {

constexpr llvm::StringLiteral Shader = R"(
struct Light { float3 direction; uint kind : 3; uint flags : 9; float2x3 frame[2]; };
cbuffer Frame : register(b2, space1) { float idle; row_major float3x2 turn; Light lights[2][3]; double2 wide; };
struct Record { float weight; double mass; uint3 cell; };
StructuredBuffer<Record> records[2] : register(t5);
RWStructuredBuffer<uint> counted : register(u1);
Texture2DMS<int2, 4> samples[] : register(t0, space2);
SamplerComparisonState shadow : register(s3);
Texture2D<float> depth : register(t0);
[earlydepthstencil] [shader("pixel")]
float2 main(float4 position : SV_Position, sample float2 uv[2] : TEXCOORD3, uint cell : Cell) : SV_Target1 {
  counted[counted.IncrementCounter()] = records[1][cell].cell.x + samples[cell].Load(0, 1).x;
  return turn[0] * lights[1][2].kind * (float)wide.x * depth.SampleCmp(shadow, uv[1].yy, 0);
}
export float elsewhere() { return depth[uint2(0, 0)]; })";

std::string summary(ID3D12ShaderReflectionType *view) {
  auto type = describe<D3D12_SHADER_TYPE_DESC>(*view);
  return fmt::format("{} {}x{} [{}] at {}", type.Name, type.Rows, type.Columns, type.Elements, type.Offset);
}

std::string summary(ID3D12ShaderReflectionVariable *view) {
  auto variable = describe<D3D12_SHADER_VARIABLE_DESC>(*view);
  return fmt::format("{}+{} {}: {}", variable.StartOffset, variable.Size,
                     variable.uFlags & D3D_SVF_USED ? "used" : "idle", summary(view->GetType()));
}

TEST_CASE("buffers give their variables and types, from a container and from the reflection output alike") {
  Ref<IDxcResult> result = compile(textBuffer(Shader), {L"-Tps_6_0"});
  for (OutputKind kind : {OutputKind::Object, OutputKind::Reflection}) {
    auto shader = reflectionOf(*outputOf(*result, kind));
    CHECK(describe<D3D12_SHADER_BUFFER_DESC>(*shader->GetConstantBufferByName("Frame")).Size == 752);
    CHECK(summary(shader->GetVariableByName("idle")) == "0+4 idle: float 1x1 [0] at 0");
    CHECK(summary(shader->GetVariableByName("turn")) == "16+40 used: float3x2 3x2 [0] at 0");
    CHECK(summary(shader->GetVariableByName("lights")) == "64+664 used: Light 1x16 [6] at 0");
    ID3D12ShaderReflectionType *light = shader->GetVariableByName("lights")->GetType();
    CHECK(summary(light->GetMemberTypeByName("frame")) == "float2x3 2x3 [2] at 16");
    CHECK(summary(light->GetMemberTypeByIndex(1)->GetMemberTypeByName("flags")) == "dword 1x9 [0] at 3");

    ID3D12ShaderReflectionVariable *record =
        shader->GetConstantBufferByName("records[0]")->GetVariableByIndex(0);
    CHECK(summary(record) == "0+32 used: Record 1x5 [0] at 0");
    CHECK(summary(record->GetType()->GetMemberTypeByName("cell")) == "uint3 1x3 [0] at 16");
    CHECK(shader->GetConstantBufferByIndex(1) == shader->GetConstantBufferByName("counted"));
  }
}

TEST_CASE("a shader gives its bindings, signatures and features") {
  auto shader = reflectionOf(*compiled(Shader, {L"-Tps_6_0"}));
  CHECK(bindingsOf(*shader) == "Frame 2 1, shadow 3 0, records 5 0, samples 0 2, depth 0 0, counted 1 0");
  D3D12_SHADER_INPUT_BIND_DESC binding;
  REQUIRE(shader->GetResourceBindingDescByName("samples", &binding) == S_OK);
  CHECK(binding.BindCount == 0);
  CHECK(binding.NumSamples == 4);
  CHECK(binding.ReturnType == D3D_RETURN_TYPE_SINT);
  CHECK(binding.Dimension == D3D_SRV_DIMENSION_TEXTURE2DMS);
  CHECK(binding.uFlags == D3D_SIF_TEXTURE_COMPONENT_0);
  shader->GetResourceBindingDescByName("counted", &binding);
  CHECK(binding.Type == D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER);

  std::string inputs;
  D3D12_SIGNATURE_PARAMETER_DESC input;
  for (UINT index = 0; shader->GetInputParameterDesc(index, &input) == S_OK; ++index)
    inputs += fmt::format("{}{} r{} {:x}/{:x} ", input.SemanticName, input.SemanticIndex, input.Register,
                          input.Mask, input.ReadWriteMask);
  CHECK(inputs == "SV_POSITION0 r0 f/0 TEXCOORD3 r1 3/2 TEXCOORD4 r2 3/2 Cell0 r3 1/1 ");
  CHECK(shader->GetRequiresFlags() ==
        (D3D_SHADER_REQUIRES_DOUBLES | D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL));
  CHECK(shader->IsSampleFrequencyShader());
  CHECK(describe<D3D12_SHADER_DESC>(*shader).TextureCompInstructions == 1);
}

TEST_CASE("a look-up that fails can be chained, and fails at the end") {
  auto shader = reflectionOf(*compiled(Shader, {L"-Tps_6_0"}));
  D3D12_SHADER_TYPE_DESC type;
  CHECK(shader->GetConstantBufferByName("none")
            ->GetVariableByIndex(0)
            ->GetType()
            ->GetMemberTypeByName("x")
            ->GetDesc(&type) == E_FAIL);
  CHECK(shader->GetVariableByName("lights")->GetType()->GetMemberTypeByIndex(9)->GetDesc(&type) == E_FAIL);
  D3D12_SHADER_INPUT_BIND_DESC binding;
  CHECK(Status(shader->GetResourceBindingDescByName("none", &binding)) == Status::NotFound);
}

TEST_CASE("a member whose struct is named like a resource is left out, as in DXC") {
  auto shader = reflectionOf(*compiled(R"(
      struct Texture2DHandle { uint index; };
      struct Material { Texture2DHandle first; float shine; Texture2DHandle last; };
      ConstantBuffer<Material> material;
      float main() : SV_Target { return material.shine; })",
                                       {L"-Tps_6_0"}));
  CHECK(summary(shader->GetVariableByName("material")) == "0+8 used: Material 1x1 [0] at 0");
  CHECK(summary(shader->GetVariableByName("material")->GetType()->GetMemberTypeByIndex(0)) ==
        "float 1x1 [0] at 4");
}

TEST_CASE("names and orders are those of DXC's containers") {
  auto shader = reflectionOf(*compiled(R"(
      template <typename T, bool Wraps> struct Slot { uint index; };
      struct Pose { float3 at; float2 span; };
      tbuffer Table { float scale; };
      cbuffer Scene { Pose camera; Slot<RWTexture2D<uint2>, true> target; };
      StructuredBuffer<Pose> poses[2][3];
      float loose;
      float main() : SV_Target { return scale * camera.at.x * poses[1][1][0].span.x * loose; })",
                                       {L"-Tps_6_0"}));
  CHECK(bindingsOf(*shader) == "$Globals 0 0, Scene 1 0, poses 0 0, Table 6 0");
  CHECK(summary(shader->GetVariableByName("camera")) == "0+24 used: Pose 1x5 [0] at 0");
  CHECK(summary(shader->GetConstantBufferByName("poses[0][0]")->GetVariableByIndex(0)) ==
        "0+20 used: Pose 1x5 [0] at 0");
  CHECK(summary(shader->GetVariableByName("target")->GetType()) ==
        "Slot<RWTexture2D<vector<unsigned int, 2> >, true> 1x1 [0] at 0");
}

TEST_CASE("a stripped container still gives its bindings, with no names") {
  auto shader = reflectionOf(*compiled(Shader, {L"-Tps_6_0", L"-Qstrip_reflect"}));
  CHECK(bindingsOf(*shader) == " 2 1,  3 0,  5 0,  0 2,  0 0,  1 0");
  CHECK(describe<D3D12_SHADER_BUFFER_DESC>(*shader->GetConstantBufferByIndex(0)).Variables == 0);
}

TEST_CASE("a library gives each function with its own resources") {
  Ref<IDxcResult> result = compile(textBuffer(Shader), {L"-Tlib_6_6"});
  for (OutputKind kind : {OutputKind::Object, OutputKind::Reflection}) {
    auto library = reflectionOf<ID3D12LibraryReflection>(*outputOf(*result, kind), LibraryReflectionId);
    REQUIRE(describe<D3D12_LIBRARY_DESC>(*library).FunctionCount == 2);
    CHECK(llvm::StringRef(describe<D3D12_FUNCTION_DESC>(*library->GetFunctionByIndex(0)).Name) ==
          "\1?elsewhere@@YAMXZ");
    CHECK(bindingsOf(*library->GetFunctionByIndex(0)) == "depth 0 0");
    auto entry = describe<D3D12_FUNCTION_DESC>(*library->GetFunctionByIndex(1));
    CHECK(D3D12_SHVER_GET_TYPE(entry.Version) == D3D12_SHVER_PIXEL_SHADER);
    CHECK(entry.BoundResources == 6);
    CHECK((entry.RequiredFeatureFlags & D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL) != 0);
  }
}

TEST_CASE("a container with a damaged byte is reflected or refused, and so is it validated") {
  std::mt19937 random(1);
  for (auto [profile, id] :
       {std::pair(L"-Tps_6_0", ShaderReflectionId), std::pair(L"-Tlib_6_6", LibraryReflectionId)}) {
    const std::string original = bytesOf(*compiled(Shader, {profile})).str();
    unsigned refusals = 0;
    for (int turn = 0; turn < 200; ++turn) {
      std::string damaged = original;
      damaged[random() % damaged.size()] ^= 1 << random() % 8;
      Ref<IDxcBlob> blob(ownedBlob(damaged));
      Buffer buffer = binaryBuffer(*blob);
      Ref<IUnknown> reflection;
      Status status = create<IDxcUtils>(UtilsClass)->CreateReflection(&buffer, id, Into(reflection));
      CHECK((status == Status::Ok) == (reflection != nullptr));
      Ref<IDxcOperationResult> verdict = validate(*blob);
      CHECK((statusOf(*verdict) == Status::Ok) == errorsOf(*verdict).empty());
      refusals += status != Status::Ok;
    }
    CHECK(refusals > 0);
  }
}

} // namespace
} // namespace hlslc::dxc
