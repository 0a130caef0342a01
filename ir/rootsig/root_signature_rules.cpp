// Direct3D 12's rules for root signatures, shared by the parser and the IR verifier.
#include "ir/core/root_signature.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

namespace hlslc::ir {
namespace {

using Part = RootSignatureFault::Part;

constexpr uint32_t FirstReservedSpace = 0xFFFFFFF0;

constexpr uint32_t DataFlags = DescriptorFlags::DataVolatile | DescriptorFlags::DataStaticWhileSetAtExecute |
                               DescriptorFlags::DataStatic;
constexpr uint32_t RangeFlags = DataFlags | DescriptorFlags::DescriptorsVolatile |
                                DescriptorFlags::DescriptorsStaticKeepingBufferBoundsChecks;
constexpr size_t VisibilityCount = size_t(ShaderVisibility::Mesh) + 1;

struct Origin {
  Part part = Part::Signature;
  uint32_t index = 0;
  uint32_t range = 0;
};

/// The registers that one part of the signature takes.
struct Claim {
  DescriptorKind kind;
  uint32_t space, first, last;
  ShaderVisibility visibility;
  Origin origin;
  size_t order;
};

std::string describe(Origin origin) {
  switch (origin.part) {
  case Part::Signature: return "root signature";
  case Part::Parameter: return fmt::format("root parameter {}", origin.index);
  case Part::Range: return fmt::format("range {} of root parameter {}", origin.range, origin.index);
  case Part::StaticSampler: return fmt::format("static sampler {}", origin.index);
  }
  return {};
}

std::string describe(const Claim &claim) {
  char letter = registerLetter(claim.kind);
  std::string registers = fmt::format("{}{}", letter, claim.first);
  if (claim.last == UINT32_MAX && claim.first != claim.last)
    registers += " and up";
  else if (claim.last != claim.first)
    registers += fmt::format(" to {}{}", letter, claim.last);
  return fmt::format("{} ({}, space {}, {})", describe(claim.origin), registers, claim.space,
                     nameOf(visibilityNames(), uint32_t(claim.visibility)));
}

class Validator {
public:
  Validator(const RootSignature &signature, RootSignatureHolder holder)
      : signature(signature), holder(holder) {}

  std::vector<RootSignatureFault> run() {
    if (signature.version != RootSignatureVersion::V1_0 && signature.version != RootSignatureVersion::V1_1)
      fault("version", fmt::format("unknown version {}", uint32_t(signature.version)));
    uint32_t known = 0;
    for (const RootSignatureName &flag : rootFlagNames())
      known |= flag.value;
    if (signature.flags & ~known)
      fault("RootFlags", fmt::format("unknown RootFlags {:#x}", signature.flags & ~known));

    for (uint32_t i = 0; i < signature.parameters.size(); ++i) {
      origin = {Part::Parameter, i};
      setVisibility(signature.parameters[i].visibility);
      std::visit([this](const auto &contents) { check(contents); }, signature.parameters[i].contents);
    }
    for (uint32_t i = 0; i < signature.staticSamplers.size(); ++i) {
      origin = {Part::StaticSampler, i};
      check(signature.staticSamplers[i]);
    }
    checkOverlaps();
    return std::move(faults);
  }

private:
  void fault(std::string_view field, std::string_view message) {
    faults.push_back(
        {origin.part, origin.index, origin.range, field, fmt::format("{}: {}", describe(origin), message)});
  }

  template <typename Enum>
  bool checkEnum(std::string_view field, RootSignatureNames names, Enum value) {
    bool known = !nameOf(names, uint32_t(value)).empty();
    if (!known)
      fault(field, fmt::format("unknown {} {}", field, uint32_t(value)));
    return known;
  }

  void setVisibility(ShaderVisibility value) {
    visibility = checkEnum("visibility", visibilityNames(), value) ? value : ShaderVisibility::All;
  }

  void claim(DescriptorKind kind, uint32_t first, uint32_t count, uint32_t space) {
    uint64_t last = count == DescriptorRange::Unbounded ? UINT32_MAX : uint64_t(first) + count - 1;
    if (space >= FirstReservedSpace)
      fault("space", fmt::format("space {:#x} is reserved for the system, as is every space from {:#x} up",
                                 space, FirstReservedSpace));
    else if (first == UINT32_MAX && holder == RootSignatureHolder::Module)
      fault("register", fmt::format("register {:#x} is not a valid register", first));
    else if (last > UINT32_MAX)
      fault("numDescriptors", fmt::format("numDescriptors = {} from register {} overflows", count, first));
    else
      claims.push_back({kind, space, first, uint32_t(last), visibility, origin, claims.size()});
  }

  void checkFlags(uint32_t flags, uint32_t allowed, std::string_view owner) {
    if (!flags)
      return;
    auto refuse = [&](std::string_view why) {
      fault("flags", fmt::format("flags = {}: {}", printFlags(descriptorFlagNames(), flags), why));
    };
    if (signature.version == RootSignatureVersion::V1_0)
      refuse("version 1.0 has no flags");
    else if (flags & ~allowed)
      refuse(fmt::format("{} cannot have {}", owner, printFlags(descriptorFlagNames(), flags & ~allowed)));
    else if (std::popcount(flags & DataFlags) > 1)
      refuse("at most one DATA_ flag may be set");
    else if ((flags & DescriptorFlags::DescriptorsVolatile) && (flags & DescriptorFlags::DataStatic))
      refuse("volatile descriptors cannot point to static data");
  }

