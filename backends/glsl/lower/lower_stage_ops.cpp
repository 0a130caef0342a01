#include "backends/api/text/guard.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {
namespace {

using namespace ir;

void callForEffect(Compilation &compilation, Builder &builder, llvm::StringRef function,
                   llvm::ArrayRef<Value *> operands = {}) {
  compilation.call(builder, function, Effect::Write, compilation.module.voidType(), operands);
}

Value *lowerBarrier(Compilation &compilation, Builder &builder, const Value *barrier) {
  const uint32_t flags = barrier->imm;
  const Stage stage = compilation.entry.stage;
  const bool hasGroup = stage == Stage::Compute;
  if ((flags & BarrierSyncGroup) && !hasGroup)
    return compilation.refuse(barrier,
                              "has no thread group to wait for in a " + enumName(stage).lower() + " shader");
  compilation.require(facility::Barriers, barrier->loc);
  if (flags & (BarrierDeviceMemory | BarrierDeviceMemoryInGroup)) {
    compilation.hasDeviceBarrier = true;
    callForEffect(compilation, builder,
                  hasGroup && !(flags & BarrierDeviceMemory) ? "groupMemoryBarrier" : "memoryBarrier");
  } else if ((flags & BarrierWorkgroupMemory) && hasGroup) {
    callForEffect(compilation, builder, "memoryBarrierShared");
  }
  if (flags & BarrierSyncGroup)
    callForEffect(compilation, builder, "barrier");
  return compilation.module.none();
}

Value *lowerInterpolate(Compilation &compilation, Builder &builder, const Value *instruction) {
  Module &module = compilation.module;
  Value *input = instruction->operand(0), *argument = instruction->operand(1);
  if (!instruction->type->isFloat() || instruction->type->scalar == ScalarKind::F64)
    return builder.load(input);
  compilation.require(facility::SampleInterpolation, instruction->loc);
  // ESSL cannot interpolate one component of a vector.
  Value *component = nullptr;
  if (input->is(Op::Element) && input->operand(0)->type->element->isVector()) {
    component = input->operand(1);
    input = input->operand(0);
  }
  llvm::StringRef function = "interpolateAtCentroid";
  if (instruction->immAs<InterpolateAt>() == InterpolateAt::Sample) {
    function = "interpolateAtSample";
    argument = builder.convert(argument, ScalarKind::I32);
  } else if (instruction->immAs<InterpolateAt>() == InterpolateAt::Snapped) {
    function = "interpolateAtOffset";
    // Direct3D reads the low four bits of each offset, as a signed number of sixteenths.
    argument = builder.convert(argument, ScalarKind::I32);
    Value *unusedBits = module.constant(argument->type, 28);
    argument = builder.convert(builder.op(Op::Shr, {builder.op(Op::Shl, {argument, unusedBits}), unusedBits}),
                               ScalarKind::F32);
    argument = builder.mul(argument, module.number(argument->type, 1.0 / 16));
  }
  Value *value =
      compilation.call(builder, function, Effect::Derivative, input->type->element, {input, argument});
  return component ? builder.extractDynamic(value, component) : value;
}

Value *lowerDerivative(Compilation &compilation, Builder &builder, const Value *instruction) {
  std::string function = instruction->is(Op::Ddx) ? "dFdx" : "dFdy";
  const auto precision = instruction->immAs<DerivativePrecision>();
  if (precision == DerivativePrecision::Fine) {
    compilation.require(facility::FineDerivatives, instruction->loc);
    function += "Fine";
  } else if (precision == DerivativePrecision::Coarse && !compilation.version.isEs) {
    function += "Coarse";
  }
  Value *value = builder.convert(instruction->operand(0), ScalarKind::F32);
  return builder.convert(compilation.call(builder, function, Effect::Derivative, value->type, {value}),
                         instruction->type->scalar);
}

Value *lowerStreamOp(Compilation &compilation, Builder &builder, const Value *instruction) {
  const bool emits = instruction->is(Op::EmitVertex);
  if (compilation.entry.streamCount <= 1)
    callForEffect(compilation, builder, emits ? "EmitVertex" : "EndPrimitive");
  else
    callForEffect(compilation, builder, emits ? "EmitStreamVertex" : "EndStreamPrimitive",
                  {builder.convert(instruction->operand(0), ScalarKind::I32)});
  return compilation.module.none();
}

void joinHullPhases(Compilation &compilation) {
  Module &module = compilation.module;
  compilation.wrapEntry("controlPoint", [&](Builder &builder, Function *controlPoint) {
    builder.call(controlPoint, {});
    callForEffect(compilation, builder, "barrier");
    Value *point = compilation.spell(builder, "gl_InvocationID", Effect::Pure, module.intType(), {});
    text::guard(module, builder.position().before, builder.op(Op::Equal, {point, module.int32(0)}))
        .call(compilation.entry.patchConstantFunction, {});
  });
}

} // namespace

void lowerStageOps(Compilation &compilation, Function &function) {
  constexpr OpSet Ops = OpSet{Op::Barrier, Op::Interpolate, Op::SystemQuery} |
                        OpSet::of({OpFamily::Primitive, OpFamily::Derivative});
  rewrite(compilation.module, function, Ops, [&](Builder &builder, Value *instruction) -> Value * {
    switch (instruction->op) {
    case Op::Barrier: return lowerBarrier(compilation, builder, instruction);
    case Op::Interpolate: return lowerInterpolate(compilation, builder, instruction);
    case Op::Ddx:
    case Op::Ddy: return lowerDerivative(compilation, builder, instruction);
    case Op::EmitVertex:
    case Op::EndPrimitive: return lowerStreamOp(compilation, builder, instruction);
    case Op::SystemQuery:
      if (instruction->immAs<Query>() != Query::RenderTargetSampleCount)
        return nullptr;
      compilation.require(facility::SampleVariables, instruction->loc);
      return compilation.atHighPrecision(
          builder, compilation.spell(builder, "uint(gl_NumSamples)", Effect::Pure, instruction->type, {}));
    default: return nullptr;
    }
  });
}

void wrapEntry(Compilation &compilation) {
  if (compilation.entry.patchConstantFunction)
    joinHullPhases(compilation);
  const auto ordered = llvm::find_if(compilation.resources, [](const Global *resource) {
    return resource->resource.used && resource->attributes().rasterizerOrdered;
  });
  if (ordered == compilation.resources.end())
    return;
  if (compilation.entry.stage != Stage::Pixel)
    return compilation.refuse((*ordered)->loc, "has rasterizer-ordered views only in a pixel shader");
  compilation.require(facility::Interlock, (*ordered)->loc);
  // These must stand in `main` itself, outside all control flow.
  compilation.wrapEntry("shadePixel", [&](Builder &builder, Function *shade) {
    callForEffect(compilation, builder, "beginInvocationInterlockARB");
    builder.call(shade, {});
    callForEffect(compilation, builder, "endInvocationInterlockARB");
  });
}

} // namespace hlslc::glsl
