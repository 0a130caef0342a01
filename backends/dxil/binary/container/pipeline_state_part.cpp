#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace hlslc::dxil {

namespace {

/// Each version adds fields to the end of the runtime information.
constexpr uint32_t RuntimeInfoSizes[] = {24, 36, 48, 52, 56};
constexpr uint32_t ElementCountsOffset = 28;
constexpr uint32_t ElementSize = 16;

uint32_t partVersion(Version validator) {
  return (validator >= Version{1, 1}) + (validator >= Version{1, 6}) + (validator >= Version{1, 8}) +
         (validator >= Version{1, 10});
}

uint32_t rowsUsed(const Signature &signature, uint32_t stream) {
  uint32_t rows = 0;
  for (const SignatureElement &element : signature)
    if (element.isAllocated() && element.stream == stream)
      rows = std::max(rows, element.startRow + element.rows);
  return rows;
}

/// The number of words in a table's masks for inputs, which this part has for whole rows.
size_t paddedInputWords(const DependencyTable &table) {
  return llvm::alignTo(table.inputCount, 4) * table.maskWords();
}

uint32_t groupSharedBytes(const Module &module) {
  uint32_t bytes = 0;
  for (const GlobalVariable *global : module.globals)
    if (global->type->addressSpace == GroupSharedSpace)
      bytes += allocationSize(global->type->element, module.native16Bit);
  return bytes;
}

bool hasSemantic(const Signature &signature, SemanticKind first, SemanticKind last) {
  return llvm::any_of(signature, [&](const SignatureElement &element) {
    return element.semantic >= first && element.semantic <= last;
  });
}

std::array<uint32_t, 4> stageWords(const Module &module, const EntryPoint &entry) {
  uint32_t writesPosition = hasSemantic(entry.outputs, SemanticKind::Position, SemanticKind::Position);
  switch (entry.kind) {
  case ShaderKind::Vertex: return {writesPosition};
  case ShaderKind::Hull:
    return {entry.inputControlPoints, entry.outputControlPoints, uint32_t(entry.domain),
            uint32_t(entry.tessellatorOutput)};
  case ShaderKind::Domain: return {entry.inputControlPoints, writesPosition, uint32_t(entry.domain)};
  case ShaderKind::Geometry:
    return {uint32_t(entry.inputPrimitive), uint32_t(entry.streamTopology),
            std::max(entry.activeStreamMask, 1U), writesPosition};
  case ShaderKind::Pixel: {
    uint32_t writesDepth = hasSemantic(entry.outputs, SemanticKind::Depth, SemanticKind::DepthGreaterEqual);
    return {writesDepth | uint32_t(runsPerSample(entry)) << 8};
  }
  case ShaderKind::Mesh:
    return {groupSharedBytes(module), 0, entry.payloadSize,
            entry.maxVertexCount | entry.maxPrimitiveCount << 16};
  case ShaderKind::Amplification: return {entry.payloadSize};
  default: return {};
  }
}

/// The information of the latest version.
std::string runtimeInfo(const Module &module, const ShaderInfo &info, uint32_t nameOffset) {
  const EntryPoint &entry = info.entryPoints[0];
  ByteWriter out;
  out.words(stageWords(module, entry));
  out.words(
      {entry.waveSize.min, entry.waveSize.min ? std::max(entry.waveSize.min, entry.waveSize.max) : ~0U});
  uint32_t stageField = entry.kind == ShaderKind::Geometry
                            ? entry.maxVertexCount
                            : rowsUsed(entry.patchConstants, 0) | uint32_t(entry.meshTopology) << 8;
  out.word(uint32_t(entry.kind) | uint32_t((info.shaderFlags & ShaderFlags::ViewId) != 0) << 8 |
           stageField << 16);
  for (const Signature *signature : {&entry.inputs, &entry.outputs, &entry.patchConstants})
    out.byte(signature->size());
  out.byte(rowsUsed(entry.inputs, 0));
  for (uint32_t stream = 0; stream < 4; ++stream)
    out.byte(rowsUsed(entry.outputs, stream));
  out.words(entry.threads);
  out.words({nameOffset, entry.kind >= ShaderKind::Compute ? groupSharedBytes(module) : 0});
  return std::move(out.bytes);
}

uint32_t bindingType(const Resource &resource, ResourceClass resourceClass) {
  enum : uint32_t {
    Sampler = 1,
    Cbv,
    SrvTyped,
    SrvRaw,
    SrvStructured,
    UavTyped,
    UavRaw,
    UavStructured,
    UavWithCounter
  };
  bool isUav = resourceClass == ResourceClass::Uav;
  if (resourceClass == ResourceClass::Sampler)
    return Sampler;
  if (resourceClass == ResourceClass::CBuffer && !resource.isTBuffer)
    return Cbv;
  if (resource.kind == ResourceKind::StructuredBuffer)
    return !isUav ? SrvStructured : resource.hasCounter ? UavWithCounter : UavStructured;
  if (resource.kind == ResourceKind::RawBuffer || resource.kind == ResourceKind::AccelerationStructure)
    return isUav ? UavRaw : SrvRaw;
  return isUav ? UavTyped : SrvTyped;
}

void writeBindings(ByteWriter &out, const ShaderInfo &info, uint32_t version) {
  uint32_t count = 0;
  for (const std::vector<Resource> &resources : info.resources)
    count += resources.size();
  out.word(count);
  if (count)
    out.word(version >= 2 ? 24 : 16);
  for (ResourceClass resourceClass : PartOrder)
    for (const Resource &resource : info.resourcesOf(resourceClass)) {
      out.words(
          {bindingType(resource, resourceClass), resource.space, resource.lowerBound, upperBound(resource)});
      if (version >= 2)
        out.words({uint32_t(resource.kind), resource.hasAtomic64Use});
    }
}

/// The elements of the three signatures, and the two tables that they point into.
struct Elements {
  ByteWriter records, strings;
  std::vector<uint32_t> indices;

