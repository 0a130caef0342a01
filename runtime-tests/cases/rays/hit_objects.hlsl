// Shader execution reordering.
//! only dxil
//! flags -T lib_6_9

RaytracingAccelerationStructure Scene : register(t0);
//! scene t0 instance id 7 hitgroup 1 transform 1 0 0 0  0 1 0 0  0 0 1 2
//! scene t0 triangles opaque  -1 -1 1  3 -1 1  -1 3 1
RWStructuredBuffer<float> Out : register(u0);     //! u0 float 0*16

struct [raypayload] Payload { float value : read(caller, closesthit, miss) : write(caller, closesthit, miss); };
typedef BuiltInTriangleIntersectionAttributes Corners;

// Only the first ray hits.
RayDesc rayAt(uint index) {
  RayDesc ray = {float3(10 * index, 1, 0), 0.5, float3(0, 0, 1), 9};
  return ray;
}
[shader("closesthit")] void near(inout Payload p, Corners c) { p.value += 100 * RayTCurrent() + c.barycentrics.y; }
[shader("closesthit")] void other(inout Payload p, Corners c) { p.value = InstanceID() + 1000; }
[shader("miss")] void missed(inout Payload p) { p.value -= RayTCurrent(); }
//! hitgroup closest other record uint 11 12 //! hitgroup closest near record uint 21 22 //! miss missed record uint 31 32

//! case tracing, reordering and invoking do what TraceRay does
//! raygen generate //! rays 2
[shader("raygeneration")] void generate() {
  uint index = DispatchRaysIndex().x;
  Payload payload = {1};
  dx::HitObject hit = dx::HitObject::TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, rayAt(index), payload);
  dx::MaybeReorderThread(hit);
  dx::MaybeReorderThread(hit, index, 1);
  dx::MaybeReorderThread(index, 1);
  Out[4 * index] = payload.value;
  dx::HitObject::Invoke(hit, payload);
  Out[4 * index + 1] = payload.value;
  Out[4 * index + 2] = hit.IsHit() + 2 * hit.IsMiss() + 4 * hit.IsNop();
  Out[4 * index + 3] = hit.LoadLocalRootTableConstant(4);
}
//! expect u0 float 1 301.5 1 22  1 -8 2 32

//! case what a hit object says
//! raygen generate
[shader("raygeneration")] void generate() {
  Payload payload = {0};
  dx::HitObject hit = dx::HitObject::TraceRay(Scene, RAY_FLAG_CULL_NON_OPAQUE, 0xff, 0, 1, 0, rayAt(0), payload);
  Corners corners;
  hit.GetAttributes(corners);
  float values[] = {hit.GetRayFlags(), hit.GetRayTMin(), hit.GetRayTCurrent(), hit.GetWorldRayOrigin().y,
                    hit.GetWorldRayDirection().z, hit.GetObjectRayOrigin().z, hit.GetObjectRayDirection().z,
                    hit.GetObjectToWorld3x4()[2].w, hit.GetWorldToObject4x3()[3].z, hit.GetInstanceID(),
                    hit.GetInstanceIndex() + hit.GetGeometryIndex() + hit.GetPrimitiveIndex(), hit.GetHitKind(),
                    hit.GetShaderTableIndex(), corners.barycentrics,
                    hit.GetObjectToWorld4x3()[3].z - hit.GetWorldToObject3x4()[2].w};
  for (uint i = 0; i < 16; ++i)
    Out[i] = values[i];
}
//! expect u0 float 128 0.5 3 1  1 -2 1 2  -2 7 0 255  1 0.25 0.5 4

