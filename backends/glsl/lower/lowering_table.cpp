#include "backends/glsl/lower/lowering_table.h"

#include "backends/api/text/lowerings.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/optimize.h"

namespace hlslc::glsl {
namespace {

using namespace ir;
using Family = OpFamily;

template <auto Lower>
constexpr auto EachFunction = text::eachFunction<Compilation, Lower>;

void switchesToIfs(Compilation &compilation, Function &function) {
  ir::switchesToIfs(compilation.module, function,
                    [](const Construct &choice) { return bitWidth(choice.operand(0)->type->scalar) == 64; });
}

void widenLoads(Compilation &compilation, Function &function) {
  ir::widenLoads(compilation.module, function);
}

void lowerBuffers(Compilation &compilation) {
  using enum ScalarKind;
  EnumSet<ScalarKind> scalars{I32, U32, F32, I64, U64, F64};
  if (compilation.version.isEs)
    scalars = {I32, U32, F32};
  text::lowerBuffers(compilation,
                     {.scalars = scalars, .widensUniformStrides = true, .limitsRecordIndices = true},
                     "uint({0}.length())");
}

void shapeControlFlow(Compilation &compilation, Function &function) {
  removeDeadCode(compilation.module, function);
  text::shapeControlFlow(compilation.module, function);
}

void hideConstants(Compilation &compilation, Function &function) {
  text::hideConstants(compilation.module, function, text::ConstantChecks::Indices);
}

void selectSwizzles(Compilation &compilation, Function &function) {
  text::selectSwizzles(compilation.module, function);
}

constexpr Lowering<Compilation> Table[] = {
    {{.name = "glsl-check-module"}, checkModule},
    {{.name = "glsl-add-settings"}, addSettings},
    {{.name = "glsl-lower-interface", .brings = {Form::TargetOps, Form::TargetInterface}}, lowerInterface},
    {{.name = "glsl-lower-discards",
      .brings = {Form::Calls, Form::Statics},
      .removesOps = {Op::Discard, Op::IsHelperLane}},
     lowerDiscards},
    {{.name = "glsl-switch-on-indices"}, EachFunction<switchOnIndices>},
    {{.name = "glsl-lower-stage-ops",
      .removesOps = OpSet::of({Family::Barrier, Family::Pixel, Family::Primitive, Family::Derivative})},
     EachFunction<lowerStageOps>},
    {{.name = "glsl-wrap-entry"}, wrapEntry},
    {{.name = "glsl-widen-loads", .isOptional = true}, EachFunction<widenLoads>},
    {{.name = "glsl-switches-to-ifs"}, EachFunction<switchesToIfs>},
    {{.name = "glsl-lower-waves", .removesOps = OpSet::of({Family::Wave, Family::Quad, Family::Query})},
     EachFunction<lowerWaves>},
    {{.name = "glsl-lower-textures", .removesOps = OpSet::of({Family::Sample, Family::Texture})},
     lowerTextures},
    {{.name = "glsl-lower-buffers",
      .brings = {Form::UnboundedArrays},
      .removesOps = OpSet::of({Family::Buffer})},
     lowerBuffers},
    {{.name = "glsl-lower-atomics", .removesOps = OpSet::of({Family::Atomic})}, EachFunction<lowerAtomics>},
    {{.name = "glsl-expand-ops"}, EachFunction<expandOps>},
    {{.name = "glsl-widen-scalars"}, widenScalars},
    {{.name = "glsl-lower-arithmetic",
      .removesOps =
          OpSet::of({Family::BitScan}) | OpSet{Op::HalfToFloat, Op::FloatToHalf, Op::MakeDouble, Op::Sign}},
     EachFunction<lowerArithmetic>},
    {{.name = "glsl-shape-control-flow"}, EachFunction<shapeControlFlow>},
    {{.name = "glsl-hide-constants"}, EachFunction<hideConstants>},
    {{.name = "glsl-select-swizzles"}, EachFunction<selectSwizzles>},
    {{.name = "glsl-check-types"}, checkTypes},
    {{.name = "glsl-assign-bindings"}, assignBindings},
};

} // namespace

llvm::ArrayRef<Lowering<Compilation>> loweringTable() { return Table; }

} // namespace hlslc::glsl
