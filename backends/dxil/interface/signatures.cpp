#include "backends/dxil/interface/signatures.h"

#include "backends/dxil/interface/signature_packing.h"
#include "backends/dxil/lower/dx_calls.h"

namespace hlslc::dxil {

using ir::Stage;
using ir::SystemValue;

namespace {

constexpr uint32_t MaxSemanticLength = 64, RenderTargetCount = 8, StreamCount = 4;

static_assert(uint8_t(SystemValue::StartInstanceLocation) == uint8_t(SemanticKind::StartInstanceLocation));

std::optional<Op> systemReadOf(SystemValue value, Stage stage) {
  switch (value) {
  case SystemValue::OutputControlPointID: return Op::OutputControlPointID;
  case SystemValue::DomainLocation: return Op::DomainLocation;
  case SystemValue::PrimitiveID: return stage == Stage::Pixel ? std::nullopt : std::optional(Op::PrimitiveID);
  case SystemValue::GSInstanceID: return Op::GSInstanceID;
  case SystemValue::SampleIndex: return Op::SampleIndex;
  case SystemValue::Coverage: return Op::Coverage;
  case SystemValue::InnerCoverage: return Op::InnerCoverage;
  case SystemValue::DispatchThreadID: return Op::ThreadId;
  case SystemValue::GroupID: return Op::GroupId;
  case SystemValue::GroupIndex: return Op::FlattenedThreadIdInGroup;
  case SystemValue::GroupThreadID: return Op::ThreadIdInGroup;
  case SystemValue::ViewID: return Op::ViewID;
  case SystemValue::StartVertexLocation: return Op::StartVertexLocation;
  case SystemValue::StartInstanceLocation: return Op::StartInstanceLocation;
  default: return std::nullopt;
  }
}

std::optional<Op> systemReadOf(const ir::Global &global, Stage stage) {
  if (global.space() != ir::Space::Input)
    return std::nullopt;
  return systemReadOf(global.interface.elements.front().systemValue, stage);
}

/// Whether a signature lists it. Two inputs are listed although an operation of their own reads them.
bool isListed(const ir::Global &global, Stage stage) {
  SystemValue value = global.interface.elements.front().systemValue;
  if (value == SystemValue::CullPrimitive)
    return global.space() != ir::Space::Input;
  return !systemReadOf(global, stage) || value == SystemValue::SampleIndex ||
         (value == SystemValue::PrimitiveID && stage == Stage::Geometry);
}

/// Which of the inputs, the outputs and the patch constants it belongs to, from 0.
unsigned signatureNumberOf(const ir::Global &global) {
  return global.interface.role != ir::InterfaceRole::Plain ? 2 : global.space() == ir::Space::Output;
}

/// Absent for an element that takes no register.
std::optional<PackClass> packClassOf(SemanticKind semantic, Stage stage, bool isInput) {
  switch (semantic) {
  case SemanticKind::Arbitrary: return PackClass::Arbitrary;
  case SemanticKind::ClipDistance:
  case SemanticKind::CullDistance: return PackClass::ClipCull;
  case SemanticKind::TessFactor:
  case SemanticKind::InsideTessFactor: return PackClass::TessFactor;
  case SemanticKind::IsFrontFace: return PackClass::Generated;
  case SemanticKind::PrimitiveID:
    if (stage == Stage::Geometry && isInput)
      return std::nullopt;
    return stage == Stage::Mesh ? PackClass::SystemValue : PackClass::Generated;
  case SemanticKind::VertexID:
  case SemanticKind::InstanceID:
  case SemanticKind::Position:
  case SemanticKind::RenderTargetArrayIndex:
  case SemanticKind::ViewportArrayIndex:
  case SemanticKind::ShadingRate:
  case SemanticKind::Target: return PackClass::SystemValue;
  default: return std::nullopt;
  }
}

ComponentType elementTypeOf(SystemValue value, ir::ScalarKind kind) {
  bool isFree =
      value == SystemValue::None || value == SystemValue::Target || value == SystemValue::CullPrimitive;
  if (isFree || ir::isFloat(kind))
    return componentTypeOf(kind);
  // The other integer system values are unsigned, however they were declared.
  return dxilBits(kind) == 16 ? ComponentType::U16 : ComponentType::U32;
}

InterpolationMode interpolationOf(const ir::SignatureElement &element, ir::ScalarKind kind) {
  using enum InterpolationMode;
  if (element.interpolation == ir::Interpolation::Flat || !ir::isFloat(kind))
    return Constant;
  bool linearOnScreen = element.interpolation == ir::Interpolation::NoPerspective ||
                        element.systemValue == SystemValue::Position;
  if (element.sampling == ir::Sampling::Sample)
    return linearOnScreen ? LinearNoperspectiveSample : LinearSample;
  if (element.sampling == ir::Sampling::Centroid)
    return linearOnScreen ? LinearNoperspectiveCentroid : LinearCentroid;
  return linearOnScreen ? LinearNoperspective : Linear;
}

class SignatureBuilder {
public:
  SignatureBuilder(const Translation &translation, const ir::EntryPoint &entry, bool packsTightly)
      : translation(translation), entry(entry), packsTightly(packsTightly) {}

