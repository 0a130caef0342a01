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

/// For the fences that the first barrier operation cannot name.
ir::Value *emitTypedBarrier(ir::Builder &builder, const ir::Value &barrier) {
  const uint32_t flags = barrier.imm;
  enum : uint32_t { Uav = 1, GroupShared = 2, NodeInput = 4, NodeOutput = 8 };
  enum : uint32_t { GroupSync = 1, GroupScope = 2, DeviceScope = 4, ReorderScope = 8 };
  auto when = [&](uint32_t any, uint32_t bit) { return flags & any ? bit : 0; };
  uint32_t memory = when(ir::BarrierDeviceMemory | ir::BarrierDeviceMemoryInGroup | ir::BarrierReorder, Uav) |
                    when(ir::BarrierWorkgroupMemory, GroupShared) |
                    when(ir::BarrierNodeInput | ir::BarrierNodeInputOnDevice, NodeInput) |
                    when(ir::BarrierNodeOutput, NodeOutput);
  uint32_t scope = when(ir::BarrierDeviceMemory | ir::BarrierNodeInputOnDevice, DeviceScope);
  if (!scope)
    scope = when(~uint32_t(ir::BarrierSyncGroup | ir::BarrierReorder), GroupScope) |
            when(ir::BarrierReorder, ReorderScope);
  ir::Value *semantics = builder.module.uint32(scope | when(ir::BarrierSyncGroup, GroupSync));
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
  if (!instruction->operands.empty() || flags & (ir::BarrierNodeInput | ir::BarrierNodeInputOnDevice |
                                                 ir::BarrierNodeOutput | ir::BarrierReorder))
    return emitTypedBarrier(builder, *instruction);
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
