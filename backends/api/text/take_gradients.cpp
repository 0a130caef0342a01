#include "backends/api/text/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

namespace hlslc::text {
namespace {

using namespace ir;

bool variesInQuad(const Value *handle) {
  return handle->is(Op::Handle) && handle->has(FlagNonUniform) && !handle->operand(1)->isNone() &&
         !handle->operand(1)->isConstant();
}

Value *sampleWithGradients(Builder &builder, const Value *sample) {
  Values components, operands(sample->operands.take_front(5));
  builder.flatten(sample->operand(2), components);
  components.truncate(sample->operand(0)->type->resource->spatialDimensions());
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

/// `operands` start with the texture and the sampler.
Value *accessEachElement(Builder &builder, const Value *access, Values operands) {
  const unsigned position = variesInQuad(operands[0]) ? 0 : 1;
  Value *handle = operands[position], *result = nullptr;
  if (!variesInQuad(handle))
    return builder.emit(Prototype::of(access, operands));
  Value *index = handle->operand(1);
  for (uint64_t element = 0; element < resourceOf(handle)->descriptorCount(); ++element) {
    Value *number = builder.module.constant(index->type, element);
    operands[position] = builder.emit(Op::Handle, handle->type, {handle->operand(0), number});
    Value *own = accessEachElement(builder, access, operands);
    result = result ? builder.select(builder.op(Op::Equal, {index, number}), own, result) : own;
  }
  return result;
}

} // namespace

void takeGradients(Module &module, Function &function, llvm::function_ref<bool(const Value &)> hasGradients) {
  rewrite(module, function, {Op::Sample, Op::LevelOfDetail}, [&](Builder &builder, Value *access) -> Value * {
    if (!variesInQuad(access->operand(0)) && !variesInQuad(access->operand(1)))
      return nullptr;
    return access->is(Op::Sample) && hasGradients(*access)
               ? sampleWithGradients(builder, access)
               : accessEachElement(builder, access, Values(access->operands));
  });
}

} // namespace hlslc::text
