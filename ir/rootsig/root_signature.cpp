// The spellings of the root signature language, and printing in it.
#include "ir/core/root_signature.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cmath>

namespace hlslc::ir {

RootSignatureNames rootFlagNames() {
  using namespace RootFlags;
  static constexpr RootSignatureName Names[] = {
      {AllowInputAssemblerInputLayout, "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT"},
      {DenyVertexShaderRootAccess, "DENY_VERTEX_SHADER_ROOT_ACCESS"},
      {DenyHullShaderRootAccess, "DENY_HULL_SHADER_ROOT_ACCESS"},
      {DenyDomainShaderRootAccess, "DENY_DOMAIN_SHADER_ROOT_ACCESS"},
      {DenyGeometryShaderRootAccess, "DENY_GEOMETRY_SHADER_ROOT_ACCESS"},
      {DenyPixelShaderRootAccess, "DENY_PIXEL_SHADER_ROOT_ACCESS"},
      {AllowStreamOutput, "ALLOW_STREAM_OUTPUT"},
      {LocalRootSignature, "LOCAL_ROOT_SIGNATURE"},
      {DenyAmplificationShaderRootAccess, "DENY_AMPLIFICATION_SHADER_ROOT_ACCESS"},
      {DenyMeshShaderRootAccess, "DENY_MESH_SHADER_ROOT_ACCESS"},
      {CbvSrvUavHeapDirectlyIndexed, "CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED"},
      {SamplerHeapDirectlyIndexed, "SAMPLER_HEAP_DIRECTLY_INDEXED"},
  };
  return Names;
}

RootSignatureNames descriptorFlagNames() {
  using namespace DescriptorFlags;
  static constexpr RootSignatureName Names[] = {
      {DescriptorsVolatile, "DESCRIPTORS_VOLATILE"},
      {DataVolatile, "DATA_VOLATILE"},
      {DataStaticWhileSetAtExecute, "DATA_STATIC_WHILE_SET_AT_EXECUTE"},
      {DataStatic, "DATA_STATIC"},
      {DescriptorsStaticKeepingBufferBoundsChecks, "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS"},
  };
  return Names;
}

RootSignatureNames descriptorKindNames() {
  static constexpr RootSignatureName Names[] = {{0, "SRV"}, {1, "UAV"}, {2, "CBV"}, {3, "Sampler"}};
  return Names;
}

RootSignatureNames visibilityNames() {
  static constexpr RootSignatureName Names[] = {
      {0, "SHADER_VISIBILITY_ALL"},           {1, "SHADER_VISIBILITY_VERTEX"},
      {2, "SHADER_VISIBILITY_HULL"},          {3, "SHADER_VISIBILITY_DOMAIN"},
      {4, "SHADER_VISIBILITY_GEOMETRY"},      {5, "SHADER_VISIBILITY_PIXEL"},
      {6, "SHADER_VISIBILITY_AMPLIFICATION"}, {7, "SHADER_VISIBILITY_MESH"},
  };
  return Names;
}

RootSignatureNames filterNames() {
// The nine ways to filter, under one way to reduce the texels.
#define FILTERS(reduction, prefix)                                                                           \
  {(reduction) | 0x00, prefix "MIN_MAG_MIP_POINT"}, {(reduction) | 0x01, prefix "MIN_MAG_POINT_MIP_LINEAR"}, \
      {(reduction) | 0x04, prefix "MIN_POINT_MAG_LINEAR_MIP_POINT"},                                         \
      {(reduction) | 0x05, prefix "MIN_POINT_MAG_MIP_LINEAR"},                                               \
      {(reduction) | 0x10, prefix "MIN_LINEAR_MAG_MIP_POINT"},                                               \
      {(reduction) | 0x11, prefix "MIN_LINEAR_MAG_POINT_MIP_LINEAR"},                                        \
      {(reduction) | 0x14, prefix "MIN_MAG_LINEAR_MIP_POINT"},                                               \
      {(reduction) | 0x15, prefix "MIN_MAG_MIP_LINEAR"}, {(reduction) | 0x55, prefix "ANISOTROPIC"}
  static constexpr RootSignatureName Names[] = {
      FILTERS(0x000, "FILTER_"),
      FILTERS(0x080, "FILTER_COMPARISON_"),
      FILTERS(0x100, "FILTER_MINIMUM_"),
      FILTERS(0x180, "FILTER_MAXIMUM_"),
  };
#undef FILTERS
  return Names;
}

RootSignatureNames addressModeNames() {
  static constexpr RootSignatureName Names[] = {
      {1, "TEXTURE_ADDRESS_WRAP"},   {2, "TEXTURE_ADDRESS_MIRROR"},      {3, "TEXTURE_ADDRESS_CLAMP"},
      {4, "TEXTURE_ADDRESS_BORDER"}, {5, "TEXTURE_ADDRESS_MIRROR_ONCE"},
  };
  return Names;
}

RootSignatureNames comparisonFuncNames() {
  static constexpr RootSignatureName Names[] = {
      {0, "COMPARISON_NONE"},      {1, "COMPARISON_NEVER"},         {2, "COMPARISON_LESS"},
      {3, "COMPARISON_EQUAL"},     {4, "COMPARISON_LESS_EQUAL"},    {5, "COMPARISON_GREATER"},
      {6, "COMPARISON_NOT_EQUAL"}, {7, "COMPARISON_GREATER_EQUAL"}, {8, "COMPARISON_ALWAYS"},
  };
  return Names;
}

RootSignatureNames borderColorNames() {
  static constexpr RootSignatureName Names[] = {
      {0, "STATIC_BORDER_COLOR_TRANSPARENT_BLACK"}, {1, "STATIC_BORDER_COLOR_OPAQUE_BLACK"},
      {2, "STATIC_BORDER_COLOR_OPAQUE_WHITE"},      {3, "STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT"},
      {4, "STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT"},
  };
  return Names;
}

std::string_view nameOf(RootSignatureNames names, uint32_t value) {
  for (const RootSignatureName &entry : names)
    if (entry.value == value)
      return entry.name;
  return {};
}

std::optional<uint32_t> valueOf(RootSignatureNames names, std::string_view name) {
  for (const RootSignatureName &entry : names)
    if (entry.name == name || llvm::StringRef(entry.name).equals_insensitive(name))
      return entry.value;
  return std::nullopt;
}

std::string printFlags(RootSignatureNames names, uint32_t flags) {
  std::vector<std::string> parts;
  for (const RootSignatureName &entry : names) {
    if (flags & entry.value)
      parts.emplace_back(entry.name);
    flags &= ~entry.value;
  }
  if (flags)
    parts.push_back(fmt::format("{:#x}", flags));
  return parts.empty() ? "0" : llvm::join(parts, " | ");
}

char registerLetter(DescriptorKind kind) {
  switch (kind) {
  case DescriptorKind::SRV: return 't';
  case DescriptorKind::UAV: return 'u';
  case DescriptorKind::CBV: return 'b';
  case DescriptorKind::Sampler: return 's';
  }
  return '?';
}

uint64_t costInDwords(const RootSignature &signature) {
  uint64_t cost = 0;
  for (const RootParameter &parameter : signature.parameters) {
    if (const auto *constants = std::get_if<RootConstants>(&parameter.contents))
      cost += constants->num32BitConstants;
    else
      cost += std::holds_alternative<RootDescriptor>(parameter.contents) ? 2 : 1;
  }
  return cost;
}

namespace {

/// A tree read from a damaged container may hold a value with no name; it shows as a number.
template <typename Enum>
std::string spell(RootSignatureNames names, Enum value) {
  std::string_view name = nameOf(names, static_cast<uint32_t>(value));
  return name.empty() ? std::to_string(static_cast<uint32_t>(value)) : std::string(name);
}

/// `Keyword(argument, field = value, ...)`.
class Clause {
public:
  explicit Clause(std::string_view keyword) : keyword(keyword) {}