  Signatures build() {
    for (const ir::Global *global : entry.interface)
      if (!global->interface.elements.empty())
        add(*global);
    pack(result.inputs, true);
    pack(result.outputs, false);
    pack(result.patchConstants, entry.stage == Stage::Domain);
    return std::move(result);
  }

private:
  Signature &signatureOf(const ir::Global &global) {
    return *std::array{&result.inputs, &result.outputs, &result.patchConstants}[signatureNumberOf(global)];
  }

  /// Vertex buffers and render targets are outside the rasterizer's registers.
  bool isVertexInput(const Signature &signature) const {
    return entry.stage == Stage::Vertex && &signature == &result.inputs;
  }
  bool isPixelOutput(const Signature &signature) const {
    return entry.stage == Stage::Pixel && &signature == &result.outputs;
  }

  /// A geometry shader's input that belongs to no vertex.
  bool isPrimitiveInput(const ir::Global &global) const {
    return entry.stage == Stage::Geometry && global.space() == ir::Space::Input &&
           global.interface.elements.front().systemValue == SystemValue::PrimitiveID;
  }

  void add(const ir::Global &global) {
    const ir::SignatureElement &source = global.interface.elements.front();
    Signature &signature = signatureOf(global);
    if (std::optional<Op> read = systemReadOf(global, entry.stage))
      translation.requireShaderModel(opInfo(*read).minorShaderModel, source.loc, source.semantic);
    if (!isListed(global, entry.stage))
      return;
    SignatureElement element = describe(global, signature);
    check(source, element, global.valueType()->withoutArrays()->scalar);
    if (source.systemValue == SystemValue::Target) {
      element.rows = 1;
      for (uint32_t index : source.semanticIndices) {
        element.semanticIndices = {index};
        signature.push_back(element);
      }
    } else {
      signature.push_back(std::move(element));
    }
    locations[&signature].resize(signature.size(), source.loc);
  }

  SignatureElement describe(const ir::Global &global, const Signature &signature) {
    const ir::SignatureElement &source = global.interface.elements.front();
    const ir::Type *leaf = global.valueType()->withoutArrays();
    SignatureElement element;
    element.name = source.systemValue == SystemValue::None
                       ? llvm::StringRef(source.semantic)
                       : translation.module.save("SV_" + ir::enumName(source.systemValue).str());
    element.type = elementTypeOf(source.systemValue, leaf->scalar);
    element.semantic = SemanticKind(source.systemValue);
    element.semanticIndices = source.semanticIndices;
    element.rows = uint32_t(source.semanticIndices.size());
    element.columns = !leaf->isMatrix()                                 ? leaf->width()
                      : source.orientation == ir::Orientation::RowMajor ? leaf->columns()
                                                                        : leaf->rows();
    element.stream = global.interface.stream;
    if (global.interface.role == ir::InterfaceRole::Primitive)
      element.interpolation = InterpolationMode::Constant;
    else if (&signature != &result.patchConstants && !isVertexInput(signature) && !isPixelOutput(signature) &&
             !isPrimitiveInput(global))
      element.interpolation = interpolationOf(source, leaf->scalar);
    return element;
  }

  void check(const ir::SignatureElement &source, const SignatureElement &element, ir::ScalarKind kind) {
    if (source.semantic.empty() || source.semantic.size() > MaxSemanticLength)
      translation.error(source.loc, "'" + source.name + "' needs a semantic of 1 to 64 characters");
    if (ir::bitWidth(kind) == 64)
      translation.error(source.loc,
                        "'" + source.name + "' is a 64-bit type, which cannot pass between DXIL stages");
    if (source.systemValue == SystemValue::Barycentrics)
      translation.requireShaderModel(1, source.loc, element.name);
    if (source.systemValue == SystemValue::ShadingRate)
      translation.requireShaderModel(4, source.loc, element.name);
    if (source.systemValue == SystemValue::Barycentrics &&
        element.interpolation == InterpolationMode::Constant)
      translation.error(source.loc, element.name + " cannot be 'nointerpolation'");
    if (source.readAtVertices && element.interpolation != InterpolationMode::Constant)
      translation.error(source.loc, "'" + source.name + "' must be 'nointerpolation' to be read at a vertex");
  }

