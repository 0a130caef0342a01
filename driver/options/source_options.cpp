// The rules between flags, and what they mean together for the front end.
#include "driver/options/command_line.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::driver {

namespace {

using llvm::createStringError;

constexpr unsigned NewestModelMinor = 9;

struct Profile {
  llvm::StringRef prefix;
  ir::Stage stage;
  unsigned oldestMinor;
};

constexpr Profile Profiles[] = {
    {"vs", ir::Stage::Vertex, 0},        {"hs", ir::Stage::Hull, 0},  {"ds", ir::Stage::Domain, 0},
    {"gs", ir::Stage::Geometry, 0},      {"ps", ir::Stage::Pixel, 0}, {"cs", ir::Stage::Compute, 0},
    {"as", ir::Stage::Amplification, 5}, {"ms", ir::Stage::Mesh, 5},  {"lib", ir::Stage::Library, 1},
};

/// lib_6_x has all that any shader model has, and the link says which one the result is for.
llvm::Error readLinkingProfile(Options &options) {
  constexpr unsigned MinorInMacro = 15;
  if (const TargetDescription &target = options.target->description(); !target.has(Feature::Linking))
    return createStringError(target.fault("has no linker, which the profile 'lib_6_x' is for"));
  lex::LanguageOptions &language = options.source.language;
  language.profile = options.module.stage = ir::Stage::Library;
  language.modelMinor = MinorInMacro;
  language.isExternalByDefault = language.isExternalByDefault.value_or(true);
  options.module.shaderModelMinor = NewestModelMinor;
  options.module.isForLinking = true;
  return llvm::Error::success();
}

llvm::Error readProfile(Options &options) {
  lex::LanguageOptions &language = options.source.language;
  llvm::StringRef name = options.profile;
  if (name == "rootsig_1_0" || name == "rootsig_1_1") {
    language.profile.reset();
    language.rootSignatureMinor = name.back() - '0';
    return llvm::Error::success();
  }
  if (name == "lib_6_x")
    return readLinkingProfile(options);

  auto [prefix, model] = name.split('_');
  auto [majorText, minorText] = model.split('_');
  const Profile *profile =
      llvm::find_if(Profiles, [&](const Profile &known) { return known.prefix == prefix; });
  unsigned major = 0;
  unsigned minor = 0;
  if (profile == std::end(Profiles) || !llvm::to_integer(majorText, major, 10) ||
      !llvm::to_integer(minorText, minor, 10) || major < 4 || major > 6 || (major < 6 && minor > 1))
    return createStringError("invalid profile '" + name +
                             "'; expected vs, hs, ds, gs, ps, cs, as, ms or lib and a "
                             "shader model from 6.0 to 6.9, as in ps_6_0");
  if (major < 6) {
    options.remarks.push_back("promoting the profile '" + name.str() + "' to shader model 6.0");
    minor = 0;
  }
  if (minor > NewestModelMinor)
    return createStringError("shader model 6.%u is not supported; the newest is 6.%u", minor,
                             NewestModelMinor);
  if (minor < profile->oldestMinor)
    return createStringError("invalid profile '" + name + "'; the oldest is " + prefix + "_6_" +
                             llvm::Twine(profile->oldestMinor));

  language.profile = profile->stage;
  language.modelMinor = options.module.shaderModelMinor = minor;
  options.module.stage = profile->stage;
  return llvm::Error::success();
}

llvm::Error checkDebugFlags(const Options &options) {
  constexpr std::pair<llvm::StringRef, llvm::StringRef> Exclusive[] = {{"Zi", "Zs"},
                                                                       {"Zss", "Zsb"},
                                                                       {"Zs", "Qsource_in_debug_module"},
                                                                       {"Qpdb_in_private", "setprivate"},
                                                                       {"Qpdb_in_private", "Qstrip_priv"}};
  for (auto [first, second] : Exclusive)
    if (options.has(first) && options.has(second))
      return createStringError("-" + first + " and -" + second + " cannot be used together");
  if (options.has("Qembed_debug") && !options.has("Zi"))
    return createStringError("-Qembed_debug needs -Zi");
  if (options.has("Zss") && !options.module.debugInfo)
    return createStringError("-Zss needs -Zi or -Zs");
  return llvm::Error::success();
}

llvm::Error checkCombinations(const Options &options) {
  constexpr std::pair<llvm::StringRef, llvm::StringRef> Exclusive[] = {
      {"Zpr", "Zpc"},
      {"Gfa", "Gfp"},
      {"fvk-use-dx-layout", "fvk-use-gl-layout"},
      {"fvk-use-dx-layout", "fvk-use-scalar-layout"},
      {"fvk-use-gl-layout", "fvk-use-scalar-layout"},
  };
  for (auto [first, second] : Exclusive)
    if (options.has(first) && options.has(second))
      return createStringError("-" + first + " and -" + second + " cannot be used together");

  const lex::LanguageOptions &language = options.source.language;
  if (language.target->hasDescriptorSets() && !options.ruleSet.empty() &&
      !options.descriptorSetRuleSet.empty() && requestedRuleSet(options) != options.descriptorSetRuleSet)
    return createStringError("-layout=" + options.ruleSet + " contradicts the -fvk-use-*-layout flag");
  if (language.backwardCompatible && language.version > 2016)
    return createStringError("-Gec needs -HV 2016");
  if (language.native16BitTypes && (!language.modelAtLeast(6, 2) || language.version < 2018))
    return createStringError("-enable-16bit-types needs shader model 6.2 and -HV 2018, or later ones");
  if (options.has("denorm") && !language.modelAtLeast(6, 2))
    return createStringError("-denorm needs shader model 6.2 or later");
  if (options.payloadQualifiers.value_or(false) && !language.modelAtLeast(6, 6))
    return createStringError("-enable-payload-qualifiers needs lib_6_6 or later");
  for (llvm::StringRef flag : {"exports", "default-linkage"})
    if (options.has(flag) && !language.isLibrary())
      return createStringError("-" + flag + " needs a library profile");
  return options.targetHasOption(DebugFileOutput) ? checkDebugFlags(options) : llvm::Error::success();
}

} // namespace