  void add(std::string argument) { arguments.push_back(std::move(argument)); }
  void addRegister(DescriptorKind kind, uint32_t number) {
    add(registerLetter(kind) + std::to_string(number));
  }
  void addNumber(std::string_view field, uint32_t value, uint32_t byDefault) {
    if (value != byDefault)
      add(fmt::format("{} = {}", field, value));
  }
  void addFloat(std::string_view field, float value, float byDefault) {
    if (value != byDefault || std::signbit(value) != std::signbit(byDefault))
      add(fmt::format("{} = {:#}", field, value));
  }
  template <typename Enum>
  void addEnum(std::string_view field, RootSignatureNames names, Enum value, Enum byDefault) {
    if (value != byDefault)
      add(fmt::format("{} = {}", field, spell(names, value)));
  }
  void addFlags(uint32_t flags) {
    if (flags)
      add("flags = " + printFlags(descriptorFlagNames(), flags));
  }
  void addVisibility(ShaderVisibility visibility) {
    addEnum("visibility", visibilityNames(), visibility, ShaderVisibility::All);
  }
  std::string text() const { return fmt::format("{}({})", keyword, llvm::join(arguments, ", ")); }

private:
  std::string keyword;
  std::vector<std::string> arguments;
};

Clause clauseOf(const RootConstants &constants) {
  Clause clause("RootConstants");
  clause.add(fmt::format("num32BitConstants = {}", constants.num32BitConstants));
  clause.addRegister(DescriptorKind::CBV, constants.shaderRegister);
  clause.addNumber("space", constants.space, 0);
  return clause;
}

Clause clauseOf(const RootDescriptor &descriptor) {
  Clause clause(spell(descriptorKindNames(), descriptor.kind));
  clause.addRegister(descriptor.kind, descriptor.shaderRegister);
  clause.addNumber("space", descriptor.space, 0);
  clause.addFlags(descriptor.flags);
  return clause;
}

Clause clauseOf(const DescriptorTable &table) {
  Clause clause("DescriptorTable");
  for (const DescriptorRange &range : table.ranges)
    clause.add(printDescriptorRange(range));
  return clause;
}

} // namespace

std::string printDescriptorRange(const DescriptorRange &range) {
  Clause clause(spell(descriptorKindNames(), range.kind));
  clause.addRegister(range.kind, range.shaderRegister);
  if (range.numDescriptors == DescriptorRange::Unbounded)
    clause.add("numDescriptors = unbounded");
  else
    clause.addNumber("numDescriptors", range.numDescriptors, 1);
  clause.addNumber("space", range.space, 0);
  clause.addNumber("offset", range.offset, DescriptorRange::Append);
  clause.addFlags(range.flags);
  return clause.text();
}

std::string printRootParameter(const RootParameter &parameter) {
  Clause clause = std::visit([](const auto &contents) { return clauseOf(contents); }, parameter.contents);
  // The grammar has no empty argument list, so a table with no ranges shows its visibility.
  const auto *table = std::get_if<DescriptorTable>(&parameter.contents);
  if (table && table->ranges.empty())
    clause.add("visibility = " + spell(visibilityNames(), parameter.visibility));
  else
    clause.addVisibility(parameter.visibility);
  return clause.text();
}

std::string printStaticSampler(const StaticSampler &sampler) {
  const StaticSampler defaults;
  Clause clause("StaticSampler");
  clause.addRegister(DescriptorKind::Sampler, sampler.shaderRegister);
  clause.addEnum("filter", filterNames(), sampler.filter, defaults.filter);
  clause.addEnum("addressU", addressModeNames(), sampler.addressU, defaults.addressU);
  clause.addEnum("addressV", addressModeNames(), sampler.addressV, defaults.addressV);
  clause.addEnum("addressW", addressModeNames(), sampler.addressW, defaults.addressW);
  clause.addFloat("mipLODBias", sampler.mipLodBias, defaults.mipLodBias);
  clause.addNumber("maxAnisotropy", sampler.maxAnisotropy, defaults.maxAnisotropy);
  clause.addEnum("comparisonFunc", comparisonFuncNames(), sampler.comparisonFunc, defaults.comparisonFunc);
  clause.addEnum("borderColor", borderColorNames(), sampler.borderColor, defaults.borderColor);
  clause.addFloat("minLOD", sampler.minLod, defaults.minLod);
  clause.addFloat("maxLOD", sampler.maxLod, defaults.maxLod);
  clause.addNumber("space", sampler.space, 0);
  clause.addVisibility(sampler.visibility);
  return clause.text();
}

std::string printRootSignature(const RootSignature &signature, std::string_view separator) {
  std::vector<std::string> clauses;
  if (signature.flags)
    clauses.push_back(fmt::format("RootFlags({})", printFlags(rootFlagNames(), signature.flags)));
  for (const RootParameter &parameter : signature.parameters)
    clauses.push_back(printRootParameter(parameter));
  for (const StaticSampler &sampler : signature.staticSamplers)
    clauses.push_back(printStaticSampler(sampler));
  return llvm::join(clauses, separator);
}

} // namespace hlslc::ir
