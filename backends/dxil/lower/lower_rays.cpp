#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/forms.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/passes/lowerings.h"

namespace hlslc::dxil {

namespace {

struct RayOperations {
  Op candidate, committed;
};

/// In the order of ir::RayProperty.
constexpr RayOperations PropertyOperations[] = {
    {Op::RayQueryCandidateType, Op::RayQueryCommittedStatus},
    {Op::RayQueryCandidateTriangleRayT, Op::RayQueryCommittedRayT},
    {Op::RayQueryCandidateInstanceIndex, Op::RayQueryCommittedInstanceIndex},
    {Op::RayQueryCandidateInstanceID, Op::RayQueryCommittedInstanceID},
    {Op::RayQueryCandidateInstanceContributionToHitGroupIndex,
     Op::RayQueryCommittedInstanceContributionToHitGroupIndex},
    {Op::RayQueryCandidateGeometryIndex, Op::RayQueryCommittedGeometryIndex},
    {Op::RayQueryCandidatePrimitiveIndex, Op::RayQueryCommittedPrimitiveIndex},
    {Op::RayQueryCandidateObjectRayOrigin, Op::RayQueryCommittedObjectRayOrigin},
    {Op::RayQueryCandidateObjectRayDirection, Op::RayQueryCommittedObjectRayDirection},
    {Op::RayQueryCandidateObjectToWorld3x4, Op::RayQueryCommittedObjectToWorld3x4},
    {Op::RayQueryCandidateWorldToObject3x4, Op::RayQueryCommittedWorldToObject3x4},
    {Op::RayQueryCandidateTriangleBarycentrics, Op::RayQueryCommittedTriangleBarycentrics},
    {Op::RayQueryCandidateTriangleFrontFace, Op::RayQueryCommittedTriangleFrontFace},
    {Op::RayQueryCandidateProceduralPrimitiveNonOpaque, Op::RayQueryCandidateProceduralPrimitiveNonOpaque},
    {Op::RayQueryRayFlags, Op::RayQueryRayFlags},
    {Op::RayQueryRayTMin, Op::RayQueryRayTMin},
    {Op::RayQueryWorldRayOrigin, Op::RayQueryWorldRayOrigin},
    {Op::RayQueryWorldRayDirection, Op::RayQueryWorldRayDirection}};

/// The operations that read a hit object are numbered in the order of its properties.
static_assert(uint32_t(Op::HitObjectIsMiss) + uint32_t(ir::HitProperty::ShaderTableIndex) ==
              uint32_t(Op::HitObjectShaderTableIndex));

ir::Value *lowerHitOp(ir::Builder &builder, ir::Value *instruction) {
  auto direct = [&](Op op) { return emitSpread(builder, op, instruction->operands); };
  switch (instruction->op) {
  case ir::Op::HitNop: return direct(Op::HitObjectMakeNop);
  case ir::Op::HitMiss: return direct(Op::HitObjectMakeMiss);
  case ir::Op::HitTrace: return direct(Op::HitObjectTraceRay);
  case ir::Op::HitFromQuery: return direct(Op::HitObjectFromRayQuery);
  // It reads a variable, so the stores to that must stay before it.
  case ir::Op::HitFromQueryAs:
    return emitCall(builder, Op::HitObjectFromRayQueryWithAttrs, instruction->operands, ir::Effect::Write);
  case ir::Op::HitInvoke: return direct(Op::HitObjectInvoke);
  case ir::Op::HitRead:
    return readByComponent(builder, Op(uint32_t(Op::HitObjectIsMiss) + instruction->imm), instruction,
                           ir::Effect::Address);
  case ir::Op::HitAttributes: return direct(Op::HitObjectAttributes);
  case ir::Op::HitWithRecord: return direct(Op::HitObjectSetShaderTableIndex);
  case ir::Op::HitRootConstant: return direct(Op::HitObjectLoadLocalRootTableConstant);
  case ir::Op::Reorder: return direct(Op::MaybeReorderThread);
  default: return nullptr;
  }
}

ir::Value *lowerRayOp(ir::Builder &builder, ir::Value *instruction) {
  auto direct = [&](Op op) { return emitSpread(builder, op, instruction->operands); };
  auto property = [&](Op op) { return readByComponent(builder, op, instruction, ir::Effect::Volatile); };
  switch (instruction->op) {
  case ir::Op::TraceRay: return direct(Op::TraceRay);
  case ir::Op::CallShader: return direct(Op::CallShader);
  case ir::Op::ReportHit: return direct(Op::ReportHit);
  case ir::Op::RayTCurrent: return direct(Op::RayTCurrent);
  case ir::Op::RayQueryCreate:
    if (instruction->type->allowsMicromaps)
      return emitCall(builder, Op::AllocateRayQuery2,
                      {builder.module.uint32(instruction->type->count), builder.module.uint32(1)},
                      ir::Effect::Volatile);
    return emitCall(builder, Op::AllocateRayQuery, builder.module.uint32(instruction->type->count),
                    ir::Effect::Volatile);
  case ir::Op::RayQueryTrace: return direct(Op::RayQueryTraceRayInline);
  case ir::Op::RayQueryProceed: return direct(Op::RayQueryProceed);
  case ir::Op::RayQueryAbort: return direct(Op::RayQueryAbort);
  case ir::Op::RayQueryCommitTriangle: return direct(Op::RayQueryCommitNonOpaqueTriangleHit);
  case ir::Op::RayQueryCommitProcedural: return direct(Op::RayQueryCommitProceduralPrimitiveHit);
  case ir::Op::RayQueryCandidate: return property(PropertyOperations[instruction->imm].candidate);
  case ir::Op::RayQueryCommitted: return property(PropertyOperations[instruction->imm].committed);
  default: return lowerHitOp(builder, instruction);
  }
}

} // namespace

void lowerRays(const Translation &translation) {
  rewriteAll(translation, RayOps, [&](ir::Builder &builder, ir::Value *instruction) {
    ir::Value *lowered = lowerRayOp(builder, instruction);
    // Variables and merges may hold it, and they keep their types.
    if (instruction->is(ir::Op::RayQueryCreate) && translation.module.options.passesHandles)
      lowered->type = instruction->type;
    return lowered;
  });
}

} // namespace hlslc::dxil