  void check(const RootConstants &constants) {
    claim(DescriptorKind::CBV, constants.shaderRegister, 1, constants.space);
  }

  void check(const RootDescriptor &descriptor) {
    if (!checkEnum("kind", descriptorKindNames(), descriptor.kind))
      return;
    if (descriptor.kind == DescriptorKind::Sampler)
      return fault("kind", "a root descriptor cannot have the kind Sampler");
    checkFlags(descriptor.flags, DataFlags, "a root descriptor");
    claim(descriptor.kind, descriptor.shaderRegister, 1, descriptor.space);
  }

  void check(const DescriptorTable &table) {
    constexpr uint64_t End = uint64_t(UINT32_MAX) + 1;
    uint64_t nextSlot = 0;
    for (uint32_t i = 0; i < table.ranges.size(); ++i) {
      const DescriptorRange &range = table.ranges[i];
      origin = {Part::Range, origin.index, i};
      if (!checkEnum("kind", descriptorKindNames(), range.kind))
        continue;
      bool isSampler = range.kind == DescriptorKind::Sampler;
      if (isSampler != (table.ranges[0].kind == DescriptorKind::Sampler))
        fault({}, "samplers live in a heap of their own; move the Sampler ranges to another table");
      checkFlags(range.flags, isSampler ? RangeFlags & ~DataFlags : RangeFlags,
                 isSampler ? "a Sampler range" : "a range");
      if (range.numDescriptors == 0) {
        fault("numDescriptors", "numDescriptors cannot be 0");
        continue;
      }
      bool unbounded = range.numDescriptors == DescriptorRange::Unbounded;
      uint64_t slot = range.offset == DescriptorRange::Append ? nextSlot : range.offset;
      nextSlot = unbounded ? End : slot + range.numDescriptors;
      if (slot >= End)
        fault("offset", "the range before this one has no end to follow; give this one an offset");
      else if (nextSlot > End)
        fault("numDescriptors", fmt::format("numDescriptors = {} from offset {} overflows the table",
                                            range.numDescriptors, slot));
      claim(range.kind, range.shaderRegister, range.numDescriptors, range.space);
    }
  }

  void check(const StaticSampler &sampler) {
    constexpr uint32_t ReductionMask = 0x180, ComparisonReduction = 0x80;
    setVisibility(sampler.visibility);
    checkEnum("filter", filterNames(), sampler.filter);
    checkEnum("addressU", addressModeNames(), sampler.addressU);
    checkEnum("addressV", addressModeNames(), sampler.addressV);
    checkEnum("addressW", addressModeNames(), sampler.addressW);
    checkEnum("comparisonFunc", comparisonFuncNames(), sampler.comparisonFunc);
    checkEnum("borderColor", borderColorNames(), sampler.borderColor);
    if ((uint32_t(sampler.filter) & ReductionMask) == ComparisonReduction &&
        sampler.comparisonFunc == ComparisonFunc::None)
      fault("comparisonFunc", "a comparison filter cannot have comparisonFunc = COMPARISON_NONE");
    if (!(sampler.mipLodBias >= -16.0F && sampler.mipLodBias <= 15.99F))
      fault("mipLODBias", fmt::format("mipLODBias = {} is not between -16 and 15.99", sampler.mipLodBias));
    if (sampler.maxAnisotropy > 16)
      fault("maxAnisotropy", fmt::format("maxAnisotropy = {} is more than 16", sampler.maxAnisotropy));
    if (std::isnan(sampler.minLod))
      fault("minLOD", "minLOD is NaN");
    if (std::isnan(sampler.maxLod))
      fault("maxLOD", "maxLOD is NaN");
    claim(DescriptorKind::Sampler, sampler.shaderRegister, 1, sampler.space);
  }

  /// Sweeps up the registers, remembering for each visibility the claim that reaches furthest.
  void checkOverlaps() {
    std::sort(claims.begin(), claims.end(), [](const Claim &a, const Claim &b) {
      return std::tie(a.kind, a.space, a.first, a.order) < std::tie(b.kind, b.space, b.first, b.order);
    });
    std::array<const Claim *, VisibilityCount> furthest{};
    for (const Claim &next : claims) {
      auto reaches = [&](const Claim *earlier, uint32_t shaderRegister) {
        return earlier && earlier->kind == next.kind && earlier->space == next.space &&
               earlier->last >= shaderRegister;
      };
      for (const Claim *earlier : furthest) {
        if (reaches(earlier, next.first) &&
            (earlier->visibility == next.visibility || earlier->visibility == ShaderVisibility::All ||
             next.visibility == ShaderVisibility::All)) {
          reportOverlap(*earlier, next);
          break;
        }
      }
      if (const Claim *&own = furthest[size_t(next.visibility)]; !reaches(own, next.last))
        own = &next;
    }
  }

  void reportOverlap(const Claim &a, const Claim &b) {
    const Claim &first = a.order < b.order ? a : b;
    const Claim &second = a.order < b.order ? b : a;
    faults.push_back({second.origin.part, second.origin.index, second.origin.range, "register",
                      fmt::format("{} overlaps {}", describe(second), describe(first))});
  }

  const RootSignature &signature;
  RootSignatureHolder holder;
  Origin origin;
  ShaderVisibility visibility = ShaderVisibility::All;
  std::vector<Claim> claims;
  std::vector<RootSignatureFault> faults;
};

} // namespace

std::vector<RootSignatureFault> validate(const RootSignature &signature, RootSignatureHolder holder) {
  return Validator(signature, holder).run();
}

} // namespace hlslc::ir