  void pack(Signature &signature, bool isInput) {
    uint32_t nextRow = 0;
    for (uint32_t stream = 0; stream < StreamCount; ++stream) {
      llvm::SmallVector<PackedElement, 16> packed;
      llvm::SmallVector<size_t, 16> owners;
      for (auto [index, element] : llvm::enumerate(signature)) {
        std::optional<PackClass> packClass = packClassOf(element.semantic, entry.stage, isInput);
        if (!packClass || element.stream != stream)
          continue;
        bool isNarrow =
            translation.module.options.native16BitTypes &&
            llvm::is_contained({ComponentType::F16, ComponentType::I16, ComponentType::U16}, element.type);
        packed.push_back({*packClass, uint8_t(element.interpolation), uint8_t(isNarrow ? 16 : 32),
                          element.rows, element.columns});
        owners.push_back(index);
      }
      if (isVertexInput(signature) || isPixelOutput(signature)) {
        for (auto [position, index] : llvm::zip(packed, owners)) {
          uint32_t row = isInput ? nextRow : signature[index].semanticIndices.front();
          nextRow += position.rows;
          position.column = 0;
          if (uint64_t(row) + position.rows <= (isInput ? SignatureRegisters : RenderTargetCount))
            position.row = int(row);
        }
      } else if (packsTightly) {
        packOptimized(packed);
      } else {
        packPrefixStable(packed);
      }
      for (auto [position, index] : llvm::zip(packed, owners)) {
        signature[index].startRow = position.row;
        signature[index].startColumn = position.column;
        if (!position.placed())
          return reportOverflow(signature, index, position.packClass);
      }
    }
  }

  void reportOverflow(const Signature &signature, size_t index, PackClass packClass) {
    const char *limit = packClass == PackClass::ClipCull
                            ? "the 2 registers that clip and cull distances share"
                        : isPixelOutput(signature) ? "the 8 render targets"
                                                   : "the 32 registers of a signature";
    translation.error(locations[&signature][index],
                      "'" + signature[index].name + "' does not fit in " + limit);
  }

  const Translation &translation;
  const ir::EntryPoint &entry;
  bool packsTightly;
  Signatures result;
  llvm::SmallDenseMap<const Signature *, llvm::SmallVector<ir::SourceLoc>> locations;
};

} // namespace

InterfaceSlots slotsOf(const ir::EntryPoint &entry) {
  InterfaceSlots slots;
  uint32_t elementCounts[3] = {};
  for (const ir::Global *global : entry.interface) {
    if (global->interface.elements.empty())
      continue;
    const ir::SignatureElement &element = global->interface.elements.front();
    uint32_t &count = elementCounts[signatureNumberOf(*global)];
    bool hasElementPerRow = element.systemValue == SystemValue::Target;
    slots[global] = {count, hasElementPerRow, systemReadOf(*global, entry.stage)};
    if (isListed(*global, entry.stage))
      count += hasElementPerRow ? element.semanticIndices.size() : 1;
  }
  return slots;
}

Signatures buildSignatures(const Translation &translation, const ir::EntryPoint &entry, bool packsTightly) {
  return SignatureBuilder(translation, entry, packsTightly).build();
}

uint32_t rowCount(const Signature &signature) {
  uint32_t rows = 0;
  for (const SignatureElement &element : signature)
    if (element.isAllocated())
      rows = std::max(rows, uint32_t(element.startRow) + element.rows);
  return rows;
}

ComponentType componentTypeOf(ir::ScalarKind kind, ir::Normalization normalization) {
  using enum ComponentType;
  auto normalized = [&](ComponentType plain, ComponentType unorm, ComponentType snorm) {
    return normalization == ir::Normalization::None    ? plain
           : normalization == ir::Normalization::UNorm ? unorm
                                                       : snorm;
  };
  switch (kind) {
  case ir::ScalarKind::Bool: return I1;
  case ir::ScalarKind::I16:
  case ir::ScalarKind::MinI16: return I16;
  case ir::ScalarKind::U16:
  case ir::ScalarKind::MinU16: return U16;
  case ir::ScalarKind::I32: return I32;
  case ir::ScalarKind::U32: return U32;
  case ir::ScalarKind::I64: return I64;
  case ir::ScalarKind::U64: return U64;
  case ir::ScalarKind::F16:
  case ir::ScalarKind::MinF16: return normalized(F16, UNormF16, SNormF16);
  case ir::ScalarKind::F32: return normalized(F32, UNormF32, SNormF32);
  case ir::ScalarKind::F64: break;
  }
  return normalized(F64, UNormF64, SNormF64);
}

} // namespace hlslc::dxil
