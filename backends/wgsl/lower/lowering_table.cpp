#include "backends/api/text/literals.h"
#include "backends/wgsl/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/optimize.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;
using Family = OpFamily;

template <auto Lower>
constexpr auto Each = text::eachFunction<Compilation, Lower>;

/// WGSL's `discard` should leave a helper, but wgpu's ends the lane.
void deferDiscards(Compilation &compilation) {
  text::deferDiscards(compilation.module, *compilation.entry.function);
}

void switchOnIndices(Compilation &compilation, Function &function) {
  text::takeGradients(compilation.module, function, [&](const Value &sample) {
    return !compilation.uses.lookup(resourceOf(sample.operand(0))).isDepth;
  });
  ir::switchOnIndices(compilation.module, function);
}
void switchesToIfs(Compilation &compilation, Function &function) {
  ir::switchesToIfs(compilation.module, function);
}
void widenLoads(Compilation &compilation, Function &function) {
  ir::widenLoads(compilation.module, function);
}

void lowerBuffers(Compilation &compilation) {
  using enum ScalarKind;
  // A member of half needs the f16 extension, though nothing may read it.
  const EnumSet<ScalarKind> scalars =
      compilation.module.options.native16BitTypes ? EnumSet{I32, U32, F32, F16} : EnumSet{I32, U32, F32};
  const bool checksBounds = compilation.request.last("wgsl-bounds-checks") != "none";
  text::lowerBuffers(compilation, {.scalars = scalars, .limitsRecordIndices = checksBounds}, LengthPattern);
}

void widenScalars(Compilation &compilation) {
  ir::widenScalars(compilation.module, {ScalarKind::I16, ScalarKind::U16});
}

void shapeControlFlow(Compilation &compilation, Function &function) {
  removeDeadCode(compilation.module, function);
  text::LoopLanguage loops = Loops;
  loops.avoidsJumps = compilation.avoidsJumps;
  text::shapeControlFlow(compilation.module, function, loops);
}

void hideConstants(Compilation &compilation, Function &function) {
  // A table that holds an infinity or a NaN has to be filled when the shader starts.
  for (Global *global : compilation.module.globals)
    global->isConstant &= !global->initializer || text::isFiniteConstant(global->initializer);
  text::hideConstants(compilation.module, function, text::ConstantChecks::All);
}

void selectSwizzles(Compilation &compilation, Function &function) {
  text::selectSwizzles(compilation.module, function);
}

constexpr Lowering<Compilation> Table[] = {
    {{.name = "wgsl-check-features", .removesOps = {Op::HeapHandle, Op::DeviceRef}}, checkFeatures},
    {{.name = "wgsl-assign-bindings"}, assignBindings},
    {{.name = "wgsl-survey-resources"}, surveyResources},
    {{.name = "wgsl-defer-discards", .brings = {Form::Calls, Form::Statics}}, deferDiscards},
    {{.name = "wgsl-switch-on-indices"}, Each<switchOnIndices>},
    {{.name = "wgsl-widen-loads", .isOptional = true}, Each<widenLoads>},
    {{.name = "wgsl-lower-interface", .brings = {Form::TargetOps, Form::Statics, Form::Unfinished}},
     lowerInterface},
    {{.name = "wgsl-form-quads"}, formQuads},
    {{.name = "wgsl-lower-typed-buffers"}, lowerTypedBuffers},
    {{.name = "wgsl-lower-buffers",
      .brings = {Form::UnboundedArrays},
      .removesOps = OpSet::of({Family::Buffer})},
     lowerBuffers},
    {{.name = "wgsl-check-bounds"}, Each<checkBounds>},
    {{.name = "wgsl-lower-textures",
      .removesOps = OpSet::of({Family::Sample, Family::Texture, Family::Derivative})},
     Each<lowerTextures>},
    {{.name = "wgsl-switches-to-ifs"}, Each<switchesToIfs>},
    {{.name = "wgsl-lower-waves", .removesOps = OpSet::of({Family::Wave, Family::Quad, Family::Query})},
     Each<lowerWaves>},
    {{.name = "wgsl-lower-atomics", .removesOps = OpSet::of({Family::Atomic})}, lowerAtomics},
    {{.name = "wgsl-lower-stage-ops", .removesOps = {Op::Barrier, Op::Discard}}, Each<lowerStageOps>},
    {{.name = "wgsl-expand-ops", .removesOps = {Op::Mad, Op::InsertDynamic}}, Each<expandOps>},
    {{.name = "wgsl-widen-scalars"}, widenScalars},
    {{.name = "wgsl-lower-arithmetic", .removesOps = OpSet::of({Family::FloatClass, Family::BitScan})},
     Each<lowerArithmetic>},
    {{.name = "wgsl-keep-precise"}, Each<keepPrecise>},
    {{.name = "wgsl-shape-control-flow", .removesOps = {Op::NextIf, Op::BlockRef, Op::RecordRef, Op::RawRef}},
     Each<shapeControlFlow>},
    {{.name = "wgsl-hide-constants"}, Each<hideConstants>},
    {{.name = "wgsl-select-swizzles"}, Each<selectSwizzles>},
    {{.name = "wgsl-check-uniformity"}, checkUniformity},
};

} // namespace

llvm::ArrayRef<Lowering<Compilation>> loweringTable() { return Table; }

} // namespace hlslc::wgsl
