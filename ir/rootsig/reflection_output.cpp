#include "ir/rootsig/reflection_output.h"

#include <cfloat>

namespace hlslc::ir {

std::string ReflectionOutput::asUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

void ReflectionOutput::binding(llvm::StringRef key, const std::optional<Binding> &binding) {
  if (binding)
    json.attributeObject(key, [&] {
      json.attribute("slot", binding->slot);
      json.attribute("space", binding->space);
    });
}

void ReflectionOutput::entrySettings(const EntryPoint &entry) {
  text("name", entry.name);
  name("stage", entry.stage);
  if (hasThreadGroup(entry.stage))
    json.attribute("threadGroupSize", llvm::json::Array(entry.threadGroupSize));
  countIfAny("waveSizeMin", entry.waveSizeMin);
  countIfAny("waveSizeMax", entry.waveSizeMax);
  countIfAny("waveSizePreferred", entry.waveSizePreferred);
  flag("earlyDepthStencil", entry.earlyDepthStencil);
  nameIfAny("inputPrimitive", entry.inputPrimitive);
  nameIfAny("outputPrimitive", entry.outputPrimitive);
  countIfAny("maxVertices", entry.maxVertices);
  countIfAny("maxPrimitives", entry.maxPrimitives);
  countIfAny("instances", entry.stage == Stage::Geometry ? entry.instances : 0);
  nameIfAny("domain", entry.domain);
  nameIfAny("partitioning", entry.partitioning);
  nameIfAny("tessellatorOutput", entry.tessOutput);
  countIfAny("inputControlPoints", entry.inputControlPoints);
  countIfAny("outputControlPoints", entry.outputControlPoints);
  numberIfAny("rootSignature", entry.rootSignature);
}

void ReflectionOutput::nodeId(llvm::StringRef key, const NodeId &id) {
  if (!id.name.empty())
    json.attributeObject(key, [&] {
      text("name", id.name);
      json.attribute("index", id.index);
    });
}

void ReflectionOutput::portObject(const PortObject &object) {
  text("object", nameOf(object.kind));
  countIfAny("recordSize", object.recordSize);
  countIfAny("recordAlignment", object.recordAlignment);
  flag("tracksSharing", object.tracksSharing);
  if (object.grid)
    json.attributeObject("dispatchGrid", [&] {
      json.attribute("offset", object.grid->offset);
      name("scalar", object.grid->kind);
      json.attribute("count", object.grid->components);
    });
}

void ReflectionOutput::nodeSettings(const NodeInfo &node,
                                    llvm::function_ref<void(bool, size_t)> describeType) {
  auto port = [&](const NodePort &port, bool isInput, size_t index) {
    textIfAny("name", port.name);
    nodeId("target", port.target);
    countIfAny("maxRecords", port.maxRecords);
    numberIfAny("sharesMaxRecordsWith", port.sharesMaxRecordsWith);
    countIfAny("arraySize", port.arraySize);
    flag("allowsSparseNodes", port.allowsSparseNodes);
    flag("coherent", port.coherent);
    describeType(isInput, index);
  };
  json.attributeObject("node", [&] {
    name("launch", node.launch);
    nodeId("id", node.id);
    flag("programEntry", node.isProgramEntry);
    numberIfAny("localRootIndex", node.localRootIndex);
    nodeId("sharesInputOf", node.sharesInputOf);
    if (node.dispatchGrid[0])
      json.attribute("dispatchGrid", llvm::json::Array(node.dispatchGrid));
    if (node.maxDispatchGrid[0])
      json.attribute("maxDispatchGrid", llvm::json::Array(node.maxDispatchGrid));
    countIfAny("maxRecursionDepth", node.maxRecursionDepth);
    if (!node.inputs.empty())
      json.attributeObject("input", [&] { port(node.inputs.front(), true, 0); });
    size_t index = 0;
    objects("outputs", node.outputs, [&](const NodePort &output) { port(output, false, index++); });
  });
}

void ReflectionOutput::rootFlags(RootSignatureNames names, uint32_t flags) {
  json.attributeArray("flags", [&] {
    for (const RootSignatureName &bit : names)
      if (flags & bit.value)
        json.value(llvm::StringRef(bit.name));
  });
}

void ReflectionOutput::rootParameter(const RootParameter &parameter) {
  auto descriptorFields = [&](const auto &descriptor) {
    rootName("kind", descriptorKindNames(), descriptor.kind);
    json.attribute("register", descriptor.shaderRegister);
    json.attribute("space", descriptor.space);
    rootFlags(descriptorFlagNames(), descriptor.flags);
  };
  if (const auto *constants = std::get_if<RootConstants>(&parameter.contents)) {
    json.attribute("kind", "RootConstants");
    json.attribute("register", constants->shaderRegister);
    json.attribute("space", constants->space);
    json.attribute("num32BitConstants", constants->num32BitConstants);
  } else if (const auto *descriptor = std::get_if<RootDescriptor>(&parameter.contents)) {
    descriptorFields(*descriptor);
  } else if (const auto *table = std::get_if<DescriptorTable>(&parameter.contents)) {
    json.attribute("kind", "DescriptorTable");
    objects("ranges", table->ranges, [&](const DescriptorRange &range) {
      descriptorFields(range);
      json.attribute("count", range.numDescriptors == DescriptorRange::Unbounded ? 0 : range.numDescriptors);
      if (range.offset != DescriptorRange::Append)
        json.attribute("offset", range.offset);
    });
  }
  rootName("visibility", visibilityNames(), parameter.visibility);
}

void ReflectionOutput::staticSampler(const StaticSampler &sampler) {
  json.attribute("register", sampler.shaderRegister);
  json.attribute("space", sampler.space);
  rootName("filter", filterNames(), sampler.filter);
  rootName("addressU", addressModeNames(), sampler.addressU);
  rootName("addressV", addressModeNames(), sampler.addressV);
  rootName("addressW", addressModeNames(), sampler.addressW);
  json.attribute("mipLODBias", sampler.mipLodBias);
  json.attribute("maxAnisotropy", sampler.maxAnisotropy);
  rootName("comparisonFunc", comparisonFuncNames(), sampler.comparisonFunc);
  rootName("borderColor", borderColorNames(), sampler.borderColor);
  // JSON has no infinity.
  json.attribute("minLOD", std::clamp(sampler.minLod, -FLT_MAX, FLT_MAX));
  json.attribute("maxLOD", std::clamp(sampler.maxLod, -FLT_MAX, FLT_MAX));
  rootName("visibility", visibilityNames(), sampler.visibility);
}

void ReflectionOutput::subobject(const Subobject &subobject) {
  text("name", subobject.name);
  name("kind", subobject.kind);
  numberIfAny("rootSignature", subobject.rootSignature);
  textIfAny("subobject", subobject.associatedSubobject);
  if (subobject.kind == SubobjectKind::SubobjectToExportsAssociation)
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

void ReflectionOutput::rootSignaturesAndSubobjects(llvm::ArrayRef<RootSignature> rootSignatures,
                                                   llvm::ArrayRef<Subobject> subobjects) {
  objects("rootSignatures", rootSignatures, [&](const RootSignature &root) {
    json.attribute("version", root.version == RootSignatureVersion::V1_0 ? "1.0" : "1.1");
    rootFlags(rootFlagNames(), root.flags);
    objects("parameters", root.parameters, [&](const RootParameter &parameter) { rootParameter(parameter); });
    objects("staticSamplers", root.staticSamplers,
            [&](const StaticSampler &sampler) { staticSampler(sampler); });
  });
  objects("subobjects", subobjects, [&](const Subobject &item) { subobject(item); });
}

} // namespace hlslc::ir
