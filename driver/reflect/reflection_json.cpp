// -reflect-json, for a module. docs/reflection.md is the schema.
#include "driver/reflect/reflect.h"

#include "driver/reflect/placements.h"
#include "driver/reflect/usage.h"
#include "ir/rootsig/reflection_output.h"

#include <llvm/ADT/DenseMap.h>

namespace hlslc::reflect {
namespace {

class JsonWriter : ir::ReflectionOutput {
public:
  JsonWriter(const ir::Module &module, const Placements &placements, llvm::raw_ostream &stream)
      : ReflectionOutput(stream), module(module), placements(placements), usage(module) {}
  void write();

private:
  std::vector<const ir::Global *> globalsIn(llvm::ArrayRef<ir::Global *> globals, ir::Space space) const;
  void type(llvm::StringRef key, const ir::Type *type, const ir::Layout *layout);
  void resource(const ir::Global &global, const Placements::Fields &added);
  void structLayout(const ir::Layout &layout);
  void specConstant(const ir::Global &global);
  void signature(llvm::StringRef key, const ir::EntryPoint &entry, ir::Space space);
  void entryPoint(const ir::EntryPoint &entry);

  const ir::Module &module;
  const Placements &placements;
  Usage usage;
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

void JsonWriter::resource(const ir::Global &global, const Placements::Fields &added) {
  const ir::ResourceAttributes &attributes = global.attributes();
  const ir::ResourceInfo &info = global.resource;
  auto isAdded = [&](llvm::StringRef field) {
    return llvm::is_contained(llvm::make_first_range(added), field);
  };
  text("name", global.name);
  name("class", attributes.resourceClass);
  name("dimension", attributes.dimension);
  json.attribute("count", global.descriptorCount());
  json.attribute("used", info.used);
  const ir::Binding declared{info.registerSlot.value_or(0), info.registerSpace.value_or(0)};
  if (info.registerSlot && (info.binding != declared || isAdded("binding")))
    binding("register", declared);
  if (!isAdded("binding"))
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
  flag("reorderCoherent", info.reorderCoherent);
  if (!isAdded("imageFormat"))
    textIfAny("imageFormat", info.imageFormat);
  for (const auto &[field, value] : added)
    if (!value.getAsNull())
      json.attribute(field, value);
  numberIfAny("inputAttachmentIndex", info.inputAttachmentIndex);
  if (attributes.dimension == ir::Dimension::Block && attributes.contained->isStruct())
    json.attributeArray("usedMembers", [&] {
      for (auto [index, member] : llvm::enumerate(attributes.contained->members()))
        if (usage.readsMember(global, index))
          json.value(asUtf8(member.name));
    });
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
    if (space == ir::Space::Input)
      json.attribute("used", usage.mentions(*variable));
    for (auto &[field, value] : placements.ofElement(entry, key, *variable))
      json.attribute(field, value);
    type("type", info.arrayed ? variable->valueType()->element : variable->valueType(), nullptr);
  });
}

void JsonWriter::entryPoint(const ir::EntryPoint &entry) {
  entrySettings(entry);
  for (auto &[field, value] : placements.ofEntryPoint(entry))
    json.attribute(field, value);
  if (entry.stage == ir::Stage::Node)
    nodeSettings(entry.node, [&](bool isInput, size_t index) {
      const ir::Type *object = (isInput ? entry.node.inputs : entry.node.outputs)[index].type,
                     *record = object->element;
      if (!record)
        return portObject({object->nodeKind()});
      portObject({object->nodeKind(), object->layout->size, object->layout->alignment,
                  record->structure->tracksSharing, ir::findDispatchGrid(record, object->layout)});
      type("type", record, object->layout);
    });
  signature("inputs", entry, ir::Space::Input);
  signature("outputs", entry, ir::Space::Output);
}

void JsonWriter::write() {
  using GlobalRef = const ir::Global *const &;
  json.objectBegin();
  json.attribute("version", SchemaVersion);
  text("target", module.options.target);
  name("stage", module.options.stage);
  text("shaderModel", "6." + std::to_string(module.options.shaderModelMinor));
  text("layoutRules", module.options.ruleSet);
  for (auto &[field, value] : placements.ofModule())
    json.attribute(field, value);
  objects("entryPoints", module.entryPoints, [&](const ir::EntryPoint &entry) { entryPoint(entry); });
  size_t index = 0;
  objects("resources", globalsIn(module.globals, ir::Space::Resource),
          [&](GlobalRef global) { resource(*global, placements.ofResource(index++)); });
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
  rootSignaturesAndSubobjects(module.rootSignatures, module.subobjects);
  json.objectEnd();
}

} // namespace

std::string reflectionJson(const ir::Module &module, llvm::StringRef placements) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  JsonWriter(module, Placements(placements), stream).write();
  return text + "\n";
}

} // namespace hlslc::reflect
