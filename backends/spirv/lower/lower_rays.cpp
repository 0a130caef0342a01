#include "backends/spirv/lower/lowerings.h"
#include "backends/spirv/lower/payloads.h"
#include "backends/spirv/target_ops.h"
#include "ir/core/address.h"
#include "ir/passes/lowerings.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::spirv {
namespace {

using namespace ir;

spv::BuiltIn builtinFor(Query query) {
  switch (query) {
  case Query::DispatchRaysIndex: return spv::BuiltInLaunchIdKHR;
  case Query::DispatchRaysDimensions: return spv::BuiltInLaunchSizeKHR;
  case Query::WorldRayOrigin: return spv::BuiltInWorldRayOriginKHR;
  case Query::WorldRayDirection: return spv::BuiltInWorldRayDirectionKHR;
  case Query::ObjectRayOrigin: return spv::BuiltInObjectRayOriginKHR;
  case Query::ObjectRayDirection: return spv::BuiltInObjectRayDirectionKHR;
  case Query::RayTMin: return spv::BuiltInRayTminKHR;
  case Query::RayFlags: return spv::BuiltInIncomingRayFlagsKHR;
  case Query::InstanceIndex: return spv::BuiltInInstanceId;
  case Query::InstanceID: return spv::BuiltInInstanceCustomIndexKHR;
  case Query::GeometryIndex: return spv::BuiltInRayGeometryIndexKHR;
  case Query::PrimitiveIndex: return spv::BuiltInPrimitiveId;
  case Query::HitKind: return spv::BuiltInHitKindKHR;
  case Query::ObjectToWorld: return spv::BuiltInObjectToWorldKHR;
  case Query::WorldToObject: return spv::BuiltInWorldToObjectKHR;
  case Query::WaveLaneIndex:
  case Query::WaveLaneCount:
  case Query::RenderTargetSampleCount: break;
  }
  return spv::BuiltInMax;
}

bool needsRayStage(const Value *instruction) {
  constexpr OpSet Ops = {Op::TraceRay,    Op::CallShader, Op::ReportHit,
                         Op::RayTCurrent, Op::IgnoreHit,  Op::AcceptHitAndEndSearch};
  return instruction->is(Op::SystemQuery) ? builtinFor(instruction->immAs<Query>()) != spv::BuiltInMax
                                          : Ops.contains(instruction->op);
}

spv::Op opcodeFor(RayProperty property) {
  switch (property) {
  case RayProperty::Status: return spv::OpRayQueryGetIntersectionTypeKHR;
  case RayProperty::RayT: return spv::OpRayQueryGetIntersectionTKHR;
  case RayProperty::InstanceIndex: return spv::OpRayQueryGetIntersectionInstanceIdKHR;
  case RayProperty::InstanceID: return spv::OpRayQueryGetIntersectionInstanceCustomIndexKHR;
  case RayProperty::HitGroupOffset:
    return spv::OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR;
  case RayProperty::GeometryIndex: return spv::OpRayQueryGetIntersectionGeometryIndexKHR;
  case RayProperty::PrimitiveIndex: return spv::OpRayQueryGetIntersectionPrimitiveIndexKHR;
  case RayProperty::ObjectRayOrigin: return spv::OpRayQueryGetIntersectionObjectRayOriginKHR;
  case RayProperty::ObjectRayDirection: return spv::OpRayQueryGetIntersectionObjectRayDirectionKHR;
  case RayProperty::ObjectToWorld: return spv::OpRayQueryGetIntersectionObjectToWorldKHR;
  case RayProperty::WorldToObject: return spv::OpRayQueryGetIntersectionWorldToObjectKHR;
  case RayProperty::Barycentrics: return spv::OpRayQueryGetIntersectionBarycentricsKHR;
  case RayProperty::FrontFace: return spv::OpRayQueryGetIntersectionFrontFaceKHR;
  case RayProperty::ProceduralNonOpaque: return spv::OpRayQueryGetIntersectionCandidateAABBOpaqueKHR;
  case RayProperty::RayFlags: return spv::OpRayQueryGetRayFlagsKHR;
  case RayProperty::RayTMin: return spv::OpRayQueryGetRayTMinKHR;
  case RayProperty::WorldRayOrigin: return spv::OpRayQueryGetWorldRayOriginKHR;
  case RayProperty::WorldRayDirection: return spv::OpRayQueryGetWorldRayDirectionKHR;
  }
  return spv::OpNop;
}

class RayLowering {
public:
  RayLowering(Compilation &compilation, StagedFunction staged)
      : compilation(compilation), module(compilation.module), staged(staged),
        isNv(compilation.features.usesNvRayTracing()) {}