  uint32_t addString(llvm::StringRef text) {
    uint32_t offset = strings.size();
    strings.text(text);
    strings.byte(0);
    return offset;
  }

  void add(const SignatureElement &element, Version validator) {
    records.word(
        element.semantic == SemanticKind::Arbitrary && !element.name.empty() ? addString(element.name) : 0);
    size_t start = std::search(indices.begin(), indices.end(), element.semanticIndices.begin(),
                               element.semanticIndices.end()) -
                   indices.begin();
    if (start == indices.size())
      llvm::append_range(indices, element.semanticIndices);
    records.word(start);
    records.byte(element.rows);
    records.byte(element.isAllocated() ? element.startRow : 0);
    records.byte(element.columns | (element.isAllocated() ? 0x40 | element.startColumn << 4 : 0));
    records.byte(uint32_t(element.semantic));
    records.word(registerComponentType(element.type, validator) | uint32_t(element.interpolation) << 8 |
                 (element.dynamicIndexMask | element.stream << 4) << 16);
  }
};

} // namespace

bool runsPerSample(const EntryPoint &entry) {
  return entry.kind == ShaderKind::Pixel && llvm::any_of(entry.inputs, [](const SignatureElement &element) {
           return element.interpolation >= InterpolationMode::LinearSample ||
                  element.semantic == SemanticKind::SampleIndex;
         });
}

std::string pipelineStatePart(const Module &module, const ShaderInfo &info) {
  const EntryPoint &entry = info.entryPoints[0];
  Version validator = effectiveValidator(info);
  uint32_t version = partVersion(validator);
  Elements elements;
  elements.addString("");
  for (const Signature *signature : {&entry.inputs, &entry.outputs, &entry.patchConstants})
    for (const SignatureElement &element : *signature)
      elements.add(element, validator);
  uint32_t nameOffset = version >= 3 ? elements.addString(entry.name) : 0;
  elements.strings.alignToWord();

  ByteWriter out;
  out.word(RuntimeInfoSizes[version]);
  out.text(runtimeInfo(module, info, nameOffset).substr(0, RuntimeInfoSizes[version]));
  writeBindings(out, info, version);
  if (version == 0)
    return std::move(out.bytes);
  out.word(elements.strings.size());
  out.text(elements.strings.bytes);
  out.word(elements.indices.size());
  out.words(elements.indices);
  if (elements.records.size())
    out.word(ElementSize);
  out.text(elements.records.bytes);

  std::vector<DependencyTable> tables = decodeDependencies(info).value_or(emptyDependencies(info));
  for (const DependencyTable &table : tables)
    out.words(table.onViewId);
  for (DependencyTable &table : tables) {
    table.onInputs.resize(paddedInputWords(table));
    out.words(table.onInputs);
  }
  return std::move(out.bytes);
}

llvm::Expected<std::vector<DependencyTable>> readDependencies(llvm::StringRef pipelineState,
                                                              const ShaderInfo &info) {
  std::vector<DependencyTable> tables = emptyDependencies(info);
  ByteReader reader(pipelineState);
  llvm::StringRef runtime = reader.text(reader.word());
  if (runtime.size() >= RuntimeInfoSizes[1]) {
    auto skipRecords = [&](uint64_t count) { reader.text(count ? count * reader.word() : 0); };
    skipRecords(reader.word());
    reader.text(reader.word());
    reader.text(uint64_t(reader.word()) * 4);
    const auto *counts = runtime.bytes_begin() + ElementCountsOffset;
    skipRecords(counts[0] + counts[1] + counts[2]);
    for (DependencyTable &table : tables)
      for (uint32_t &word : table.onViewId)
        word = reader.word();
    for (DependencyTable &table : tables) {
      for (uint32_t &word : table.onInputs)
        word = reader.word();
      reader.text((paddedInputWords(table) - table.onInputs.size()) * 4);
    }
  }
  if (reader.overran())
    return llvm::createStringError("the PSV0 part is damaged: it is too short for what it describes");
  return tables;
}

} // namespace hlslc::dxil
