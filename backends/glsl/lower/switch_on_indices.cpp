#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lower/lower.h"
#include "ir/passes/lowerings.h"

namespace hlslc::glsl {
namespace {

using namespace ir;

bool canIndex(const Version &version, const Value &handle) {
  const BindingKind kind = bindingKindOf(*handle.operand(0)->asGlobal());
  if (handle.has(FlagNonUniform) || kind == BindingKind::None)
    return false;
  return !version.isEs ||
         (version.number >= 320 && (kind == BindingKind::Texture || kind == BindingKind::UniformBlock));
}

/// The lanes of a quad may take different arms, so the derivatives are taken before the switch.
Value *takeGradients(Builder &builder, Value *sample) {
  const ResourceAttributes &texture = *sample->operand(0)->type->resource;
  const bool lacksGradients =
      texture.dimension == Dimension::TextureCube && texture.arrayed && !sample->operand(4)->isNone();
  if (lacksGradients || !(sample->operand(0)->has(FlagNonUniform) || sample->operand(1)->has(FlagNonUniform)))
    return nullptr;
  Values components, operands(sample->operands.take_front(5));
  builder.flatten(sample->operand(2), components);
  components.truncate(texture.spatialDimensions());
  Value *position = builder.vector(components), *bias = sample->operand(5);
  for (Op axis : {Op::Ddx, Op::Ddy}) {
    Value *gradient = builder.op(axis, {position});
    operands.push_back(
        bias->isNone() ? gradient
                       : builder.mul(gradient, builder.splat(gradient->type, builder.op(Op::Exp2, {bias}))));
  }
  operands.push_back(sample->operand(6));
  return builder.emit(Op::SampleGrad, sample->type, operands);
}

} // namespace

void switchOnIndices(Compilation &compilation, Function &function) {
  rewrite(compilation.module, function, {Op::Sample}, takeGradients);
  ir::switchOnIndices(compilation.module, function,
                      [&](const Value &handle) { return !canIndex(compilation.version, handle); });
}

} // namespace hlslc::glsl
