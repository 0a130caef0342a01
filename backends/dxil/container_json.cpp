#include "backends/dxil/container_json.h"

#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/reflection/reflection.h"
#include "backends/dxil/interface/nodes.h"
#include "ir/rootsig/reflection_output.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace hlslc::dxil {
namespace {

/// By feature bit, as the D3D_SHADER_REQUIRES macros name them.
constexpr llvm::StringLiteral FeatureNames =
    "DOUBLES, EARLY_DEPTH_STENCIL, UAVS_AT_EVERY_STAGE, 64_UAVS, MINIMUM_PRECISION, 11_1_DOUBLE_EXTENSIONS, "
    "11_1_SHADER_EXTENSIONS, LEVEL_9_COMPARISON_FILTERING, TILED_RESOURCES, STENCIL_REF, INNER_COVERAGE, "
    "TYPED_UAV_LOAD_ADDITIONAL_FORMATS, ROVS, "
    "VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER_FEEDING_RASTERIZER, "
    "WAVE_OPS, INT64_OPS, VIEW_ID, BARYCENTRICS, NATIVE_16BIT_OPS, SHADING_RATE, RAYTRACING_TIER_1_1, "
    "SAMPLER_FEEDBACK, ATOMIC_INT64_ON_TYPED_RESOURCE, ATOMIC_INT64_ON_GROUP_SHARED, "
    "DERIVATIVES_IN_MESH_AND_AMPLIFICATION_SHADERS, RESOURCE_DESCRIPTOR_HEAP_INDEXING, "
    "SAMPLER_DESCRIPTOR_HEAP_INDEXING, WAVE_MMA, ATOMIC_INT64_ON_DESCRIPTOR_HEAP_RESOURCE, "
    "ADVANCED_TEXTURE_OPS, "
    "WRITEABLE_MSAA_TEXTURES, SAMPLE_CMP_GRADIENT_OR_BIAS, EXTENDED_COMMAND_INFO";
constexpr unsigned FeatureCount = 33;

// By ComponentType, and by ResourceKind.
constexpr llvm::StringLiteral ScalarNames =
    "U32, Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, F16, F16, F32, F32, F64, F64, U32, U32";
constexpr llvm::StringLiteral DimensionNames =
    "None, Texture1D, Texture2D, Texture2D, Texture3D, TextureCube, Texture1D, Texture2D, Texture2D, "
    "TextureCube, "
    "Buffer, Raw, Structured, Block, None, Block, AccelerationStructure, Texture2D, Texture2D";

ir::EntryPoint settingsOf(const EntryPoint &entry) {
  using ir::Primitive;
  // The two models count domains, partitionings and the tessellator's outputs alike.
  ir::EntryPoint settings;
  settings.name = entry.name;
  settings.stage = ir::Stage(entry.kind);
  settings.threadGroupSize = entry.threads;
  settings.waveSizeMin = entry.waveSize.min;
  settings.waveSizeMax = entry.waveSize.max;
  settings.waveSizePreferred = entry.waveSize.preferred;
  settings.earlyDepthStencil = entry.forcesEarlyDepthStencil;
  settings.maxVertices = entry.maxVertexCount;
  settings.maxPrimitives = entry.maxPrimitiveCount;
  settings.instances = entry.instanceCount;
  settings.domain = ir::TessDomain(entry.domain);
  settings.partitioning = ir::TessPartitioning(entry.partitioning);
  settings.tessOutput = ir::TessOutput(entry.tessellatorOutput);
  settings.inputControlPoints = entry.inputControlPoints;
  settings.outputControlPoints = entry.outputControlPoints;
  settings.inputPrimitive =
      entry.inputPrimitive <= InputPrimitive::Triangle                ? Primitive(entry.inputPrimitive)
      : entry.inputPrimitive == InputPrimitive::LineWithAdjacency     ? Primitive::LineAdjacency
      : entry.inputPrimitive == InputPrimitive::TriangleWithAdjacency ? Primitive::TriangleAdjacency
                                                                      : Primitive::None;
  if (entry.streamTopology == PrimitiveTopology::PointList)
    settings.outputPrimitive = Primitive::Point;
  else if (entry.streamTopology == PrimitiveTopology::LineStrip || entry.meshTopology == MeshTopology::Line)
    settings.outputPrimitive = Primitive::Line;
  else if (entry.streamTopology == PrimitiveTopology::TriangleStrip ||
           entry.meshTopology == MeshTopology::Triangle)
    settings.outputPrimitive = Primitive::Triangle;
  return settings;
}

ir::SubobjectKind kindOf(const Subobject &subobject) {
  using enum ir::SubobjectKind;
  switch (subobject.kind) {
  case SubobjectKind::StateObjectConfig: return StateObjectConfig;
  case SubobjectKind::GlobalRootSignature: return GlobalRootSignature;
  case SubobjectKind::LocalRootSignature: return LocalRootSignature;
  case SubobjectKind::Association: return SubobjectToExportsAssociation;
  case SubobjectKind::ShaderConfig: return RaytracingShaderConfig;
  case SubobjectKind::PipelineConfig: return RaytracingPipelineConfig;
  case SubobjectKind::PipelineConfig1: return RaytracingPipelineConfig1;
  case SubobjectKind::HitGroup: break;
  }
  return subobject.isProcedural ? ProceduralPrimitiveHitGroup : TriangleHitGroup;
}

/// A texel or a signature's element, as a field of its shape.
ReflectedField vectorOf(ComponentType component, uint32_t count) {
  return {
      .shape = count > 1 ? TypeShape::Vector : TypeShape::Scalar, .component = component, .columns = count};
}

class ContainerWriter : ir::ReflectionOutput {
public:
  ContainerWriter(const Reflection &reflection, llvm::raw_ostream &stream)
      : ReflectionOutput(stream), reflection(reflection), info(reflection.program.info) {}