  void run() {
    constexpr OpSet Ops = OpSet{Op::IgnoreHit, Op::AcceptHitAndEndSearch, Op::SystemQuery} |
                          OpSet::of({OpFamily::Dispatch, OpFamily::Ray, OpFamily::RayQuery});
    rewrite(module, staged.function, Ops,
            [&](Builder &builder, Value *instruction) { return lower(builder, instruction); });
    if (pendingGroups)
      dispatchAtReturns();
  }

private:
  /// The variable to pass for an op's payload, holding the payload's value.
  Global *passPayload(Builder &builder, Value *instruction) {
    spv::StorageClass storage = *payloadStorage(instruction);
    Value *ref = instruction->operands.back();
    if (Global *global = ref->asGlobal(); global && global->spirvStorageClass == storage)
      return global;
    // An entry point may have only one variable of these classes.
    bool isUnique =
        storage == spv::StorageClassHitAttributeKHR || storage == spv::StorageClassTaskPayloadWorkgroupEXT;
    Global *copy = isUnique && uniquePayload ? uniquePayload : createPayload(compilation, ref, "", storage);
    if (isUnique)
      uniquePayload = copy;
    if (copy->valueType() != ref->type->element)
      compilation.refuse(
          instruction,
          "in Vulkan, one shader must always pass the same type here; use one struct for all its calls");
    // Every thread copies the whole, so the others' writes must be complete.
    if (ref->type->space == Space::Workgroup)
      waitForGroup(builder);
    effectOp(builder, spv::OpCopyMemory, {copy, ref});
    return copy;
  }

  Value *lowerCall(Builder &builder, Value *instruction, spv::Op opcode) {
    Global *payload = passPayload(builder, instruction);
    Values operands(instruction->operands);
    const SpirvAnnotation *location = findAnnotation(payload->decorations, spv::DecorationLocation);
    operands.back() = isNv && location ? module.uint32(location->literals[0]) : payload;
    effectOp(builder, opcode, operands);
    if (payload != instruction->operands.back())
      effectOp(builder, spv::OpCopyMemory, {instruction->operands.back(), payload});
    return module.none();
  }

  /// Whether the source names one of these flags on the way to `flags`.
  static bool namesAny(const Value *flags, uint32_t mask, unsigned depth = 4) {
    if (flags->is(Op::Constant))
      return flags->bits & mask;
    return (flags->is(Op::Or) || flags->is(Op::Select)) && depth > 0 &&
           llvm::any_of(flags->operands,
                        [&](const Value *operand) { return namesAny(operand, mask, depth - 1); });
  }

  static bool namesSkipping(const Value *flags) {
    return namesAny(flags, spv::RayFlagsSkipTrianglesKHRMask | spv::RayFlagsSkipAABBsKHRMask);
  }

  void requireMicromapsFor(const Value *flags, SourceLoc loc) {
    if (namesAny(flags, spv::RayFlagsForceOpacityMicromap2StateEXTMask))
      compilation.features.require(spv::CapabilityRayTracingOpacityMicromapEXT, loc);
  }

  /// Vulkan's transforms are the transposes of HLSL's.
  const Type *nativeType(const Type *type) {
    return type->isMatrix() ? module.matrixType(type->scalar, type->columns(), type->rows()) : type;
  }
  static Value *fromNative(Builder &builder, Value *value) {
    return value->type->isMatrix() ? builder.transpose(value) : value;
  }

  Value *lowerProperty(Builder &builder, Value *instruction) {
    auto property = instruction->immAs<RayProperty>();
    Values operands{instruction->operand(0)};
    if (property < RayProperty::ProceduralNonOpaque)
      operands.push_back(module.uint32(instruction->is(Op::RayQueryCommitted)));
    Value *value = pinnedOp(builder, opcodeFor(property), nativeType(instruction->type), operands);
    return property == RayProperty::ProceduralNonOpaque ? builder.op(Op::Not, {value})
                                                        : fromNative(builder, value);
  }

  Value *lowerQueryTrace(Builder &builder, Value *instruction) {
    Values operands(instruction->operands);
    Value *fixedFlags = module.uint32(operands[0]->type->count);
    operands[2] = builder.op(Op::Or, {operands[2], fixedFlags});
    // Every device with ray queries has this, so flags that are not known yet may ask for it too.
    if (!operands[2]->is(Op::Constant) || namesSkipping(operands[2]))
      compilation.features.require(spv::CapabilityRayTraversalPrimitiveCullingKHR, builder.loc);
    requireMicromapsFor(operands[2], builder.loc);
    return effectOp(builder, spv::OpRayQueryInitializeKHR, operands);
  }

  void waitForGroup(Builder &builder) {
    builder.emit(Op::Barrier, module.voidType(), {}, BarrierWorkgroupMemory | BarrierSyncGroup);
  }

  Value *emitTasks(Builder &builder, llvm::ArrayRef<Value *> groups) {
    waitForGroup(builder);
    return effectOp(builder, spv::OpEmitMeshTasksEXT, {groups[0], groups[1], groups[2], taskPayload});
  }

