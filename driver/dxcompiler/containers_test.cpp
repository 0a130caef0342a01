#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/program.h"
#include "driver/dxcompiler/test_client.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace hlslc::dxc {
namespace {

constexpr llvm::StringLiteral Shader = R"hlsl(
#define Fits "SRV(t3), SRV(t4)"
#define Lacks "SRV(t3)"
StructuredBuffer<float4> colors : register(t3), tints : register(t4);
[RootSignature(Fits)] [shader("pixel")]
float4 main(uint i : INDEX) : SV_Target { return WaveActiveSum(colors[i]) * tints[0]; })hlsl";

std::string partOf(IDxcBlob &container, llvm::StringRef name) {
  return llvm::cantFail(dxil::parseContainer(bytesOf(container))).find(name).value_or("").str();
}

Ref<IDxcBlob> edited(IDxcBlob &original, llvm::function_ref<void(dxil::Container &)> edit) {
  dxil::Container container = llvm::cantFail(dxil::parseContainer(bytesOf(original)));
  edit(container);
  return Ref<IDxcBlob>(ownedBlob(dxil::writeContainer(container)));
}

Ref<IDxcBlob> withoutDigest(IDxcBlob &container) {
  return Ref<IDxcBlob>(ownedBlob(bytesOf(container).str().replace(4, 16, 16, '\0')));
}

TEST_CASE("the validator signs a copy, or the container itself") {
  Ref<IDxcBlob> shader = compiled(Shader, {L"-Tps_6_0"}), blank = withoutDigest(*shader);
  CHECK(bytesOf(*objectOf(*validate(*blank))) == bytesOf(*shader));
  CHECK(!dxil::isSigned(bytesOf(*blank)));
  CHECK(objectOf(*validate(*blank, InPlaceEdit)).get() == blank.get());
  CHECK(bytesOf(*blank) == bytesOf(*shader));
}

TEST_CASE("the validator refuses a change to any byte of a derived part, and does not sign") {
  for (WideText profile : {L"-Tps_6_6", L"-Tlib_6_6"}) {
    Ref<IDxcBlob> shader = compiled(Shader, {profile});
    REQUIRE(statusOf(*validate(*shader)) == Status::Ok);
    for (llvm::StringRef name : {"SFI0", "ISG1", "OSG1", "PSV0", "RDAT"}) {
      const std::string original = partOf(*shader, name);
      for (size_t offset = 0; offset < original.size(); ++offset) {
        std::string changed = original;
        changed[offset] ^= 1;
        Ref<IDxcBlob> wrong =
            withoutDigest(*edited(*shader, [&](dxil::Container &parts) { parts.set(name, changed); }));
        CHECK_MESSAGE(statusOf(*validate(*wrong, InPlaceEdit)) == Status::ContainerMalformed, name.str(),
                      " at ", offset);
        CHECK(!dxil::isSigned(bytesOf(*wrong)));
      }
    }
  }
}

TEST_CASE("the validator says what kind of fault it found") {
  Ref<IDxcBlob> shader = compiled(Shader, {L"-Tps_6_0"});
  auto statusAfter = [&](llvm::function_ref<void(dxil::Container &)> edit) {
    return statusOf(*validate(*edited(*shader, edit)));
  };
  CHECK(statusAfter([](dxil::Container &parts) { parts.remove("DXIL"); }) == Status::MissingProgram);
  CHECK(statusAfter([](dxil::Container &parts) { parts.remove("PSV0"); }) == Status::ContainerMalformed);
  CHECK(statusAfter([](dxil::Container &parts) { parts.set("XYZW", "1234"); }) == Status::ContainerMalformed);
  CHECK(statusAfter([](dxil::Container &parts) { parts.parts.push_back(dxil::Part(parts.parts[0])); }) ==
        Status::ContainerMalformed);
  CHECK(statusAfter([](dxil::Container &parts) { parts.remove("STAT"); }) == Status::Ok);
  std::string lacking = partOf(*compiled(Shader, {L"-Trootsig_1_1", L"-ELacks"}), "RTS0");
  CHECK(statusAfter([&](dxil::Container &parts) { parts.set("RTS0", lacking); }) ==
        Status::WrongRootSignature);
  std::string newer = partOf(*shader, "DXIL");
  ++newer[0];
  CHECK(statusAfter([&](dxil::Container &parts) { parts.set("DXIL", newer); }) ==
        Status::WrongProgramVersion);
  CHECK(statusOf(*validate(*Ref<IDxcBlob>(ownedBlob(bytesOf(*shader).drop_back(64).str())))) ==
        Status::ContainerInvalid);

  auto errorsAfter = [&](llvm::function_ref<void(dxil::ShaderInfo &)> edit) {
    dxil::Program program = llvm::cantFail(dxil::readProgram(bytesOf(*shader)));
    edit(program.info);
    return errorsOf(
        *validate(*Ref<IDxcBlob>(ownedBlob(dxil::buildContainer(*program.module, program.info)))));
  };
  CHECK(llvm::StringRef(errorsAfter([](dxil::ShaderInfo &info) {
          info.shaderFlags = 0;
        })).contains("but its code needs"));
  CHECK(errorsAfter([](dxil::ShaderInfo &info) { info.resources[0][1].lowerBound = 3; }) ==
        "error: two resources have register 3 of space 0\n");
}

