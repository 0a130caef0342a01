// Rays start at (x, 0.25, 0) and run along z.
//! raygen generate
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
typedef BuiltInTriangleIntersectionAttributes Corners;

RayDesc rayAt(float x) {
  RayDesc ray = {float3(x, 0.25, 0), 0.5, float3(0, 0, 1), 100};
  return ray;
}

//! case each ray knows its place in the grid
//! rays 3x2x2
[shader("raygeneration")] void generate() {
  uint3 index = DispatchRaysIndex(), size = DispatchRaysDimensions();
  Out[(index.z * size.y + index.y) * size.x + index.x] = dot(index, uint3(1, 10, 100)) + 1000 * size.z;
}
//! expect u0 float 2000 2001 2002 2010 2011 2012 2100 2101 2102 2110 2111 2112

//! case what a closest-hit and a miss shader can ask
//! scene t0 instance mask 2 //! scene t0 triangles opaque 0 0 1  0 1 1  1 0 1
//! scene t0 instance id 77 transform 2 0 0 -1  0 1 0 0  0 0 4 3
//! scene t0 triangles opaque 9 0 0  9 1 0  10 0 0
//! scene t0 triangles opaque 5 0 1  5 1 1  6 0 1   6 0 1  6 1 1  7 0 1   0 0 1  0 1 1  2 0 1
//! miss missed //! hitgroup closest shade
struct Payload { uint next; };
void put(inout Payload payload, float4 values) {
  for (uint i = 0; i < 4; ++i)
    Out[payload.next++] = values[i];
}
[shader("raygeneration")] void generate() {
  Payload payload = {0};
  TraceRay(Scene, RAY_FLAG_FORCE_OPAQUE, 1, 0, 0, 0, rayAt(0.5), payload);
  TraceRay(Scene, RAY_FLAG_CULL_FRONT_FACING_TRIANGLES, 1, 0, 0, 0, rayAt(0.5), payload);
}
[shader("closesthit")] void shade(inout Payload payload, Corners corners) {
  put(payload, float4(InstanceIndex(), InstanceID(), GeometryIndex(), PrimitiveIndex())); //! expect u0 float 1 77 1 2
  put(payload, float4(corners.barycentrics, HitKind(), RayFlags())); //! expect u0 float ~1e-5 0.25 0.375 254 1
  put(payload, float4(WorldRayOrigin(), RayTMin()));                 //! expect u0 float 0.5 0.25 0 0.5
  put(payload, float4(WorldRayDirection(), RayTCurrent()));          //! expect u0 float ~1e-5 0 0 1 7
  put(payload, float4(ObjectRayOrigin(), ObjectRayDirection().z));   //! expect u0 float ~1e-5 0.75 0.25 -0.75 0.25
  put(payload, ObjectToWorld3x4()[0] + 10 * ObjectToWorld()[2]);     //! expect u0 float 2 0 40 29
  put(payload, float4(ObjectToWorld4x3()[3], 0));                    //! expect u0 float -1 0 3 0
  put(payload, WorldToObject3x4()[0] + 10 * WorldToObject()[2]);     //! expect u0 float ~1e-5 0.5 0 2.5 -7
  put(payload, float4(WorldToObject4x3()[3], 0));                    //! expect u0 float ~1e-5 0.5 0 -0.75 0
}
[shader("miss")] void missed(inout Payload payload) {
  put(payload, float4(WorldRayOrigin().x, RayTMin(), RayTCurrent(), RayFlags())); //! expect u0 float 0.5 0.5 100 32
}

//! case the ray, the geometry and the instance choose a record
//! rays 4
//! scene t0 triangles opaque 0 0 1  0 1 1  1 0 1
//! scene t0 triangles opaque 1 0 1  1 1 1  2 0 1
//! scene t0 instance hitgroup 1 //! scene t0 triangles opaque 2 0 1  2 1 1  3 0 1
//! hitgroup //! hitgroup closest shade record float 10 1 //! hitgroup closest shade record float 20 2
//! hitgroup closest shade record float 30 3
//! miss missed record float 40 4 //! miss missed record float 50 5
struct Payload { float value; };
struct Constants { float tens, ones; };
[[vk::shader_record_ext]] ConstantBuffer<Constants> Record : register(b99);
[shader("raygeneration")] void generate() {
  Payload payload = {0};
  TraceRay(Scene, 0, 0xff, 1, 2, 1, rayAt(DispatchRaysIndex().x + 0.25), payload);
  Out[DispatchRaysIndex().x] = payload.value;
}
[shader("closesthit")] void shade(inout Payload payload, Corners corners) { payload.value = Record.tens + Record.ones; }
[shader("miss")] void missed(inout Payload payload) { payload.value = -Record.tens - Record.ones; }
//! expect u0 float 11 33 22 -55

//! case an any-hit shader keeps what it wrote before it ends, from within a helper
//! rays 3
//! scene t0 triangles 0 0 1  0 1 1  9 0 1   0 0 2  0 1 2  9 0 2   0 0 3  0 1 3  9 0 3
//! miss missed //! hitgroup closest shade any judge
struct Payload { float ignored, accepted, distance; };
void decide(inout Payload payload) {
  if (DispatchRaysIndex().x == 0 || PrimitiveIndex() != 2) {
    payload.ignored += DispatchRaysIndex().x == 0 ? RayTCurrent() : 0;
    IgnoreHit();
  }
  payload.accepted = 1;
  if (DispatchRaysIndex().x == 1)
    AcceptHitAndEndSearch();
  payload.accepted = 2;
}
[shader("raygeneration")] void generate() {
  Payload payload = (Payload)0;
  TraceRay(Scene, 0, 0xff, 0, 0, 0, rayAt(1), payload);
  uint first = 3 * DispatchRaysIndex().x;
  Out[first] = payload.ignored, Out[first + 1] = payload.accepted, Out[first + 2] = payload.distance;
}
[shader("anyhit")] void judge(inout Payload payload, Corners corners) { decide(payload); }
[shader("closesthit")] void shade(inout Payload payload, Corners corners) { payload.distance = RayTCurrent(); }
[shader("miss")] void missed(inout Payload payload) { payload.distance = -1; }
//! expect u0 float ~1e-5 6 0 -1  0 1 3  0 2 3

