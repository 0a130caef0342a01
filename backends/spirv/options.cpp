#include "backends/spirv/options.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::spirv {
namespace {

constexpr Environment Environments[] = {
    {"vulkan1.0", Version::V1_0, true},         {"vulkan1.1", Version::V1_3, true},
    {"vulkan1.1spirv1.4", Version::V1_4, true}, {"vulkan1.2", Version::V1_5, true},
    {"vulkan1.3", Version::V1_6, true},         {"universal1.5", Version::V1_5, false},
};

using enum OptionForm;
constexpr TargetOption OptionTable[] = {
    {"fspv-target-env", Joined, "env",
     "The Vulkan version to write for: from vulkan1.0, the default, to vulkan1.3; or universal1.5"},
    {"spirv", Flag, "", "The same as -target spirv", OptionRole::SelectsTarget},
    {"fspv-extension", Joined, "name",
     "Allow this extension, and none that is not named; KHR names all of its kind"},
    {"fspv-entrypoint-name", Joined, "name", "Name the entry point differently in the module"},
    {"fspv-debug", Joined, "kind",
     "Write debug information: file, source, line, tool, or with variables vulkan or vulkan-with-source",
     OptionRole::DebugInfo},
    {"Oconfig", Joined, "flags",
     "Run these passes of spirv-opt on the result, given with commas between them"},
    {"fspv-reflect", Flag, "", "Record semantics, HLSL resource types and counters as decorations"},
    {"fspv-max-id", Separate, "n", "The highest id that the module may use"},
    {"fspv-preserve-bindings", Flag, "", "Keep unused resources"},
    {"fspv-preserve-interface", Flag, "", "Keep unused stage inputs"},
    {"fspv-flatten-resource-arrays", Flag, "", "Give each element of a resource array a binding of its own"},
    {"fspv-enable-maximal-reconvergence", Flag, "",
     "Ask the driver to keep lanes together as control flow joins"},
    {"fspv-use-vulkan-memory-model", Flag, "", "State coherence at each access; needs vulkanMemoryModel"},
    {"fspv-use-unknown-image-format", Flag, "", "Make Unknown the default format of storage images"},
    {"fspv-use-emulated-heap", Flag, "", "Make descriptor heaps of descriptor arrays (the default)"},
    {"fspv-use-descriptor-heap", Flag, "", "Use SPV_EXT_descriptor_heap (not supported)"},
    {"fspv-reduce-load-size", Flag, "", "Load only the members that are used (always done)"},
    {"fspv-fix-func-call-arguments", Flag, "", "Pass only whole variables to functions (always done)"},
    {"fvk-use-dx-layout", Flag, "", "Lay buffers out as Direct3D does; needs scalarBlockLayout"},
    {"fvk-use-scalar-layout", Flag, "", "Lay buffers out by the scalar rules; needs scalarBlockLayout"},
    {"fvk-invert-y", Flag, "", "Negate SV_Position.y in vertex, domain, geometry and mesh shaders"},
    {"fvk-use-dx-position-w", Flag, "", "Give pixel shaders Direct3D's SV_Position.w, not its reciprocal"},
    {"fvk-support-nonzero-base-instance", Flag, "", "Subtract the first instance from SV_InstanceID"},
    {"fvk-support-nonzero-base-vertex", Flag, "", "Subtract the first vertex from SV_VertexID"},
    {"fvk-stage-io-order", Joined, "order", "Assign locations in decl (the default) or alpha order"},
    {"pack-optimized", Flag, "", "Let stage inputs and outputs share locations"},
};

constexpr std::pair<llvm::StringLiteral, bool Options::*> Switches[] = {
    {"fspv-reflect", &Options::reflect},
    {"fspv-preserve-bindings", &Options::preserveBindings},
    {"fspv-preserve-interface", &Options::preserveInterface},
    {"fspv-flatten-resource-arrays", &Options::flattenResourceArrays},
    {"fspv-enable-maximal-reconvergence", &Options::maximalReconvergence},
    {"fspv-use-vulkan-memory-model", &Options::vulkanMemoryModel},
    {"fspv-use-unknown-image-format", &Options::unknownImageFormat},
    {"fvk-use-dx-layout", &Options::scalarBlockLayout},
    {"fvk-use-scalar-layout", &Options::scalarBlockLayout},
    {"fvk-invert-y", &Options::invertY},
    {"fvk-use-dx-position-w", &Options::dxPositionW},
    {"fvk-support-nonzero-base-instance", &Options::nonzeroBaseInstance},
    {"fvk-support-nonzero-base-vertex", &Options::nonzeroBaseVertex},
    {"pack-optimized", &Options::packLocations},
};

/// What -fspv-extension may name. A misspelt one would silently change which instructions are used.
constexpr llvm::StringLiteral KnownExtensions[] = {"KHR",
                                                   "SPV_AMDX_shader_enqueue",
                                                   "SPV_AMD_shader_early_and_late_fragment_tests",
                                                   "SPV_EXT_demote_to_helper_invocation",
                                                   "SPV_EXT_descriptor_heap",
                                                   "SPV_EXT_descriptor_indexing",
                                                   "SPV_EXT_fragment_fully_covered",
                                                   "SPV_EXT_fragment_invocation_density",
                                                   "SPV_EXT_fragment_shader_interlock",
                                                   "SPV_EXT_mesh_shader",
                                                   "SPV_EXT_shader_image_int64",
                                                   "SPV_EXT_shader_stencil_export",
                                                   "SPV_EXT_shader_viewport_index_layer",
                                                   "SPV_GOOGLE_hlsl_functionality1",
                                                   "SPV_GOOGLE_user_type",
                                                   "SPV_KHR_16bit_storage",
                                                   "SPV_KHR_compute_shader_derivatives",
                                                   "SPV_KHR_device_group",
                                                   "SPV_KHR_float_controls",
                                                   "SPV_KHR_fragment_shader_barycentric",
                                                   "SPV_KHR_fragment_shading_rate",
                                                   "SPV_KHR_maximal_reconvergence",
                                                   "SPV_KHR_multiview",
                                                   "SPV_KHR_non_semantic_info",
                                                   "SPV_KHR_physical_storage_buffer",
                                                   "SPV_KHR_post_depth_coverage",
                                                   "SPV_KHR_quad_control",
                                                   "SPV_KHR_ray_query",
                                                   "SPV_KHR_ray_tracing",
                                                   "SPV_KHR_shader_clock",
                                                   "SPV_KHR_shader_draw_parameters",
                                                   "SPV_KHR_untyped_pointers",
                                                   "SPV_KHR_vulkan_memory_model",
                                                   "SPV_NV_compute_shader_derivatives",
                                                   "SPV_NV_mesh_shader",
                                                   "SPV_NV_ray_tracing",
                                                   "SPV_NV_shader_subgroup_partitioned",
                                                   "SPV_NV_viewport_array2"};

/// Returns whether `kind` is one.
bool addDebugKind(Options &options, llvm::StringRef kind, ir::Diagnostics &diagnostics) {
  if (kind == "tool")
    return options.debugTool = true;
  const bool hasVariables =
      llvm::is_contained({"vulkan", "vulkan-with-source", "rich", "rich-with-source"}, kind);
  if (kind != "file" && kind != "source" && kind != "line" && !hasVariables)
    return false;
  if (kind.starts_with("rich"))
    diagnostics.remark(
        {}, fmt::format("-fspv-debug={} writes NonSemantic.Shader.DebugInfo.100, which Vulkan takes, "
                        "and not OpenCL.DebugInfo.100",
                        kind.str()));
  options.debugVariables |= hasVariables;
  options.debugFile = true;
  options.debugSource |= kind.ends_with("source") || kind == "line";
  options.debugLines |= kind == "line" || hasVariables;
  return true;
}

/// Returns what the value should have been, or null if it is right.
const char *applyValue(Options &options, llvm::StringRef name, llvm::StringRef value,
                       ir::Diagnostics &diagnostics) {
  if (name == "fspv-extension") {
    options.extensions.push_back(value.str());
    return llvm::is_contained(KnownExtensions, value) ? nullptr
                                                      : "KHR, or an extension that hlslc or DXC can use";
  }
  if (name == "fspv-entrypoint-name") {
    options.entryPointName = value;
    return value.empty() ? "a name" : nullptr;
  }
  if (name == "Oconfig") {
    for (llvm::StringRef flag : llvm::split(value, ','))
      options.toolPasses.push_back(flag.str());
    return value.empty() ? "flags of spirv-opt" : nullptr;
  }
  if (name == "fspv-max-id")
    return value.getAsInteger(0, options.maxId) && value.getAsInteger(16, options.maxId) ? "a number"
                                                                                         : nullptr;
  if (name == "fspv-debug")
    return addDebugKind(options, value, diagnostics)
               ? nullptr
               : "file, source, line, tool, vulkan or vulkan-with-source";
  if (name == "fvk-stage-io-order") {
    options.alphabeticalLocations = value == "alpha";
    return value == "alpha" || value == "decl" ? nullptr : "decl or alpha";
  }
  return nullptr;
}

} // namespace

