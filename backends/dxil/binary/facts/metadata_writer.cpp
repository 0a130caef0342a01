#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace hlslc::dxil {

namespace {

using Items = llvm::SmallVector<Metadata *, 16>;

class MetadataWriter {
public:
  MetadataWriter(Module &module, const ShaderInfo &info, MetadataView view)
      : module(module), info(info), view(view),
        validator(view == MetadataView::Reflection ? DefaultValidatorVersion : effectiveValidator(info)),
        annotationLevel(view == MetadataView::Program || view == MetadataView::Debug
                            ? Version{1, info.dxilMinor()}
                            : DefaultValidatorVersion) {}

  void write() {
    Version stated = view == MetadataView::Reflection ? Version() : info.validatorVersion;
    Metadata *resources = resourceLists();
    set("dx.version", numbers({1, info.dxilMinor()}));
    set("dx.valver", numbers({stated.major, stated.minor}));
    set("dx.shaderModel", module.node({module.string(profileName(info.kind)), number(info.shaderModel.major),
                                       number(info.shaderModel.minor)}));
    set("dx.resources", resources);
    module.setNamedMetadata("dx.typeAnnotations", typeAnnotations());
    bool hasDependencies = llvm::any_of(info.viewIdState, [](uint32_t word) { return word != 0; });
    set("dx.viewIdState", hasDependencies && validator >= Version{1, 1}
                              ? data<uint32_t>(module.i32, info.viewIdState)
                              : nullptr);
    set("dx.dxrPayloadAnnotations", payloadAnnotations());
    Items subobjects;
    if (view == MetadataView::Whole)
      for (const Subobject &item : info.subobjects)
        subobjects.push_back(subobject(item));
    module.setNamedMetadata("dx.subobjects", subobjects);
    module.setNamedMetadata("dx.entryPoints", entryPoints(resources));
    bool hasRootSignature =
        view == MetadataView::Whole && !info.isLibrary() && !info.entryPoints[0].rootSignature.empty();
    set("dx.rootSignature",
        hasRootSignature ? data<uint8_t>(module.i8, info.entryPoints[0].rootSignature) : nullptr);
  }

private:
  void set(llvm::StringRef name, Metadata *node) {
    module.setNamedMetadata(name, node ? llvm::ArrayRef(node) : llvm::ArrayRef<Metadata *>());
  }

  template <typename T>
  Metadata *number(T value) {
    return module.metadata(module.int32(uint32_t(value)));
  }
  template <typename T>
  Metadata *byte(T value) {
    return module.metadata(module.int8(uint8_t(value)));
  }
  Metadata *flag(bool value) { return module.metadata(module.int1(value)); }
  Metadata *typeOf(Type *type) { return module.metadata(module.undef(type)); }
  Metadata *nodeOrNull(llvm::ArrayRef<Metadata *> items) {
    return items.empty() ? nullptr : module.node(items);
  }
  void tag(Items &items, uint32_t which, Metadata *value) { items.append({number(which), value}); }

  Metadata *numbers(llvm::ArrayRef<uint32_t> values) {
    Items items;
    for (uint32_t value : values)
      items.push_back(number(value));
    return module.node(items);
  }

  template <typename T>
  Metadata *data(Type *element, llvm::ArrayRef<T> values) {
    llvm::SmallVector<Value *, 64> constants;
    for (T value : values)
      constants.push_back(module.scalar(element, value));
    return module.node(
        module.metadata(module.aggregate(module.arrayType(element, values.size()), constants)));
  }
  /// Thousands of entry points may have one root signature.
  Metadata *sharedBytes(llvm::ArrayRef<uint8_t> bytes) {
    Metadata *&known = byteArrays[llvm::toStringRef(bytes)];
    return known ? known : (known = data(module.i8, bytes));
  }

  Metadata *signature(const Signature &elements) {
    Items items;
    for (const SignatureElement &element : elements) {
      Items extra;
      if (element.stream)
        tag(extra, ElementTag::Stream, number(element.stream));
      if (element.dynamicIndexMask)
        tag(extra, ElementTag::DynamicIndexMask, number(element.dynamicIndexMask));
      if (element.usageMask && validator >= Version{1, 5})
        tag(extra, ElementTag::UsageMask, number(element.usageMask));
      items.push_back(module.node({number(items.size()), module.string(element.name), byte(element.type),
                                   byte(element.semantic), numbers(element.semanticIndices),
                                   byte(element.interpolation), number(element.rows), byte(element.columns),
                                   number(element.startRow), byte(element.startColumn), nodeOrNull(extra)}));
    }
    return nodeOrNull(items);
  }