llvm::StringRef requestedRuleSet(const Options &options) {
  // A module names the rules of its buffers, and those are Direct3D's.
  if (options.ruleSet == "vk-dx")
    return "dx";
  return options.ruleSet.empty() && options.target->description().hasDescriptorSets()
             ? options.descriptorSetRuleSet
             : options.ruleSet;
}

llvm::Error completeForSource(Options &options) {
  const TargetDescription &target = options.target->description();
  lex::LanguageOptions &language = options.source.language;
  if (!options.profile.empty()) {
    if (llvm::Error error = readProfile(options))
      return error;
    if (language.isLibrary())
      language.entryPoint.clear();
    else if (language.entryPoint.empty())
      language.entryPoint = "main";
  } else if (options.action == Action::Preprocess || options.action == Action::ListDependencies ||
             (options.lowering.entryIsOptional && language.entryPoint.empty())) {
    language.profile = ir::Stage::Compute;
    language.modelMinor = options.module.shaderModelMinor = NewestModelMinor;
  } else {
    return createStringError("no profile is given; name one with -T, as in -T ps_6_0");
  }

  if (language.backwardCompatible && !options.has("HV"))
    language.version = 2016;
  language.target = &target;
  language.payloadQualifiers = options.payloadQualifiers.value_or(language.modelAtLeast(6, 7));
  options.lowering.rowMajorRawMatrices &= target.hasDescriptorSets();
  std::vector<std::string> macros = options.target->macros(options.request);
  options.source.defines.insert(options.source.defines.begin(), macros.begin(), macros.end());

  ir::ModuleOptions &module = options.module;
  module.native16BitTypes = language.native16BitTypes;
  module.target = target.name;
  module.ruleSet = requestedRuleSet(options).empty() ? target.defaultRuleSet : requestedRuleSet(options);
  options.lowering.keepsDxcLayouts = options.ruleSet != "dx" && requestedRuleSet(options) == "dx";
  language.readsVulkanLayout =
      module.ruleSet != "dx" || options.lowering.keepsDxcLayouts || !options.layoutDiff.empty();
  for (const GivenFlag &flag : options.given)
    if (flag.isForBackEnd)
      llvm::append_range(module.targetOptions, flag.words);
  return checkCombinations(options);
}

} // namespace hlslc::driver
