// A Direct3D 12 root signature as a typed tree. It knows nothing of the RTS0 encoding, but every enumerator
// has Direct3D's value. A field that the source leaves out holds its default, so that equal signatures
// compare equal.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cfloat>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hlslc::ir {

enum class RootSignatureVersion : uint32_t { V1_0 = 1, V1_1 = 2 };

enum class ShaderVisibility : uint32_t { All, Vertex, Hull, Domain, Geometry, Pixel, Amplification, Mesh };

/// What a root descriptor or a range binds. A root descriptor is never a Sampler.
enum class DescriptorKind : uint32_t { SRV, UAV, CBV, Sampler };

namespace RootFlags {
enum : uint32_t {
  AllowInputAssemblerInputLayout = 0x1,
  DenyVertexShaderRootAccess = 0x2,
  DenyHullShaderRootAccess = 0x4,
  DenyDomainShaderRootAccess = 0x8,
  DenyGeometryShaderRootAccess = 0x10,
  DenyPixelShaderRootAccess = 0x20,
  AllowStreamOutput = 0x40,
  LocalRootSignature = 0x80,
  DenyAmplificationShaderRootAccess = 0x100,
  DenyMeshShaderRootAccess = 0x200,
  CbvSrvUavHeapDirectlyIndexed = 0x400,
  SamplerHeapDirectlyIndexed = 0x800,
};
} // namespace RootFlags

/// Flags of root descriptors (the Data ones only) and of ranges. Version 1.0 has none: they are 0 there.
namespace DescriptorFlags {
enum : uint32_t {
  DescriptorsVolatile = 0x1,
  DataVolatile = 0x2,
  DataStaticWhileSetAtExecute = 0x4,
  DataStatic = 0x8,
  DescriptorsStaticKeepingBufferBoundsChecks = 0x10000,
};
} // namespace DescriptorFlags

struct RootConstants {
  uint32_t shaderRegister = 0;
  uint32_t space = 0;
  uint32_t num32BitConstants = 0;
  bool operator==(const RootConstants &) const = default;
};

struct RootDescriptor {
  DescriptorKind kind = DescriptorKind::CBV;
  uint32_t shaderRegister = 0;
  uint32_t space = 0;
  uint32_t flags = 0;
  bool operator==(const RootDescriptor &) const = default;
};

struct DescriptorRange {
  static constexpr uint32_t Unbounded = 0xFFFFFFFF; ///< As `numDescriptors`.
  static constexpr uint32_t Append = 0xFFFFFFFF;    ///< As `offset`: directly after the range before.

  DescriptorKind kind = DescriptorKind::SRV;
  uint32_t numDescriptors = 1;
  uint32_t shaderRegister = 0;
  uint32_t space = 0;
  uint32_t flags = 0;
  uint32_t offset = Append;
  bool operator==(const DescriptorRange &) const = default;
};

struct DescriptorTable {
  std::vector<DescriptorRange> ranges;
  bool operator==(const DescriptorTable &) const = default;
};

struct RootParameter {
  std::variant<RootConstants, RootDescriptor, DescriptorTable> contents;
  ShaderVisibility visibility = ShaderVisibility::All;
  bool operator==(const RootParameter &) const = default;
};

/// Direct3D's bit field; `filterNames()` lists the legal values.
enum class SamplerFilter : uint32_t { Anisotropic = 0x55 };
enum class TextureAddressMode : uint32_t { Wrap = 1, Mirror, Clamp, Border, MirrorOnce };
enum class ComparisonFunc : uint32_t {
  None,
  Never,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always
};
enum class StaticBorderColor : uint32_t {
  TransparentBlack,
  OpaqueBlack,
  OpaqueWhite,
  OpaqueBlackUint,
  OpaqueWhiteUint
};

struct StaticSampler {
  SamplerFilter filter = SamplerFilter::Anisotropic;
  TextureAddressMode addressU = TextureAddressMode::Wrap;
  TextureAddressMode addressV = TextureAddressMode::Wrap;
  TextureAddressMode addressW = TextureAddressMode::Wrap;
  float mipLodBias = 0;
  uint32_t maxAnisotropy = 16;
  ComparisonFunc comparisonFunc = ComparisonFunc::LessEqual;
  StaticBorderColor borderColor = StaticBorderColor::OpaqueWhite;
  float minLod = 0;
  float maxLod = FLT_MAX;
  uint32_t shaderRegister = 0;
  uint32_t space = 0;
  ShaderVisibility visibility = ShaderVisibility::All;
  bool operator==(const StaticSampler &) const = default;
};

struct RootSignature {
  RootSignatureVersion version = RootSignatureVersion::V1_1;
  uint32_t flags = 0; ///< RootFlags.
  std::vector<RootParameter> parameters;
  std::vector<StaticSampler> staticSamplers;
  bool operator==(const RootSignature &) const = default;
};

/// An enumerator or a flag, as the root signature language spells it.
struct RootSignatureName {
  uint32_t value;
  std::string_view name;
};
using RootSignatureNames = llvm::ArrayRef<RootSignatureName>;

RootSignatureNames rootFlagNames();
RootSignatureNames descriptorFlagNames();
RootSignatureNames descriptorKindNames();
RootSignatureNames visibilityNames();
RootSignatureNames filterNames();
RootSignatureNames addressModeNames();
RootSignatureNames comparisonFuncNames();
RootSignatureNames borderColorNames();

/// The spelling of `value`; empty if it has none.
std::string_view nameOf(RootSignatureNames names, uint32_t value);
/// The value spelt `name`, in any letter case.
std::optional<uint32_t> valueOf(RootSignatureNames names, std::string_view name);
/// `A | B`, or `0`. Bits with no name follow in hexadecimal.
std::string printFlags(RootSignatureNames names, uint32_t flags);
/// 't', 'u', 'b' or 's'.
char registerLetter(DescriptorKind kind);

/// A broken rule, and the part of the tree that breaks it.
struct RootSignatureFault {
  enum class Part : uint8_t { Signature, Parameter, Range, StaticSampler };
  Part part = Part::Signature;
  uint32_t index = 0; ///< Of the parameter or the static sampler.
  uint32_t range = 0; ///< Of the range in its table.
  std::string_view
      field; ///< The language's name for the field (`space`, `flags`), `register`, or empty for all.
  std::string message; ///< Stands alone: it names the part, the field and the value.
};

/// Register 0xFFFFFFFF stands for "none" or "unbounded" wherever a shader's bindings are recorded, so a
/// module may not name it. Direct3D's serialiser lets it pass, so a container may.
enum class RootSignatureHolder : uint8_t { Module, Container };

/// Applies Direct3D 12's rules. Every field may hold any value, so a tree read from a file can be checked
/// too.
std::vector<RootSignatureFault> validate(const RootSignature &signature,
                                         RootSignatureHolder holder = RootSignatureHolder::Module);

/// The size that counts against Direct3D's limit of 64 DWORDs.
uint64_t costInDwords(const RootSignature &signature);

/// Root signature language text that parses to the same tree. Fields at their defaults are left out.
std::string printRootSignature(const RootSignature &signature, std::string_view separator = ", ");
std::string printRootParameter(const RootParameter &parameter);
std::string printDescriptorRange(const DescriptorRange &range);
std::string printStaticSampler(const StaticSampler &sampler);

} // namespace hlslc::ir
