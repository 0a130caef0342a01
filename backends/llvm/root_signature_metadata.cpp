#include "backends/llvm/root_signature_metadata.h"

#include <llvm/Frontend/HLSL/RootSignatureMetadata.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>

namespace hlslc::native {

namespace {

namespace dxbc = llvm::dxbc;
namespace rootsig = llvm::hlsl::rootsig;

llvm::dxil::ResourceClass classOf(ir::DescriptorKind kind) {
  static_assert(int(llvm::dxil::ResourceClass::CBuffer) == int(ir::DescriptorKind::CBV) &&
                int(llvm::dxil::ResourceClass::UAV) == int(ir::DescriptorKind::UAV));
  return llvm::dxil::ResourceClass(kind);
}

rootsig::Register registerOf(ir::DescriptorKind kind, uint32_t number) {
  using enum rootsig::RegisterType;
  constexpr rootsig::RegisterType Types[] = {TReg, UReg, BReg, SReg};
  return {Types[size_t(kind)], number};
}

/// Version 1.0 has no flags, and LLVM spells out the ones that it implies.
template <typename Element>
Element withFlags(Element element, uint32_t flags, ir::RootSignatureVersion version) {
  element.Flags = decltype(element.Flags)(flags);
  if (version == ir::RootSignatureVersion::V1_0)
    element.setDefaultFlags(dxbc::RootSignatureVersion::V1_0);
  return element;
}

void addParameter(std::vector<rootsig::RootElement> &elements, const ir::RootParameter &parameter,
                  ir::RootSignatureVersion version) {
  auto visibility = dxbc::ShaderVisibility(parameter.visibility);
  if (const auto *constants = std::get_if<ir::RootConstants>(&parameter.contents)) {
    elements.emplace_back(rootsig::RootConstants{
        constants->num32BitConstants, registerOf(ir::DescriptorKind::CBV, constants->shaderRegister),
        constants->space, visibility});
  } else if (const auto *root = std::get_if<ir::RootDescriptor>(&parameter.contents)) {
    rootsig::RootDescriptor descriptor{classOf(root->kind), registerOf(root->kind, root->shaderRegister),
                                       root->space, visibility};
    elements.emplace_back(withFlags(descriptor, root->flags, version));
  } else if (const auto *table = std::get_if<ir::DescriptorTable>(&parameter.contents)) {
    // A table follows its ranges.
    for (const ir::DescriptorRange &range : table->ranges) {
      rootsig::DescriptorTableClause clause{classOf(range.kind), registerOf(range.kind, range.shaderRegister),
                                            range.numDescriptors, range.space, range.offset};
      elements.emplace_back(withFlags(clause, range.flags, version));
    }
    elements.emplace_back(rootsig::DescriptorTable{visibility, uint32_t(table->ranges.size())});
  }
}

} // namespace

llvm::MDNode *rootSignatureMetadata(llvm::LLVMContext &context, llvm::Metadata *owner,
                                    const ir::RootSignature &signature) {
  std::vector<rootsig::RootElement> elements{dxbc::RootFlags(signature.flags)};
  for (const ir::RootParameter &parameter : signature.parameters)
    addParameter(elements, parameter, signature.version);
  for (const ir::StaticSampler &sampler : signature.staticSamplers)
    elements.emplace_back(rootsig::StaticSampler{
        registerOf(ir::DescriptorKind::Sampler, sampler.shaderRegister), dxbc::SamplerFilter(sampler.filter),
        dxbc::TextureAddressMode(sampler.addressU), dxbc::TextureAddressMode(sampler.addressV),
        dxbc::TextureAddressMode(sampler.addressW), sampler.mipLodBias, sampler.maxAnisotropy,
        dxbc::ComparisonFunc(sampler.comparisonFunc), dxbc::StaticBorderColor(sampler.borderColor),
        sampler.minLod, sampler.maxLod, sampler.space, dxbc::ShaderVisibility(sampler.visibility)});
  llvm::Constant *version =
      llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), uint32_t(signature.version));
  return llvm::MDNode::get(context, {owner, rootsig::MetadataBuilder(context, elements).BuildRootSignature(),
                                     llvm::ConstantAsMetadata::get(version)});
}

} // namespace hlslc::native
