// Opacity micromaps. Each ray meets one triangle, whose micromap has one state.
//! flags -T lib_6_9

RaytracingAccelerationStructure Scene : register(t0);
//! scene t0 triangles  -1 -1 1 3 -1 1 -1 3 1   9 -1 1 13 -1 1 9 3 1   19 -1 1 23 -1 1 19 3 1   29 -1 1 33 -1 1 29 3 1
//! scene t0 micromaps transparent opaque unknown-transparent unknown-opaque
RWStructuredBuffer<uint> Out : register(u0);      //! u0 uint 0*8

RayDesc rayAt(uint index) {
  RayDesc ray = {float3(10 * index, 0, 0), 0, float3(0, 0, 1), 9};
  return ray;
}

//! case a query asks only about unknown states, unless it forces two
//! only dxil //! raygen generate //! rays 4
template <uint Flags> uint trace(uint index) {
  RayQuery<Flags, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
  query.TraceRayInline(Scene, 0, 0xff, rayAt(index));
  return query.Proceed() ? 2 : query.CommittedStatus();
}
[shader("raygeneration")] void generate() {
  uint index = DispatchRaysIndex().x;
  Out[index] = trace<RAY_FLAG_NONE>(index);
  Out[4 + index] = trace<RAY_FLAG_FORCE_OMM_2_STATE>(index);
}
//! expect u0 uint 0 1 2 2  0 1 0 1

//! case a pipeline allows micromaps by its configuration
//! only dxil //! raygen generate //! rays 4x2 //! miss missed //! hitgroup closest near any asked
RaytracingPipelineConfig1 Config = {1, RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS};
struct [raypayload] Payload { uint seen : read(caller, anyhit, closesthit) : write(caller, anyhit, closesthit); };
[shader("anyhit")] void asked(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.seen += 10; }
[shader("closesthit")] void near(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.seen += 1; }
[shader("miss")] void missed(inout Payload p) {}
[shader("raygeneration")] void generate() {
  uint2 index = DispatchRaysIndex().xy;
  Payload payload = {0};
  TraceRay(Scene, index.y ? RAY_FLAG_FORCE_OMM_2_STATE : 0, 0xff, 0, 1, 0, rayAt(index.x), payload);
  Out[4 * index.y + index.x] = payload.seen;
}
//! expect u0 uint 0 1 11 11  0 1 0 1

//! case Vulkan needs a capability to force two states
//! only spirv
struct [raypayload] Payload { uint seen : read(caller) : write(miss); };
[shader("raygeneration")] void generate() {
  Payload payload;
  TraceRay(Scene, RAY_FLAG_FORCE_OMM_2_STATE, 0xff, 0, 1, 0, rayAt(0), payload);
  Out[0] = payload.seen;
}
//! contains spirv OpCapability RayTracingOpacityMicromapEXT

//! case Vulkan has no hit objects
//! only spirv
[shader("raygeneration")] void generate() { dx::MaybeReorderThread(1, 1); }   //! error has no dx::HitObject
