// Rays start at (x, 0.25, 0) and run along z.
//! except cpu
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float4> Out : register(u0);
//! scene t0 instance id 7 hitgroup 3 transform 2 0 0 -1  0 1 0 0  0 0 4 3
//! scene t0 triangles opaque 9 0 0  9 1 0  10 0 0
//! scene t0 triangles 5 0 1  5 1 1  6 0 1   0 0 1  0 1 1  2 0 1
//! scene t0 instance id 8 mask 2 //! scene t0 boxes 4 0 1  5 1 9

RayDesc rayAt(float x) {
  RayDesc ray = {float3(x, 0.25, 0), 0.5, float3(0, 0, 1), 100};
  return ray;
}

//! case what a query can ask of a candidate and of a committed triangle
//! flags -T cs_6_5
[numthreads(1, 1, 1)] void main() {
  RayQuery<RAY_FLAG_CULL_BACK_FACING_TRIANGLES> query;
  query.TraceRayInline(Scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xff, rayAt(0.5));
  Out[0] = float4(query.WorldRayOrigin(), query.RayTMin());    //! expect u0 float 0.5 0.25 0 0.5
  Out[1] = float4(query.WorldRayDirection(), query.RayFlags()); //! expect u0 float 0 0 1 20
  while (query.Proceed()) {
    Out[2] = float4(query.CandidateType(), query.CandidateTriangleRayT(), query.CommittedStatus(), 0); //! expect u0 float ~1e-5 0 7 0 0
    Out[3] = float4(query.CandidateInstanceIndex(), query.CandidateInstanceID(), query.CandidateGeometryIndex(), query.CandidatePrimitiveIndex());
    Out[4] = float4(query.CandidateTriangleBarycentrics(), query.CandidateTriangleFrontFace(), query.CandidateInstanceContributionToHitGroupIndex());
    Out[5] = float4(query.CandidateObjectRayOrigin(), query.CandidateObjectRayDirection().z);
    Out[6] = query.CandidateObjectToWorld3x4()[0] + 10 * float4(query.CandidateObjectToWorld4x3()[3], 0);
    Out[7] = query.CandidateWorldToObject3x4()[2] + 10 * float4(query.CandidateWorldToObject4x3()[3], 0);
    //! expect u0 float ~1e-5 0 7 1 1  0.25 0.375 1 3  0.75 0.25 -0.75 0.25  -8 0 30 -1  5 0 -7.25 -0.75
    query.CommitNonOpaqueTriangleHit();
  }
  Out[8] = float4(query.CommittedStatus(), query.CommittedRayT(), 0, 0); //! expect u0 float ~1e-5 1 7 0 0
  Out[9] = float4(query.CommittedInstanceIndex(), query.CommittedInstanceID(), query.CommittedGeometryIndex(), query.CommittedPrimitiveIndex());
  Out[10] = float4(query.CommittedTriangleBarycentrics(), query.CommittedTriangleFrontFace(), query.CommittedInstanceContributionToHitGroupIndex());
  Out[11] = float4(query.CommittedObjectRayOrigin(), query.CommittedObjectRayDirection().z);
  Out[12] = query.CommittedObjectToWorld3x4()[0] + 10 * float4(query.CommittedObjectToWorld4x3()[3], 0);
  Out[13] = query.CommittedWorldToObject3x4()[2] + 10 * float4(query.CommittedWorldToObject4x3()[3], 0);
  //! expect u0 float ~1e-5 0 7 1 1  0.25 0.375 1 3  0.75 0.25 -0.75 0.25  -8 0 30 -1  5 0 -7.25 -0.75
}

//! case lanes meet a box, an opaque triangle or nothing, through a helper
//! flags -T cs_6_5
float search(inout RayQuery<RAY_FLAG_NONE> query, bool gives_up) {
  float candidates = 0;
  while (query.Proceed()) {
    candidates += 1 + 10 * query.CandidateType();
    if (gives_up)
      query.Abort();
    else if (query.CandidateProceduralPrimitiveNonOpaque())
      query.CommitProceduralPrimitiveHit(2.5);
  }
  return candidates;
}
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(Scene, 0, lane == 3 ? 1 : 3, rayAt(lane == 1 ? 17.5 : 4.5));
  float candidates = search(query, lane == 2);
  uint status = query.CommittedStatus();
  Out[lane] = float4(candidates, status, 0, 0);
  if (status != COMMITTED_NOTHING)
    Out[lane].zw = float2(query.CommittedRayT(), query.CommittedInstanceID());
}
//! expect u0 float ~1e-5 11 2 2.5 8  0 1 3 7  11 0 0 0  0 0 0 0

//! case two queries at once, in a vertex and a pixel shader
//! stage vs_6_5 vs //! stage ps_6_5 ps
float2 distances(float first, float second) {
  RayQuery<RAY_FLAG_FORCE_OPAQUE> a, b;
  a.TraceRayInline(Scene, 0, 1, rayAt(first));
  b.TraceRayInline(Scene, 0, 1, rayAt(second));
  a.Proceed();
  b.Proceed();
  return float2(a.CommittedRayT(), b.CommittedRayT());
}
struct Varyings { float4 position : SV_Position; nointerpolation float2 found : FOUND; };
Varyings vs(uint id : SV_VertexID) {
  Varyings result = {id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1, distances(0.5, 17.5)};
  return result;
}
float4 ps(Varyings input) : SV_Target { return float4(input.found, distances(17.5, input.position.x)); }
//! expect rt0 float ~1e-5 7 3 3 7
