#include "backends/wgsl/target.h"

#include "backends/api/text/interface.h"
#include "backends/wgsl/lower/lowerings.h"
#include "backends/wgsl/write/module_writer.h"
#include "backends/wgsl/write/placements.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"
#include "ir/text/text.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::wgsl {
namespace {

using namespace ir;
using enum OptionForm;

constexpr TargetOption Options[] = {
    text::ImageFormatOption,
    text::LocationOrderOption,
    {"wgsl-depth-texture", Separate, "NAME",
     "Declare a texture as a depth texture, though this shader compares nothing with it"},
    {"wgsl-bounds-checks", Joined, "which",
     "The accesses to check against a resource's size: none, writes or all (the default)"},
    {"fvk-invert-y", Flag, "",
     "Negate SV_Position.y in vertex shaders, for those that were written for Vulkan"},
    {"fvk-use-dx-position-w", Flag, "", "Give pixel shaders Direct3D's SV_Position.w, not its reciprocal"},
    {"fvk-support-nonzero-base-instance", Flag, "", "Refuse SV_InstanceID, as WGSL cannot count it from 0"},
    {"fvk-support-nonzero-base-vertex", Flag, "", "Refuse SV_VertexID, as WGSL cannot count it from 0"},
};

TargetOutputs outputsOf(Compilation &compilation) {
  const TargetRequest &request = compilation.request;
  if (!request.passes.only.empty())
    return {.listing = compilation.loweredText() + declarationsText(compilation)};
  TargetOutputs outputs{.binary = writeModule(compilation), .bindings = compilation.chosenBindings};
  if (request.wantListing)
    outputs.listing = outputs.binary;
  if (request.wantPlacements && !compilation.diagnostics.hasErrors())
    outputs.extras.push_back({PlacementsOutput.str(), placementsJson(compilation)});
  return outputs;
}

/// Returns false if the code would be too large.
bool inlineAllCalls(Module &module, const TargetRequest &request) {
  Diagnostics repeated;
  keepingResourcesUsed(module,
                       [&] { optimize(module, repeated, request.passes, {.keepsUnrollHints = true}); });
  return !repeated.hasErrors();
}

/// What may show WGSL that all threads reach a barrier. Each includes those before it, and reads worse.
enum class Remedy : uint8_t {
  AvoidJumps,  ///< See text::LoopLanguage.
  InlineCalls, ///< Every static varies, and so does all of a struct, or of what a call gives, if a part does.
  SplitVectors, ///< So does all of a vector.
};

/// Returns false if there is nothing new to try.
bool applyRemedy(Module &module, const TargetRequest &request, Remedy remedy) {
  if (remedy == Remedy::AvoidJumps)
    return true;
  const bool hasCalls = module.keepsFunctions;
  if (hasCalls && !inlineAllCalls(module, request))
    return false;
  if (remedy == Remedy::InlineCalls)
    return hasCalls;
  Function &entry = *module.entryPoints.front().function;
  scalarize(module, entry);
  simplify(module, entry, [](Op) { return false; });
  return true;
}

class WgslTarget final : public Target {
public:
  const TargetDescription &description() const override { return self; }
  std::vector<std::string> macros(const TargetRequest &) const override { return {"__wgsl__"}; }
  std::vector<llvm::StringRef> passNames() const override { return namesOf(loweringTable()); }

  TargetOutputs compile(Module &module, const TargetRequest &request,
                        Diagnostics &diagnostics) const override {
    if (module.entryPoints.size() != 1) {
      diagnostics.error({}, self.fault("takes a module with one entry point"));
      return {};
    }
    // Lowering changes the module, and a barrier may need it written another way.
    const bool mayRetry = module.mayHave({Op::Barrier}) && request.passes.only.empty();
    const std::string original = mayRetry ? printModule(module) : "";
    Attempt attempt = translate(module, request, false);
    for (const Remedy remedy : {Remedy::AvoidJumps, Remedy::InlineCalls, Remedy::SplitVectors}) {
      if (!mayRetry || !attempt.hasUnprovenBarrier)
        break;
      if (Module copy; !parseModule(original, copy) && applyRemedy(copy, request, remedy))
        attempt = translate(copy, request, true);
    }
    for (const Diagnostic &diagnostic : attempt.diagnostics.all())
      diagnostics.report(diagnostic);
    return std::move(attempt.outputs);
  }

private:
  struct Attempt {
    TargetOutputs outputs;
    Diagnostics diagnostics;
    bool hasUnprovenBarrier = false;
  };

  Attempt translate(Module &module, const TargetRequest &request, bool avoidsJumps) const {
    Attempt attempt;
    Compilation compilation(module, self, request, attempt.diagnostics);
    compilation.avoidsJumps = avoidsJumps;
    if (runLowerings(loweringTable(), compilation, module, attempt.diagnostics, request.passes))
      attempt.outputs = outputsOf(compilation);
    attempt.hasUnprovenBarrier = compilation.hasUnprovenBarrier;
    return attempt;
  }

  TargetDescription self{
      .name = "wgsl",
      .summary = "WGSL for WebGPU",
      .defaultRuleSet = "dx",
      .bindingPolicy = BindingPolicy::DescriptorSets,
      .vulkanFeatures = true,
      .options = Options,
      .keepsUnrollHints = true,
      .capabilities = {
          .stages = {Stage::Vertex, Stage::Pixel, Stage::Compute},
          .scalars = EnumSet<ScalarKind>::all().without({ScalarKind::I64, ScalarKind::U64, ScalarKind::F64}),
          .features = {Feature::ChoosesBindings, Feature::Printf, Feature::NoLinker, Feature::NoShaderModel,
                       Feature::ForeignAttributes, Feature::MatchingByLocation, Feature::AllCalls,
                       Feature::SourceNames},
          .maxVectorWidth = 4,
          // A device may allow less.
          .computeGroup = {.maxThreads = 1024, .maxDepth = 64, .maxSharedBytes = 32768}}};
};

} // namespace

const Target &target() {
  static const WgslTarget instance;
  return instance;
}

} // namespace hlslc::wgsl