  Metadata *signatures(const EntryPoint &entry) {
    if (entry.inputs.empty() && entry.outputs.empty() && entry.patchConstants.empty())
      return nullptr;
    return module.node({signature(entry.inputs), signature(entry.outputs), signature(entry.patchConstants)});
  }

  Items viewProperties(const Resource &resource, bool isUav) {
    Items extra;
    if (resource.kind == ResourceKind::StructuredBuffer)
      tag(extra, ResourceTag::Stride, number(resource.stride));
    else if (resource.kind != ResourceKind::RawBuffer &&
             (!isUav || resource.elementType != ComponentType::Invalid))
      tag(extra, ResourceTag::ElementType, number(resource.elementType));
    if (resource.kind >= ResourceKind::FeedbackTexture2D)
      tag(extra, ResourceTag::FeedbackKind, number(resource.feedbackKind));
    if (resource.hasAtomic64Use && validator >= Version{1, 6})
      tag(extra, ResourceTag::Atomic64Use, number(1));
    if (resource.isReorderCoherent && validator >= Version{1, 9})
      tag(extra, ResourceTag::ReorderCoherent, flag(true));
    return extra;
  }

  Metadata *resourceRecord(const Resource &resource, ResourceClass resourceClass, size_t id) {
    // Libraries are linked by name.
    bool isAnonymous = view == MetadataView::Program && !info.isLibrary();
    Items items{number(id),
                isAnonymous ? typeOf(resource.symbol->type) : module.metadata(resource.symbol),
                module.string(isAnonymous ? "" : resource.name),
                number(resource.space),
                number(resource.lowerBound),
                number(resource.rangeSize)};
    Items extra;
    switch (resourceClass) {
    case ResourceClass::Srv:
      items.append({number(resource.kind), number(resource.sampleCount)});
      extra = viewProperties(resource, false);
      break;
    case ResourceClass::Uav:
      items.append({number(resource.kind), flag(resource.isGloballyCoherent), flag(resource.hasCounter),
                    flag(resource.isRasterizerOrdered)});
      extra = viewProperties(resource, true);
      break;
    case ResourceClass::CBuffer:
      items.push_back(number(resource.size));
      if (resource.isTBuffer)
        tag(extra, ResourceTag::IsTBuffer, flag(true));
      break;
    case ResourceClass::Sampler: items.push_back(number(resource.samplerKind)); break;
    }
    items.push_back(nodeOrNull(extra));
    return module.node(items);
  }

  Metadata *resourceLists() {
    Items lists;
    for (const std::vector<Resource> &resources : info.resources) {
      Items items;
      for (const Resource &resource : resources)
        items.push_back(resourceRecord(resource, ResourceClass(lists.size()), items.size()));
      lists.push_back(nodeOrNull(items));
    }
    return llvm::count(lists, nullptr) == 4 ? nullptr : module.node(lists);
  }

  Metadata *fieldAnnotation(const FieldAnnotation &field) {
    Items items;
    if (!field.name.empty())
      tag(items, FieldTag::Name, module.string(field.name));
    if (field.isPrecise)
      tag(items, FieldTag::Precise, flag(true));
    if (field.orientation != MatrixOrientation::Undefined)
      tag(items, FieldTag::Matrix,
          numbers({field.matrixRows, field.matrixColumns, uint32_t(field.orientation)}));
    if (field.offset)
      tag(items, FieldTag::Offset, number(*field.offset));
    if (!field.semantic.empty())
      tag(items, FieldTag::Semantic, module.string(field.semantic));
    if (field.interpolation != InterpolationMode::Undefined)
      tag(items, FieldTag::Interpolation, number(field.interpolation));
    if (field.componentType != ComponentType::Invalid)
      tag(items, FieldTag::ComponentType, number(field.componentType));
    if (field.isUsed && annotationLevel >= Version{1, 5})
      tag(items, FieldTag::Used, flag(true));
    if (field.resourceProperties && annotationLevel >= Version{1, 8})
      tag(items, FieldTag::ResourceProperties, module.metadata(field.resourceProperties));
    if (!field.bitFields.empty() && annotationLevel >= Version{1, 7}) {
      Items bitFields;
      for (const FieldAnnotation &bitField : field.bitFields)
        bitFields.push_back(fieldAnnotation(bitField));
      tag(items, FieldTag::BitFields, module.node(bitFields));
    }
    if (field.bitFieldWidth && annotationLevel >= Version{1, 7})
      tag(items, FieldTag::BitFieldWidth, number(field.bitFieldWidth));
    if (field.vectorSize && annotationLevel >= Version{1, 8})
      tag(items, FieldTag::VectorSize, number(field.vectorSize));
    return module.node(items);
  }

