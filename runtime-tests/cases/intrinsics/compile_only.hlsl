// Built-ins that no runner can execute. Each case is validated, and must hold the instructions that it names.

//! case ray tracing stages
//! flags -T lib_6_5
struct Payload { float4 colour; };
RaytracingAccelerationStructure Scene : register(t0);
RWTexture2D<float4> Image : register(u0);

[shader("raygeneration")]
void generate() {
  RayDesc ray = {float3(DispatchRaysDimensions()), 0, float3(0, 0, 1), 100};
  Payload payloads[2] = (Payload[2])0;
  TraceRay(Scene, RAY_FLAG_CULL_OPAQUE, 0xff, 0, 1, 0, ray, payloads[DispatchRaysIndex().z]);
  CallShader(0, payloads[1]);
  Image[DispatchRaysIndex().xy] = payloads[0].colour + payloads[1].colour;
}

[shader("intersection")]
void intersect() {
  BuiltInTriangleIntersectionAttributes attributes = {ObjectRayOrigin().xy + ObjectRayDirection().xy};
  if (!ReportHit(RayTMin(), 0, attributes))
    ReportHit(RayTCurrent(), 1, attributes);
}

[shader("anyhit")]
void anyHit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  payload.colour = float4(InstanceIndex(), InstanceID(), GeometryIndex(), PrimitiveIndex());
  if (HitKind() == HIT_KIND_TRIANGLE_BACK_FACE)
    IgnoreHit();
  if (RayFlags())
    AcceptHitAndEndSearch();
}

[shader("closesthit")]
void closestHit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  payload.colour = mul(WorldRayOrigin(), ObjectToWorld() + ObjectToWorld3x4()) + mul(ObjectToWorld4x3(), WorldRayDirection());
  payload.colour += (WorldToObject() + WorldToObject3x4() + transpose(WorldToObject4x3()))[1];
}
//! contains dxil dx.op.traceRay
//! contains dxil dx.op.ignoreHit
//! contains dxil dx.op.worldToObject
//! contains spirv OpTraceRayKHR
//! contains spirv OpTerminateRayKHR

//! case ray queries
//! flags -T vs_6_5
RaytracingAccelerationStructure Scene : register(t0);

float4 main(float3 direction : DIRECTION) : SV_Position {
  RayDesc ray = {0, 0, 0, 0, direction, 100};
  RayQuery<RAY_FLAG_CULL_BACK_FACING_TRIANGLES> query;
  query.TraceRayInline(Scene, RAY_FLAG_NONE, 0xff, ray);
  float3 sum = query.WorldRayOrigin() + query.WorldRayDirection() + query.RayTMin() + query.RayFlags();
  while (query.Proceed()) {
    sum += query.CandidateInstanceIndex() + query.CandidateInstanceID() + query.CandidateGeometryIndex() +
           query.CandidatePrimitiveIndex() + query.CandidateInstanceContributionToHitGroupIndex();
    sum += query.CandidateObjectRayOrigin() + query.CandidateObjectRayDirection();
    sum += query.CandidateObjectToWorld4x3()[3] + query.CandidateWorldToObject4x3()[3];
    sum += query.CandidateObjectToWorld3x4()[0].xyz + query.CandidateWorldToObject3x4()[0].xyz;
    if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE && query.CandidateTriangleFrontFace()) {
      sum += float3(query.CandidateTriangleBarycentrics(), query.CandidateTriangleRayT());
      query.CommitNonOpaqueTriangleHit();
    } else if (query.CandidateProceduralPrimitiveNonOpaque()) {
      query.CommitProceduralPrimitiveHit(1);
    } else {
      query.Abort();
    }
  }
  if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) {
    sum += query.CommittedInstanceIndex() + query.CommittedInstanceID() + query.CommittedGeometryIndex() +
           query.CommittedPrimitiveIndex() + query.CommittedInstanceContributionToHitGroupIndex();
    sum += query.CommittedObjectRayOrigin() + query.CommittedObjectRayDirection();
    sum += query.CommittedObjectToWorld4x3()[3] + query.CommittedWorldToObject4x3()[3];
    sum += query.CommittedObjectToWorld3x4()[0].xyz + query.CommittedWorldToObject3x4()[0].xyz;
    sum += float3(query.CommittedTriangleBarycentrics(), query.CommittedRayT()) * query.CommittedTriangleFrontFace();
  }
  return float4(sum, 1);
}
//! contains dxil dx.op.rayQuery_TraceRayInline
//! contains spirv OpRayQueryGenerateIntersectionKHR

//! case Direct3D's own
//! flags -T ps_6_7
//! only dxil
Texture2D<float4> Colour : register(t0);
Texture2D<uint> Packed : register(t1);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback : register(u0);
SamplerState Filter : register(s0);
SamplerComparisonState Less : register(s1);