  /// Returns the fault of a root signature, if one has any.
  std::string write() {
    json.objectBegin();
    json.attribute("version", SchemaVersion);
    text("target", "dxil");
    name("stage", ir::Stage(info.kind));
    text("shaderModel", "6." + std::to_string(info.shaderModel.minor));
    features();
    objects("entryPoints", info.entryPoints, [&](const EntryPoint &entry) { entryPoint(entry); });
    std::vector<const ReflectedBuffer *> buffers(reflection.resources.size());
    for (const ReflectedBuffer &buffer : reflection.buffers)
      buffers[buffer.resource] = &buffer;
    auto buffer = buffers.begin();
    objects("resources", reflection.resources,
            [&](const ReflectedResource &item) { resource(item, *buffer++); });
    json.attributeArray("structs", [&] {
      // A struct's members add to the list.
      for (size_t i = 0; i < structs.size(); ++i)
        json.object([&] { structLayout(*structs[i]); });
    });
    json.attribute("specializationConstants", llvm::json::Array());
    std::vector<ir::Subobject> subobjects;
    for (const Subobject &item : info.subobjects)
      subobjects.push_back(convert(item));
    rootSignaturesAndSubobjects(rootSignatures, subobjects);
    json.objectEnd();
    return fault;
  }

private:
  std::optional<uint32_t> addRootSignature(llvm::ArrayRef<uint8_t> bytes) {
    if (bytes.empty())
      return std::nullopt;
    if (llvm::Error error = decodeRootSignature(bytes).moveInto(rootSignatures.emplace_back()))
      fault = llvm::toString(std::move(error));
    return rootSignatures.size() - 1;
  }

  /// Entry points share theirs.
  std::optional<uint32_t> entryRootSignature(llvm::ArrayRef<uint8_t> bytes) {
    auto [known, isNew] = entryRootSignatures.try_emplace({bytes.begin(), bytes.end()});
    return isNew ? known->second = addRootSignature(bytes) : known->second;
  }

  ir::Subobject convert(const Subobject &item) {
    return {.name = item.name.str(),
            .kind = kindOf(item),
            .flags = item.flags,
            .rootSignature = addRootSignature(item.rootSignature),
            .associatedSubobject = item.associated.str(),
            .exports = {item.exports.begin(), item.exports.end()},
            .maxPayloadSize = item.maxPayloadSize,
            .maxAttributeSize = item.maxAttributeSize,
            .maxRecursionDepth = item.maxRecursionDepth,
            .anyHit = item.anyHit.str(),
            .closestHit = item.closestHit.str(),
            .intersection = item.intersection.str()};
  }

  void features() {
    json.attributeArray("requiredFeatures", [&] {
      for (unsigned bit = 0; bit < FeatureCount; ++bit)
        if (featureBits(info.shaderFlags) >> bit & 1)
          json.value(ir::listItem(FeatureNames, bit));
    });
  }

