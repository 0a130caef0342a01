// Random signatures survive the language, the IR's text form and the RTS0 encoding.
#include "backends/dxil/binary/program.h"
#include "frontend/rootsig/parser.h"
#include "ir/text/text.h"

#include <doctest/doctest.h>

#include <bit>
#include <random>

using namespace hlslc;
using namespace hlslc::ir;

namespace {

/// Makes valid signatures: registers only rise, and so never overlap.
class Generator {
public:
  explicit Generator(uint32_t seed) : random(seed) {}

  RootSignature signature() {
    RootSignature result;
    result.version = version = below(3) ? RootSignatureVersion::V1_1 : RootSignatureVersion::V1_0;
    result.flags = below(0x1000) & ~RootFlags::LocalRootSignature;
    for (uint32_t count = below(8); count; --count)
      result.parameters.push_back(parameter());
    for (uint32_t count = below(4); count; --count)
      result.staticSamplers.push_back(sampler());
    return result;
  }

private:
  uint32_t below(uint32_t limit) { return uint32_t(random() % limit); }
  template <typename Enum>
  Enum among(RootSignatureNames names) {
    return Enum(names[below(names.size())].value);
  }
  uint32_t takeRegisters(uint32_t count) {
    return std::exchange(nextRegister, nextRegister + count + below(3));
  }
  uint32_t space() { return below(2) ? 0 : below(0xFFFFFFF0); }
  uint32_t dataFlag() { return version == RootSignatureVersion::V1_0 ? 0 : (1U << below(4)) & ~1U; }
  /// Any finite float, denormals and both zeros included.
  float anyFloat() { return std::bit_cast<float>((below(4) ? below(0x7F800000) : 0) | below(2) << 31); }

  RootParameter parameter() {
    RootParameter result;
    result.visibility = among<ShaderVisibility>(visibilityNames());
    uint32_t form = below(3);
    if (form == 0)
      result.contents = RootConstants{takeRegisters(1), space(), below(70)};
    else if (form == 1)
      result.contents = RootDescriptor{DescriptorKind(below(3)), takeRegisters(1), space(), dataFlag()};
    else
      result.contents = table();
    return result;
  }

  DescriptorTable table() {
    DescriptorTable result;
    bool ofSamplers = below(4) == 0, afterUnbounded = false;
    for (uint32_t count = below(5); count; --count) {
      DescriptorRange &range = result.ranges.emplace_back();
      range.kind = ofSamplers ? DescriptorKind::Sampler : DescriptorKind(below(3));
      range.numDescriptors = 1 + below(9);
      range.shaderRegister = takeRegisters(range.numDescriptors);
      range.flags = ofSamplers ? 0 : dataFlag();
      if (version == RootSignatureVersion::V1_1 && range.flags != DescriptorFlags::DataStatic && below(2))
        range.flags |= below(2) ? DescriptorFlags::DescriptorsVolatile
                                : DescriptorFlags::DescriptorsStaticKeepingBufferBoundsChecks;
      if (afterUnbounded || below(3) == 0)
        range.offset = below(1000);
      afterUnbounded = below(4) == 0;
      if (afterUnbounded) {
        range.numDescriptors = DescriptorRange::Unbounded;
        range.space = nextRegister;
      }
    }
    return result;
  }

  StaticSampler sampler() {
    return {among<SamplerFilter>(filterNames()),
            among<TextureAddressMode>(addressModeNames()),
            among<TextureAddressMode>(addressModeNames()),
            among<TextureAddressMode>(addressModeNames()),
            float(below(3100)) / 100 - 16,
            below(17),
            among<ComparisonFunc>(comparisonFuncNames().drop_front()),
            among<StaticBorderColor>(borderColorNames()),
            anyFloat(),
            anyFloat(),
            takeRegisters(1),
            space(),
            among<ShaderVisibility>(visibilityNames())};
  }

  std::mt19937 random;
  RootSignatureVersion version = RootSignatureVersion::V1_1;
  uint32_t nextRegister = 0;
};

RootSignature throughLanguage(const RootSignature &signature) {
  std::vector<rootsig::Error> errors;
  return rootsig::parse(printRootSignature(signature), signature.version, rootsig::Scope::Global, errors)
      .value_or(RootSignature{RootSignatureVersion(0)});
}

RootSignature throughIr(const RootSignature &signature) {
  Module written, read;
  written.rootSignatures.push_back(signature);
  REQUIRE_FALSE(parseModule(printModule(written), read));
  REQUIRE(read.rootSignatures.size() == 1);
  return read.rootSignatures[0];
}

RootSignature throughRts0(const RootSignature &signature) {
  llvm::Expected<RootSignature> decoded = dxil::decodeRootSignature(dxil::encodeRootSignature(signature));
  REQUIRE(bool(decoded));
  return *decoded;
}

} // namespace

TEST_CASE("random signatures round-trip through text, IR and RTS0") {
  for (uint32_t seed = 0; seed < 500; ++seed) {
    RootSignature signature = Generator(seed).signature();
    INFO("seed ", seed, ": ", printRootSignature(signature));
    REQUIRE(validate(signature).empty());
    for (auto *through : {throughLanguage, throughIr, throughRts0}) {
      RootSignature after = through(signature);
      CHECK(after == signature);
      // The bytes also tell the two zeros apart.
      CHECK(dxil::encodeRootSignature(after) == dxil::encodeRootSignature(signature));
    }
  }
}
