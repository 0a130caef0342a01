#include "backends/spirv/target.h"

#include "backends/spirv/lower/lowering_table.h"
#include "backends/spirv/lowered_text.h"
#include "backends/spirv/placements.h"
#include "backends/spirv/tools.h"
#include "backends/spirv/write/module_printer.h"

#include <fmt/core.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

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

  std::vector<llvm::StringRef> passNames() const override { return namesOf(loweringTable()); }

  TargetOutputs compile(Module &module, const TargetRequest &request,
                        Diagnostics &diagnostics) const override {
    std::optional<Options> options = parseOptions(request, module.options, diagnostics);
    if (!options)
      return {};
    Compilation compilation(module, *options, diagnostics);
    if (!runLowerings(loweringTable(), compilation, module, diagnostics, request.passes))
      return {};
    if (!request.passes.only.empty())
      return {.listing = loweredText(compilation)};
    std::vector<uint32_t> words = printModule(compilation);
    if (!diagnostics.hasErrors() && !options->toolPasses.empty())
      runToolPasses(compilation, words);
    if (diagnostics.hasErrors())
      return {};

    if (request.validate || compilation.inlineSpirv)
      validate(compilation, words, compilation.inlineSpirv.value_or(SourceLoc{}));
    TargetOutputs outputs;
    outputs.binary.assign(reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t));
    if (request.wantListing && !diagnostics.hasErrors())
      outputs.listing = disassemble(compilation, words);
    if (request.wantPlacements)
      outputs.extras.push_back({PlacementsOutput.str(), placementsJson(compilation)});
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
      .capabilities = {.features = {Feature::ReplacesDxcSpirv, Feature::Printf, Feature::MeshPoints,
                                    Feature::PartialMeshIndices, Feature::BarePayloads,
                                    Feature::ResourcesInExports, Feature::NoLinker, Feature::NoShaderModel,
                                    Feature::ForeignAttributes, Feature::SharedTessellationSettings,
                                    Feature::MatchingByLocation, Feature::NeedsGeometryInput,
                                    Feature::BufferInitializerWarning, Feature::NoInlineCalls,
                                    Feature::DebugCalls, Feature::DebugSteps, Feature::WorkGraphs}}};
};

} // namespace

const Target &target() {
  static const SpirvTarget instance;
  return instance;
}

} // namespace hlslc::spirv
