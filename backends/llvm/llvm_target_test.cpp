#include "backends/llvm/targets.h"
#include "ir/core/builder.h"

#include <doctest/doctest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Frontend/HLSL/RootSignatureMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

using namespace hlslc;

namespace {

ir::RootSignature sampleSignature(ir::RootSignatureVersion version) {
  bool hasFlags = version == ir::RootSignatureVersion::V1_1;
  uint32_t flags = hasFlags ? uint32_t(ir::DescriptorFlags::DataStatic) : 0;
  ir::DescriptorTable table{{{ir::DescriptorKind::SRV, 3, 1, 2, flags},
                             {ir::DescriptorKind::UAV, ir::DescriptorRange::Unbounded, 4, 5, flags, 10}}};
  return {.version = version,
          .flags = ir::RootFlags::AllowInputAssemblerInputLayout,
          .parameters = {{ir::RootConstants{6, 7, 8}, ir::ShaderVisibility::Vertex},
                         {ir::RootDescriptor{ir::DescriptorKind::CBV, 9, 10, flags}},
                         {table, ir::ShaderVisibility::Pixel}},
          .staticSamplers = {{.addressV = ir::TextureAddressMode::Border,
                              .mipLodBias = 1.5F,
                              .shaderRegister = 11,
                              .space = 12}}};
}

std::string compileWith(const ir::RootSignature &signature) {
  ir::Module module;
  ir::Function *main = module.createFunction("main", module.voidType(), {});
  ir::Builder builder(module);
  builder.appendTo(main->body);
  builder.terminate(ir::Op::Return);
  module.rootSignatures = {signature};
  module.entryPoints.push_back(
      {.name = "main", .stage = ir::Stage::Pixel, .function = main, .rootSignature = 0});
  ir::Diagnostics diagnostics;
  return native::llvmTarget().compile(module, {}, diagnostics).binary;
}

void checkContents(const llvm::mcdxbc::RootSignatureDesc &parsed) {
  const llvm::mcdxbc::RootParametersContainer &parameters = parsed.ParametersContainer;
  CHECK(parsed.Flags == 1);
  REQUIRE(parameters.size() == 3);
  CHECK(parameters.getInfo(0).Visibility == llvm::dxbc::ShaderVisibility::Vertex);
  CHECK(parameters.getConstant(0).ShaderRegister == 6);
  CHECK(parameters.getConstant(0).RegisterSpace == 7);
  CHECK(parameters.getConstant(0).Num32BitValues == 8);
  CHECK(parameters.getInfo(1).Type == llvm::dxbc::RootParameterType::CBV);
  CHECK(parameters.getRootDescriptor(0).ShaderRegister == 9);
  CHECK(parameters.getRootDescriptor(0).RegisterSpace == 10);
  CHECK(parameters.getInfo(2).Visibility == llvm::dxbc::ShaderVisibility::Pixel);
  const auto &ranges = parameters.getDescriptorTable(0).Ranges;
  REQUIRE(ranges.size() == 2);
  CHECK(ranges[0].NumDescriptors == 3);
  CHECK(ranges[0].OffsetInDescriptorsFromTableStart == ~0U);
  CHECK(ranges[0].Flags == (parsed.Version == 1 ? 3 : 8));
  CHECK(ranges[1].RangeType == llvm::dxil::ResourceClass::UAV);
  CHECK(ranges[1].NumDescriptors == ~0U);
  CHECK(ranges[1].BaseShaderRegister == 4);
  CHECK(ranges[1].RegisterSpace == 5);
  CHECK(ranges[1].OffsetInDescriptorsFromTableStart == 10);
  REQUIRE(parsed.StaticSamplers.size() == 1);
  CHECK(parsed.StaticSamplers[0].AddressV == llvm::dxbc::TextureAddressMode::Border);
  CHECK(parsed.StaticSamplers[0].MipLODBias == 1.5F);
  CHECK(parsed.StaticSamplers[0].ShaderRegister == 11);
  CHECK(parsed.StaticSamplers[0].RegisterSpace == 12);
}

} // namespace

TEST_CASE("LLVM's MetadataParser reads the root signature back") {
  for (auto version : {ir::RootSignatureVersion::V1_0, ir::RootSignatureVersion::V1_1}) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic complaint;
    std::unique_ptr<llvm::Module> module =
        llvm::parseAssemblyString(compileWith(sampleSignature(version)), complaint, context);
    REQUIRE_MESSAGE(module, complaint.getMessage().str());
    llvm::NamedMDNode *list = module->getNamedMetadata("dx.rootsignatures");
    REQUIRE((list && list->getNumOperands() == 1));
    llvm::MDNode *entry = list->getOperand(0);
    CHECK(llvm::mdconst::extract<llvm::Function>(entry->getOperand(0)) == module->getFunction("main"));
    CHECK(llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(2))->getZExtValue() ==
          uint32_t(version));
    auto parsed = llvm::hlsl::rootsig::MetadataParser(llvm::cast<llvm::MDNode>(entry->getOperand(1)))
                      .ParseRootSignature(uint32_t(version));
    REQUIRE(llvm::toString(parsed.takeError()) == "");
    checkContents(*parsed);
  }
}
