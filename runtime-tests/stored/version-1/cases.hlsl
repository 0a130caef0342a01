// The source of the .hir files beside it, and the values that they must give. They were written by the first
// release, and never change.

//! case compute
//! flags -T cs_6_0 -E compute
struct Light { float3 colour; row_major float2x2 turn; int steps[2]; };
cbuffer Settings : register(b0) { Light light; }
//! b0 float 1 2 3 _  0 1 _ _  -1 0 _ _  int 2 _ _ _  3
RWStructuredBuffer<float> Out : register(u0);
RWByteAddressBuffer Raw : register(u1); //! u1 uint 10 20
groupshared uint total;
static uint calls = 0;

float2 turned(float2 at, Light by, uint which) {
  ++calls;
  for (int step = 0; step < by.steps[which]; ++step)
    at = mul(by.turn, at);
  return at;
}

[numthreads(2, 1, 1)] void compute(uint lane : SV_GroupIndex) {
  total = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(total, Raw.Load(4) + lane);
  GroupMemoryBarrierWithGroupSync();
  float2 at = turned(light.colour.xy, light, lane);
  precise float rounded = (light.colour.z * 0.9 + 12582912.0) - 12582912.0;
  const float digits[] = {5, 7, 9};
  switch (lane) {
  case 0: at *= 10; break;
  default: at += digits[total % 3];
  }
  Out[lane * 4] = at.x;
  Out[lane * 4 + 1] = at.y;
  Out[lane * 4 + 2] = rounded + calls;
  Out[lane * 4 + 3] = WaveActiveSum(total);
}
//! expect u0 float -10 -20 4 82  7 10 4 82

//! case draw
//! except cpu
//! stage vs_6_0 vertex //! stage ps_6_0 pixel //! draw 3 //! rt0 size 1x1
Texture2D<float> Row : register(t0); //! t0 r32f size 2x1 float 3 4
SamplerState Nearest : register(s0); //! s0
struct Varyings { float4 position : SV_Position; nointerpolation float2 pair[2] : PAIR; };
Varyings vertex(uint index : SV_VertexID) {
  Varyings result = {index == 1 ? 3 : -1, index == 2 ? -3 : 1, 0, 1, 0.75, 0.5, 6, 8};
  return result;
}
float4 pixel(Varyings input) : SV_Target {
  clip(input.pair[1].x);
  return float4(Row.Sample(Nearest, input.pair[0]), input.pair[1], input.position.x);
}
//! expect rt0 float 4 6 8 0.5

//! case rays
//! except cpu
//! raygen generate //! miss missed //! hitgroup closest shade
//! scene t0 triangles opaque  -1 -1 2  3 -1 2  -1 3 2
RaytracingAccelerationStructure Scene : register(t0);
RWStructuredBuffer<float> Out : register(u0);
struct Payload { row_major float2x2 cells; bool isHit; };
[shader("raygeneration")] void generate() {
  Payload payload = {1, 2, 3, 4, false};
  RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 9};
  TraceRay(Scene, 0, 1, 0, 0, 0, ray, payload);
  Out[0] = payload.cells._m01;
  Out[1] = payload.cells._m10 + payload.isHit;
}
[shader("miss")] void missed(inout Payload payload) { payload.cells = 0; }
[shader("closesthit")] void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes corners) {
  payload.cells[0] *= round(RayTCurrent());
  payload.isHit = true;
}
//! expect u0 float 4 4