  Metadata *structAnnotation(const StructAnnotation &annotation) {
    Items items{number(annotation.size)};
    for (const FieldAnnotation &field : annotation.fields)
      items.push_back(fieldAnnotation(field));
    if (!annotation.templateArguments.empty() && annotationLevel >= Version{1, 5}) {
      Items arguments;
      for (const TemplateArgument &argument : annotation.templateArguments)
        arguments.push_back(
            argument.type
                ? module.node({number(0), typeOf(argument.type)})
                : module.node({number(1), module.metadata(module.scalar(module.i64, argument.value))}));
      items.push_back(module.node({number(0), module.node(arguments)}));
    }
    return module.node(items);
  }

  Metadata *parameterAnnotation(const ParameterAnnotation &parameter) {
    return module.node(
        {number(parameter.qualifier), fieldAnnotation(parameter.field), numbers(parameter.semanticIndices)});
  }

  Items functionAnnotations() {
    Items items{number(AnnotationTag::Functions)};
    llvm::DenseSet<const Function *> remaining(module.functions.begin(), module.functions.end());
    for (const FunctionAnnotation &annotation : info.functionAnnotations) {
      if (!remaining.erase(annotation.function))
        continue;
      Items parameters{parameterAnnotation(annotation.result)};
      for (const ParameterAnnotation &parameter : annotation.parameters)
        parameters.push_back(parameterAnnotation(parameter));
      items.append({module.metadata(annotation.function), module.node(parameters)});
    }
    // Reflection expects one for every definition.
    for (Function *function : module.functions)
      if (!function->isDeclaration() && remaining.contains(function))
        items.append({module.metadata(function),
                      module.node(Items(function->arguments.size() + 1, parameterAnnotation({})))});
    return items;
  }

  Items typeAnnotations() {
    Items result;
    bool isProgram = view == MetadataView::Program;
    if (!isProgram && !info.structAnnotations.empty()) {
      Items items{number(AnnotationTag::Structs)};
      for (const StructAnnotation &annotation : info.structAnnotations)
        items.append({typeOf(annotation.type), structAnnotation(annotation)});
      result.push_back(module.node(items));
    }
    // Old validators need them, and so does linking a library whose min-precision types are not yet resolved.
    if (!isProgram || validator < Version{1, 5} || (info.isLibrary() && !module.native16Bit))
      if (Items items = functionAnnotations(); items.size() > 1)
        result.push_back(module.node(items));
    return result;
  }

  Metadata *payloadAnnotations() {
    if (info.payloadAnnotations.empty() || !info.isLibrary() || info.shaderModel < Version{6, 6})
      return nullptr;
    Items items{number(0)};
    for (const PayloadAnnotation &annotation : info.payloadAnnotations) {
      Items fields;
      for (uint32_t access : annotation.fieldAccess)
        fields.push_back(numbers({0, access}));
      items.append({typeOf(annotation.type), module.node(fields)});
    }
    return module.node(items);
  }

  Metadata *subobject(const Subobject &item) {
    Items items{module.string(item.name), number(item.kind)};
    switch (item.kind) {
    case SubobjectKind::StateObjectConfig: items.push_back(number(item.flags)); break;
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature:
      // The source text that follows the bytes is not kept in a container.
      items.append({data<uint8_t>(module.i8, item.rootSignature), module.string("")});
      break;
    case SubobjectKind::Association: {
      Items exports;
      for (llvm::StringRef name : item.exports)
        exports.push_back(module.string(name));
      items.append({module.string(item.associated), module.node(exports)});
      break;
    }
    case SubobjectKind::ShaderConfig:
      items.append({number(item.maxPayloadSize), number(item.maxAttributeSize)});
      break;
    case SubobjectKind::PipelineConfig: items.push_back(number(item.maxRecursionDepth)); break;
    case SubobjectKind::PipelineConfig1:
      items.append({number(item.maxRecursionDepth), number(item.flags)});
      break;
    case SubobjectKind::HitGroup:
      items.append({number(item.isProcedural), module.string(item.intersection), module.string(item.anyHit),
                    module.string(item.closestHit)});
      break;
    }
    return module.node(items);
  }