  void scalar(ComponentType component) {
    llvm::StringRef kind = ir::listItem(ScalarNames, unsigned(component));
    text("scalar",
         ((kind.ends_with("16") && !reflection.program.module->native16Bit ? "Min" : "") + kind).str());
  }

  /// Of what the first `level` dimensions of a field index. Only what lies in a buffer has a size.
  void type(llvm::StringRef key, const ReflectedField &field, size_t level = 0) {
    json.attributeObject(key, [&] {
      if (level == field.dimensions.size())
        return elementType(field);
      uint32_t stride = field.elementStride;
      for (uint32_t count : llvm::drop_begin(field.dimensions, level + 1))
        stride *= count;
      text("kind", "Array");
      json.attribute("count", field.dimensions[level]);
      countIfAny("size", field.dimensions[level] * stride - field.elementStride + field.elementSize);
      countIfAny("stride", stride);
      type("element", field, level + 1);
    });
  }

  void elementType(const ReflectedField &field) {
    bool isStruct = field.shape == TypeShape::Struct || field.shape == TypeShape::Object;
    text("kind", isStruct                           ? "Struct"
                 : field.shape == TypeShape::Matrix ? "Matrix"
                 : field.columns > 1                ? "Vector"
                                                    : "Scalar");
    countIfAny("size", field.elementSize);
    if (isStruct) {
      auto [known, isNew] =
          structIndices.try_emplace({field.structName, field.elementSize, field.alignment}, structs.size());
      if (isNew)
        structs.push_back(&field);
      return json.attribute("struct", known->second);
    }
    scalar(field.component);
    if (field.shape == TypeShape::Matrix) {
      json.attribute("rows", field.rows);
      json.attribute("columns", field.columns);
      json.attribute("stride", field.lineStride);
      text("orientation", field.orientation == MatrixOrientation::RowMajor ? "RowMajor" : "ColumnMajor");
    } else if (field.columns > 1) {
      json.attribute("count", field.columns);
      countIfAny("stride", field.elementSize / field.columns);
    }
  }

  void structLayout(const ReflectedField &field) {
    text("name", field.structName);
    json.attribute("size", field.elementSize);
    json.attribute("alignment", field.alignment);
    objects("members", field.members, [&](const ReflectedField &member) {
      bool holdsBitFields = member.shape != TypeShape::Struct && !member.members.empty();
      text("name", (holdsBitFields ? member.members[0] : member).name);
      json.attribute("offset", member.offset);
      type("type", member);
      if (holdsBitFields)
        objects("bitFields", member.members, [&](const ReflectedField &bits) {
          text("name", bits.name);
          scalar(bits.component);
          json.attribute("offset", bits.offset);
          json.attribute("width", bits.columns);
        });
    });
  }

  void block(const ReflectedResource &item, const ReflectedBuffer &buffer) {
    // ConstantBuffer<T> is a buffer whose one variable has its name.
    const std::vector<ReflectedField> &variables = buffer.variables;
    if (variables.size() == 1 && variables[0].name == item.name && variables[0].shape == TypeShape::Struct) {
      text("block", "Object");
      return type("type", variables[0]);
    }
    text("block", item.name == "$Globals" ? "Globals" : "Members");
    json.attributeArray("usedMembers", [&] {
      for (const ReflectedField &variable : variables)
        if (variable.isUsed)
          json.value(asUtf8(variable.name));
    });
    type("type", blocks.emplace_back(ReflectedField{.structName = item.name.str(),
                                                    .shape = TypeShape::Struct,
                                                    .elementSize = buffer.size,
                                                    .alignment = 16,
                                                    .members = variables}));
  }

