#include "backends/spirv/lower/lowering_table.h"

#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/lower/rules.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"
#include "ir/passes/optimize.h"

namespace hlslc::spirv {
namespace {

using namespace ir;
using Family = OpFamily;

template <void (*Lower)(Compilation &, EntryPoint &)>
void eachEntry(Compilation &compilation) {
  for (EntryPoint &entry : compilation.module.entryPoints)
    Lower(compilation, entry);
}

template <void (*Lower)(Compilation &, StagedFunction)>
void eachFunction(Compilation &compilation) {
  for (StagedFunction staged : compilation.stagedFunctions())
    Lower(compilation, staged);
}

void removeDead(Compilation &compilation, StagedFunction staged) {
  removeDeadCode(compilation.module, staged.function);
}

void splitInterleavedVariables(Compilation &compilation, EntryPoint &entry) {
  ir::splitInterleavedVariables(compilation.module, entry);
}

void switchOnIndices(Compilation &compilation, StagedFunction staged) {
  if (compilation.options.flattenResourceArrays)
    ir::switchOnIndices(compilation.module, staged.function);
}

void switchesToIfs(Compilation &compilation, StagedFunction staged) {
  ir::switchesToIfs(compilation.module, staged.function);
}

void widenLoads(Compilation &compilation, StagedFunction staged) {
  ir::widenLoads(compilation.module, staged.function);
}

void structurize(Compilation &compilation, StagedFunction staged) {
  ir::structurize(compilation.module, staged.function,
                  {.loopsSeeThroughSwitches = true, .maxSwitchCases = MaxSwitchCases});
}

void storeInMemory(Compilation &compilation, StagedFunction staged) {
  storeVariables(compilation.module, staged.function);
}

constexpr Lowering<Compilation> Table[] = {
    {{.name = "spirv-store-variables"}, eachFunction<storeInMemory>},
    {{.name = "spirv-declare-inline-spirv"}, declareInlineSpirv},
    {{.name = "spirv-check-linkage"}, checkLinkage},
    {{.name = "spirv-add-execution-modes"}, eachEntry<addExecutionModes>},
    {{.name = "spirv-split-interleaved-variables"}, eachEntry<splitInterleavedVariables>},
    {{.name = "spirv-split-matrix-inputs"}, eachEntry<splitMatrixInputs>},
    {{.name = "spirv-form-quads", .brings = {Form::TargetInterface}}, eachEntry<formQuads>},
    {{.name = "spirv-lower-interface", .brings = {Form::TargetOps}, .ensures = readsNoVertex},
     eachEntry<lowerInterface>},
    {{.name = "spirv-lower-nv-payloads"}, eachEntry<lowerNvPayloads>},
    {{.name = "spirv-retype-shared-floats"}, retypeSharedFloats},
    {{.name = "spirv-switch-on-indices"}, eachFunction<switchOnIndices>},
    {{.name = "spirv-check-handles", .ensures = marksNoFixedIndex}, eachFunction<checkHandles>},
    {{.name = "spirv-move-payloads", .isOptional = true}, eachFunction<movePayloads>},
    {{.name = "spirv-lower-nodes", .brings = {Form::FlatRecords}, .removesOps = {Op::NodeRecursionLeft}},
     lowerNodes},
    {{.name = "spirv-lower-rays",

      .removesOps = OpSet::of({Family::Dispatch, Family::Ray, Family::RayQuery}) - OpSet{Op::RayQueryCreate}},
     eachFunction<lowerRays>},
    {{.name = "spirv-lower-stage-ops",
      .brings = {Form::Calls},
      .removesOps = OpSet::of({Family::Barrier, Family::Pixel, Family::Primitive}) | OpSet{Op::ReadClock}},
     eachFunction<lowerStageOps>},
    {{.name = "spirv-place-interlock"}, eachFunction<placeInterlock>},
    {{.name = "spirv-switches-to-ifs", .ensures = isNoWaveOpInSwitch}, eachFunction<switchesToIfs>},
    {{.name = "spirv-lower-waves", .removesOps = OpSet::of({Family::Wave, Family::Quad})},
     eachFunction<lowerWaves>},
    {{.name = "spirv-lower-textures",
      .removesOps =
          OpSet::of({Family::Sample, Family::Texture, Family::Residency, Family::Derivative, Family::Query})},
     eachFunction<lowerTextures>},
    {{.name = "spirv-lower-buffers",
      .brings = {Form::UnboundedArrays},
      .removesOps = OpSet::of({Family::Buffer}),
      .ensures = accessesBuffersThroughViews},
     eachFunction<lowerBuffers>},
    {{.name = "spirv-lower-atomics", .removesOps = OpSet::of({Family::Atomic})}, eachFunction<lowerAtomics>},
    {{.name = "spirv-join-hull-phases"}, eachEntry<joinHullPhases>},
    {{.name = "spirv-merge-builtins"}, eachFunction<mergeBuiltins>},
    {{.name = "spirv-expand-ops", .ensures = hasInstruction}, eachFunction<expandOps>},
    {{.name = "spirv-lower-arithmetic",
      .removesOps = {Op::HalfToFloat, Op::FloatToHalf, Op::MakeDouble, Op::Saturate, Op::Sign}},
     eachFunction<lowerArithmetic>},
    {{.name = "spirv-join-halves", .isOptional = true}, eachFunction<joinHalves>},
    {{.name = "spirv-splat-conditions"}, eachFunction<splatConditions>},
    {{.name = "spirv-remove-dead-code",
      .removesOps = {Op::BlockRef, Op::RecordRef, Op::RawRef, Op::DeviceRef}},
     eachFunction<removeDead>},
    {{.name = "spirv-widen-loads", .isOptional = true}, eachFunction<widenLoads>},
    {{.name = "spirv-qualify-accesses"}, qualifyAccesses},
    {{.name = "spirv-structurize", .ensures = jumpsOneLevel}, eachFunction<structurize>},
    {{.name = "spirv-select-composites", .isOptional = true}, eachFunction<selectComposites>},
    {{.name = "spirv-select-instructions", .removesOps = ComputingOps | OpSet::of({Family::Composite})},
     eachFunction<selectInstructions>},
    {{.name = "spirv-skip-sign-casts", .isOptional = true, .brings = {Form::SignedIndices}},
     eachFunction<skipSignCasts>},
    {{.name = "spirv-remove-skipped-code", .isOptional = true}, eachFunction<removeDead>},
    {{.name = "spirv-assign-descriptors"}, assignDescriptors},
};

} // namespace

llvm::ArrayRef<Lowering<Compilation>> loweringTable() { return Table; }

} // namespace hlslc::spirv
