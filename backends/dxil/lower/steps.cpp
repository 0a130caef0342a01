#include "backends/dxil/lower/steps.h"

#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "backends/dxil/lower/rules.h"

namespace hlslc::dxil {
namespace {

using ir::Form;

// clang-format off
constexpr ir::Lowering<const Translation> Steps[] = {
  {{.name = "dxil-refuse-vulkan-code", .removesOps = VulkanOps, .ensures = rules::callsAreWellFormed}, refuseVulkanCode},
  {{.name = "dxil-lower-calls", .brings = {Form::Aggregates, Form::Unfinished},
    .ensures = rules::aggregatesPassByPointer}, lowerCalls},
  {{.name = "dxil-lower-memory", .removes = {Form::Aggregates}, .brings = {Form::Unfolded}, .ensures = rules::memoryIsFlat}, lowerMemory},
  {{.name = "dxil-scalarize", .removesOps = {ir::Op::InsertDynamic},
    .ensures = rules::mathIsScalar}, scalarize},
  {{.name = "dxil-lower-math", .brings = {Form::TargetOps}, .removesOps = ReshapedMathOps, .ensures = rules::mathHasOverloads}, lowerMath},
  {{.name = "dxil-lower-interface", .removesOps = {ir::Op::Interpolate}, .ensures = rules::noStageVariables}, lowerInterface},
  {{.name = "dxil-lower-constant-buffers", .ensures = rules::noConstantBufferReads}, lowerConstantBuffers},
  {{.name = "dxil-lower-atomics", .ensures = rules::noResourceAtomics}, lowerAtomics},
  {{.name = "dxil-lower-raw-buffers", .ensures = rules::noRawBufferAccesses}, lowerRawBuffers},
  {{.name = "dxil-lower-textures", .removesOps = TextureOps}, lowerTextures},
  {{.name = "dxil-track-helper-lanes"}, trackHelperLanes},
  {{.name = "dxil-lower-waves", .removesOps = WaveOps}, lowerWaves},
  {{.name = "dxil-lower-nodes", .brings = {Form::FlatRecords}, .removesOps = NodeOps}, lowerNodes},
  {{.name = "dxil-lower-rays", .removesOps = RayOps}, lowerRays},
  {{.name = "dxil-lower-stage-ops", .removesOps = StageOps}, lowerStageOps},
  {{.name = "dxil-remove-leftovers", .removesOps = ir::OpSet::of({ir::OpFamily::ResourceRef}),
    .ensures = rules::noLeftovers}, removeLeftovers},
  {{.name = "dxil-hoist-invariants", .isOptional = true}, hoistInvariants},
  {{.name = "dxil-simplify", .isOptional = true}, simplify},
  {{.name = "dxil-rotate-loops", .isOptional = true}, rotateLoops},
  {{.name = "dxil-fuse-multiply-adds", .isOptional = true}, fuseMultiplyAdds},
  {{.name = "dxil-narrow-loads", .isOptional = true}, narrowLoads},
  {{.name = "dxil-legalize-operands", .ensures = rules::noRefusedOperands}, legalizeOperands},
  {{.name = "dxil-lower-mesh-payloads", .ensures = rules::noMeshPayloads}, lowerMeshPayloads},
  {{.name = "dxil-check-code"}, checkCode},
  {{.name = "dxil-check-flow"}, checkFlow},
  {{.name = "dxil-funnel-loop-exits"}, funnelLoopExits},
  {{.name = "dxil-guard-breaks"}, guardBreaks},
  {{.name = "dxil-lower-handles", .brings = {Form::CarriedHandles}, .removesOps = {ir::Op::Handle, ir::Op::HeapHandle}}, lowerHandles},
};
// clang-format on

} // namespace

llvm::ArrayRef<ir::Lowering<const Translation>> steps() { return Steps; }

} // namespace hlslc::dxil
