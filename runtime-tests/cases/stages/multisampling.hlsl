// The four samples are at (-2, -6), (6, -2), (-6, 2) and (2, 6) sixteenths from a pixel's centre.
//! stage vs_6_0 vs //! stage ps_6_7 ps

// The triangle covers all that is left of x = 1.5. `place` is the position in pixels, of two.
struct Varyings { float4 position : SV_Position; float2 place : PLACE; };
Varyings vs(uint id : SV_VertexID) {
  float2 place = float2(id == 0 ? -14.5 : 1.5, id == 0 ? 0.5 : id == 1 ? -7.5 : 8.5);
  Varyings result = {place.x - 1, 1 - 2 * place.y, place.x / 32 + 0.5, 1, place};
  return result;
}

//! case a pixel's colour goes to the samples that it covers
//! rt0 r32u size 2x1 samples 4 uint 1 2 3 4 5 6 7 8
uint ps(Varyings input, uint coverage : SV_Coverage) : SV_Target {
  // A driver that clips the triangle may shade the first pixel in two parts.
  return 100 + (input.position.x > 1 ? coverage : 0);
}
//! expect rt0 uint 100 100 100 100  105 6 105 8

//! case the shader narrows the coverage
//! rt0 r32f size 2x1 samples 4
float ps(Varyings input, out uint coverage : SV_Coverage) : SV_Target {
  coverage = 6;
  return input.place.x;
}
//! expect rt0 float ~1e-4 0 0.5 0.5 0  0 0 1.5 0

//! case a sample index runs the shader for each sample
//! rt0 r32u size 2x1 samples 4
uint ps(Varyings input, uint index : SV_SampleIndex) : SV_Target { return 10 + index; }
//! expect rt0 uint 10 11 12 13  10 0 12 0

//! case so does an input that is interpolated at samples
//! rt0 rg32f size 2x1 samples 4
float2 ps(float4 position : SV_Position, sample float2 place : PLACE) : SV_Target { return place * 16; }
//! expect rt0 float ~1e-3 6 2  14 6  2 10  10 14   22 2  0 0  18 10  0 0

//! case a centroid stays inside the triangle
//! rt0 r32u size 2x1 samples 4
uint ps(float4 position : SV_Position, centroid float2 place : PLACE) : SV_Target { return place.x < 1.45 ? 1 : 2; }
//! expect rt0 uint 1 1 1 1  1 0 1 0

//! case inputs are evaluated at any sample
//! rt0 size 2x1 samples 4
float4 ps(Varyings input) : SV_Target {
  return 16 * float4(EvaluateAttributeAtSample(input.place, 1), EvaluateAttributeSnapped(input.place, int2(-3, 5)));
}
//! expect rt0 float ~1e-3 14 6 5 13  _*12  30 6 21 13

//! case each sample has its own depth
//! rt0 r32u size 2x1 samples 4 //! depth0 d32 size 2x1 samples 4 float 0.52*8
uint ps(Varyings input) : SV_Target { return 1; }
//! expect rt0 uint 1 0 1 1  0 0 0 0
//! expect depth0 float ~1e-4 0.51172 0.52 0.50391 0.51953  0.52*4

//! case a texture's samples are read, written and counted
//! rt0 size 2x1
Texture2DMS<float> Plain : register(t0);         //! t0 r32f size 2x1 samples 4 float 1 2 3 4 5 6 7 8
Texture2DMSArray<int2> Layered : register(t1);   //! t1 rg32i layers 2 samples 4 int 0*8 10 11 12 13 14 15 16 17
RWTexture2DMS<uint> Written : register(u1);      //! u1 r32u samples 4 uint 1 2 3 4
float4 ps(Varyings input) : SV_Target {
  uint4 size;
  Layered.GetDimensions(size.x, size.y, size.z, size.w);
  if (input.position.x < 1)
    Written.sample[2][uint2(0, 0)] += 10 * Written.sample[3][uint2(0, 0)];
  return float4(Plain.Load(int2(1, 0), 2), Plain.sample[1][uint2(0, 0)], Layered.Load(int3(0, 0, 1), 3).y, 10 * size.z + size.w);
}
//! expect rt0 float 7 2 17 24 //! expect u1 uint 1 2 43 4

//! case a texture knows where its samples are
//! rt0 size 2x1
Texture2DMS<float> Plain : register(t0); //! t0 r32f samples 4
float4 ps(Varyings input) : SV_Target { return 16 * float4(Plain.GetSamplePosition(0), Plain.GetSamplePosition(input.position.x + 2)); }
//! expect rt0 float -2 -6 -6 2

//! case so does a target
//! only dxil
//! rt0 size 2x1 samples 4
float4 ps(Varyings input) : SV_Target {
  return float4(16 * GetRenderTargetSamplePosition(GetRenderTargetSampleCount() - 1), GetRenderTargetSampleCount(), 0);
}
//! expect rt0 float 2 6 4 0
