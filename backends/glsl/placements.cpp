#include "backends/glsl/placements.h"

#include "backends/api/text/interface.h"
#include "ir/rootsig/reflection_output.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

void writeResource(ReflectionOutput &out, const Compilation &compilation, const Global &resource) {
  if (!resource.resource.binding)
    out.json.attribute("binding", nullptr);
  out.nameIfAny("bindingKind", bindingKindOf(resource));
  out.textIfAny("glslName", compilation.uses.lookup(&resource).declaredName);
  if (bindingKindOf(resource) == BindingKind::Image)
    out.textIfAny("imageFormat", resource.resource.imageFormat);
  out.flag("depth", llvm::any_of(compilation.combinedSamplers, [&](const CombinedSampler &combined) {
             return combined.texture == &resource && combined.isShadow();
           }));
}

void writeCombinedSampler(ReflectionOutput &out, const Compilation &compilation,
                          const CombinedSampler &combined) {
  auto indexOf = [&](const Global *resource) {
    return llvm::find(compilation.resources, resource) - compilation.resources.begin();
  };
  out.text("name", combined.declaredName);
  out.json.attribute("binding", combined.variable->resource.binding->slot);
  out.json.attribute("count", combined.variable->descriptorCount());
  out.json.attribute("texture", indexOf(combined.texture));
  out.text("textureName", combined.texture->name);
  if (combined.sampler) {
    out.json.attribute("sampler", indexOf(combined.sampler));
    out.text("samplerName", combined.sampler->name);
  }
  out.countIfAny("samplerElement", combined.samplerElement);
  out.flag("comparison", combined.isShadow());
}

void writeElement(ReflectionOutput &out, const Global &source, uint32_t location) {
  const SignatureElement &element = source.interface.elements.front();
  out.text("semantic", element.semantic);
  out.json.attribute("semanticIndices", llvm::json::Array(element.semanticIndices));
  out.nameIfAny("role", source.interface.role);
  out.countIfAny("stream", source.interface.stream);
  out.json.attribute("component", element.component.value_or(0));
  out.json.attributeArray("assignedLocations", [&] {
    for (uint32_t step = 0; step < text::locationCount(source); ++step)
      out.json.value(location + step);
  });
}

} // namespace

std::vector<ChosenBinding> chosenBindings(const Compilation &compilation) {
  std::vector<ChosenBinding> chosen;
  for (auto [index, resource] : llvm::enumerate(compilation.resources))
    for (bool isCounter : {false, true})
      if (const auto &binding = isCounter ? resource->resource.counterBinding : resource->resource.binding)
        chosen.push_back({static_cast<uint32_t>(index), *binding, isCounter});
  return chosen;
}

std::string placementsJson(const Compilation &compilation) {
  std::string json;
  llvm::raw_string_ostream stream(json);
  ReflectionOutput out(stream);
  out.json.objectBegin();
  out.json.attribute("requiredExtensions", llvm::json::Array(compilation.extensions));
  size_t index = 0;
  out.objects("resources", compilation.resources, [&](const Global *resource) {
    out.json.attribute("index", index++);
    writeResource(out, compilation, *resource);
  });
  out.objects("combinedSamplers", compilation.combinedSamplers,
              [&](const CombinedSampler &combined) { writeCombinedSampler(out, compilation, combined); });
  out.objects("entryPoints", compilation.module.entryPoints, [&](const EntryPoint &entry) {
    out.text("name", entry.name);
    out.text("nameInOutput", "main");
    for (Space space : {Space::Input, Space::Output})
      out.json.attributeArray(space == Space::Input ? "inputs" : "outputs", [&] {
        for (auto [source, location] : compilation.locations)
          if (source->space() == space)
            out.json.object([&] { writeElement(out, *source, location); });
      });
  });
  out.json.objectEnd();
  return json;
}

} // namespace hlslc::glsl