//! case an intersection shader reports hits with attributes of its own
//! scene t0 boxes 0 0 1  1 1 9
//! miss missed //! hitgroup closest shade any judge intersection intersect
struct Payload { float4 seen; };
struct Attributes { float2x2 cells; bool isWanted; };
[shader("raygeneration")] void generate() {
  Payload payload = (Payload)0;
  TraceRay(Scene, 0, 0xff, 0, 0, 0, rayAt(0.5), payload);
  for (uint i = 0; i < 4; ++i)
    Out[4 + i] = payload.seen[i];
}
[shader("intersection")] void intersect() {
  Attributes attributes = {1, 2, 3, 4, false};
  Out[0] = ReportHit(2, 13, attributes);
  attributes.isWanted = true;
  Out[1] = ReportHit(101, 12, attributes);
  Out[2] = RayTCurrent();
  attributes.cells *= 10;
  Out[3] = ReportHit(6, 11, attributes);
}
[shader("anyhit")] void judge(inout Payload payload, Attributes attributes) {
  if (!attributes.isWanted)
    IgnoreHit();
}
[shader("closesthit")] void shade(inout Payload payload, Attributes attributes) {
  payload.seen = float4(attributes.cells._12, attributes.cells._21, HitKind(), RayTCurrent());
}
[shader("miss")] void missed(inout Payload payload) { payload.seen = -1; }
//! expect u0 float 0 0 100 1  20 30 11 6

//! case an accepted hit shortens the ray, and a later report leaves its attributes alone
// lavapipe does neither until the intersection shader has ended.
//! only dxil
//! scene t0 boxes opaque 0 0 1  1 1 9
//! hitgroup closest shade intersection intersect
struct Number { float value; };
[shader("raygeneration")] void generate() {
  Number payload = {0};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, rayAt(0.5), payload);
  Out[4] = payload.value;
}
[shader("intersection")] void intersect() {
  for (uint turn = 0; turn < 2; ++turn) {
    Number attributes = {turn + 10};
    Out[turn] = RayTCurrent();
    Out[turn + 2] = ReportHit(6 + turn, 0, attributes);
  }
}
[shader("closesthit")] void shade(inout Number payload, Number attributes) { payload = attributes; }
//! expect u0 float 100 6 1 0 10

//! case rays nest, and each level keeps its own payload and statics
//! scene t0 triangles opaque 0 0 1  0 1 1  9 0 1
//! miss missed //! hitgroup closest shade
struct Payload { uint depth; float sum; };
static float local = 5;
[shader("raygeneration")] void generate() {
  Payload payload = {1, 0};
  local = 1000;
  TraceRay(Scene, 0, 0xff, 0, 0, 0, rayAt(1), payload);
  Out[0] = payload.sum + local;
  Out[1] = payload.depth;
}
[shader("closesthit")] void shade(inout Payload payload, Corners corners) {
  Payload inner = {payload.depth + 1, 0};
  local += payload.depth;
  TraceRay(Scene, 0, payload.depth < 3 ? 0xff : 0, 0, 0, 0, rayAt(1), inner);
  payload.sum = inner.sum + local;
}
[shader("miss")] void missed(inout Payload payload) { payload.sum = 100 * payload.depth; }
//! expect u0 float 1421 1

//! case a callable shader takes an element of an array, with a matrix in it
//! rays 2
//! callable scale //! callable relay
struct Inner { int2x3 cells; bool flag; };
struct Parameter { float3 colour; Inner inner[2]; };
[shader("raygeneration")] void generate() {
  uint ray = DispatchRaysIndex().x;
  Parameter parameters[2] = (Parameter[2])1;
  parameters[ray].inner[1].cells = int2x3(1, 2, 3, 4, 5, 6);
  CallShader(ray, parameters[ray]);
  Out[3 * ray] = parameters[ray].colour.z;
  Out[3 * ray + 1] = parameters[ray].inner[0].flag;
  Out[3 * ray + 2] = parameters[1 - ray].colour.z;
}
[shader("callable")] void scale(inout Parameter parameter) { parameter.colour *= parameter.inner[1].cells[1]; }
[shader("callable")] void relay(inout Parameter parameter) {
  parameter.inner[1].cells[1][2] = parameter.inner[1].cells[0][1];
  parameter.inner[0].flag = false;
  CallShader(0, parameter);
}
//! expect u0 float 6 1 1  2 0 1

//! case a library picks among resources, and calls a function that it exports
//! flags -T lib_6_6
//! rays 2
StructuredBuffer<float> Tables[2] : register(t4); //! t4 float 1 2 //! t5 float 30 40
cbuffer Constants : register(b0) { float2 scale; } //! b0 float 2 3
#ifndef __spirv__
[noinline] export
#endif
float2 weigh(float2 values, inout float total) {
  if (values.x > 10)
    return values;
  total += 100;
  return values * scale;
}
[shader("raygeneration")] void generate() {
  uint ray = DispatchRaysIndex().x;
  float total = 0;
  float2 weighed = weigh(float2(Tables[NonUniformResourceIndex(ray)][0], Tables[NonUniformResourceIndex(ray)][1]), total);
  Out[ray] = total + weighed.x + weighed.y;
}
//! expect u0 float 108 70