  /// Vulkan's instruction ends the shader and HLSL's does not, so one that is not last waits for the return.
  Value *lowerDispatchMesh(Builder &builder, Value *instruction) {
    if (!staged.entry)
      return compilation.refuse(instruction, "an exported function cannot call DispatchMesh");
    taskPayload = passPayload(builder, instruction);
    llvm::ArrayRef<Value *> groups = instruction->operands.take_front(3);
    if (instruction->next->is(Op::Return))
      return emitTasks(builder, groups);
    if (!pendingGroups) {
      const Type *uint3 = module.vectorType(ScalarKind::U32, 3);
      pendingGroups = module.createGlobal("groupCounts", uint3, Space::Private);
      pendingGroups->spirvStorageClass = spv::StorageClassPrivate;
      pendingGroups->initializer = module.zero(uint3);
    }
    builder.store(pendingGroups, builder.vector(groups));
    return module.none();
  }

  void dispatchAtReturns() {
    rewrite(module, staged.function, [&](Builder &builder, Value *instruction) -> Value * {
      if (instruction->is(Op::Return) && !(instruction->previous && endsInvocation(instruction->previous)))
        emitTasks(builder, builder.parts(builder.load(pendingGroups)));
      return nullptr;
    });
  }

  Value *lowerEnd(Builder &builder, Value *terminator) {
    // NVIDIA's forms are ordinary instructions, which a return follows.
    if (isNv) {
      effectOp(builder, terminator->is(Op::IgnoreHit) ? spv::OpIgnoreIntersectionNV : spv::OpTerminateRayNV);
      module.changeOp(terminator, Op::Return);
      if (!staged.function.returnType->isVoid())
        module.setOperands(terminator, {module.undef(staged.function.returnType)});
    }
    return nullptr;
  }

  Value *lower(Builder &builder, Value *instruction) {
    // An exported function has no stage to bring the capability.
    if (needsRayStage(instruction))
      compilation.features.require(compilation.features.rayTracingCapability(), builder.loc);
    llvm::ArrayRef<Value *> operands = instruction->operands;
    switch (instruction->op) {
    case Op::TraceRay:
      if (namesSkipping(operands[1]))
        compilation.features.require(spv::CapabilityRayTraversalPrimitiveCullingKHR, builder.loc);
      requireMicromapsFor(operands[1], builder.loc);
      return lowerCall(builder, instruction, isNv ? spv::OpTraceNV : spv::OpTraceRayKHR);
    case Op::CallShader:
      return lowerCall(builder, instruction, isNv ? spv::OpExecuteCallableNV : spv::OpExecuteCallableKHR);
    case Op::ReportHit:
      passPayload(builder, instruction);
      return builder.targetOp(spv::OpReportIntersectionKHR, Effect::Write, instruction->type,
                              operands.drop_back());
    case Op::IgnoreHit:
    case Op::AcceptHitAndEndSearch: return lowerEnd(builder, instruction);
    case Op::RayTCurrent:
      return compilation.loadBuiltin(builder, spv::BuiltInRayTmaxKHR, instruction->type, staged.stage());
    case Op::SystemQuery: {
      spv::BuiltIn builtin = builtinFor(instruction->immAs<Query>());
      if (builtin == spv::BuiltInMax)
        return nullptr;
      if (isNv && builtin == spv::BuiltInRayGeometryIndexKHR)
        return compilation.refuse(instruction,
                                  "GeometryIndex needs SPV_KHR_ray_tracing instead of SPV_NV_ray_tracing");
      return fromNative(
          builder, compilation.loadBuiltin(builder, builtin, nativeType(instruction->type), staged.stage()));
    }
    case Op::RayQueryTrace: return lowerQueryTrace(builder, instruction);
    case Op::RayQueryProceed:
      return builder.targetOp(spv::OpRayQueryProceedKHR, Effect::Write, instruction->type, operands);
    case Op::RayQueryAbort: return effectOp(builder, spv::OpRayQueryTerminateKHR, operands);
    case Op::RayQueryCommitTriangle:
      return effectOp(builder, spv::OpRayQueryConfirmIntersectionKHR, operands);
    case Op::RayQueryCommitProcedural:
      return effectOp(builder, spv::OpRayQueryGenerateIntersectionKHR, operands);
    case Op::RayQueryCandidate:
    case Op::RayQueryCommitted: return lowerProperty(builder, instruction);
    case Op::DispatchMesh: return lowerDispatchMesh(builder, instruction);
    default: return nullptr;
    }
  }

  Compilation &compilation;
  Module &module;
  StagedFunction staged;
  bool isNv;
  Global *uniquePayload = nullptr;
  Global *taskPayload = nullptr;
  Global *pendingGroups = nullptr;
};

} // namespace

void lowerRays(Compilation &compilation, StagedFunction staged) { RayLowering(compilation, staged).run(); }

} // namespace hlslc::spirv