//! case hit objects are values, which start as nops
//! raygen generate //! rays 3
struct Held { float weight; dx::HitObject hit; };
void redirect(dx::HitObject copy, inout dx::HitObject changed) {
  copy.SetShaderTableIndex(5);
  changed.SetShaderTableIndex(0);
}
[shader("raygeneration")] void generate() {
  uint index = DispatchRaysIndex().x;
  Payload payload = {0};
  dx::HitObject hits[3];
  hits[0] = dx::HitObject::TraceRay(Scene, 0, 0xff, 0, 1, 0, rayAt(0), payload);
  hits[1] = dx::HitObject::MakeMiss(0, 0, rayAt(1));
  if (index > 2)
    hits[1] = dx::HitObject::MakeNop();
  Held held;
  if (index < 2)
    held.hit = hits[index];
  redirect(hits[index], held.hit);
  dx::HitObject::Invoke(held.hit, payload);
  Out[index] = payload.value;
  Out[4 + index] = hits[index].GetShaderTableIndex() + 10 * hits[index].IsNop();
}
//! expect u0 float 1007 -9 0 0  1 0 10

//! case a ray query gives its committed hit, with no shader until it is told one
//! raygen generate //! rays 2
[shader("raygeneration")] void generate() {
  uint index = DispatchRaysIndex().x;
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(Scene, 0, 0xff, rayAt(index));
  query.Proceed();
  dx::HitObject hit = dx::HitObject::FromRayQuery(query);
  Payload payload = {2};
  dx::HitObject::Invoke(hit, payload);
  Out[4 * index] = payload.value;
  hit.SetShaderTableIndex(1);
  dx::HitObject::Invoke(hit, payload);
  Out[4 * index + 1] = payload.value;
  Out[4 * index + 2] = hit.IsNop();
}
//! expect u0 float 2 302.5 0 0  2 2 1

//! case a procedural hit takes its attributes from the caller
//! raygen generate
RaytracingAccelerationStructure Boxes : register(t1);   //! scene t1 boxes -1 -1 1  2 2 3
struct Surface { float3 normal; };
[shader("raygeneration")] void generate() {
  RayQuery<RAY_FLAG_NONE> query;
  query.TraceRayInline(Boxes, 0, 0xff, rayAt(0));
  while (query.Proceed())
    query.CommitProceduralPrimitiveHit(1.5);
  Surface given = {float3(4, 5, 6)}, read[2];
  dx::HitObject hit = dx::HitObject::FromRayQuery(query, 42, given);
  given.normal = 0;
  hit.GetAttributes(read[1]);
  Out[0] = hit.GetHitKind();
  Out[1] = hit.GetRayTCurrent();
  Out[2] = read[1].normal.y + given.normal.y;
}
//! expect u0 float 42 1.5 5

//! case memory that is coherent across reordering
//! raygen generate
reordercoherent RWStructuredBuffer<float> Kept : register(u1);   //! u1 float 0
[shader("raygeneration")] void generate() {
  Kept[0] = 3;
  Barrier(UAV_MEMORY, REORDER_SCOPE);
  dx::MaybeReorderThread(0, 0);
  Out[0] = Kept[0];
}
//! contains dxil @dx.op.barrierByMemoryType(i32 244, i32 1, i32 8)
//! contains dxil { i32 69644, i32 4 }
//! expect u0 float 3

//! case static methods may be called on an object, which is evaluated
//! raygen generate
[shader("raygeneration")] void generate() {
  Payload payload = {1};
  dx::HitObject hits[2];
  uint index = 0;
  hits[1] = hits[index++].TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, rayAt(1), payload);
  hits[0].Invoke(hits[1], payload);
  Out[0] = payload.value;
  Out[1] = index;
  Out[2] = hits[1].MakeNop().IsNop() + 2 * hits[1].IsMiss();
}
//! expect u0 float -8 1 3

//! case the source's overloads stand beside the built-in of a used namespace
//! raygen generate
using namespace dx;
void MaybeReorderThread(uint key) { MaybeReorderThread(key, 3), Out[0] = key; }
namespace engine {
void MaybeReorderThread() { MaybeReorderThread(HitObject::MakeNop(), 6, 4), Out[1] = 2; }
}
[shader("raygeneration")] void generate() { MaybeReorderThread(5), engine::MaybeReorderThread(); }
//! contains dxil i32 5, i32 3) //! contains dxil i32 6, i32 4)
//! expect u0 float 5 2
