#include "backends/glsl/target.h"

#include "backends/glsl/lower/lowering_table.h"
#include "backends/glsl/placements.h"
#include "backends/glsl/write/module_writer.h"

namespace hlslc::glsl {
namespace {

using namespace ir;

class GlslTarget final : public Target {
public:
  const TargetDescription &description() const override { return self; }

  std::vector<std::string> macros(const TargetRequest &request) const override {
    const Version version = findVersion(request).value_or(Version());
    std::vector<std::string> result{"__glsl__=" + std::to_string(version.number)};
    if (version.isEs)
      result.emplace_back("__essl__");
    return result;
  }

  std::vector<llvm::StringRef> passNames() const override { return namesOf(loweringTable()); }

  TargetOutputs compile(Module &module, const TargetRequest &request,
                        Diagnostics &diagnostics) const override {
    const std::optional<Options> options = parseOptions(request, diagnostics);
    if (!options || module.entryPoints.empty())
      return {};
    Compilation compilation(module, self, diagnostics, request, *options);
    if (!runLowerings(loweringTable(), compilation, module, diagnostics, request.passes))
      return {};
    if (!request.passes.only.empty())
      return {.listing = loweredText(compilation)};
    TargetOutputs outputs{.binary = writeModule(compilation), .bindings = chosenBindings(compilation)};
    if (request.wantListing)
      outputs.listing = outputs.binary;
    if (request.wantPlacements)
      outputs.extras.push_back({PlacementsOutput.str(), placementsJson(compilation)});
    return outputs;
  }

private:
  TargetDescription self{
      .name = "glsl",
      .summary = "GLSL for OpenGL 4.5 and OpenGL ES 3",
      .defaultRuleSet = "dx",
      .bindingPolicy = BindingPolicy::DescriptorSets,
      .vulkanFeatures = true,
      .options = optionTable(),
      .keepsUnrollHints = true,
      // The limits are those that OpenGL 4.5 promises.
      .capabilities = {.stages = {Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Pixel,
                                  Stage::Compute},
                       .features = {Feature::NoShaderModel, Feature::ForeignAttributes,
                                    Feature::SharedTessellationSettings, Feature::MatchingByLocation,
                                    Feature::NeedsGeometryInput, Feature::ChoosesBindings, Feature::AllCalls,
                                    Feature::SourceNames},
                       .maxVectorWidth = 4,
                       .computeGroup = {.maxThreads = 1024, .maxDepth = 64, .maxSharedBytes = 32768},
                       .maxGeometryInstances = 32}};
};

} // namespace

const Target &target() {
  static const GlslTarget instance;
  return instance;
}

} // namespace hlslc::glsl
