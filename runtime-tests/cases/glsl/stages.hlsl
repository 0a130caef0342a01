// What GLSL says otherwise than HLSL about a stage. The cases that name no target hold on all.
//! except cpu
#include "../cover.hlsli"

//! case a discarded lane still gives its neighbours derivatives, and writes nothing
//! stage vs_6_0 cover //! stage ps_6_0 ps
RWStructuredBuffer<uint> Count : register(u1);   //! u1 uint 0
float ps(float4 position : SV_Position) : SV_Target {
  clip(position.x - 1);
  InterlockedAdd(Count[0], 1);
  return ddx(position.x * position.x);
}
//! rt0 r32f size 2x2 //! expect rt0 float 0 2 0 2 //! expect u1 uint 2
//! contains glsl discarded = true;

//! case a discard that nothing can see is plain
//! stage vs_6_0 cover //! stage ps_6_0 ps
float ps(float4 position : SV_Position) : SV_Target {
  clip(position.x - 1);
  return 3;
}
//! rt0 r32f size 2x1 //! expect rt0 float 0 3
//! lacks glsl discarded

//! case Direct3D's w
//! only glsl //! flags -glsl-dx-position-w
//! stage vs_6_0 vs //! stage ps_6_0 ps
float4 vs(uint id : SV_VertexID) : SV_Position { return cover(id) * 4; }
float ps(float4 position : SV_Position) : SV_Target { return position.w; }
//! rt0 r32f //! expect rt0 float 4

//! case a geometry shader reads the positions that the vertex shader wrote
//! stage vs_6_0 vs //! stage gs_6_0 gs //! stage ps_6_0 ps
struct Seen { float4 position : SV_Position; nointerpolation float2 given : GIVEN; };
float4 vs(uint id : SV_VertexID) : SV_Position { return cover(id) + float4(0, 0, 0.25, 0); }
[maxvertexcount(3)] void gs(triangle float4 corners[3] : SV_Position, inout TriangleStream<Seen> stream) {
  for (uint index = 0; index < 3; ++index) {
    Seen vertex = {corners[index], corners[2].yz};
    stream.Append(vertex);
  }
}
float4 ps(Seen seen, bool isFront : SV_IsFrontFace) : SV_Target { return float4(seen.given, seen.position.z, isFront); }
//! expect rt0 float ~1e-5 -3 0.25 0.25 1

//! case two stages give one name to different buffers
//! stage vs_6_0 vs //! stage ps_6_0 ps
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_VERTEX
cbuffer Settings : register(b0) { float scale; };
#else
cbuffer Settings : register(b1) { int2 unused; float scale; };
#endif
//! b0 float 2 //! b1 float 0 0 5
void vs(uint id : SV_VertexID, out float4 position : SV_Position, out float passed : PASSED) {
  position = cover(id);
  passed = scale;
}
float ps(float4 position : SV_Position, float passed : PASSED) : SV_Target { return passed * scale; }
//! rt0 r32f //! expect rt0 float ~1e-5 10

//! case the pixels of a quad choose different textures, and each finds its level
//! stage vs_6_0 cover //! stage ps_6_0 ps
Texture2D<float> Maps[2] : register(t0);   //! t0 r32f size 4x4 mips 3 float 1*16 2*4 3 //! t1 r32f size 4x4 mips 3 float 4*16 5*4 6
SamplerState Nearest : register(s0);       //! s0
float2 ps(float4 position : SV_Position) : SV_Target {
  Texture2D<float> map = Maps[NonUniformResourceIndex(uint(position.x))];
  return float2(map.Sample(Nearest, position.xy / 2), map.SampleBias(Nearest, position.xy / 2, 1));
}
//! rt0 rg32f size 2x2 //! expect rt0 float 2 3 5 6 2 3 5 6
//! contains glsl textureGrad

//! case the vertex id without the draw's base
//! only glsl //! flags -fvk-support-nonzero-base-vertex
//! stage vs_6_0 cover //! stage ps_6_0 ps
float ps() : SV_Target { return 5; }
//! rt0 r32f //! expect rt0 float 5
//! contains glsl gl_VertexID - gl_BaseVertexARB
