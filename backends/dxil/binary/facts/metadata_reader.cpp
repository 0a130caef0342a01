#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace hlslc::dxil {

namespace {

using Items = llvm::ArrayRef<Metadata *>;

constexpr uint32_t MaxSignatureRows = 32;
constexpr size_t MaxSignatureElements = 255;
// Nodes may be shared, so a small file could otherwise describe a huge ShaderInfo.
constexpr size_t MaxItemsRead = 1 << 22;

/// The first fault is kept; after it the accessors give harmless stand-ins.
class MetadataReader {
public:
  explicit MetadataReader(llvm::ArrayRef<NamedMetadata> namedMetadata) : namedMetadata(namedMetadata) {}

  llvm::Expected<ShaderInfo> read() {
    readVersions();
    readEntryPoints();
    if (Items lists = firstOf("dx.resources"); !lists.empty())
      for (size_t i = 0; i < info.resources.size(); ++i)
        for (const Metadata *record : list(at(lists, i)))
          info.resources[i].push_back(resource(list(record), ResourceClass(i), info.resources[i].size()));
    for (const Metadata *node : named("dx.typeAnnotations"))
      readTypeAnnotations(list(node));
    readPayloadAnnotations(firstOf("dx.dxrPayloadAnnotations"));
    for (const Metadata *node : named("dx.subobjects"))
      info.subobjects.push_back(subobject(list(node)));
    if (Items state = firstOf("dx.viewIdState"); !state.empty())
      info.viewIdState = data<uint32_t>(state);
    if (Items bytes = firstOf("dx.rootSignature"); !bytes.empty() && !info.isLibrary() && fault.empty())
      info.entryPoints[0].rootSignature = data<uint8_t>(bytes);
    if (!fault.empty())
      return llvm::createStringError(fault);
    return std::move(info);
  }

private:
  bool check(bool condition, const char *what) {
    if (!condition && fault.empty())
      fault = ("damaged metadata: !" + current + " " + what).str();
    return fault.empty();
  }

  Items named(llvm::StringRef name) {
    current = name;
    auto found = llvm::find_if(namedMetadata, [&](const NamedMetadata &entry) { return entry.name == name; });
    return found == namedMetadata.end() ? Items() : Items(found->operands);
  }

  Items firstOf(llvm::StringRef name) {
    Items nodes = named(name);
    return nodes.empty() ? Items() : list(nodes[0]);
  }

  bool afford(uint64_t count) {
    itemsRead += std::min<uint64_t>(count, MaxItemsRead + 1);
    return check(itemsRead <= MaxItemsRead, "is too large");
  }

  /// A null stands for an empty list.
  Items list(const Metadata *node) {
    return node && check(node->kind == MetadataKind::Node, "lacks a list") &&
                   afford(node->operands.size() + 1)
               ? Items(node->operands)
               : Items();
  }

  const Metadata *at(Items items, size_t index) {
    return check(index < items.size(), "has too few fields") ? items[index] : nullptr;
  }

  Value *value(const Metadata *item) {
    return check(item && item->value, "lacks a value") ? item->value : nullptr;
  }

  llvm::StringRef text(const Metadata *item) {
    return check(item && item->kind == MetadataKind::String, "lacks a string") &&
                   afford(item->string.size() / 16)
               ? item->string
               : "";
  }

  uint64_t wideNumber(const Metadata *item) {
    const Value *constant = value(item);
    return constant && check(constant->kind == ValueKind::Integer || constant->kind == ValueKind::Float,
                             "lacks a number")
               ? constant->as<Constant>()->bits
               : 0;
  }

  uint32_t number(const Metadata *item) { return uint32_t(wideNumber(item)); }
  uint32_t number(Items items, size_t index) { return number(at(items, index)); }

  template <typename Enum>
  Enum enumerator(const Metadata *item, Enum last) {
    uint32_t result = number(item);
    return Enum(check(result <= uint32_t(last), "has an unknown enumerator") ? result : 0);
  }

