// Derivatives, and stages that must agree, on the two targets that write source.
//! only wgsl glsl
//! stage vs_6_0 vs //! stage ps_6_0 ps //! draw 3
float4 corner(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1); }

//! case a discarded lane still gives derivatives, and writes nothing
//! rt0 r32f size 2x2
RWStructuredBuffer<uint> Marks : register(u1); //! u1 uint 0 0
float4 vs(uint id : SV_VertexID) : SV_Position { return corner(id); }
void cutLeft(float x) { if (x < 1) discard; }
float ps(float4 at : SV_Position) : SV_Target {
  cutLeft(at.x);
  float scaled = at.x;
  for (float turn = at.z; turn < 2; ++turn)
    scaled *= 3;
  Marks[at.x] = 1;    //! expect u1 uint 0 1
  return ddx(scaled); //! expect rt0 float 0 9 0 9
}

//! case the lanes of a quad sample different textures
//! rt0 r32f size 2x2
Texture2D<float> Maps[2] : register(t0); //! t0 r32f size 4x4 mips 3 float 1*16 2*4 3 //! t1 r32f size 4x4 mips 3 float 4*16 5*4 6
SamplerState Nearest : register(s2);     //! s2 wrap
float4 vs(uint id : SV_VertexID) : SV_Position { return corner(id); }
float ps(float4 at : SV_Position) : SV_Target {
  return Maps[NonUniformResourceIndex(uint(at.x))].SampleBias(Nearest, at.xy / 4, 1); //! expect rt0 float 2 5 2 5
}
//! contains wgsl textureSampleGrad
//! lacks wgsl derivative_uniformity

//! case the lanes of a quad compare with different textures
//! rt0 r32f size 2x2
Texture2D<float> Depths[2] : register(t0);  //! t0 d32 size 1x1 float 0.25 //! t1 d32 size 1x1 float 0.75
SamplerComparisonState Less : register(s2); //! s2 less
float4 vs(uint id : SV_VertexID) : SV_Position { return corner(id); }
float ps(float4 at : SV_Position) : SV_Target {
  return Depths[NonUniformResourceIndex(uint(at.x))].SampleCmp(Less, at.xy, 0.5); //! expect rt0 float 0 1 0 1
}
//! lacks wgsl derivative_uniformity

//! case two stages read one 1D texture and one UAV, each in its own way
//! rt0 r32f size 1x1
Texture1D<float> Ramp : register(t0);              //! t0 r32f size 2 mips 2 float 1 2 30
SamplerState Nearest : register(s2);
RWStructuredBuffer<float> Scales : register(u1); //! u1 float 100 1000
float4 vs(uint id : SV_VertexID, out nointerpolation float sum : SUM) : SV_Position {
  sum = Ramp.Load(int2(0, 1)) + Scales[0];
  return corner(id);
}
float ps(nointerpolation float sum : SUM) : SV_Target {
  return sum + Ramp.Sample(Nearest, 0.75) + Scales[1]; //! expect rt0 float 1132
}

//! case locations in alphabetical order match stages that declare them in different orders
//! flags -fvk-stage-io-order=alpha
//! rt0 r32f size 1x1
float4 vs(uint id : SV_VertexID, out nointerpolation float b : B, out nointerpolation float a : A) : SV_Position {
  a = 1;
  b = 2;
  return corner(id);
}
float ps(nointerpolation float a : A, nointerpolation float b : B) : SV_Target { return a * 10 + b; }
//! expect rt0 float 12

//! case the flags for clip space and for w
//! flags -fvk-invert-y -fvk-use-dx-position-w
//! rt0 r32f size 1x2
float4 vs(uint id : SV_VertexID) : SV_Position { return 2 * float4(id == 1 ? 5 : -1, id == 2 ? 5 : 0, 0, 1); }
float ps(float4 at : SV_Position) : SV_Target { return at.w; } //! expect rt0 float 0 2
