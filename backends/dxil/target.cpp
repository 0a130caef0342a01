#include "backends/dxil/target.h"

#include "backends/dxil/binary/program.h"
#include "backends/dxil/container_json.h"
#include "backends/dxil/debug/outputs.h"
#include "backends/dxil/edit_container.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/steps.h"
#include "backends/dxil/store_ir.h"
#include "backends/dxil/translate.h"
#include "ir/passes/optimize.h"
#include "ir/text/text.h"

namespace hlslc::dxil {
namespace {

constexpr TargetOption TargetOptions[] = {
    {"pack-prefix-stable", OptionForm::Flag, "", "Pack signatures in declaration order (the default)"},
    {"pack-optimized", OptionForm::Flag, "",
     "Pack signatures tightly; both stages must declare the same one"},
    {"all-resources-bound", OptionForm::Flag, "", "Promise the driver that every resource is bound"},
    {"res-may-alias", OptionForm::Flag, "", "Tell the driver that UAVs and SRVs may alias"},
    {"enable-payload-qualifiers", OptionForm::Flag, "", "Keep ray payload qualifiers in shader model 6.6"},
    {"disable-payload-qualifiers", OptionForm::Flag, "", "Drop ray payload qualifiers"},
    {"validator-version", OptionForm::Separate, "major.minor", "Write the container for this validator"},
    {"Qstrip_reflect", OptionForm::Flag, "", "Leave reflection out of the container"},
    {"Qkeep_reflect_in_dxil", OptionForm::Flag, "",
     "Keep resource names and annotations in the DXIL part too"},
    {"Qstrip_reflect_from_dxil", OptionForm::Flag, "", "Keep them out of the DXIL part (the default)"},
    {"Zs", OptionForm::Flag, "", "Give the PDB the sources and flags, and no code"},
    {"Fd", OptionForm::Separate, "file", "Name the PDB in the container"},
    {"Qembed_debug", OptionForm::Flag, "", "Keep the debug module in the container"},
    {"Qsource_in_debug_module", OptionForm::Flag, "", "Keep the sources in the PDB's debug module"},
    {"Qpdb_in_private", OptionForm::Flag, "", "Keep the PDB in the container's private part"},
    {"Zsb", OptionForm::Flag, "", "Name a PDB by the hash of the code, even without debug information"},
    {"Zss", OptionForm::Flag, "", "Hash the sources too"},
};

constexpr TargetDescription Description = {
    .name = "dxil",
    .summary = "DXIL for Direct3D 12",
    .defaultRuleSet = "dx",
    .options = TargetOptions,
    .capabilities = {.features = {Feature::LongVectors, Feature::ReplacesDxcDxil, Feature::DebugSteps,
                                  Feature::Linking, Feature::NoInlineCalls, Feature::ScalarCallsInShaders,
                                  Feature::WorkGraphs, Feature::HitObjects},
                     .computeGroup = {.maxThreads = 1024, .maxDepth = 64, .maxSharedBytes = 32768},
                     .amplificationGroup = {.maxThreads = 128, .maxSharedBytes = 32768},
                     .meshGroup = {.maxThreads = 128, .maxSharedBytes = 28672},
                     .maxMeshOutputs = 256,
                     .maxGeometryInstances = 32},
    .addressesBuffers = true,
    .containerMagic = "DXBC"};

InterfaceOptions optionsOf(const ir::Module &module, const TargetRequest &request) {
  return {.packsTightly = request.has("pack-optimized"),
          .keepsPayloadQualifiers =
              !request.has("disable-payload-qualifiers") &&
              module.options.shaderModelMinor >= (request.has("enable-payload-qualifiers") ? 6 : 7)};
}

void checkRequest(const Translation &translation, const TargetRequest &request) {
  for (auto [one, other] : {std::pair("pack-optimized", "pack-prefix-stable"),
                            std::pair("Qkeep_reflect_in_dxil", "Qstrip_reflect_from_dxil")})
    if (request.has(one) && request.has(other))
      translation.error({}, llvm::Twine("-") + one + " is the opposite of -" + other + "; give only one");
  if (translation.module.options.native16BitTypes)
    translation.requireShaderModel(2, {}, "-enable-16bit-types");
  if (translation.isLibrary())
    translation.requireShaderModel(3, {}, "a library");
}

Version validatorVersionOf(const Translation &translation, const TargetRequest &request) {
  std::optional<llvm::StringRef> text = request.last("validator-version");
  if (translation.module.options.isForLinking) {
    if (text && *text != "0.0")
      translation.error({}, "no validator takes a lib_6_x; give -validator-version to the link instead");
    return {};
  }
  if (!text)
    return DefaultValidatorVersion;
  auto [major, minor] = text->split('.');
  Version version, least{1, translation.module.options.shaderModelMinor};
  if (major.getAsInteger(10, version.major) || minor.getAsInteger(10, version.minor) || version < least ||
      version > DefaultValidatorVersion)
    translation.error({}, "-validator-version must be from 1." + llvm::Twine(least.minor) + " to 1." +
                              llvm::Twine(DefaultValidatorVersion.minor) + " for this profile, not '" +
                              *text + "'");
  return version;
}

class DxilTarget final : public Target {
public:
  const TargetDescription &description() const override { return Description; }

  std::vector<llvm::StringRef> passNames() const override { return ir::namesOf(steps()); }

  TargetOutputs compile(ir::Module &module, const TargetRequest &request,
                        ir::Diagnostics &diagnostics) const override {
    const Translation translation{module, diagnostics};
    checkRequest(translation, request);
    module.options.resourcesMayAlias |= request.has("res-may-alias");
    if (!request.passes.only.empty()) {
      ir::dropLinkMarks(module);
      ir::runLowerings(steps(), translation, module, diagnostics, request.passes);
      return {.listing = ir::printModule(module, nameOfCall)};
    }
    ShaderInfo info;
    info.kind = ShaderKind(module.options.stage);
    info.shaderModel =
        module.options.isForLinking ? LinkingModel : Version{6, module.options.shaderModelMinor};
    info.validatorVersion = validatorVersionOf(translation, request);
    info.disableOptimizations = module.options.optimizationLevel == 0;
    info.allResourcesBound = request.has("all-resources-bound");
    info.resourcesMayAlias = module.options.resourcesMayAlias;
    Module output;
    output.native16Bit = module.options.native16BitTypes;
    const IrForLinking stored(module, request);
    ir::dropLinkMarks(module);
    if (!translate(translation, request.passes, optionsOf(module, request), output, info))
      return {};

    deriveFromCode(output, info);
    TargetOutputs outputs =
        containerAndPdb(module, request, output, info,
                        {.stripReflection = request.has("Qstrip_reflect") && !request.wantReflection,
                         .keepReflectionInProgram = request.has("Qkeep_reflect_in_dxil")});
    stored.addTo(outputs.binary);
    if (request.wantListing || request.validate) {
      llvm::Expected<std::string> listing = disassemble(outputs.binary);
      if (listing)
        outputs.listing = std::move(*listing);
      else
        translation.error({}, "the container cannot be read back: " + llvm::toString(listing.takeError()));
    }
    if (request.wantPlacements)
      if (std::optional<std::string> json = llvm::expectedToStdOptional(containerJson(outputs.binary)))
        outputs.extras.push_back({PlacementsOutput.str(), std::move(*json)});
    return outputs;
  }

  llvm::Expected<std::string> editContainer(const ContainerRequest &request) const override {
    return dxil::editContainer(request);
  }
};

} // namespace

const Target &target() {
  static const DxilTarget instance;
  return instance;
}

} // namespace hlslc::dxil