  std::vector<uint32_t> numbers(const Metadata *node) {
    std::vector<uint32_t> result;
    for (const Metadata *item : list(node))
      result.push_back(number(item));
    return result;
  }

  Function *definition(const Metadata *item) {
    Value *symbol = value(item);
    // The functions of a STAT part have no bodies, but they were replaced by the program's.
    Function *function = symbol ? symbol->as<Function>() : nullptr;
    check(function && !function->isDeclaration(), "names a function that is not defined");
    return function;
  }

  template <typename T>
  std::vector<T> data(Items wrapper) {
    const Value *array = value(at(wrapper, 0));
    if (!array ||
        !check(array->isConstant() && array->type->kind == TypeKind::Array &&
                   array->type->element->isInteger(),
               "lacks an array") ||
        !afford(array->type->count))
      return {};
    std::vector<T> result(array->type->count);
    for (auto [index, element] : llvm::enumerate(array->as<Constant>()->operands))
      if (check(element->kind == ValueKind::Integer && index < result.size(), "lacks a number"))
        result[index] = T(element->template as<Constant>()->bits);
    return result;
  }

  template <typename Visit>
  void forEachTag(const Metadata *node, Visit visit) {
    Items items = list(node);
    for (size_t i = 0; i < items.size() && fault.empty(); i += 2)
      visit(number(items[i]), at(items, i + 1));
  }

  void readVersions() {
    Items model = firstOf("dx.shaderModel");
    check(!model.empty(), "is missing");
    llvm::StringRef profile = text(at(model, 0));
    info.kind = ShaderKind::Pixel;
    while (info.kind < ShaderKind::Node && profileName(info.kind) != profile)
      info.kind = ShaderKind(uint8_t(info.kind) + 1);
    info.shaderModel = {number(model, 1), number(model, 2)};
    check(!profileName(info.kind).empty() && info.shaderModel.major == 6 && info.shaderModel.minor < 16,
          "is unknown");
    Items validator = firstOf("dx.valver");
    info.validatorVersion =
        validator.empty() ? Version{1, 0} : Version{number(validator, 0), number(validator, 1)};
  }

  Signature signature(const Metadata *node) {
    Signature result;
    for (const Metadata *record : list(node)) {
      Items items = list(record);
      check(number(items, 0) == result.size() && result.size() < MaxSignatureElements,
            "numbers a signature's elements wrongly");
      SignatureElement element{text(at(items, 1)),
                               enumerator(at(items, 2), ComponentType::PackedU8x32),
                               enumerator(at(items, 3), SemanticKind::StartInstanceLocation),
                               numbers(at(items, 4)),
                               enumerator(at(items, 5), InterpolationMode::LinearNoperspectiveSample),
                               number(items, 6),
                               number(items, 7),
                               int32_t(number(items, 8)),
                               int8_t(number(items, 9))};
      forEachTag(at(items, 10), [&](uint32_t tag, const Metadata *item) {
        if (tag == ElementTag::Stream)
          element.stream = number(item);
        else if (tag == ElementTag::DynamicIndexMask)
          element.dynamicIndexMask = number(item) & 15;
        else if (tag == ElementTag::UsageMask)
          element.usageMask = number(item) & 15;
      });
      bool isSized = element.rows - 1 < MaxSignatureRows && element.columns - 1 < 4 && element.stream < 4 &&
                     element.semanticIndices.size() == element.rows;
      bool fits =
          !element.isAllocated() || (element.startRow + element.rows <= MaxSignatureRows &&
                                     element.startColumn >= 0 && element.startColumn + element.columns <= 4);
      if (check(isSized && fits, "places a signature's element outside the signature"))
        result.push_back(std::move(element));
    }
    return result;
  }

  std::array<uint32_t, 3> threads(const Metadata *node) {
    Items items = list(node);
    return {number(items, 0), number(items, 1), number(items, 2)};
  }

