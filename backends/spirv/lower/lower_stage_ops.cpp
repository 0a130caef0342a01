#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/target_ops.h"
#include "ir/passes/lowerings.h"

namespace hlslc::spirv {
namespace {

using namespace ir;

bool isInLatch(const Value *instruction) {
  for (const Region *region = instruction->parent; region->owner; region = region->owner->parent)
    if (region->owner->is(Op::Loop) && region == &region->owner->latch())
      return true;
  return false;
}

/// A loop's continue construct must reach its back edge, so it can only end the lane through a call.
Function *createKillFunction(Module &module) {
  Function *function = module.createFunction("kill", module.voidType(), {});
  Builder builder(module);
  builder.appendTo(function->body);
  effectOp(builder, spv::OpKill);
  builder.terminate(Op::Return);
  return function;
}

Value *lowerDiscard(Compilation &compilation, Value *instruction) {
  Module &module = compilation.module;
  Builder builder(module);
  builder.loc = instruction->loc;
  builder.insertBefore(instruction);
  Value *condition = instruction->operand(0);
  if (condition != module.boolean(true)) {
    Construct *guard = builder.createIf(condition);
    builder.appendTo(guard->elseRegion());
    builder.exit(guard);
    builder.appendTo(guard->thenRegion());
    builder.insertBefore(builder.exit(guard));
  }
  if (compilation.features.canDemote()) {
    compilation.features.require(spv::CapabilityDemoteToHelperInvocation, builder.loc);
    return effectOp(builder, spv::OpDemoteToHelperInvocation);
  }
  if (!isInLatch(instruction))
    return effectOp(builder, spv::OpKill);
  builder.call(createKillFunction(module), {});
  return module.none();
}

Value *lowerIsHelperLane(Compilation &compilation, Builder &builder, Stage stage) {
  Module &module = compilation.module;
  // A pixel shader may call an exported function.
  if (stage != Stage::Pixel && stage != Stage::Library)
    return module.boolean(false);
  if (!compilation.features.canDemote() || compilation.options.version() >= Version::V1_6)
    return compilation.loadBuiltin(builder, spv::BuiltInHelperInvocation, module.boolType(), stage);
  compilation.features.require(spv::CapabilityDemoteToHelperInvocation, builder.loc);
  return pinnedOp(builder, spv::OpIsHelperInvocationEXT, module.boolType(), {});
}

Value *lowerBarrier(Compilation &compilation, Builder &builder, Value *barrier, Stage stage) {
  Module &module = compilation.module;
  uint32_t flags = barrier->imm, semantics = 0;
  bool mayHaveGroup = hasThreadGroup(stage) || stage == Stage::Library;
  // In Vulkan, the invocations of one patch can wait for each other too.
  if ((flags & BarrierSyncGroup) && !mayHaveGroup && stage != Stage::Hull)
    return compilation.refuse(barrier,
                              "a " + enumName(stage).lower() + " shader has no thread group to wait for");
  // SPIR-V has no semantics for a node's payloads alone, and no scope for a thread that is moved.
  if (flags & (BarrierNodeInput | BarrierNodeOutput))
    flags |= BarrierWorkgroupMemory | BarrierDeviceMemoryInGroup;
  if (flags & (BarrierNodeInputOnDevice | BarrierReorder))
    flags |= BarrierDeviceMemory;
  if ((flags & BarrierWorkgroupMemory) && mayHaveGroup)
    semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
  if (flags & (BarrierDeviceMemory | BarrierDeviceMemoryInGroup))
    semantics |= spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
  if (semantics)
    semantics |= spv::MemorySemanticsAcquireReleaseMask;
  if (semantics && compilation.features.usesVulkanMemoryModel())
    semantics |= spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask;
  bool isDeviceWide = (flags & BarrierDeviceMemory) || !mayHaveGroup;
  Value *scope = module.uint32(isDeviceWide ? compilation.deviceScope() : spv::ScopeWorkgroup);
  if (flags & BarrierSyncGroup)
    return effectOp(builder, spv::OpControlBarrier,
                    {module.uint32(spv::ScopeWorkgroup), scope, module.uint32(semantics)});
  return semantics ? effectOp(builder, spv::OpMemoryBarrier, {scope, module.uint32(semantics)})
                   : module.none();
}

Value *lowerInterpolate(Compilation &compilation, Builder &builder, Value *instruction) {
  Values operands{instruction->operand(0)};
  if (!instruction->type->isFloat())
    return builder.load(operands[0]);
  if (bitWidth(instruction->type->scalar) != 32)
    return compilation.refuse(
        instruction,
        "Vulkan can evaluate only 32-bit floats at another position; declare the input as float");
  compilation.features.require(spv::CapabilityInterpolationFunction, builder.loc);
  GLSLstd450 opcode = GLSLstd450InterpolateAtCentroid;
  if (instruction->immAs<InterpolateAt>() == InterpolateAt::Sample) {
    opcode = GLSLstd450InterpolateAtSample;
    operands.push_back(instruction->operand(1));
  } else if (instruction->immAs<InterpolateAt>() == InterpolateAt::Snapped) {
    opcode = GLSLstd450InterpolateAtOffset;
    // Direct3D reads the low four bits of each offset, as a signed number of sixteenths.
    Value *offset = builder.convert(instruction->operand(1), ScalarKind::I32);
    Value *unusedBits = compilation.module.constant(offset->type, 28);
    offset = builder.op(Op::Shr, {builder.op(Op::Shl, {offset, unusedBits}), unusedBits});
    offset = builder.convert(offset, ScalarKind::F32);
    operands.push_back(builder.mul(offset, compilation.module.number(offset->type, 1.0 / 16)));
  }
  return pinnedOp(builder, GlslOpcode + opcode, instruction->type, operands);
}

Value *lowerStreamOp(Compilation &compilation, Builder &builder, Value *instruction,
                     const EntryPoint *entry) {
  bool emits = instruction->is(Op::EmitVertex);
  if (!entry || entry->streamCount <= 1)
    return effectOp(builder, emits ? spv::OpEmitVertex : spv::OpEndPrimitive);
  compilation.features.require(spv::CapabilityGeometryStreams, builder.loc);
  return effectOp(builder, emits ? spv::OpEmitStreamVertex : spv::OpEndStreamPrimitive,
                  instruction->operands);
}

Value *lowerMeshOutputCounts(Compilation &compilation, Builder &builder, Value *instruction,
                             EntryPoint *entry) {
  if (!entry)
    return compilation.refuse(instruction, "an exported function cannot call SetMeshOutputCounts");
  if (!compilation.features.usesNvMeshShading())
    return effectOp(builder, spv::OpSetMeshOutputsEXT, instruction->operands);
  Global *count = findBuiltinVariable(*entry, spv::BuiltInPrimitiveCountNV);
  if (!count) {
    count = compilation.module.createGlobal("", compilation.module.uintType(), Space::Output);
    decorate(*count, spv::DecorationBuiltIn, {spv::BuiltInPrimitiveCountNV});
    entry->interface.push_back(count);
  }
  builder.store(count, instruction->operand(1));
  return compilation.module.none();
}

} // namespace

void lowerStageOps(Compilation &compilation, StagedFunction staged) {
  constexpr OpSet Ops =
      OpSet{Op::Barrier, Op::ReadClock, Op::Printf} | OpSet::of({OpFamily::Pixel, OpFamily::Primitive});
  rewrite(compilation.module, staged.function, Ops, [&](Builder &builder, Value *instruction) -> Value * {
    switch (instruction->op) {
    case Op::Discard: return lowerDiscard(compilation, instruction);
    case Op::IsHelperLane: return lowerIsHelperLane(compilation, builder, staged.stage());
    case Op::Barrier: return lowerBarrier(compilation, builder, instruction, staged.stage());
    case Op::Interpolate: return lowerInterpolate(compilation, builder, instruction);
    case Op::EmitVertex:
    case Op::EndPrimitive: return lowerStreamOp(compilation, builder, instruction, staged.entry);
    case Op::SetMeshOutputCounts:
      return lowerMeshOutputCounts(compilation, builder, instruction, staged.entry);
    case Op::ReadClock:
      compilation.features.require(spv::CapabilityShaderClockKHR, builder.loc);
      if (instruction->imm != spv::ScopeDevice && instruction->imm != spv::ScopeSubgroup)
        return compilation.refuse(instruction,
                                  "a clock's scope must be vk::DeviceScope or vk::SubgroupScope");
      return builder.targetOp(spv::OpReadClockKHR, Effect::Write, instruction->type,
                              {compilation.module.uint32(instruction->imm)});
    case Op::Printf:
      compilation.features.requireExtension("SPV_KHR_non_semantic_info", "printf", builder.loc,
                                            Version::V1_6);
      return nullptr;
    default: return nullptr;
    }
  });
}

} // namespace hlslc::spirv