TEST_CASE("the builder edits the parts that the code does not decide, and checks a new root signature") {
  Ref<IDxcBlob> shader = compiled(Shader, {L"-Tps_6_0"}), secret(ownedBlob("odd"));
  Ref<IDxcBlob> fitting(ownedBlob(partOf(*shader, "RTS0")));
  Ref<IDxcBlob> lacking(ownedBlob(partOf(*compiled(Shader, {L"-Trootsig_1_1", L"-ELacks"}), "RTS0")));
  Ref<IDxcContainerBuilder> builder = create<IDxcContainerBuilder>(ContainerBuilderClass);
  REQUIRE(builder->Load(shader.get()) == Status::Ok);
  CHECK(builder->RemovePart(fourCC("PSV0")) == Status::InvalidArgument);
  CHECK(builder->RemovePart(fourCC("ILDB")) == Status::MissingPart);
  CHECK(builder->AddPart(fourCC("RTS0"), lacking.get()) == Status::DuplicatePart);
  CHECK(builder->AddPart(fourCC("PRIV"), secret.get()) == Status::Ok);

  Ref<IDxcOperationResult> result;
  builder->RemovePart(fourCC("RTS0"));
  builder->AddPart(fourCC("RTS0"), lacking.get());
  REQUIRE(builder->SerializeContainer(Into(result)) == Status::Ok);
  CHECK(statusOf(*result) == Status::WrongRootSignature);
  builder->RemovePart(fourCC("RTS0"));
  builder->AddPart(fourCC("RTS0"), fitting.get());
  builder->SerializeContainer(Into(result));
  CHECK(bytesOf(*objectOf(*result)).ends_with("odd"));
  CHECK(dxil::isSigned(bytesOf(*objectOf(*result))));

  builder = create<IDxcContainerBuilder>(ContainerBuilderClass);
  builder->Load(withoutDigest(*shader).get());
  builder->SerializeContainer(Into(result));
  CHECK(!dxil::isSigned(bytesOf(*objectOf(*result))));
}

TEST_CASE("the optimiser restores a module, from which the assembler makes the container again") {
  Ref<IDxcBlob> shader = compiled(Shader, {L"-Tps_6_0"}), module;
  Ref<IDxcOptimizer> optimizer = create<IDxcOptimizer>(OptimizerClass);
  Ref<IDxcBlobEncoding> text;
  WideText options[] = {L"-S", L"-dce"};
  CHECK(optimizer->RunOptimizer(shader.get(), options, 2, Into(module), Into(text)) ==
        Status::InvalidArgument);
  REQUIRE(optimizer->RunOptimizer(shader.get(), options, 1, Into(module), Into(text)) == Status::Ok);
  CHECK(bytesOf(*text).contains("!\"colors\""));
  CHECK(statusOf(*validate(*module, ModuleOnly)) == Status::Ok);

  Ref<IDxcOperationResult> result;
  REQUIRE(create<IDxcAssembler>(AssemblerClass)->AssembleToContainer(module.get(), Into(result)) ==
          Status::Ok);
  CHECK(bytesOf(*objectOf(*result)) == bytesOf(*shader));
}