  void readStageState(EntryPoint &entry, uint32_t tag, Items items) {
    switch (tag) {
    case EntryTag::Geometry:
      entry.inputPrimitive =
          enumerator(at(items, 0), InputPrimitive(uint8_t(InputPrimitive::ControlPointPatch1) + 31));
      entry.maxVertexCount = number(items, 1);
      entry.activeStreamMask = number(items, 2);
      entry.streamTopology = enumerator(at(items, 3), PrimitiveTopology::TriangleStrip);
      entry.instanceCount = number(items, 4);
      return;
    case EntryTag::Domain:
      entry.domain = enumerator(at(items, 0), TessellatorDomain::Quad);
      entry.inputControlPoints = number(items, 1);
      return;
    case EntryTag::Hull:
      entry.patchConstantFunction = definition(at(items, 0));
      entry.inputControlPoints = number(items, 1);
      entry.outputControlPoints = number(items, 2);
      entry.domain = enumerator(at(items, 3), TessellatorDomain::Quad);
      entry.partitioning = enumerator(at(items, 4), TessellatorPartitioning::FractionalEven);
      entry.tessellatorOutput = enumerator(at(items, 5), TessellatorOutput::TriangleCcw);
      entry.maxTessFactor = std::bit_cast<float>(number(items, 6));
      return;
    case EntryTag::Mesh:
      entry.threads = threads(at(items, 0));
      entry.maxVertexCount = number(items, 1);
      entry.maxPrimitiveCount = number(items, 2);
      entry.meshTopology = enumerator(at(items, 3), MeshTopology::Triangle);
      entry.payloadSize = number(items, 4);
      return;
    case EntryTag::Amplification:
      entry.threads = threads(at(items, 0));
      entry.payloadSize = number(items, 1);
      return;
    case EntryTag::WaveSize: entry.waveSize = {number(items, 0)}; return;
    case EntryTag::WaveSizeRange:
      entry.waveSize = {number(items, 0), number(items, 1), number(items, 2)};
      return;
    case EntryTag::RootSignature: entry.rootSignature = data<uint8_t>(items); return;
    default: return;
    }
  }

  NodeId nodeId(const Metadata *node) {
    Items items = list(node);
    return {text(at(items, 0)), number(items, 1)};
  }

  void readRecordProperty(NodePort &port, uint32_t tag, const Metadata *item) {
    if (tag == RecordTag::Size) {
      port.recordSize = number(item);
    } else if (tag == RecordTag::Alignment) {
      port.recordAlignment = number(item);
    } else if (tag == RecordTag::DispatchGrid) {
      Items grid = list(item);
      port.gridOffset = number(grid, 0);
      port.gridType = enumerator(at(grid, 1), ComponentType::PackedU8x32);
      port.gridComponents = number(grid, 2);
      check(port.gridComponents <= 3, "has a dispatch grid of more than three dimensions");
    }
  }

  NodePort nodePort(const Metadata *node) {
    NodePort port;
    forEachTag(node, [&](uint32_t tag, const Metadata *item) {
      switch (tag) {
      case PortTag::Target: port.target = nodeId(item); break;
      case PortTag::Flags: port.flags = number(item); break;
      case PortTag::Record:
        forEachTag(item,
                   [&](uint32_t which, const Metadata *field) { readRecordProperty(port, which, field); });
        break;
      case PortTag::MaxRecords: port.maxRecords = number(item); break;
      case PortTag::SharesMaxRecordsWith: port.sharesMaxRecordsWith = number(item); break;
      case PortTag::ArraySize: port.arraySize = number(item); break;
      case PortTag::AllowsSparseNodes: port.allowsSparseNodes = number(item); break;
      default: break;
      }
    });
    return port;
  }

