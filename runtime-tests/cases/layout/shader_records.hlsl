// A shader record is Direct3D's local root constants, and under one rule set both have the same bytes.
//! flags -T lib_6_3
//! raygen generate
//! rays 1
//! scene t0 triangles opaque 0 0 -1  0 1 -1  1 0 -1
//! hitgroup
//! miss missed record float 0 1 2 3 4 5 6 7
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float2> Out : register(u0);
struct Payload { float2 seen; };
struct Local { float a[2]; float b; };
[[vk::shader_record_ext]] ConstantBuffer<Local> Record : register(b99);
[shader("raygeneration")] void generate() {
  Payload payload = {0, 0};
  RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 10};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, payload);
  Out[0] = payload.seen;
}
[shader("miss")] void missed(inout Payload payload) { payload.seen = float2(Record.a[1], Record.b); }

//! case under dx an array has rows
//! flags -layout=dx
//! expect u0 float 4 5

//! case under std it is packed
//! flags -layout=std
//! expect u0 float 1 2

//! case DXC's flag keeps it packed
//! only spirv
//! flags -fvk-use-dx-layout -layout=vk-dx
//! expect u0 float 1 2
