#include "backends/api/plugin_structs.h"

namespace hlslc {
namespace {

// The C constants are the values of the C++ enumerators.
template <class Enum>
constexpr bool is(Enum value, int constant) {
  return static_cast<int>(value) == constant;
}
static_assert(is(ir::Severity::Note, HLSLC_NOTE) && is(OptionForm::Separate, HLSLC_OPTION_SEPARATE) &&
              is(OptionRole::DebugInfo, HLSLC_ROLE_DEBUG_INFO) &&
              is(ir::BindingPolicy::DescriptorSets, HLSLC_BINDINGS_DESCRIPTOR_SETS) &&
              is(ir::Stage::Compute, HLSLC_STAGE_COMPUTE) &&
              is(ir::Stage::Amplification, HLSLC_STAGE_AMPLIFICATION) &&
              is(ir::ScalarKind::F16, HLSLC_SCALAR_F16) && is(ir::ScalarKind::MinF16, HLSLC_SCALAR_MIN_F16) &&
              is(Feature::ChoosesBindings, HLSLC_FEATURE_CHOOSES_BINDINGS) &&
              is(Feature::LongVectors, HLSLC_FEATURE_LONG_VECTORS) &&
              is(Feature::ReplacesDxcSpirv, HLSLC_FEATURE_REPLACES_DXC_SPIRV) &&
              is(Feature::HitObjects, HLSLC_FEATURE_HIT_OBJECTS) && is(ir::Stage::Node, HLSLC_STAGE_NODE) &&
              is(Feature::ScalarCallsInShaders, HLSLC_FEATURE_SCALAR_CALLS_IN_SHADERS) &&
              is(ContainerStep::Reflect, HLSLC_STEP_REFLECT) &&
              is(ContainerStep::ReadIr, HLSLC_STEP_READ_IR) &&
              is(ContainerPart::Sources, HLSLC_PART_SOURCES));

/// Shows each field that has the same meaning on both sides to `pair`.
template <class Pair>
void pairFields(Capabilities &ours, hlslc_plugin_capabilities &c, Pair pair) {
  pair(ours.stages.bits, c.stages);
  pair(ours.scalars.bits, c.scalars);
  pair(ours.features.bits, c.features);
  pair(ours.maxVectorWidth, c.max_vector_width);
  pair(ours.computeGroup.maxThreads, c.max_compute_threads);
  pair(ours.computeGroup.maxDepth, c.max_compute_depth);
  pair(ours.computeGroup.maxSharedBytes, c.max_compute_shared_bytes);
  pair(ours.amplificationGroup.maxThreads, c.max_amplification_threads);
  pair(ours.amplificationGroup.maxDepth, c.max_amplification_depth);
  pair(ours.amplificationGroup.maxSharedBytes, c.max_amplification_shared_bytes);
  pair(ours.meshGroup.maxThreads, c.max_mesh_threads);
  pair(ours.meshGroup.maxDepth, c.max_mesh_depth);
  pair(ours.meshGroup.maxSharedBytes, c.max_mesh_shared_bytes);
  pair(ours.maxMeshOutputs, c.max_mesh_outputs);
  pair(ours.maxGeometryInstances, c.max_geometry_instances);
}

} // namespace

hlslc_plugin_capabilities exportCapabilities(Capabilities capabilities) {
  hlslc_plugin_capabilities result{sizeof result};
  pairFields(capabilities, result, [](auto from, auto &to) { to = from; });
  return result;
}

Capabilities importCapabilities(hlslc_plugin_capabilities capabilities) {
  Capabilities result;
  pairFields(result, capabilities, [](auto &to, auto from) { to = from != 0 ? from : to; });
  return result;
}

} // namespace hlslc