  void readNodeProperty(NodeInfo &node, uint32_t tag, const Metadata *item) {
    switch (tag) {
    case EntryTag::NodeLaunch: node.launch = enumerator(item, NodeLaunch::Thread); return;
    case EntryTag::NodeIsProgramEntry: node.isProgramEntry = number(item); return;
    case EntryTag::NodeId: node.id = nodeId(item); return;
    case EntryTag::NodeLocalRootIndex:
      if (uint32_t index = number(item); index != UINT32_MAX)
        node.localRootIndex = index;
      return;
    case EntryTag::NodeSharesInputOf: node.sharesInputOf = nodeId(item); return;
    case EntryTag::NodeDispatchGrid: node.dispatchGrid = threads(item); return;
    case EntryTag::NodeMaxDispatchGrid: node.maxDispatchGrid = threads(item); return;
    case EntryTag::NodeMaxRecursionDepth: node.maxRecursionDepth = number(item); return;
    default:
      for (const Metadata *port : list(item))
        (tag == EntryTag::NodeInputs ? node.inputs : node.outputs).push_back(nodePort(port));
    }
  }

  /// The first record also holds what belongs to the whole module.
  EntryPoint entryPoint(Items items, bool isFirst) {
    EntryPoint entry{.name = text(at(items, 1)), .kind = info.kind};
    if (!isFirst || !info.isLibrary())
      entry.function = definition(at(items, 0));
    if (info.isLibrary())
      entry.name = unmangledName(entry.name);
    if (Items signatures = list(at(items, 2)); !signatures.empty()) {
      entry.inputs = signature(at(signatures, 0));
      entry.outputs = signature(at(signatures, 1));
      entry.patchConstants = signature(at(signatures, 2));
    }
    forEachTag(at(items, 4), [&](uint32_t tag, const Metadata *item) {
      if (tag == EntryTag::Flags) {
        entry.forcesEarlyDepthStencil = wideNumber(item) & ShaderFlags::ForceEarlyDepthStencil;
        if (isFirst)
          info.shaderFlags = wideNumber(item);
      } else if (tag == EntryTag::AutoBindingSpace && isFirst)
        info.autoBindingSpace = number(list(item), 0);
      else if (tag == EntryTag::Kind && !isFirst)
        entry.kind = enumerator(item, ShaderKind::Node);
      else if (tag == EntryTag::Threads)
        entry.threads = threads(item);
      else if (tag == EntryTag::PayloadSize)
        entry.payloadSize = number(item);
      else if (tag == EntryTag::AttributeSize)
        entry.attributeSize = number(item);
      else if (tag >= EntryTag::NodeLaunch && tag <= EntryTag::NodeMaxDispatchGrid)
        readNodeProperty(entry.node, tag, item);
      else if (item && item->kind == MetadataKind::Node)
        readStageState(entry, tag, list(item));
    });
    check(entry.kind != ShaderKind::Node || entry.node.launch != NodeLaunch::Invalid,
          "has a node with no launch");
    check(entry.kind != ShaderKind::Hull || entry.patchConstantFunction, "has no patch constant function");
    return entry;
  }

  void readEntryPoints() {
    Items records = named("dx.entryPoints");
    if (!check(info.isLibrary() ? !records.empty() : records.size() == 1,
               "lists no entry point, or several outside a library"))
      return;
    for (auto [index, record] : llvm::enumerate(records))
      if (EntryPoint entry = entryPoint(list(record), index == 0); entry.function)
        info.entryPoints.push_back(std::move(entry));
    info.disableOptimizations = info.shaderFlags & ShaderFlags::DisableOptimizations;
    info.allResourcesBound = info.shaderFlags & ShaderFlags::AllResourcesBound;
    info.resourcesMayAlias = info.shaderFlags && !(info.shaderFlags & ShaderFlags::ResourcesMayNotAlias);
  }

