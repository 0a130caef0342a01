#include "backends/spirv/placements.h"

#include "backends/spirv/lower/stage_variables.h"
#include "backends/spirv/tools.h"
#include "ir/passes/lower/lower.h"
#include "ir/rootsig/reflection_output.h"

#include <llvm/ADT/Sequence.h>

namespace hlslc::spirv {
namespace {

void writeElement(ir::ReflectionOutput &out, const StageVariable &variable) {
  auto literal = [&](spv::Decoration kind) {
    const ir::SpirvAnnotation *found = findAnnotation(variable.global->decorations, kind);
    return found && !found->literals.empty() ? found->literals[0] : 0;
  };
  out.text("semantic", variable.element().semantic);
  out.json.attribute("semanticIndices", llvm::json::Array(variable.element().semanticIndices));
  out.nameIfAny("role", variable.role());
  out.countIfAny("stream", variable.global->interface.stream);
  out.json.attribute("component", literal(spv::DecorationComponent));
  out.json.attributeArray("assignedLocations", [&] {
    for (uint32_t step : llvm::seq(locationCount(variable.type())))
      out.json.value(literal(spv::DecorationLocation) + step);
  });
}

} // namespace

std::string placementsJson(const Compilation &compilation) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  ir::ReflectionOutput out(stream);
  out.json.objectBegin();
  out.json.attribute("requiredFeatures",
                     llvm::json::Array(llvm::map_range(compilation.features.capabilities(), capabilityName)));
  out.json.attribute(
      "requiredExtensions",
      llvm::json::Array(llvm::map_range(compilation.features.extensions(), ir::ReflectionOutput::asUtf8)));
  out.objects("entryPoints", compilation.module.entryPoints, [&](const ir::EntryPoint &entry) {
    out.text("name", entry.name);
    for (ir::Space space : {ir::Space::Input, ir::Space::Output})
      out.json.attributeArray(space == ir::Space::Input ? "inputs" : "outputs", [&] {
        for (auto [owner, global] : compilation.locatedVariables)
          if (owner == &entry && global->space() == space)
            out.json.object([&] { writeElement(out, {global, entry.stage}); });
      });
  });
  out.json.objectEnd();
  return text;
}

} // namespace hlslc::spirv
