// RayQuery. Its handle is an index among the lane's traversals.
#include "runtime-tests/interpreter/rays/ray_values.h"

namespace hlslc::runtime::interpreter {

using dxil::Op;

namespace {

struct Getter {
  Op op;
  RayValue value;
  bool isOfCommittedHit = false;
};

constexpr Getter Getters[] = {
    {Op::RayQueryRayFlags, RayValue::Flags},
    {Op::RayQueryWorldRayOrigin, RayValue::Origin},
    {Op::RayQueryWorldRayDirection, RayValue::Direction},
    {Op::RayQueryRayTMin, RayValue::TMin},
    {Op::RayQueryCandidateTriangleRayT, RayValue::T},
    {Op::RayQueryCandidateProceduralPrimitiveNonOpaque, RayValue::IsNonOpaque},
    {Op::RayQueryCandidateInstanceIndex, RayValue::InstanceIndex},
    {Op::RayQueryCandidateInstanceID, RayValue::InstanceId},
    {Op::RayQueryCandidateInstanceContributionToHitGroupIndex, RayValue::FirstHitGroup},
    {Op::RayQueryCandidateGeometryIndex, RayValue::GeometryIndex},
    {Op::RayQueryCandidatePrimitiveIndex, RayValue::PrimitiveIndex},
    {Op::RayQueryCandidateObjectRayOrigin, RayValue::ObjectOrigin},
    {Op::RayQueryCandidateObjectRayDirection, RayValue::ObjectDirection},
    {Op::RayQueryCandidateObjectToWorld3x4, RayValue::ObjectToWorld},
    {Op::RayQueryCandidateWorldToObject3x4, RayValue::WorldToObject},
    {Op::RayQueryCandidateTriangleBarycentrics, RayValue::Barycentrics},
    {Op::RayQueryCandidateTriangleFrontFace, RayValue::IsFrontFace},
    {Op::RayQueryCommittedRayT, RayValue::T, true},
    {Op::RayQueryCommittedInstanceIndex, RayValue::InstanceIndex, true},
    {Op::RayQueryCommittedInstanceID, RayValue::InstanceId, true},
    {Op::RayQueryCommittedInstanceContributionToHitGroupIndex, RayValue::FirstHitGroup, true},
    {Op::RayQueryCommittedGeometryIndex, RayValue::GeometryIndex, true},
    {Op::RayQueryCommittedPrimitiveIndex, RayValue::PrimitiveIndex, true},
    {Op::RayQueryCommittedObjectRayOrigin, RayValue::ObjectOrigin, true},
    {Op::RayQueryCommittedObjectRayDirection, RayValue::ObjectDirection, true},
    {Op::RayQueryCommittedObjectToWorld3x4, RayValue::ObjectToWorld, true},
    {Op::RayQueryCommittedWorldToObject3x4, RayValue::WorldToObject, true},
    {Op::RayQueryCommittedTriangleBarycentrics, RayValue::Barycentrics, true},
    {Op::RayQueryCommittedTriangleFrontFace, RayValue::IsFrontFace, true},
};

/// Opaque triangles need no answer from the shader.
bool proceed(Traversal &query) {
  while (query.advance() && query.candidate->isOpaque && !query.candidate->instance->holdsBoxes)
    query.commit(query.candidate->t);
  return query.candidate.has_value();
}

void commit(const Call &call, Traversal &query, bool isBox) {
  if (!query.candidate || query.candidate->instance->holdsBoxes != isBox)
    return call.trap("there is no candidate of that kind");
  const float t = isBox ? asFloat(call.bits(1)) : query.candidate->t;
  if (t < query.ray.tMin || t > query.tCurrent())
    return call.trap("the distance is outside the ray");
  query.commit(t);
}

void operate(Call &call, Traversal &query) {
  switch (call.op) {
  case Op::RayQueryTraceRayInline: return startRay(call, 1, 4, query);
  case Op::RayQueryAbort: return query.end();
  case Op::RayQueryCommitNonOpaqueTriangleHit: return commit(call, query, false);
  case Op::RayQueryCommitProceduralPrimitiveHit: return commit(call, query, true);
  case Op::RayQueryProceed: call.results[0] = {proceed(query)}; return;
  case Op::RayQueryCommittedStatus:
    call.results[0] = {query.committed ? 1u + query.committed->instance->holdsBoxes : 0};
    return;
  case Op::RayQueryCandidateType:
    call.results[0] = query.candidate ? Cell{query.candidate->instance->holdsBoxes} : UndefinedCell;
    return;
  default:
    for (const Getter &getter : Getters)
      if (getter.op == call.op)
        call.results[0] = readRayValue(call, getter.value, query,
                                       getter.isOfCommittedHit ? query.committed : query.candidate);
  }
}

} // namespace

bool runRayQueryOperation(Call &call) {
  std::vector<Traversal> &queries = call.lane.rayQueries;
  if (call.op == Op::AllocateRayQuery || call.op == Op::AllocateRayQuery2) {
    call.results[0] = {queries.size()};
    queries.emplace_back().fixedFlags = call.u32(0);
    queries.back().allowsMicromaps = call.op == Op::AllocateRayQuery2 && (call.u32(1) & 1);
  } else if (!call.inst.callee->name.starts_with("dx.op.rayQuery_")) {
    return false;
  } else if (call.u32(0) < queries.size()) {
    operate(call, queries[call.u32(0)]);
  } else {
    call.trap("there is no such query");
  }
  return true;
}

} // namespace hlslc::runtime::interpreter