constexpr llvm::StringLiteral Varied = R"hlsl(
struct Cell { float2x2 frame; half4 tint; double mass; };
RWStructuredBuffer<Cell> cells;
groupshared uint tally[8];
static const float Weights[3] = {0.1, -2, 1e30};
[noinline] export float3 bend(inout Cell cell, float3 v) { cell.mass += 0.3; return v.zyx * cell.tint.x; }
[shader("compute")] [numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
  float sums[4] = {0, 0, 0, 0};
  uint before;
  [loop] for (uint i = 0; i < tally[0]; ++i) {
    switch (tally[i]) {
    case 1: InterlockedCompareExchange(tally[2], i, id, before); break;
    case 7: InterlockedMax(tally[3], i, before); continue;
    default: before = -1;
    }
    sums[before % 4] += Weights[i % 3];
  }
  Cell cell = cells[id];
  precise float total = bend(cell, sums[id]).y * cell.frame[1][0];
  cells[id].tint = half(total) + 1.5h;
})hlsl";

std::string listingOf(IDxcBlob &container) {
  Ref<IDxcBlobEncoding> listing;
  REQUIRE(create<IDxcCompiler>(CompilerClass)->Disassemble(&container, Into(listing)) == Status::Ok);
  return textOf(*listing);
}

Ref<IDxcOperationResult> assemble(llvm::StringRef listing) {
  Ref<IDxcOperationResult> result;
  REQUIRE(create<IDxcAssembler>(AssemblerClass)
              ->AssembleToContainer(Ref<IDxcBlob>(wideBlob(listing)).get(), Into(result)) == Status::Ok);
  return result;
}

TEST_CASE("a listing assembles to the code that it lists") {
  for (WideText profile : {L"-Tcs_6_2", L"-Tlib_6_3", L"-Tlib_6_8"}) {
    Ref<IDxcBlob> shader = compiled(Varied, {profile, L"-enable-16bit-types"});
    Ref<IDxcBlob> again = objectOf(*assemble(listingOf(*shader)));
    auto codeOf = [](IDxcBlob &blob) {
      return llvm::StringRef(listingOf(blob)).split("target triple").second.str();
    };
    CHECK(llvm::StringRef(codeOf(*again)).contains("cmpxchg"));
    CHECK(codeOf(*again) == codeOf(*shader));
    CHECK(statusOf(*validate(*again)) == Status::Ok);
  }
  CHECK(errorsOf(*assemble("target datalayout = \"\"\ndefine void @f() {\n  %1 = fadd i32 1, 2\n}")) ==
        "error: line 3 of the listing: this operation is not for this type\n");
}

TEST_CASE("a listing with a word out of place is assembled or refused") {
  std::string listing = listingOf(*compiled(Varied, {L"-Tlib_6_3", L"-enable-16bit-types"}));
  llvm::SmallVector<llvm::StringRef, 0> words;
  llvm::StringRef(listing).substr(listing.find("target datalayout")).split(words, ' ');
  std::mt19937 random(1);
  unsigned refusals = 0;
  for (int turn = 0; turn < 300; ++turn) {
    llvm::SmallVector<llvm::StringRef, 0> changed = words;
    llvm::StringRef replacement = words[random() % words.size()];
    changed[random() % words.size()] = replacement;
    Ref<IDxcOperationResult> result = assemble(llvm::join(changed, " "));
    CHECK((statusOf(*result) == Status::Ok) == errorsOf(*result).empty());
    refusals += statusOf(*result) != Status::Ok;
  }
  CHECK(refusals > 200);
}

TEST_CASE("IDxcContainerReflection lists the parts") {
  Ref<IDxcContainerReflection> parts = create<IDxcContainerReflection>(ContainerReflectionClass);
  uint32_t count = 0, index = 0, kind = 0;
  CHECK(parts->GetPartCount(&count) == Status::InvalidState);
  CHECK(parts->Load(Ref<IDxcBlob>(ownedBlob("DXBC")).get()) == Status::InvalidArgument);
  REQUIRE(parts->Load(compiled(Shader, {L"-Tps_6_0"}).get()) == Status::Ok);
  parts->GetPartCount(&count);
  CHECK(parts->GetPartKind(count, &kind) == Status::OutOfBounds);
  parts->GetPartKind(count - 1, &kind);
  CHECK(kind == fourCC("DXIL"));
  CHECK(parts->FindFirstPartKind(fourCC("ILDB"), &index) == Status::NotFound);
  REQUIRE(parts->FindFirstPartKind(fourCC("HASH"), &index) == Status::Ok);
  Ref<IDxcBlob> hash;
  parts->GetPartContent(index, Into(hash));
  parts.reset();
  CHECK(bytesOf(*hash) == partOf(*compiled(Shader, {L"-Tps_6_0"}), "HASH"));
}

} // namespace
} // namespace hlslc::dxc