  Resource resource(Items items, ResourceClass resourceClass, size_t id) {
    check(number(items, 0) == id, "numbers its resources wrongly");
    Resource result{value(at(items, 1)), text(at(items, 2)), number(items, 3), number(items, 4),
                    number(items, 5)};
    check(result.symbol && result.symbol->type->isPointer(), "has a resource with no type");
    if (resourceClass == ResourceClass::Sampler) {
      result.kind = ResourceKind::Sampler;
      result.samplerKind = enumerator(at(items, 6), SamplerKind::Mono);
      return result;
    }
    if (resourceClass == ResourceClass::CBuffer) {
      result.size = number(items, 6);
      forEachTag(at(items, 7), [&](uint32_t tag, const Metadata *item) {
        result.isTBuffer |= tag == ResourceTag::IsTBuffer && number(item);
      });
      result.kind = result.isTBuffer ? ResourceKind::TBuffer : ResourceKind::CBuffer;
      return result;
    }
    result.kind = enumerator(at(items, 6), ResourceKind::FeedbackTexture2DArray);
    if (resourceClass == ResourceClass::Srv) {
      result.sampleCount = number(items, 7);
    } else {
      result.isGloballyCoherent = number(items, 7);
      result.hasCounter = number(items, 8);
      result.isRasterizerOrdered = number(items, 9);
    }
    forEachTag(at(items, resourceClass == ResourceClass::Srv ? 8 : 10),
               [&](uint32_t tag, const Metadata *item) {
                 if (tag == ResourceTag::ElementType)
                   result.elementType = enumerator(item, ComponentType::PackedU8x32);
                 else if (tag == ResourceTag::Stride)
                   result.stride = number(item);
                 else if (tag == ResourceTag::FeedbackKind)
                   result.feedbackKind = enumerator(item, FeedbackKind::MipRegionUsed);
                 else if (tag == ResourceTag::Atomic64Use)
                   result.hasAtomic64Use = number(item);
                 else if (tag == ResourceTag::ReorderCoherent)
                   result.isReorderCoherent = number(item);
               });
    return result;
  }

  FieldAnnotation fieldAnnotation(const Metadata *node, bool isBitField = false) {
    FieldAnnotation field;
    forEachTag(node, [&](uint32_t tag, const Metadata *item) {
      switch (tag) {
      case FieldTag::Matrix:
        field.matrixRows = number(list(item), 0);
        field.matrixColumns = number(list(item), 1);
        field.orientation = enumerator(at(list(item), 2), MatrixOrientation::ColumnMajor);
        return;
      case FieldTag::Offset: field.offset = number(item); return;
      case FieldTag::Semantic: field.semantic = text(item); return;
      case FieldTag::Interpolation: field.interpolation = InterpolationMode(number(item)); return;
      case FieldTag::Name: field.name = text(item); return;
      case FieldTag::ComponentType:
        field.componentType = enumerator(item, ComponentType::PackedU8x32);
        return;
      case FieldTag::Precise: field.isPrecise = number(item); return;
      case FieldTag::Used: field.isUsed = number(item); return;
      case FieldTag::ResourceProperties:
        field.resourceProperties = value(item) ? value(item)->as<Constant>() : nullptr;
        return;
      case FieldTag::BitFieldWidth: field.bitFieldWidth = number(item); return;
      case FieldTag::VectorSize: field.vectorSize = number(item); return;
      case FieldTag::BitFields:
        if (check(!isBitField, "nests bitfields"))
          for (const Metadata *bitField : list(item))
            field.bitFields.push_back(fieldAnnotation(bitField, true));
        return;
      default: return;
      }
    });
    return field;
  }

  Type *structType(const Metadata *item) {
    Value *undef = value(item);
    return undef && check(undef->type->isStruct(), "annotates a type that is no struct") ? undef->type
                                                                                         : nullptr;
  }

