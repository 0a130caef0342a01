#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

namespace {

/// In the order of ir::Query.
constexpr Op QueryOperations[] = {Op::WaveGetLaneIndex,
                                  Op::WaveGetLaneCount,
                                  Op::RenderTargetGetSampleCount,
                                  Op::DispatchRaysIndex,
                                  Op::DispatchRaysDimensions,
                                  Op::WorldRayOrigin,
                                  Op::WorldRayDirection,
                                  Op::ObjectRayOrigin,
                                  Op::ObjectRayDirection,
                                  Op::RayTMin,
                                  Op::RayFlags,
                                  Op::InstanceIndex,
                                  Op::InstanceID,
                                  Op::GeometryIndex,
                                  Op::PrimitiveIndex,
                                  Op::HitKind,
                                  Op::ObjectToWorld,
                                  Op::WorldToObject};

enum BarrierMode : uint32_t { SyncGroup = 1, FenceDevice = 2, FenceDeviceInGroup = 4, FenceGroupShared = 8 };

constexpr uint32_t NodeFences = ir::BarrierNodeInput | ir::BarrierNodeInputOnDevice | ir::BarrierNodeOutput;

/// An export's ALL_MEMORY names the records of nodes, which mean nothing once it is linked into another kind
/// of shader. Nor does a thread-launch node share any.
bool ignoresNodeFences(const ir::EntryPoint &shader, uint32_t flags) {
  if (shader.stage == ir::Stage::Node)
    return !shader.hasVisibleGroup();
  return (flags & (ir::BarrierDeviceMemory | ir::BarrierDeviceMemoryInGroup)) &&
         (flags & ir::BarrierWorkgroupMemory) && (flags & ir::BarrierNodeOutput) &&
         (flags & (ir::BarrierNodeInput | ir::BarrierNodeInputOnDevice));
}

/// For the fences that the first barrier operation cannot name.
ir::Value *emitTypedBarrier(ir::Builder &builder, const ir::Value &barrier, uint32_t flags) {
  auto when = [&](uint32_t any, uint32_t bit) { return flags & any ? bit : 0; };
  uint32_t memory =
      when(ir::BarrierDeviceMemory | ir::BarrierDeviceMemoryInGroup | ir::BarrierReorder, BarrierOf::Uav) |
      when(ir::BarrierWorkgroupMemory, BarrierOf::GroupShared) |
      when(ir::BarrierNodeInput | ir::BarrierNodeInputOnDevice, BarrierOf::NodeInput) |
      when(ir::BarrierNodeOutput, BarrierOf::NodeOutput);
  uint32_t scope = when(ir::BarrierDeviceMemory | ir::BarrierNodeInputOnDevice, BarrierOf::DeviceScope);
  if (!scope)
    scope = when(~uint32_t(ir::BarrierSyncGroup | ir::BarrierReorder), BarrierOf::GroupScope) |
            when(ir::BarrierReorder, BarrierOf::ReorderScope);
  ir::Value *semantics = builder.module.uint32(scope | when(ir::BarrierSyncGroup, BarrierOf::GroupSync));
  return barrier.operands.empty()
             ? emitSpread(builder, Op::BarrierByMemoryType, {builder.module.uint32(memory), semantics})
             : emitSpread(builder, Op::BarrierByMemoryHandle, {barrier.operand(0), semantics});
}

ir::Value *lowerBarrier(const Translation &translation, const Routine &routine, ir::Builder &builder,
                        ir::Value *instruction) {
  uint32_t flags = instruction->imm, mode = 0;
  bool hasGroup = !routine.shader || routine.shader->hasVisibleGroup();
  if (!hasGroup && (flags & ir::BarrierSyncGroup))
    translation.error(instruction->loc, "a " + ir::enumName(routine.stage()).lower() +
                                            " shader has no thread group to wait for");
  if (routine.shader && ignoresNodeFences(*routine.shader, flags))
    flags &= ~NodeFences;
  if (!instruction->operands.empty() || flags & (NodeFences | ir::BarrierReorder))
    return emitTypedBarrier(builder, *instruction, flags);
  if (flags & ir::BarrierDeviceMemory)
    mode |= FenceDevice;
  else if (flags & ir::BarrierDeviceMemoryInGroup)
    mode |= hasGroup ? FenceDeviceInGroup : FenceDevice;
  if (hasGroup && (flags & ir::BarrierWorkgroupMemory))
    mode |= FenceGroupShared;
  // DXIL has no wait without a fence.
  if (flags & ir::BarrierSyncGroup)
    mode |= mode ? SyncGroup : SyncGroup | FenceGroupShared;
  if (mode)
    emitCall(builder, Op::Barrier, builder.module.uint32(mode));
  return builder.module.none();
}

ir::Value *lowerStageOp(const Translation &translation, const Routine &routine, ir::Builder &builder,
                        ir::Value *instruction) {
  auto direct = [&](Op op) { return emitSpread(builder, op, instruction->operands); };
  auto derivative = [&](Op coarse, Op fine) {
    bool isFine = instruction->immAs<ir::DerivativePrecision>() == ir::DerivativePrecision::Fine;
    return emitCall(builder, isFine ? fine : coarse, instruction->type->scalar, instruction->operands);
  };
  switch (instruction->op) {
  case ir::Op::Barrier: return lowerBarrier(translation, routine, builder, instruction);
  case ir::Op::Ddx: return derivative(Op::DerivCoarseX, Op::DerivFineX);
  case ir::Op::Ddy: return derivative(Op::DerivCoarseY, Op::DerivFineY);
  case ir::Op::Discard: return direct(Op::Discard);
  case ir::Op::IsHelperLane: return direct(Op::IsHelperLane);
  case ir::Op::EmitVertex: return direct(Op::EmitStream);
  case ir::Op::EndPrimitive: return direct(Op::CutStream);
  case ir::Op::SetMeshOutputCounts: return direct(Op::SetMeshOutputCounts);
  case ir::Op::DispatchMesh: return direct(Op::DispatchMesh);
  case ir::Op::SystemQuery: {
    Op op = QueryOperations[instruction->imm];
    // Lanes are repacked into new waves wherever a ray shader calls another.
    bool isUnsteady = op == Op::WaveGetLaneIndex && translation.isLibrary();
    return readByComponent(builder, op, instruction, isUnsteady ? ir::Effect::Volatile : ir::Effect::Address);
  }
  default: return nullptr;
  }
}

} // namespace

void lowerStageOps(const Translation &translation) {
  for (const Routine &routine : translation.routines())
    ir::rewrite(translation.module, routine.function, StageOps,
                [&](ir::Builder &builder, ir::Value *instruction) {
                  return lowerStageOp(translation, routine, builder, instruction);
                });
}

} // namespace hlslc::dxil