llvm::StringRef environmentWith(Version version) {
  return llvm::find_if(Environments, [&](const Environment &known) { return known.version >= version; })
      ->name;
}

llvm::ArrayRef<TargetOption> optionTable() { return OptionTable; }

const Environment *findEnvironment(const TargetRequest &request) {
  llvm::StringRef name = request.last("fspv-target-env").value_or("vulkan1.0");
  const auto *found =
      llvm::find_if(Environments, [&](const Environment &known) { return known.name == name; });
  return found == std::end(Environments) ? nullptr : found;
}

std::optional<Options> parseOptions(const TargetRequest &request, const ir::ModuleOptions &moduleOptions,
                                    ir::Diagnostics &diagnostics) {
  unsigned errorsBefore = diagnostics.errorCount();
  Options options;
  options.environment = findEnvironment(request);
  if (!options.environment)
    diagnostics.error(
        {}, fmt::format(
                "-fspv-target-env has no choice called '{}'; use one of {}",
                request.last("fspv-target-env")->str(),
                llvm::join(llvm::map_range(Environments, [](const Environment &known) { return known.name; }),
                           ", ")));
  for (const auto &[name, value] : request.options) {
    for (auto [flag, field] : Switches)
      options.*field |= flag == name;
    if (const char *expected = applyValue(options, name, value, diagnostics))
      diagnostics.error({}, fmt::format("invalid value '{}' for -{}; expected {}", value, name, expected));
  }
  if (moduleOptions.debugInfo && !request.has("fspv-debug"))
    options.debugFile = options.debugSource = options.debugLines = options.debugTool = true;
  if (request.has("fspv-use-descriptor-heap"))
    diagnostics.error({},
                      "-fspv-use-descriptor-heap is not supported; without it, heaps are descriptor arrays");
  if (diagnostics.errorCount() != errorsBefore)
    return std::nullopt;
  return options;
}

} // namespace hlslc::spirv
