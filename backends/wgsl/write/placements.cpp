#include "backends/wgsl/write/placements.h"

#include "backends/api/text/interface.h"
#include "backends/wgsl/textures.h"
#include "ir/rootsig/reflection_output.h"

#include <llvm/ADT/Sequence.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using llvm::json::Object;

/// The member of a GPUBindGroupLayoutEntry that says what is bound.
Object layoutEntry(const Compilation &compilation, const Global &resource) {
  const ResourceAttributes &attributes = resource.attributes();
  const ResourceUse use = compilation.uses.lookup(&resource);
  if (const text::BufferView *view = compilation.views.find(&resource))
    return Object{
        {"buffer", Object{{"type", view->isUniform                           ? "uniform"
                                   : isWritableBuffer(compilation, resource) ? "storage"
                                                                             : "read-only-storage"}}}};
  if (!attributes.hasTexels())
    return Object{{"sampler", Object{{"type", attributes.comparison ? "comparison"
                                              : use.cannotFilter    ? "non-filtering"
                                                                    : "filtering"}}}};
  if (isStorageTexture(resource.attributes()))
    return Object{{"storageTexture", Object{{"access", !use.isWritten ? "read-only"
                                                       : use.isRead   ? "read-write"
                                                                      : "write-only"},
                                            {"format", llvm::StringRef(storageFormatOf(resource)->name)},
                                            {"viewDimension", viewDimension(attributes)}}}};
  const ScalarKind kind = sampledKind(attributes);
  const char *sampleType = use.isDepth      ? "depth"
                           : !isFloat(kind) ? (isSigned(kind) ? "sint" : "uint")
                           : use.isSampled  ? "float"
                                            : "unfilterable-float";
  return Object{{"texture", Object{{"sampleType", sampleType},
                                   {"viewDimension", viewDimension(attributes)},
                                   {"multisampled", attributes.multisampled}}}};
}

/// As GPUFeatureNames.
llvm::json::Array requiredFeatures(const Compilation &compilation) {
  llvm::json::Array features;
  for (llvm::StringRef extension : compilation.extensions) {
    std::string name = extension == "f16" ? "shader-f16" : extension.str();
    std::replace(name.begin(), name.end(), '_', '-');
    features.push_back(name);
  }
  unsigned tier = 0;
  for (const auto &[resource, use] : compilation.uses)
    if (const StorageFormat *format =
            isStorageTexture(resource->attributes()) ? storageFormatOf(*resource) : nullptr)
      tier = std::max<unsigned>(tier, use.isRead && use.isWritten ? *format->readWriteTier : format->tier);
  if (tier != 0)
    features.push_back("texture-formats-tier" + std::to_string(tier));
  return features;
}

void writeResource(ReflectionOutput &out, const Compilation &compilation, const Global &resource) {
  const text::BufferView *view = compilation.views.find(&resource);
  const ResourceUse use = compilation.uses.lookup(&resource);
  out.flag("depth", use.isDepth);
  out.flag("words", view && view->isWords);
  if (use.isTypedBuffer || isStorageTexture(resource.attributes()))
    out.text("imageFormat", resource.resource.imageFormat);
  out.json.attribute("webgpu", layoutEntry(compilation, resource));
}

void writeElement(ReflectionOutput &out, const LocatedElement &located) {
  out.text("semantic", located.element.semantic);
  out.json.attribute("semanticIndices", llvm::json::Array(located.element.semanticIndices));
  out.json.attribute("component", 0);
  out.json.attribute("assignedLocations",
                     llvm::json::Array(llvm::seq(located.first, located.first + located.count)));
}

} // namespace

std::string placementsJson(const Compilation &compilation) {
  std::string json;
  llvm::raw_string_ostream stream(json);
  ReflectionOutput out(stream);
  out.json.objectBegin();
  out.json.attribute("requiredFeatures", requiredFeatures(compilation));
  out.json.attributeArray("resources", [&] {
    for (auto [index, resource] : llvm::enumerate(text::resourcesOf(compilation.module)))
      if (resource->resource.used) {
        out.json.objectBegin();
        out.json.attribute("index", index);
        writeResource(out, compilation, *resource);
        out.json.objectEnd();
      }
  });
  out.objects("entryPoints", compilation.module.entryPoints, [&](const EntryPoint &entry) {
    out.text("name", entry.name);
    out.text("nameInOutput", compilation.entryName);
    for (const bool isInput : {true, false})
      out.json.attributeArray(isInput ? "inputs" : "outputs", [&] {
        for (const LocatedElement &located : compilation.located)
          if (located.isInput == isInput)
            out.json.object([&] { writeElement(out, located); });
      });
  });
  out.json.objectEnd();
  return json;
}

} // namespace hlslc::wgsl