  void resource(const ReflectedResource &item, const ReflectedBuffer *buffer) {
    using enum ResourceKind;
    auto isOneOf = [&](std::initializer_list<ResourceKind> kinds) {
      return llvm::is_contained(kinds, item.kind);
    };
    text("name", item.name);
    name("class", ir::ResourceClass(item.resourceClass));
    text("dimension", ir::listItem(DimensionNames, unsigned(item.kind)));
    json.attribute("count", item.rangeSize == Resource::Unbounded ? 0 : item.rangeSize);
    json.attribute("used", true);
    if (item.lowerBound != Resource::Unassigned)
      binding("binding", ir::Binding{item.lowerBound, item.space});
    if (isOneOf({FeedbackTexture2D, FeedbackTexture2DArray}))
      text("feedback", item.feedbackKind == FeedbackKind::MinMip ? "MinMip" : "MipRegionUsed");
    if (item.elementType >= ComponentType::SNormF16 && item.elementType <= ComponentType::UNormF64)
      text("normalization",
           (unsigned(item.elementType) - unsigned(ComponentType::SNormF16)) % 2 ? "UNorm" : "SNorm");
    flag("arrayed", isOneOf({Texture1DArray, Texture2DArray, Texture2DMSArray, TextureCubeArray,
                             FeedbackTexture2DArray}));
    flag("multisampled", isOneOf({Texture2DMS, Texture2DMSArray}));
    flag("rasterizerOrdered", item.isRasterizerOrdered);
    flag("comparison", item.samplerKind == SamplerKind::Comparison);
    flag("counter", item.hasCounter);
    flag("coherent", item.isGloballyCoherent);
    flag("reorderCoherent", item.isReorderCoherent);
    countIfAny("stride", item.stride);
    if (item.texelComponents != 0)
      type("type", vectorOf(item.elementType, item.texelComponents));
    else if (buffer && !buffer->variables.empty() && item.kind == StructuredBuffer)
      type("type", buffer->variables[0]);
    else if (buffer && !buffer->variables.empty())
      block(item, *buffer);
  }

  void element(const SignatureElement &item, bool isInput) {
    text("semantic", item.name);
    json.attribute("semanticIndices", llvm::json::Array(item.semanticIndices));
    nameIfAny("systemValue", ir::SystemValue(item.semantic));
    if (isInput)
      json.attribute("used", item.usageMask != 0);
    if (item.isAllocated()) {
      json.attribute("register", item.startRow);
      json.attribute("component", item.startColumn);
    }
    ReflectedField field = vectorOf(item.type, item.columns);
    if (item.rows > 1)
      field.dimensions = {item.rows};
    type("type", field);
  }

  void signature(const EntryPoint &entry, bool isInput) {
    json.attributeArray(isInput ? "inputs" : "outputs", [&] {
      for (const SignatureElement &item : isInput ? entry.inputs : entry.outputs)
        json.object([&] {
          element(item, isInput);
          numberIfAny("stream", !isInput && entry.kind == ShaderKind::Geometry ? std::optional(item.stream)
                                                                               : std::nullopt);
        });
      if (isInput == (entry.kind == ShaderKind::Domain))
        for (const SignatureElement &item : entry.patchConstants)
          json.object([&] {
            element(item, isInput);
            text("role", entry.kind == ShaderKind::Mesh ? "Primitive" : "PatchConstant");
          });
    });
  }

  void node(const NodeInfo &described) {
    nodeSettings(declarationOf(described), [&](bool isInput, size_t index) {
      const NodePort &port = (isInput ? described.inputs : described.outputs)[index];
      std::optional<ir::NodeKind> kind = nodeKindOf(port.flags);
      if (!kind) {
        fault = "a node has an input or output of no known kind";
        return;
      }
      PortObject object{*kind, port.recordSize, port.recordAlignment,
                        (port.flags & NodeFlags::TracksSharing) != 0};
      if (port.gridComponents)
        object.grid = {port.gridOffset,
                       port.gridType == ComponentType::U16 ? ir::ScalarKind::U16 : ir::ScalarKind::U32,
                       port.gridComponents};
      portObject(object);
    });
  }

  void entryPoint(const EntryPoint &entry) {
    ir::EntryPoint settings = settingsOf(entry);
    settings.rootSignature = entryRootSignature(entry.rootSignature);
    entrySettings(settings);
    if (entry.kind == ShaderKind::Node)
      node(entry.node);
    signature(entry, true);
    signature(entry, false);
  }

  const Reflection &reflection;
  const ShaderInfo &info;
  std::vector<ir::RootSignature> rootSignatures;
  std::map<std::vector<uint8_t>, std::optional<uint32_t>> entryRootSignatures;
  std::string fault;
  /// In the order in which they are first mentioned.
  std::vector<const ReflectedField *> structs;
  std::map<std::tuple<std::string, uint32_t, uint32_t>, size_t> structIndices;
  std::deque<ReflectedField> blocks;
};

} // namespace

llvm::Expected<std::string> containerJson(llvm::StringRef container) {
  llvm::Expected<Reflection> reflection = readReflection(container);
  if (!reflection)
    return reflection.takeError();
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (std::string fault = ContainerWriter(*reflection, stream).write(); !fault.empty())
    return llvm::createStringError(llvm::Twine(fault));
  return text + "\n";
}

} // namespace hlslc::dxil