  Metadata *nodeId(const NodeId &id) { return module.node({module.string(id.name), number(id.index)}); }

  Metadata *nodePort(const NodePort &port) {
    Items items, record;
    tag(items, PortTag::Flags, number(port.flags));
    if (port.recordSize) {
      tag(record, RecordTag::Size, number(port.recordSize));
      if (port.gridComponents)
        tag(record, RecordTag::DispatchGrid,
            numbers({port.gridOffset, uint32_t(port.gridType), port.gridComponents}));
      if (port.recordAlignment)
        tag(record, RecordTag::Alignment, number(port.recordAlignment));
      tag(items, PortTag::Record, module.node(record));
    }
    if (port.maxRecords || (port.flags & NodeFlags::Output))
      tag(items, PortTag::MaxRecords, number(port.maxRecords));
    if (port.arraySize)
      tag(items, PortTag::ArraySize, number(port.arraySize));
    if (port.sharesMaxRecordsWith)
      tag(items, PortTag::SharesMaxRecordsWith, number(*port.sharesMaxRecordsWith));
    if (port.allowsSparseNodes)
      tag(items, PortTag::AllowsSparseNodes, flag(true));
    if (!port.target.name.empty())
      tag(items, PortTag::Target, nodeId(port.target));
    return module.node(items);
  }

  void addNodeProperties(Items &items, const EntryPoint &entry) {
    const NodeInfo &node = entry.node;
    tag(items, EntryTag::NodeLaunch, number(node.launch));
    if (entry.waveSize.min)
      tag(items, EntryTag::WaveSizeRange,
          numbers({entry.waveSize.min, entry.waveSize.max, entry.waveSize.preferred}));
    if (node.isProgramEntry)
      tag(items, EntryTag::NodeIsProgramEntry, flag(true));
    if (!node.id.name.empty())
      tag(items, EntryTag::NodeId, nodeId(node.id));
    tag(items, EntryTag::NodeLocalRootIndex, number(node.localRootIndex.value_or(UINT32_MAX)));
    if (!node.sharesInputOf.name.empty())
      tag(items, EntryTag::NodeSharesInputOf, nodeId(node.sharesInputOf));
    if (node.dispatchGrid[0])
      tag(items, EntryTag::NodeDispatchGrid, numbers(node.dispatchGrid));
    if (node.maxDispatchGrid[0])
      tag(items, EntryTag::NodeMaxDispatchGrid, numbers(node.maxDispatchGrid));
    if (node.maxRecursionDepth)
      tag(items, EntryTag::NodeMaxRecursionDepth, number(node.maxRecursionDepth));
    for (auto [which, ports] :
         {std::pair(EntryTag::NodeInputs, &node.inputs), std::pair(EntryTag::NodeOutputs, &node.outputs)}) {
      Items list;
      for (const NodePort &port : *ports)
        list.push_back(nodePort(port));
      if (!list.empty())
        tag(items, which, module.node(list));
    }
    tag(items, EntryTag::Threads, numbers(entry.threads));
  }

