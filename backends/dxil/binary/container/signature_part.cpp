#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/metadata.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>
#include <tuple>

namespace hlslc::dxil {

namespace {

struct SystemValue {
  char name[28];
  uint8_t number; // D3D_NAME; 0 for those that no signature part holds, or that depend on the domain.
};

/// By SemanticKind.
constexpr SystemValue SystemValues[] = {{"", 0},
                                        {"SV_VertexID", 6},
                                        {"SV_InstanceID", 8},
                                        {"SV_Position", 1},
                                        {"SV_RenderTargetArrayIndex", 4},
                                        {"SV_ViewportArrayIndex", 5},
                                        {"SV_ClipDistance", 2},
                                        {"SV_CullDistance", 3},
                                        {"SV_OutputControlPointID", 0},
                                        {"SV_DomainLocation", 0},
                                        {"SV_PrimitiveID", 7},
                                        {"SV_GSInstanceID", 0},
                                        {"SV_SampleIndex", 10},
                                        {"SV_IsFrontFace", 9},
                                        {"SV_Coverage", 66},
                                        {"SV_InnerCoverage", 70},
                                        {"SV_Target", 64},
                                        {"SV_Depth", 65},
                                        {"SV_DepthLessEqual", 68},
                                        {"SV_DepthGreaterEqual", 67},
                                        {"SV_StencilRef", 69},
                                        {"SV_DispatchThreadID", 0},
                                        {"SV_GroupID", 0},
                                        {"SV_GroupIndex", 0},
                                        {"SV_GroupThreadID", 0},
                                        {"SV_TessFactor", 0},
                                        {"SV_InsideTessFactor", 0},
                                        {"SV_ViewID", 0},
                                        {"SV_Barycentrics", 23},
                                        {"SV_ShadingRate", 24},
                                        {"SV_CullPrimitive", 25},
                                        {"SV_StartVertexLocation", 0},
                                        {"SV_StartInstanceLocation", 0}};

/// The mask of an element's columns, and above it those that are always read or never written.
uint32_t masksOf(const SignatureElement &element, bool isInput, Version validator) {
  uint32_t shift = element.isAllocated() ? element.startColumn : 0;
  uint32_t present = ((1U << element.columns) - 1) << shift, used = element.usageMask << shift;
  if (validator < Version{1, 5})
    return present | (isInput ? 0 : ~present & 0xFF) << 8;
  return present | (isInput ? used : ~used & 0xF) << 8;
}

struct Record {
  uint32_t stream, name, index, systemValue, type, row, masks, minPrecision;
};

} // namespace

uint32_t systemValueNumber(SemanticKind semantic, TessellatorDomain domain, uint32_t row) {
  enum : uint32_t { QuadEdge = 11, QuadInside, TriEdge, TriInside, LineDetail, LineDensity };
  bool isEdge = semantic == SemanticKind::TessFactor;
  if (!isEdge && semantic != SemanticKind::InsideTessFactor)
    return SystemValues[size_t(semantic)].number;
  switch (domain) {
  case TessellatorDomain::Quad: return isEdge ? QuadEdge : QuadInside;
  case TessellatorDomain::Tri: return isEdge ? TriEdge : TriInside;
  case TessellatorDomain::IsoLine: return row == 0 ? LineDensity : LineDetail;
  case TessellatorDomain::Undefined: break;
  }
  return 0;
}

uint32_t minPrecision(ComponentType type) {
  return type == ComponentType::F16 ? 1 : type == ComponentType::I16 ? 4 : type == ComponentType::U16 ? 5 : 0;
}

llvm::StringRef semanticName(const SignatureElement &element) {
  return element.semantic == SemanticKind::Arbitrary ? element.name
                                                     : SystemValues[size_t(element.semantic)].name;
}

uint32_t registerComponentType(ComponentType type, Version validator) {
  using enum ComponentType;
  if (type == I1)
    return validator < Version{1, 5} ? 0 : 1;
  constexpr ComponentType Numbered[] = {Invalid, U32, I32, F32, U16, I16, F16, U64, I64, F64};
  return (llvm::find(Numbered, type) - Numbered) % std::size(Numbered);
}

std::string signaturePart(const Module &module, const ShaderInfo &info, SignatureAccess::Which which) {
  const EntryPoint &entry = info.entryPoints[0];
  const Signature &signature = signatureOf(entry, which);
  bool isInput = which == SignatureAccess::Inputs ||
                 (which == SignatureAccess::PatchConstants && info.kind == ShaderKind::Domain);
  Version validator = effectiveValidator(info);
  bool isCompact = validator >= Version{1, 7}; // Before, only the names of system values were shared.

  std::vector<Record> records;
  ByteWriter names;
  llvm::StringMap<uint32_t> nameOffsets;
  for (const SignatureElement &element : signature) {
    auto [known, isNew] = nameOffsets.insert({semanticName(element), 0});
    if (isNew || (!isCompact && element.semantic == SemanticKind::Arbitrary)) {
      known->second = names.size();
      names.text(semanticName(element));
      names.byte(0);
    }
    for (auto [row, index] : llvm::enumerate(element.semanticIndices))
      records.push_back(
          {element.stream, known->second, index, systemValueNumber(element.semantic, entry.domain, row),
           registerComponentType(element.type, validator),
           element.isAllocated() ? uint32_t(element.startRow + row) : ~0U,
           masksOf(element, isInput, validator), module.native16Bit ? 0 : minPrecision(element.type)});
  }
  // The validator orders the records with std::sort and this key, ties and all.
  std::sort(records.begin(), records.end(), [](const Record &a, const Record &b) {
    return std::tie(a.stream, a.row, a.name) < std::tie(b.stream, b.row, b.name);
  });

  constexpr uint32_t HeaderSize = 8;
  auto namesOffset = uint32_t(HeaderSize + records.size() * sizeof(Record));
  ByteWriter out;
  out.words({uint32_t(records.size()), HeaderSize});
  for (const Record &record : records)
    out.words({record.stream, namesOffset + record.name, record.index, record.systemValue, record.type,
               record.row, record.masks, record.minPrecision});
  out.text(names.bytes);
  if (isCompact)
    out.alignToWord();
  return std::move(out.bytes);
}

} // namespace hlslc::dxil
