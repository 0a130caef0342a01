#include "driver/options/flag_table.h"

#include "frontend/lex/warning_table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace hlslc::driver {

void FlagValues::refuse(unsigned index, const llvm::Twine &expected) {
  if (problem.empty())
    problem = ("expected " + expected + ", not '" + words[index] + "'").str();
}

uint32_t FlagValues::number(unsigned index) {
  uint32_t value = 0;
  if (!llvm::to_integer(words[index], value, 10))
    refuse(index, "a number from 0 to 4294967295");
  return value;
}

unsigned FlagValues::choice(std::initializer_list<llvm::StringRef> choices, unsigned index) {
  for (auto [position, choice] : llvm::enumerate(choices))
    if (choice.equals_insensitive(words[index]))
      return position;
  refuse(index, "one of " + llvm::join(choices, ", "));
  return 0;
}

namespace {

std::string ruleSetName(FlagValues &values, unsigned index = 0) {
  std::initializer_list<llvm::StringRef> names = {"dx", "relaxed", "std", "scalar", "vk-dx"};
  return names.begin()[values.choice(names, index)].str();
}

void setLayoutDiff(Options &options, FlagValues &values) {
  auto [first, second] = llvm::StringRef(values.text()).split(',');
  std::string names[] = {first.str(), second.str()};
  FlagValues pair(names);
  options.layoutDiff = {ruleSetName(pair, 0), ruleSetName(pair, 1)};
  if (!pair.problem.empty())
    values.refuse(0, "two of dx, relaxed, std, scalar and vk-dx, as in dx,std");
}

void setLanguageVersion(Options &options, FlagValues &values) {
  constexpr unsigned Versions[] = {2016, 2017, 2018, 2021, lex::Hlsl202x};
  options.source.language.version = Versions[values.choice({"2016", "2017", "2018", "2021", "202x"})];
}

void addShift(Options &options, FlagValues &values, ir::ResourceClass resourceClass) {
  ir::BindingShift shift{resourceClass};
  if (!llvm::to_integer(values.text(0), shift.amount, 10) || shift.amount < 0)
    values.refuse(0, "a shift from 0 to 2147483647");
  if (values.text(1) != "all")
    shift.space = values.number(1);
  options.bindings.shifts.push_back(shift);
}

ir::Binding binding(FlagValues &values, unsigned first = 0) {
  return {values.number(first), values.number(first + 1)};
}

void addOverride(Options &options, FlagValues &values) {
  llvm::StringRef name = values.text(0);
  // In the order of ir::ResourceClass.
  size_t letter =
      name.empty() ? llvm::StringRef::npos : llvm::StringRef("tubs").find_insensitive(name.front());
  uint32_t slot = 0;
  if (letter == llvm::StringRef::npos || !llvm::to_integer(name.drop_front(), slot, 10))
    return values.refuse(0, "a register such as t0");
  options.bindings.overrides.push_back(
      {static_cast<ir::ResourceClass>(letter), {slot, values.number(1)}, binding(values, 2)});
}

void setHeaderVariable(Options &options, FlagValues &values) {
  const std::string &name = values.text();
  if (name.empty() || llvm::isDigit(name[0]) ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    values.refuse(0, "a C identifier");
  options.headerVariable = name;
}

void setHelpFormat(Options &options, FlagValues &values) {
  values.choice({"markdown", "man"});
  options.action = Action::Help;
  options.helpFormat = llvm::StringRef(values.text()).lower();
}

/// An unknown name only earns a warning, unless it is as short as a slip for -WX.
void addWarningFlag(Options &options, FlagValues &values) {
  if (values.text().size() <= 3 && !lex::isWarningName(values.text()))
    values.refuse(0, "X, all or a warning's name");
  options.source.warnings.flags.push_back(values.text());
}

void strip(Options &options, ContainerPart part) { options.container.strip.bits |= EnumSet{part}.bits; }

using enum FlagForm;
using enum FlagSection;
using RC = ir::ResourceClass;

// A handler of one statement, with the options as `o` and the values as `v`.
#define DO(...) [](Options &o, FlagValues &v) { __VA_ARGS__; }

// clang-format off
constexpr FlagInfo Flags[] = {
  // The parser acts on the first two before it reads the rest.
  {"target", Separate, "NAME", General, "The target: one of those below, or one from a plugin", nullptr},
  {"load-plugin", Separate, "FILE", General, "Load the targets of a plugin", nullptr},
  {"list-targets", Flag, "", General, "List the targets and their options", DO(o.action = Action::ListTargets)},
  {"T", Attached, "PROFILE", General, "The profile: vs, hs, ds, gs, ps, cs, as, ms or lib, then _6_0 to _6_9; lib_6_x; or rootsig_1_0 or rootsig_1_1", DO(o.profile = v.text())},
  {"link", Flag, "", General, "The inputs are libraries, in several words or with ; between them: make one shader or library of them", nullptr},
  {"validate", Flag, "", General, "Verify the IR after each stage, and run the target's checks on the output", DO(o.request.validate = true)},
  {"verify-ir", Flag, "", General, "Verify the IR after each pass", DO(o.request.passes.verifies = true)},
  {"list-passes", Flag, "", General, "List the shared passes and the targets' lowerings", DO(o.action = Action::ListPasses)},
  {"passes", Separate, "A,B", General, "Run only these passes, and print the IR", DO(for (llvm::StringRef name : llvm::split(v.text(), ',')) o.request.passes.only.push_back(name.str()))},
  {"help ? h", Flag, "", General, "Print this list", DO(o.action = Action::Help)},
  {"help-as", Separate, "FORMAT", General, "Print this list as markdown or man", setHelpFormat},
  {"version", Flag, "", General, "Print the version", DO(o.action = Action::Version)},

  {"E", Attached, "NAME", Source, "The entry point (default: main), or the macro of a rootsig profile", DO(o.source.language.entryPoint = v.text())},
  {"D", Attached, "NAME[=VALUE]", Source, "Define a macro", DO(o.source.defines.push_back(v.text()))},
  {"I", Attached, "DIR", Source, "Search a folder for includes", DO(o.source.includeDirectories.push_back(v.text()))},
  {"HV", Separate, "VERSION", Source, "The language version: 2016, 2017, 2018, 2021 (the default) or 202x", setLanguageVersion},
  {"enable-16bit-types", Flag, "", Source, "Make half and the min16 types 16 bits wide (shader model 6.2)", DO(o.source.language.native16BitTypes = true)},
  {"Zpr", Flag, "", Source, "Store matrices row-major by default", DO(o.source.language.rowMajorByDefault = true)},
  {"Zpc", Flag, "", Source, "Store matrices column-major by default (the default)", nullptr},
  {"Ges", Flag, "", Source, "Strict mode", DO(o.source.language.strict = true)},
  {"Gec", Flag, "", Source, "Accept Direct3D 9 semantics and writable globals (implies -HV 2016)", DO(o.source.language.backwardCompatible = true)},
  {"enable-payload-qualifiers", Flag, "", Source, "Honour payload access qualifiers (the default from lib_6_7)", DO(o.payloadQualifiers = true)},
  {"disable-payload-qualifiers", Flag, "", Source, "Ignore payload access qualifiers", DO(o.payloadQualifiers = false)},
  {"exports", Separate, "LIST", Source, "What a library exports: name[,name...][=function], separated by ;", DO(o.source.language.exports.push_back(v.text()))},
  {"export-shaders-only", Flag, "", Source, "Export only the shaders of a library", DO(o.lowering.exportShadersOnly = true)},
  {"default-linkage", Separate, "KIND", Source, "Whether a library's plain functions are internal or external", DO(o.source.language.isExternalByDefault = v.choice({"internal", "external"}) != 0)},
  {"rootsig-define", Separate, "MACRO", Source, "Take the root signature from a macro", DO(o.rootSignatureMacro = v.text())},
  {"force-rootsig-ver", Attached, "PROFILE", Source, "The root signature version: rootsig_1_0 or rootsig_1_1 (the default)", DO(o.source.language.rootSignatureMinor = v.choice({"rootsig_1_0", "rootsig_1_1"}))},
  {"ignore-line-directives", Flag, "", Source, "Ignore #line", DO(o.source.ignoreLineDirectives = true)},
  {"flegacy-macro-expansion", Flag, "", Source, "Expand a macro's arguments before ## joins them, as FXC does",
   DO(o.source.expandsPastedArguments = true)},

  {"Od O0", Flag, "", Code, "Optimise only as far as legal code needs", DO(o.module.optimizationLevel = 0)},
  {"O1", Flag, "", Code, "Optimise", DO(o.module.optimizationLevel = 1)},
  {"O2", Flag, "", Code, "Optimise", DO(o.module.optimizationLevel = 2)},
  {"O3", Flag, "", Code, "Optimise (the default)", DO(o.module.optimizationLevel = 3)},
  {"Gis", Flag, "", Code, "Treat every floating-point operation as precise", DO(o.module.ieeeStrict = true)},
  {"res-may-alias", Flag, "", Code, "Assume that a write to a UAV may change what an SRV reads", DO(o.module.resourcesMayAlias = true)},
  {"Gfa", Flag, "", Code, "Flatten branches that have no attribute", DO(o.lowering.defaultBranchHint = ir::ControlHint::Flatten)},
  {"Gfp", Flag, "", Code, "Keep branches that have no attribute", DO(o.lowering.defaultBranchHint = ir::ControlHint::Branch)},
  {"precise-output", Separate, "SEMANTIC", Code, "Make an output precise", DO(o.lowering.preciseOutputs.push_back(v.text()))},
  {"denorm", Attached, "MODE", Code, "32-bit denormals: any, preserve or ftz (shader model 6.2)", DO(o.module.denormals = static_cast<ir::DenormalMode>(v.choice({"any", "preserve", "ftz"})))},
  {"Zi", Flag, "", Code, "Write debug information, where the target has any", DO(o.module.debugInfo = true)},
  {"Zs", Flag, "", Code, "The same, but a DXIL shader's PDB holds only the sources and the flags", DO(o.module.debugInfo = true)},

  {"Fd", Attached, "FILE", Debugging, "Write the PDB. In a FILE that ends in a slash, the shader hash names it", DO(o.paths.debugFile = v.text())},
  {"Qembed_debug", Flag, "", Debugging, "Keep debug information and sources in the container (the default without -Fd)", nullptr},
  {"Qsource_in_debug_module", Flag, "", Debugging, "Put the PDB's sources in its module, where older tools look", nullptr},
  {"Qpdb_in_private", Flag, "", Debugging, "Store the PDB as the container's private data", nullptr},
  {"Zsb", Flag, "", Debugging, "Make the shader hash from the code alone (the default)", nullptr},
  {"Zss", Flag, "", Debugging, "Make it from the sources and the flags too", nullptr},
  {"recompile", Flag, "", Debugging, "The input is a PDB, or a container with debug information: compile its sources again", nullptr},

  {"layout", Separate, "RULES", Layout, "Lay buffers out by the rules dx, relaxed, std, scalar or vk-dx, on any target", DO(o.ruleSet = ruleSetName(v))},
  {"fvk-use-dx-layout", Flag, "", Layout, "-layout=vk-dx, for targets with descriptor sets", DO(o.descriptorSetRuleSet = "dx")},
  {"fvk-use-gl-layout", Flag, "", Layout, "-layout=std, for targets with descriptor sets", DO(o.descriptorSetRuleSet = "std")},
  {"fvk-use-scalar-layout", Flag, "", Layout, "-layout=scalar, for targets with descriptor sets", DO(o.descriptorSetRuleSet = "scalar")},
  {"fspv-use-legacy-buffer-matrix-order", Flag, "", Layout, "Load<T> and Store<T> take matrices row by row, for targets with descriptor sets", DO(o.lowering.rowMajorRawMatrices = true)},

  {"auto-binding-space", Separate, "SPACE", Bindings, "The space or set of resources that name none; in a library, also bind them", DO(o.bindings.autoBindingSpace = v.number())},
  {"flegacy-resource-reservation", Flag, "", Bindings, "Keep the registers of unused resources free", DO(o.bindings.legacyReservation = true)},
  {"fvk-b-shift", Separate, "SHIFT SPACE", Bindings, "Add to the Vulkan bindings of the b registers of a space, or of all", DO(addShift(o, v, RC::CBV))},
  {"fvk-t-shift", Separate, "SHIFT SPACE", Bindings, "The same for t registers", DO(addShift(o, v, RC::SRV))},
  {"fvk-s-shift", Separate, "SHIFT SPACE", Bindings, "The same for s registers", DO(addShift(o, v, RC::Sampler))},
  {"fvk-u-shift", Separate, "SHIFT SPACE", Bindings, "The same for u registers", DO(addShift(o, v, RC::UAV))},
  {"fvk-auto-shift-bindings", Flag, "", Bindings, "Shift resources that have no register too", DO(o.bindings.autoShift = true)},
  {"fvk-bind-register vkbr", Separate, "REGISTER SPACE BINDING SET", Bindings, "Give one register a Vulkan binding", addOverride},
  {"fvk-bind-globals", Separate, "BINDING SET", Bindings, "The Vulkan binding of $Globals", DO(o.bindings.globals = binding(v))},
  {"fvk-bind-resource-heap", Separate, "BINDING SET", Bindings, "The Vulkan binding of ResourceDescriptorHeap", DO(o.bindings.resourceHeap = binding(v))},
  {"fvk-bind-sampler-heap", Separate, "BINDING SET", Bindings, "The Vulkan binding of SamplerDescriptorHeap", DO(o.bindings.samplerHeap = binding(v))},
  {"fvk-bind-counter-heap", Separate, "BINDING SET", Bindings, "The Vulkan binding of the heap's counters", DO(o.bindings.counterHeap = binding(v))},
  {"fspv-flatten-resource-arrays", Flag, "", Bindings, "Give each element of a resource array its own Vulkan binding", DO(o.bindings.flattenArrays = true)},

  {"Fo", Attached, "FILE", Outputs, "Write the compiled object. Any FILE here may be - for standard output", DO(o.paths.object = v.text())},
  {"Fc", Attached, "FILE", Outputs, "Write the disassembly, which is printed if no output is named", DO(o.paths.listing = v.text())},
  {"Fh", Attached, "FILE", Outputs, "Write the object as an array in a C header, after its listing", DO(o.paths.header = v.text())},
  {"Vn", Attached, "NAME", Outputs, "The name of that array (default: g_ and the entry point)", setHeaderVariable},
  {"P", Flag, "", Outputs, "Only preprocess, to the -Fi or -Fo file, or else to INPUT.i", DO(o.action = Action::Preprocess)},
  {"Fi", Attached, "FILE", Outputs, "Where -P writes", DO(o.paths.preprocessed = v.text())},
  {"emit-ir", Flag, "", Outputs, "Write the optimised IR in place of the object. A .hir file is an input too", DO(o.action = Action::EmitIr)},
  {"emit-unoptimized-ir fcgl", Flag, "", Outputs, "Write the IR as the front end made it", DO(o.action = Action::EmitUnoptimizedIr)},
  {"encoding", Separate, "NAME", Outputs, "Of text: utf8, or in the dxcompiler library wide", DO(o.wantsWideText = v.choice({"utf8", "wide", sizeof(wchar_t) == 2 ? "utf16" : "utf32"}) != 0)},
  {"ftime-trace", Flag, "", Outputs, "Print where the time went, as Chrome trace events", DO(o.paths.timeTrace = "-")},
  {"ftime-trace", Equals, "FILE", Outputs, "Write that trace to a file", DO(o.paths.timeTrace = v.text())},

  {"layout-report", Flag, "", LayoutTools, "Print each buffer as a table and as a picture of its rows", DO(o.layoutReport = true)},
  {"layout-diff", Separate, "A,B", LayoutTools, "Print the members that move between two rule sets, and fail if any does", setLayoutDiff},
  {"layout-header", Separate, "FILE", LayoutTools, "Write C++ structs that match the buffers", DO(o.paths.layoutHeader = v.text())},
  {"reflect-json", Separate, "FILE", LayoutTools, "Write resources, bindings, layouts and interfaces as JSON; the input may be a container", DO(o.paths.reflectionJson = v.text())},

  {"dumpbin", Flag, "", Containers, "The input is a container: describe and disassemble it, or edit it to -Fo", DO(o.action = Action::DumpBinary)},
  {"restore", Flag, "", Containers, "Write the input's module, with all that was stripped from it put back", DO(o.action = Action::Restore)},
  {"assemble", Flag, "", Containers, "Make a container from the input module, or from its listing", DO(o.action = Action::Assemble)},
  {"setrootsignature", Attached, "FILE", Containers, "Attach the root signature of another container", DO(o.container.setRootSignature = v.text())},
  {"verifyrootsignature", Attached, "FILE", Containers, "Check the shader against the root signature of another container", DO(o.container.verifyRootSignature = v.text())},
  {"extractrootsignature", Flag, "", Containers, "Write only the root signature to -Fo", DO(o.container.extractRootSignature = true)},
  {"add-root-parameter", Separate, "TEXT", Containers, "Append a parameter to the root signature", DO(o.container.addedRootParameters.push_back(v.text()))},
  {"setprivate", Attached, "FILE", Containers, "Store the bytes of a file as private data", DO(o.container.setPrivateData = v.text())},
  {"getprivate", Attached, "FILE", Containers, "Write the private data", DO(o.paths.privateData = v.text())},
  {"Frs", Attached, "FILE", Containers, "Write the root signature", DO(o.paths.rootSignature = v.text())},
  {"Fre", Attached, "FILE", Containers, "Write the reflection part", DO(o.paths.reflection = v.text())},
  {"Fsh", Attached, "FILE", Containers, "Write the shader hash", DO(o.paths.hash = v.text())},
  {"Qstrip_rootsignature", Flag, "", Containers, "Leave out the root signature", DO(strip(o, ContainerPart::RootSignature))},
  {"Qstrip_reflect", Flag, "", Containers, "Leave out the reflection part", DO(strip(o, ContainerPart::Reflection))},
  {"Qstrip_debug", Flag, "", Containers, "Leave out debug parts", DO(strip(o, ContainerPart::Debug))},
  {"Qstrip_priv", Flag, "", Containers, "Leave out private data", DO(strip(o, ContainerPart::Private))},

  {"WX", Flag, "", Messages, "Treat warnings as errors", DO(o.source.warnings.asErrors = true)},
  {"Wall all-warnings", Flag, "", Messages, "Give every warning, and let -WX act on those that DXC lacks", DO(o.source.warnings.flags.emplace_back("all"), o.source.language.checksUnusedIncludes = true)},
  {"W", Prefix, "NAME", Messages, "Turn a warning on; also -Wno-NAME, -Werror=NAME and -Wno-error=NAME", addWarningFlag},
  {"no-warnings w", Flag, "", Messages, "Give no warnings", DO(o.source.warnings.silent = true)},
  {"ferror-limit", Equals, "N", Messages, "Stop after N errors (default: 20; 0 for no limit)", DO(o.source.warnings.errorLimit = v.number())},
  {"fdiagnostics-show-option", Flag, "", Messages, "End a warning with its name (the default)", DO(o.style.showsNames = true)},
  {"fno-diagnostics-show-option", Flag, "", Messages, "Leave the name out", DO(o.style.showsNames = false)},
  {"fdiagnostics-format", Equals, "STYLE", Messages, "Write messages in the style clang (the default) or msvc, or as a sarif log", DO(o.style.format = lex::MessageFormat(v.choice({"clang", "msvc", "sarif"})))},
  {"fdiagnostics-color fcolor-diagnostics", Flag, "", Messages, "Colour messages (the default on a terminal, unless NO_COLOR is set)", DO(o.wantsColor = true)},
  {"fno-diagnostics-color fno-color-diagnostics", Flag, "", Messages, "Do not", DO(o.wantsColor = false)},
  {"fsyntax-only", Flag, "", Messages, "Check the source, and write nothing. It needs no profile or entry point", DO(o.action = Action::CheckOnly)},
  {"Fe", Attached, "FILE", Messages, "Write the messages to a file too", DO(o.paths.messages = v.text())},
  {"Vi H", Flag, "", Messages, "List the included files", DO(o.showIncludes = true)},

  {"M", Flag, "", Builds, "Only list the files that the input depends on, as a Make rule", DO(o.action = Action::ListDependencies)},
  {"MD", Flag, "", Builds, "Write that rule and compile, in one run", DO(o.writeDependencies = true)},
  {"MF", Attached, "FILE", Builds, "Where the rule goes (default: beside the output, ending in .d)", DO(o.paths.dependencies = v.text())},
  {"MT", Attached, "NAME", Builds, "The rule's target (default: the output)", DO(o.dependencyTarget = v.text())},
  {"list-outputs", Separate, "FILE", Builds, "Write the paths of the run's other output files, one on each line", DO(o.paths.outputList = v.text())},
  {"batch", Separate, "FILE", Builds, "Run each line of FILE as a command line, in one process", DO(o.action = Action::Batch, o.batchFile = v.text())},
  {"lsp", Flag, "", Builds, "Be a language server on standard input and output; with -batch, that file gives the flags", DO(o.action = Action::Batch)},
  {"batch-state", Separate, "FILE", Builds, "Where -batch notes which jobs are up to date (default: its file, with .state added)", DO(o.batchStateFile = v.text())},
  {"rebuild", Flag, "", Builds, "Run every job of -batch, up to date or not", DO(o.rebuildsBatch = true)},
  {"permutation", Equals, "MACRO=VALUE", Builds, "As in a job of -batch: {MACRO} stands for VALUE, and outputs without that get .MACRO_VALUE in their names", DO(if (!llvm::StringRef(v.text()).contains('=')) v.refuse(0, "MACRO=VALUE"))},
  {"j", Attached, "N", Builds, "Threads for -batch (default: one for each core)", DO(o.jobs = v.number())},

  {"nologo verbose v Qunused-arguments Cc Ni No Lx", Flag, "", Compatibility, "Change only how DXC prints", nullptr},
  {"Vd", Flag, "", Compatibility, "Skips DXC's validator; hlslc signs every container", nullptr},
  {"ffinite-math-only fno-finite-math-only", Flag, "", Compatibility, "Math is fast unless it is precise, and isnan and isinf work either way", nullptr},
  {"enable-lifetime-markers disable-lifetime-markers force-zero-store-lifetimes fnew-inlining-behavior fdisable-loc-tracking", Flag, "", Compatibility, "Tune DXC's optimiser, and change no result", nullptr},
  {"opt-disable opt-enable", Separate, "NAME", Compatibility, "Switch one of DXC's optimisations", nullptr},
  {"opt-select", Separate, "NAME VARIANT", Compatibility, "Chooses a variant of one", nullptr},
  {"no-legacy-cbuf-layout not_use_legacy_cbuf_load", Flag, "", Compatibility, "DXC ignores these too", nullptr},
  {"ftime-trace-granularity", Equals, "N", Compatibility, "The trace has every step, however short", nullptr},
};
// clang-format on

} // namespace

llvm::ArrayRef<FlagInfo> flagTable() { return Flags; }

llvm::StringRef unsupportedFlags() {
  return "ast-dump binding-table-define external fspv-print-all ftime-report "
         "ignore-semdef import-binding-table metal Odump "
         "override-semdef Po print-after print-after-all print-before print-before-all "
         "verify";
}

llvm::StringRef sectionTitle(FlagSection section) {
  switch (section) {
  case General: return "General";
  case Source: return "Source";
  case Code: return "Code generation";
  case Debugging: return "DXIL's debug information";
  case Layout: return "Buffer layout";
  case Bindings: return "Bindings";
  case Outputs: return "Outputs";
  case LayoutTools: return "Layout tools";
  case Containers: return "Containers";
  case Messages: return "Messages";
  case Builds: return "Build systems";
  case Compatibility: return "Accepted for DXC's sake, with no effect";
  }
  llvm_unreachable("not a section");
}

} // namespace hlslc::driver