float4 main(float2 uv : UV) : SV_Target {
  Feedback.WriteSamplerFeedback(Colour, Filter, uv);
  Feedback.WriteSamplerFeedbackBias(Colour, Filter, uv, 1, 2);
  Feedback.WriteSamplerFeedbackGrad(Colour, Filter, uv, uv, uv);
  Feedback.WriteSamplerFeedbackLevel(Colour, Filter, uv, 1);
  return Packed.GatherRaw(Filter, uv) + GetRenderTargetSamplePosition(GetRenderTargetSampleCount() - 1).x +
         Colour.GatherCmpGreen(Less, uv, 0) + Colour.GatherCmpBlue(Less, uv, 0) + Colour.GatherCmpAlpha(Less, uv, 0);
}
//! contains dxil dx.op.writeSamplerFeedbackGrad
//! contains dxil dx.op.textureGatherRaw
//! contains dxil dx.op.renderTargetGetSamplePosition

//! case samples, residency and heaps
//! flags -T ps_6_6
Texture2DMS<float4> Samples : register(t0);

float4 main(nointerpolation uint index : INDEX, nointerpolation float4 corner : CORNER) : SV_Target {
  Texture2D<float4> colour = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
  SamplerState filter = SamplerDescriptorHeap[0];
  uint status;
  float4 texel = colour.GatherGreen(filter, 0.5, int2(0, 0), int2(1, 0), int2(0, 1), int2(2, 2), status);
  if (CheckAccessFullyMapped(status))
    return texel;
  return Samples.sample[index][uint2(1, 2)] + Samples.GetSamplePosition(index).x + GetAttributeAtVertex(corner, 2);
}
//! contains dxil dx.op.createHandleFromHeap
//! contains dxil dx.op.checkAccessFullyMapped
//! contains dxil dx.op.attributeAtVertex
//! contains spirv OpImageSparseTexelsResident
//! contains spirv PerVertexKHR

//! case Vulkan's own
//! flags -T ps_6_0
//! only spirv
struct Base { float4 value; };
struct Node : Base { vk::BufferPointer<Node, 16> next; };
struct Roots { vk::BufferPointer<Node, 16> list; uint64_t address; };
[[vk::push_constant]] Roots roots;
[[vk::input_attachment_index(0)]] SubpassInput<float4> Earlier;

float4 main() : SV_Target {
  vk::ext_execution_mode(9);
  printf("at %u", uint(vk::ReadClock(vk::SubgroupScope)));
  vk::RawBufferStore<float>(roots.address, vk::RawBufferLoad<float>(roots.address + 8, 8));
  vk::reinterpret_pointer_cast<uint, 4>(roots.list).Get() = 1;
  return Earlier.SubpassLoad() + vk::static_pointer_cast<Base>(roots.list.Get().next).Get().value;
}
//! contains spirv EarlyFragmentTests
//! contains spirv OpReadClockKHR
//! contains spirv Aligned 8
//! contains spirv SubpassData
//! contains spirv "at %u"

//! case an execution mode with ids
//! only spirv
[numthreads(1, 1, 1)]
void main() { vk::ext_execution_mode_id(38, 2, 3, 4); }
//! contains spirv LocalSizeId

//! case amplification
//! flags -T as_6_5
struct Payload { uint first; };
groupshared Payload Shared;

[numthreads(1, 1, 1)]
void main() {
  Shared.first = 1;
  DispatchMesh(1, 2, 3, Shared);
}
//! contains dxil dx.op.dispatchMesh
//! contains spirv OpEmitMeshTasksEXT

//! case mesh
//! flags -T ms_6_5
struct Vertex { float4 position : SV_Position; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint thread : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[thread].position = thread;
  triangles[0] = uint3(0, 1, 2);
}
//! contains dxil dx.op.setMeshOutputCounts
//! contains spirv OpSetMeshOutputsEXT

//! case streams
//! flags -T gs_6_0
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(point Vertex input[1], inout LineStream<Vertex> lines) {
  lines.Append(input[0]);
  lines.RestartStrip();
}
//! contains dxil dx.op.cutStream
//! contains spirv OpEndPrimitive

//! case debugging
[numthreads(1, 1, 1)]
void main() { source_mark(); } //! error is not supported

//! case the status of a gather with four offsets asks about the last texel too
//! flags -T ps_6_0
Texture2D<float4> Colour : register(t0);
SamplerState Filter : register(s0);

float main() : SV_Target {
  uint status;
  Colour.GatherGreen(Filter, 0.5, int2(0, 0), int2(1, 0), int2(0, 1), int2(5, 6), status);
  return CheckAccessFullyMapped(status);
}
//! contains dxil i32 5, i32 6
