// -reflect-json. docs/reflection.md is the schema: a field that changes its meaning needs a new version.
#include "driver/reflect/reflect.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/JSON.h>

namespace hlslc::reflect {
namespace {

constexpr int SchemaVersion = 1;

std::string asUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

class JsonWriter {
public:
  JsonWriter(const ir::Module &module, llvm::raw_ostream &stream) : module(module), json(stream, 2) {}
  void write();

private:
  void text(llvm::StringRef key, llvm::StringRef value) { json.attribute(key, asUtf8(value)); }
  void textIfAny(llvm::StringRef key, llvm::StringRef value) {
    if (!value.empty())
      text(key, value);
  }
  template <class Enum>
  void name(llvm::StringRef key, Enum value) {
    json.attribute(key, ir::enumName(value));
  }
  /// Left out if it is the first enumerator, which stands for none.
  template <class Enum>
  void nameIfAny(llvm::StringRef key, Enum value) {
    if (value != Enum{})
      name(key, value);
  }
  void flag(llvm::StringRef key, bool value) {
    if (value)
      json.attribute(key, true);
  }
  void numberIfAny(llvm::StringRef key, std::optional<uint32_t> value) {
    if (value)
      json.attribute(key, *value);
  }
  template <class Range>
  void objects(llvm::StringRef key, const Range &items,
               llvm::function_ref<void(const typename Range::value_type &)> fields) {
    json.attributeArray(key, [&] {
      for (const auto &item : items)
        json.object([&] { fields(item); });
    });
  }
  template <class Enum>
  void rootName(llvm::StringRef key, ir::RootSignatureNames names, Enum value) {
    json.attribute(key, llvm::StringRef(nameOf(names, static_cast<uint32_t>(value))));
  }
  void rootFlags(ir::RootSignatureNames names, uint32_t flags);

  std::vector<const ir::Global *> globalsIn(llvm::ArrayRef<ir::Global *> globals, ir::Space space) const;
  void binding(llvm::StringRef key, const std::optional<ir::Binding> &binding);
  void type(llvm::StringRef key, const ir::Type *type, const ir::Layout *layout);
  void resource(const ir::Global &global);
  void structLayout(const ir::Layout &layout);
  void specConstant(const ir::Global &global);
  void signature(llvm::StringRef key, const ir::EntryPoint &entry, ir::Space space);
  void entryPoint(const ir::EntryPoint &entry);
  void rootParameter(const ir::RootParameter &parameter);
  void staticSampler(const ir::StaticSampler &sampler);
  void subobject(const ir::Subobject &subobject);

