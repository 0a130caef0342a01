#include "backends/spirv/target.h"

#include "backends/spirv/lower/buffer_views.h"
#include "backends/spirv/lower/inline_spirv.h"
#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/tools.h"
#include "backends/spirv/write/module_printer.h"
#include "ir/passes/optimize.h"

#include <fmt/core.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

void lowerFunction(Context &context, BufferViews &views, Unit unit) {
  Module &module = context.module;
  if (context.options.flattenResourceArrays)
    switchOnResourceIndices(module, unit.function);
  lowerRaysAndTasks(context, unit);
  lowerStageOps(context, unit);
  placeInterlock(context, unit);
  lowerWaves(context, unit);
  lowerTextures(context, unit);
  lowerBuffers(context, views, unit);
  lowerArithmetic(context, unit);
  removeDeadCode(module, unit.function);
  widenLoads(module, unit.function);
  structurize(module, unit.function);
  selectComposites(module, unit.function);
  selectInstructions(context, unit.function);
  removeDeadCode(module, unit.function);
}

void lowerModule(Context &context, BufferViews &views) {
  Module &module = context.module;
  std::vector<EntryPoint *> owners(module.functionCount());
  for (EntryPoint &entry : module.entryPoints) {
    addExecutionModes(context, entry);
    splitInterleavedVariables(module, entry);
    splitMatrixInputs(module, entry);
    lowerInterface(context, entry);
    lowerNvPayloads(context, entry);
    for (const Function *function : {entry.function, entry.patchConstantFunction})
      if (function)
        owners[function->id] = &entry;
  }
  retypeSharedFloats(context);
  // A copy, as lowerings may add functions that need none themselves.
  for (Function *function : std::vector(module.functions))
    if (!function->isExternal)
      lowerFunction(context, views, {*function, owners[function->id]});
  for (EntryPoint &entry : module.entryPoints)
    joinHullPhases(context, entry);
}

class SpirvTarget final : public Target {
public:
  const TargetDescription &description() const override { return self; }

  std::vector<std::string> macros(const TargetRequest &request) const override {
    std::vector<std::string> result{"__spirv__"};
    if (const Environment *environment = findEnvironment(request)) {
      auto version = static_cast<uint32_t>(environment->version);
      result.push_back(fmt::format("__SPIRV_MAJOR_VERSION__={}", version >> 16));
      result.push_back(fmt::format("__SPIRV_MINOR_VERSION__={}", version >> 8 & 0xFF));
    }
    return result;
  }

  TargetOutputs compile(Module &module, const TargetRequest &request,
                        Diagnostics &diagnostics) const override {
    std::optional<Options> options = parseOptions(request, module.options, diagnostics);
    if (!options)
      return {};
    Context context(module, *options, diagnostics);
    std::optional<SourceLoc> inlineSpirv = declareInlineSpirv(context);
    if (options->vulkanMemoryModel)
      context.features.require(spv::CapabilityVulkanMemoryModel, {});
    BufferViews views(context);
    lowerModule(context, views);
    if (diagnostics.hasErrors())
      return {};
    std::vector<uint32_t> words = printModule(context, views);
    if (diagnostics.hasErrors())
      return {};

    if (request.validate || inlineSpirv)
      validate(context, words, inlineSpirv.value_or(SourceLoc{}));
    TargetOutputs outputs;
    outputs.binary.assign(reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t));
    if (request.wantListing && !diagnostics.hasErrors())
      outputs.listing = disassemble(context, words);
    return outputs;
  }

private:
  TargetDescription self{
      .name = "spirv",
      .summary = "SPIR-V for Vulkan 1.0 to 1.3",
      .defaultRuleSet = "relaxed",
      .bindingPolicy = BindingPolicy::DescriptorSets,
      .vulkanFeatures = true,
      .options = optionTable(),
      .keepsUnrollHints = true,
      // Vulkan's limits are the device's, so none is known here.
      .capabilities = {.features = {Feature::Printf, Feature::MeshPoints, Feature::PartialMeshIndices,
                                    Feature::BarePayloads, Feature::ResourcesInExports, Feature::NoLinker,
                                    Feature::NoShaderModel, Feature::ForeignAttributes,
                                    Feature::SharedTessellationSettings, Feature::MatchingByLocation,
                                    Feature::NeedsGeometryInput, Feature::BufferInitializerWarning}}};
};

} // namespace

const Target &target() {
  static const SpirvTarget instance;
  return instance;
}

} // namespace hlslc::spirv