  void readStructAnnotation(Type *type, Items items) {
    if (!type)
      return;
    StructAnnotation annotation{type, number(items, 0)};
    // An empty struct has a placeholder for a member, which has no annotation.
    for (size_t i = 0; i < type->members.size() && items.size() > 1 && fault.empty(); ++i)
      annotation.fields.push_back(fieldAnnotation(at(items, i + 1)));
    if (items.size() == type->members.size() + 2)
      forEachTag(items.back(), [&](uint32_t, const Metadata *arguments) {
        for (const Metadata *node : list(arguments)) {
          Items argument = list(node);
          if (number(argument, 0) != 0)
            annotation.templateArguments.push_back({nullptr, int64_t(wideNumber(at(argument, 1)))});
          else if (Value *undef = value(at(argument, 1)))
            annotation.templateArguments.push_back({undef->type});
        }
      });
    info.structAnnotations.push_back(std::move(annotation));
  }

  ParameterAnnotation parameterAnnotation(const Metadata *node) {
    Items items = list(node);
    return {ParameterQualifier(number(items, 0)), fieldAnnotation(at(items, 1)), numbers(at(items, 2))};
  }

  void readFunctionAnnotation(Value *symbol, Items items) {
    if (!symbol || !symbol->as<Function>()) // It was removed from the program.
      return;
    FunctionAnnotation annotation{symbol->as<Function>(), parameterAnnotation(at(items, 0))};
    for (size_t i = 1; i < items.size() && fault.empty(); ++i)
      annotation.parameters.push_back(parameterAnnotation(items[i]));
    info.functionAnnotations.push_back(std::move(annotation));
  }

  void readTypeAnnotations(Items items) {
    bool isStructs = number(items, 0) == AnnotationTag::Structs;
    for (size_t i = 1; i < items.size(); i += 2)
      if (isStructs)
        readStructAnnotation(structType(items[i]), list(at(items, i + 1)));
      else if (items[i])
        readFunctionAnnotation(value(items[i]), list(at(items, i + 1)));
  }

  void readPayloadAnnotations(Items items) {
    for (size_t i = 1; i < items.size(); i += 2) {
      PayloadAnnotation annotation{structType(items[i])};
      for (const Metadata *field : list(at(items, i + 1)))
        annotation.fieldAccess.push_back(number(list(field), 1));
      info.payloadAnnotations.push_back(std::move(annotation));
    }
  }

  Subobject subobject(Items items) {
    Subobject result{enumerator(at(items, 1), SubobjectKind::PipelineConfig1), text(at(items, 0))};
    switch (result.kind) {
    case SubobjectKind::StateObjectConfig: result.flags = number(items, 2); return result;
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature:
      result.rootSignature = data<uint8_t>(list(at(items, 2)));
      return result;
    case SubobjectKind::Association:
      result.associated = text(at(items, 2));
      for (const Metadata *name : list(at(items, 3)))
        result.exports.push_back(text(name));
      return result;
    case SubobjectKind::ShaderConfig:
      result.maxPayloadSize = number(items, 2);
      result.maxAttributeSize = number(items, 3);
      return result;
    case SubobjectKind::PipelineConfig1: result.flags = number(items, 3); [[fallthrough]];
    case SubobjectKind::PipelineConfig: result.maxRecursionDepth = number(items, 2); return result;
    case SubobjectKind::HitGroup:
      result.isProcedural = number(items, 2);
      result.intersection = text(at(items, 3));
      result.anyHit = text(at(items, 4));
      result.closestHit = text(at(items, 5));
      return result;
    }
    check(false, "has an unknown kind of subobject");
    return result;
  }

  llvm::ArrayRef<NamedMetadata> namedMetadata;
  ShaderInfo info;
  llvm::StringRef current;
  std::string fault;
  size_t itemsRead = 0;
};

} // namespace

llvm::Expected<ShaderInfo> readMetadata(llvm::ArrayRef<NamedMetadata> namedMetadata) {
  return MetadataReader(namedMetadata).read();
}

} // namespace hlslc::dxil