  void addStageProperties(Items &items, const EntryPoint &entry) {
    switch (entry.kind) {
    case ShaderKind::Compute:
      tag(items, EntryTag::Threads, numbers(entry.threads));
      if (entry.waveSize.min && info.shaderModel >= Version{6, 8})
        tag(items, EntryTag::WaveSizeRange,
            numbers({entry.waveSize.min, entry.waveSize.max, entry.waveSize.preferred}));
      else if (entry.waveSize.min)
        tag(items, EntryTag::WaveSize, numbers(entry.waveSize.min));
      return;
    case ShaderKind::Node: return addNodeProperties(items, entry);
    case ShaderKind::Geometry:
      return tag(items, EntryTag::Geometry,
                 numbers({uint32_t(entry.inputPrimitive), entry.maxVertexCount, entry.activeStreamMask,
                          uint32_t(entry.streamTopology), entry.instanceCount}));
    case ShaderKind::Domain:
      return tag(items, EntryTag::Domain, numbers({uint32_t(entry.domain), entry.inputControlPoints}));
    case ShaderKind::Hull:
      return tag(items, EntryTag::Hull,
                 module.node({module.metadata(entry.patchConstantFunction), number(entry.inputControlPoints),
                              number(entry.outputControlPoints), number(entry.domain),
                              number(entry.partitioning), number(entry.tessellatorOutput),
                              module.metadata(module.float32(entry.maxTessFactor))}));
    case ShaderKind::AnyHit:
    case ShaderKind::ClosestHit:
      tag(items, EntryTag::PayloadSize, number(entry.payloadSize));
      return tag(items, EntryTag::AttributeSize, number(entry.attributeSize));
    case ShaderKind::Miss:
    case ShaderKind::Callable: return tag(items, EntryTag::PayloadSize, number(entry.payloadSize));
    case ShaderKind::Mesh:
      return tag(
          items, EntryTag::Mesh,
          module.node({numbers(entry.threads), number(entry.maxVertexCount), number(entry.maxPrimitiveCount),
                       number(entry.meshTopology), number(entry.payloadSize)}));
    case ShaderKind::Amplification:
      return tag(items, EntryTag::Amplification,
                 module.node({numbers(entry.threads), number(entry.payloadSize)}));
    case ShaderKind::Pixel:
    case ShaderKind::Vertex:
    case ShaderKind::Library:
    case ShaderKind::RayGeneration:
    case ShaderKind::Intersection: return;
    }
  }

  Metadata *entryRecord(const EntryPoint &entry, uint64_t flags, std::optional<uint32_t> autoBindingSpace,
                        Metadata *resources) {
    Items items;
    bool isExport = info.isLibrary() && entry.function;
    if (entry.forcesEarlyDepthStencil)
      flags |= ShaderFlags::ForceEarlyDepthStencil;
    if (flags)
      tag(items, EntryTag::Flags, module.metadata(module.scalar(module.i64, flags)));
    if (isExport)
      tag(items, EntryTag::Kind, number(entry.kind));
    addStageProperties(items, entry);
    if (autoBindingSpace && info.shaderModel >= Version{6, 3})
      tag(items, EntryTag::AutoBindingSpace, numbers(*autoBindingSpace));
    if (isExport && !entry.rootSignature.empty() && annotationLevel > Version{1, 6})
      tag(items, EntryTag::RootSignature, sharedBytes(entry.rootSignature));
    return module.node({entry.function ? module.metadata(entry.function) : nullptr,
                        module.string(isExport ? entry.function->name : entry.name), signatures(entry),
                        resources, nodeOrNull(items)});
  }

  Items entryPoints(Metadata *resources) {
    if (!info.isLibrary())
      return {entryRecord(info.entryPoints[0], info.shaderFlags, info.autoBindingSpace, resources)};
    Items items{
        entryRecord({.kind = ShaderKind::Library}, info.shaderFlags, info.autoBindingSpace, resources)};
    llvm::SmallVector<const EntryPoint *> sorted(llvm::make_pointer_range(info.entryPoints));
    llvm::sort(sorted, [](const EntryPoint *a, const EntryPoint *b) {
      return a->function->name < b->function->name;
    });
    for (const EntryPoint *entry : sorted)
      items.push_back(entryRecord(*entry, 0, 0, nullptr));
    return items;
  }

  Module &module;
  const ShaderInfo &info;
  llvm::StringMap<Metadata *> byteArrays;
  MetadataView view;
  Version validator;
  Version annotationLevel; // What a driver reads must suit the oldest validator that has the shader model.
};

} // namespace

llvm::StringRef profileName(ShaderKind kind) {
  static constexpr char Names[][4] = {"ps", "vs", "gs", "hs", "ds", "cs", "lib", "",
                                      "",   "",   "",   "",   "",   "ms", "as",  ""};
  return Names[size_t(kind)];
}

void writeMetadata(Module &module, const ShaderInfo &info, MetadataView view) {
  MetadataWriter(module, info, view).write();
}

} // namespace hlslc::dxil
