// RTS0, the serialised form of a root signature.
#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/program.h"
#include "ir/core/root_signature.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace hlslc::dxil {

namespace {

enum ParameterType : uint32_t { Table, Constants, RootCbv, RootSrv, RootUav };

constexpr uint32_t HeaderSize = 24, SamplersOffsetField = 16, ParameterSize = 12, SmallestRangeSize = 20,
                   SamplerSize = 52;

uint32_t typeOf(const ir::RootParameter &parameter) {
  if (const auto *descriptor = std::get_if<ir::RootDescriptor>(&parameter.contents))
    return descriptor->kind == ir::DescriptorKind::CBV   ? RootCbv
           : descriptor->kind == ir::DescriptorKind::SRV ? RootSrv
                                                         : RootUav;
  return std::holds_alternative<ir::RootConstants>(parameter.contents) ? Constants : Table;
}

void writeContents(ByteWriter &out, const ir::RootParameter &parameter, bool hasFlags) {
  if (const auto *constants = std::get_if<ir::RootConstants>(&parameter.contents)) {
    out.words({constants->shaderRegister, constants->space, constants->num32BitConstants});
  } else if (const auto *descriptor = std::get_if<ir::RootDescriptor>(&parameter.contents)) {
    out.words({descriptor->shaderRegister, descriptor->space});
    if (hasFlags)
      out.word(descriptor->flags);
  } else if (const auto *table = std::get_if<ir::DescriptorTable>(&parameter.contents)) {
    out.words({uint32_t(table->ranges.size()), out.size() + 8});
    for (const ir::DescriptorRange &range : table->ranges) {
      out.words({uint32_t(range.kind), range.numDescriptors, range.shaderRegister, range.space});
      if (hasFlags)
        out.word(range.flags);
      out.word(range.offset);
    }
  }
}

ir::StaticSampler readSampler(ByteReader &in) {
  auto real = [&] { return std::bit_cast<float>(in.word()); };
  return {ir::SamplerFilter(in.word()),
          ir::TextureAddressMode(in.word()),
          ir::TextureAddressMode(in.word()),
          ir::TextureAddressMode(in.word()),
          real(),
          in.word(),
          ir::ComparisonFunc(in.word()),
          ir::StaticBorderColor(in.word()),
          real(),
          real(),
          in.word(),
          in.word(),
          ir::ShaderVisibility(in.word())};
}

llvm::Error damaged(const char *what) {
  return llvm::createStringError("the root signature is damaged: %s", what);
}

} // namespace

std::vector<uint8_t> encodeRootSignature(const ir::RootSignature &signature) {
  ByteWriter out;
  out.words({uint32_t(signature.version), uint32_t(signature.parameters.size()), HeaderSize,
             uint32_t(signature.staticSamplers.size()), 0, signature.flags});
  for (const ir::RootParameter &parameter : signature.parameters)
    out.words({typeOf(parameter), uint32_t(parameter.visibility), 0});
  for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    out.patch(HeaderSize + index * ParameterSize + 8, out.size());
    writeContents(out, parameter, signature.version != ir::RootSignatureVersion::V1_0);
  }
  out.patch(SamplersOffsetField, out.size());
  for (const ir::StaticSampler &sampler : signature.staticSamplers)
    out.words({uint32_t(sampler.filter), uint32_t(sampler.addressU), uint32_t(sampler.addressV),
               uint32_t(sampler.addressW), std::bit_cast<uint32_t>(sampler.mipLodBias), sampler.maxAnisotropy,
               uint32_t(sampler.comparisonFunc), uint32_t(sampler.borderColor),
               std::bit_cast<uint32_t>(sampler.minLod), std::bit_cast<uint32_t>(sampler.maxLod),
               sampler.shaderRegister, sampler.space, uint32_t(sampler.visibility)});
  return {out.bytes.begin(), out.bytes.end()};
}

llvm::Expected<ir::RootSignature> decodeRootSignature(llvm::ArrayRef<uint8_t> bytes) {
  ByteReader in(llvm::toStringRef(bytes));
  ir::RootSignature signature{ir::RootSignatureVersion(in.word())};
  uint64_t parameterCount = in.word(), parametersOffset = in.word(), samplerCount = in.word(),
           samplersOffset = in.word();
  signature.flags = in.word();
  bool hasFlags = signature.version == ir::RootSignatureVersion::V1_1;
  if (!in.overran() && !hasFlags && signature.version != ir::RootSignatureVersion::V1_0)
    return llvm::createStringError("the root signature's version is neither 1.0 nor 1.1");

  uint64_t rangesLeft = bytes.size() / SmallestRangeSize; // Tables must not multiply ranges by sharing them.
  for (uint64_t index = 0; index < parameterCount && !in.overran(); ++index) {
    in.seek(parametersOffset + index * ParameterSize);
    uint32_t type = in.word();
    ir::RootParameter &parameter = signature.parameters.emplace_back();
    parameter.visibility = ir::ShaderVisibility(in.word());
    in.seek(in.word());
    if (type == Constants) {
      parameter.contents = ir::RootConstants{in.word(), in.word(), in.word()};
    } else if (type == Table) {
      uint64_t count = in.word();
      if (count > rangesLeft)
        return damaged("a table has more ranges than there is room for");
      rangesLeft -= count;
      in.seek(in.word());
      ir::DescriptorTable table;
      while (count--)
        table.ranges.push_back({ir::DescriptorKind(in.word()), in.word(), in.word(), in.word(),
                                hasFlags ? in.word() : 0, in.word()});
      parameter.contents = std::move(table);
    } else if (type <= RootUav) {
      auto kind = type == RootCbv   ? ir::DescriptorKind::CBV
                  : type == RootSrv ? ir::DescriptorKind::SRV
                                    : ir::DescriptorKind::UAV;
      parameter.contents = ir::RootDescriptor{kind, in.word(), in.word(), hasFlags ? in.word() : 0};
    } else {
      return damaged("a parameter is of an unknown kind");
    }
  }
  in.seek(samplersOffset);
  if (samplerCount && in.has(samplerCount * SamplerSize))
    while (samplerCount--)
      signature.staticSamplers.push_back(readSampler(in));
  if (in.overran())
    return damaged("a count or an offset leads past its end");
  if (std::vector<ir::RootSignatureFault> faults =
          ir::validate(signature, ir::RootSignatureHolder::Container);
      !faults.empty())
    return llvm::createStringError("the root signature is invalid: " + faults[0].message);
  return signature;
}

} // namespace hlslc::dxil
