// ESSL 3.00 has no bindings, no locations between stages, and few functions on integers.
//! only glsl
//! flags -glsl-version 300es
//! stage vs_6_0 vs //! stage ps_6_0 ps
#include "../cover.hlsli"
cbuffer Numbers : register(b3) { uint4 numbers; };   //! b3 uint 0x00f00100 0 0xffffff00 6

//! case stages match by semantic, in any order
void vs(uint id : SV_VertexID, out float4 position : SV_Position, out float a : First, out uint2 b : SECOND1) {
  position = cover(id);
  a = 5;
  b = numbers.ww + uint2(0, 1);
}
Texture1D<float> Row : register(t2);   //! t2 r32f size 2 float 10 20
SamplerState Nearest : register(s0);   //! s0
float4 ps(uint2 b : Second1, float a : FIRST0) : SV_Target { return float4(a, b, Row.Sample(Nearest, 0.75)); }
//! expect rt0 float ~1e-5 5 6 7 20
//! lacks glsl binding

//! case bits are counted and found
float4 vs(uint id : SV_VertexID) : SV_Position { return cover(id); }
struct Targets { uint4 counts : SV_Target0; uint4 lows : SV_Target1; uint4 highs : SV_Target2; uint4 mixed : SV_Target3; };
Targets ps() {
  Targets result = {countbits(numbers), firstbitlow(numbers), firstbithigh(numbers),
                    firstbithigh(int(numbers.z)), reversebits(numbers.w), select(numbers.xy > 0, numbers.ww, numbers.zz)};
  return result;
}
//! rt0 rgba32u //! expect rt0 uint 5 0 24 2
//! rt1 rgba32u //! expect rt1 int 8 -1 8 1
//! rt2 rgba32u //! expect rt2 int 23 -1 31 2
//! rt3 rgba32u //! expect rt3 uint 7 0x60000000 6 0xffffff00
