#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/program.h"
#include "driver/dxcompiler/test_client.h"

#include <llvm/ADT/STLExtras.h>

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