  const ir::Module &module;
  llvm::json::OStream json;
  /// In the order in which they are first mentioned.
  std::vector<const ir::Layout *> structs;
  llvm::DenseMap<const ir::Layout *, size_t> structIndices;
};

std::vector<const ir::Global *> JsonWriter::globalsIn(llvm::ArrayRef<ir::Global *> globals,
                                                      ir::Space space) const {
  std::vector<const ir::Global *> found;
  for (const ir::Global *global : globals)
    if (global->space() == space)
      found.push_back(global);
  return found;
}

void JsonWriter::binding(llvm::StringRef key, const std::optional<ir::Binding> &binding) {
  if (binding)
    json.attributeObject(key, [&] {
      json.attribute("slot", binding->slot);
      json.attribute("space", binding->space);
    });
}

void JsonWriter::type(llvm::StringRef key, const ir::Type *of, const ir::Layout *layout) {
  json.attributeObject(key, [&] {
    name("kind", of->kind);
    if (of->isNumeric())
      name("scalar", of->scalar);
    if (of->isVector() || of->isArray())
      json.attribute("count", of->count);
    if (of->isMatrix()) {
      json.attribute("rows", of->rows());
      json.attribute("columns", of->columns());
    }
    if (layout) {
      json.attribute("size", layout->size);
      if (of->isComposite() && !of->isStruct())
        json.attribute("stride", layout->stride);
      if (of->isMatrix())
        name("orientation", layout->orientation);
    }
    if (of->isArray())
      type("element", of->element, layout ? layout->element : nullptr);
    if (of->isStruct() && layout) {
      auto [known, isNew] = structIndices.try_emplace(layout, structs.size());
      if (isNew)
        structs.push_back(layout);
      json.attribute("struct", known->second);
    }
  });
}

void JsonWriter::resource(const ir::Global &global) {
  const ir::ResourceAttributes &attributes = global.attributes();
  const ir::ResourceInfo &info = global.resource;
  text("name", global.name);
  name("class", attributes.resourceClass);
  name("dimension", attributes.dimension);
  json.attribute("count", global.descriptorCount());
  json.attribute("used", info.used);
  binding("binding", info.binding);
  binding("counterBinding", info.counterBinding);
  if (attributes.dimension == ir::Dimension::Block)
    name("block", info.blockKind);
  nameIfAny("feedback", attributes.feedback);
  nameIfAny("normalization", attributes.normalization);
  flag("arrayed", attributes.arrayed);
  flag("multisampled", attributes.multisampled);
  flag("rasterizerOrdered", attributes.rasterizerOrdered);
  flag("comparison", attributes.comparison);
  flag("combinedSampler", attributes.combinedSampler || info.combinedImageSampler);
  flag("counter", attributes.appendConsume || info.hasCounter);
  flag("coherent", info.coherent);
  textIfAny("imageFormat", info.imageFormat);
  numberIfAny("inputAttachmentIndex", info.inputAttachmentIndex);
  bool hasRecords = attributes.dimension == ir::Dimension::Structured;
  if (hasRecords)
    json.attribute("stride", attributes.layout->stride);
  if (attributes.contained)
    type("type", attributes.contained, hasRecords ? attributes.layout->element : attributes.layout);
}

void JsonWriter::structLayout(const ir::Layout &layout) {
  text("name", layout.structType->structure->name);
  json.attribute("size", layout.size);
  json.attribute("alignment", layout.alignment);
  const ir::MemberLayout *placed = layout.members.begin();
  objects("members", layout.structType->structure->members, [&](const ir::StructMember &member) {
    text("name", member.name);
    json.attribute("offset", placed->offset);
    flag("base", member.isBase);
    type("type", member.type, (placed++)->layout);
    if (!member.bitFields.empty())
      objects("bitFields", member.bitFields, [&](const ir::BitField &field) {
        text("name", field.name);
        name("scalar", field.kind);
        json.attribute("offset", field.offset);
        json.attribute("width", field.width);
      });
  });
}

void JsonWriter::specConstant(const ir::Global &global) {
  text("name", global.name);
  json.attribute("id", global.specId);
  name("scalar", global.valueType()->scalar);
  if (global.initializer)
    json.attribute("defaultBits", global.initializer->bits);
}

void JsonWriter::signature(llvm::StringRef key, const ir::EntryPoint &entry, ir::Space space) {
  std::vector<const ir::Global *> variables = globalsIn(entry.interface, space);
  llvm::erase_if(variables,
                 [](const ir::Global *variable) { return variable->interface.elements.size() != 1; });
  objects(key, variables, [&](const ir::Global *const &variable) {
    const ir::InterfaceInfo &info = variable->interface;
    const ir::SignatureElement &element = info.elements.front();
    text("name", element.name);
    text("semantic", element.semantic);
    json.attribute("semanticIndices", llvm::json::Array(element.semanticIndices));
    nameIfAny("systemValue", element.systemValue);
    nameIfAny("role", info.role);
    nameIfAny("interpolation", element.interpolation);
    nameIfAny("sampling", element.sampling);
    flag("arrayed", info.arrayed);
    if (entry.stage == ir::Stage::Geometry && space == ir::Space::Output)
      json.attribute("stream", info.stream);
    numberIfAny("location", element.location);
    textIfAny("vulkanBuiltin", element.vulkanBuiltin);
    type("type", info.arrayed ? variable->valueType()->element : variable->valueType(), nullptr);
  });
}

void JsonWriter::entryPoint(const ir::EntryPoint &entry) {
  auto count = [&](llvm::StringRef key, uint32_t value) {
    numberIfAny(key, value ? std::optional(value) : std::nullopt);
  };
  text("name", entry.name);
  name("stage", entry.stage);
  if (hasThreadGroup(entry.stage))
    json.attribute("threadGroupSize", llvm::json::Array(entry.threadGroupSize));
  count("waveSizeMin", entry.waveSizeMin);
  count("waveSizeMax", entry.waveSizeMax);
  count("waveSizePreferred", entry.waveSizePreferred);
  flag("earlyDepthStencil", entry.earlyDepthStencil);
  nameIfAny("inputPrimitive", entry.inputPrimitive);
  nameIfAny("outputPrimitive", entry.outputPrimitive);
  count("maxVertices", entry.maxVertices);
  count("maxPrimitives", entry.maxPrimitives);
  count("instances", entry.stage == ir::Stage::Geometry ? entry.instances : 0);
  nameIfAny("domain", entry.domain);
  nameIfAny("partitioning", entry.partitioning);
  nameIfAny("tessellatorOutput", entry.tessOutput);
  count("inputControlPoints", entry.inputControlPoints);
  count("outputControlPoints", entry.outputControlPoints);
  numberIfAny("rootSignature", entry.rootSignature);
  signature("inputs", entry, ir::Space::Input);
  signature("outputs", entry, ir::Space::Output);
}

void JsonWriter::rootFlags(ir::RootSignatureNames names, uint32_t flags) {
  json.attributeArray("flags", [&] {
    for (const ir::RootSignatureName &bit : names)
      if (flags & bit.value)
        json.value(llvm::StringRef(bit.name));
  });
}

void JsonWriter::rootParameter(const ir::RootParameter &parameter) {
  auto descriptorFields = [&](const auto &descriptor) {
    rootName("kind", ir::descriptorKindNames(), descriptor.kind);
    json.attribute("register", descriptor.shaderRegister);
    json.attribute("space", descriptor.space);
    rootFlags(ir::descriptorFlagNames(), descriptor.flags);
  };
  if (const auto *constants = std::get_if<ir::RootConstants>(&parameter.contents)) {
    json.attribute("kind", "RootConstants");
    json.attribute("register", constants->shaderRegister);
    json.attribute("space", constants->space);
    json.attribute("num32BitConstants", constants->num32BitConstants);
  } else if (const auto *descriptor = std::get_if<ir::RootDescriptor>(&parameter.contents)) {
    descriptorFields(*descriptor);
  } else if (const auto *table = std::get_if<ir::DescriptorTable>(&parameter.contents)) {
    json.attribute("kind", "DescriptorTable");
    objects("ranges", table->ranges, [&](const ir::DescriptorRange &range) {
      descriptorFields(range);
      json.attribute("count",
                     range.numDescriptors == ir::DescriptorRange::Unbounded ? 0 : range.numDescriptors);
      if (range.offset != ir::DescriptorRange::Append)
        json.attribute("offset", range.offset);
    });
  }
  rootName("visibility", ir::visibilityNames(), parameter.visibility);
}

void JsonWriter::staticSampler(const ir::StaticSampler &sampler) {
  json.attribute("register", sampler.shaderRegister);
  json.attribute("space", sampler.space);
  rootName("filter", ir::filterNames(), sampler.filter);
  rootName("addressU", ir::addressModeNames(), sampler.addressU);
  rootName("addressV", ir::addressModeNames(), sampler.addressV);
  rootName("addressW", ir::addressModeNames(), sampler.addressW);
  json.attribute("mipLODBias", sampler.mipLodBias);
  json.attribute("maxAnisotropy", sampler.maxAnisotropy);
  rootName("comparisonFunc", ir::comparisonFuncNames(), sampler.comparisonFunc);
  rootName("borderColor", ir::borderColorNames(), sampler.borderColor);
  // JSON has no infinity.
  json.attribute("minLOD", std::clamp(sampler.minLod, -FLT_MAX, FLT_MAX));
  json.attribute("maxLOD", std::clamp(sampler.maxLod, -FLT_MAX, FLT_MAX));
  rootName("visibility", ir::visibilityNames(), sampler.visibility);
}

void JsonWriter::subobject(const ir::Subobject &subobject) {
  text("name", subobject.name);
  name("kind", subobject.kind);
  numberIfAny("rootSignature", subobject.rootSignature);
  textIfAny("subobject", subobject.associatedSubobject);
  if (subobject.kind == ir::SubobjectKind::SubobjectToExportsAssociation)
    json.attributeArray("exports", [&] {
      for (const std::string &exported : subobject.exports)
        json.value(asUtf8(exported));
    });
  for (auto [key, value] :
       {std::pair("flags", subobject.flags), std::pair("maxPayloadSize", subobject.maxPayloadSize),
        std::pair("maxAttributeSize", subobject.maxAttributeSize),
        std::pair("maxRecursionDepth", subobject.maxRecursionDepth)})
    if (value != 0)
      json.attribute(key, value);
  textIfAny("anyHit", subobject.anyHit);
  textIfAny("closestHit", subobject.closestHit);
  textIfAny("intersection", subobject.intersection);
}

void JsonWriter::write() {
  using GlobalRef = const ir::Global *const &;
  json.objectBegin();
  json.attribute("version", SchemaVersion);
  text("target", module.options.target);
  name("stage", module.options.stage);
  text("shaderModel", "6." + std::to_string(module.options.shaderModelMinor));
  text("layoutRules", module.options.ruleSet);
  objects("entryPoints", module.entryPoints, [&](const ir::EntryPoint &entry) { entryPoint(entry); });
  objects("resources", globalsIn(module.globals, ir::Space::Resource),
          [&](GlobalRef global) { resource(*global); });
  binding("resourceHeapBinding", module.resourceHeapBinding);
  binding("samplerHeapBinding", module.samplerHeapBinding);
  binding("counterHeapBinding", module.counterHeapBinding);
  json.attributeArray("structs", [&] {
    // A struct's members add to the list.
    for (size_t i = 0; i < structs.size(); ++i)
      json.object([&] { structLayout(*structs[i]); });
  });
  objects("specializationConstants", globalsIn(module.globals, ir::Space::SpecConstant),
          [&](GlobalRef global) { specConstant(*global); });
  objects("rootSignatures", module.rootSignatures, [&](const ir::RootSignature &root) {
    json.attribute("version", root.version == ir::RootSignatureVersion::V1_0 ? "1.0" : "1.1");
    rootFlags(ir::rootFlagNames(), root.flags);
    objects("parameters", root.parameters,
            [&](const ir::RootParameter &parameter) { rootParameter(parameter); });
    objects("staticSamplers", root.staticSamplers,
            [&](const ir::StaticSampler &sampler) { staticSampler(sampler); });
  });
  objects("subobjects", module.subobjects, [&](const ir::Subobject &item) { subobject(item); });
  json.objectEnd();
}

} // namespace

std::string reflectionJson(const ir::Module &module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  JsonWriter(module, stream).write();
  return text + "\n";
}

} // namespace hlslc::reflect
