// Two passes over one mesh must give one depth, so what it is computed from keeps its form.
//! only spirv
cbuffer Frame : register(b0) { float4x4 Projection, View, OldProjection, OldView; float4 Tint; };

//! case a position goes through the product of its matrices
//! flags -T vs_6_0
float4 main(float4 at : AT) : SV_Position { return mul(mul(Projection, View), at); }
//! contains spirv OpMatrixTimesMatrix

//! case so does the last frame's
//! flags -T vs_6_0
float4 main(float4 at : AT, out float4 old : OLD) : SV_Position {
  old = mul(mul(OldProjection, OldView), at);
  return at;
}
//! contains spirv OpMatrixTimesMatrix

//! case a position that a later stage projects
//! flags -T vs_6_0
float4 main(float4 at : AT) : WORLD { return (at * 3 + 1) * 5 + 2; }
//! lacks spirv OpConstant %float 15

//! case a position that passes through groupshared memory
//! flags -T ms_6_5
groupshared float4 corners[3];
struct Vertex { float4 position : SV_Position; };
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint index : SV_GroupIndex, out vertices Vertex points[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  corners[index] = (View[index] * 3 + 1) * 5 + 2;
  GroupMemoryBarrierWithGroupSync();
  points[index].position = corners[2 - index];
  faces[0] = uint3(0, 1, 2);
}
//! lacks spirv OpConstant %float 15

//! case the depth that a pixel shader writes
//! flags -T ps_6_0
float main(float2 at : AT, out float color : SV_Target) : SV_Depth {
  color = (at.y * 7 + 1) * 11 + 2;
  return (at.x * 3 + 1) * 5 + 2;
}
//! contains spirv OpConstant %float 77
//! lacks spirv OpConstant %float 15

//! case a direction that moves a position is normalised first
//! flags -T vs_6_0
float4 main(float4 at : AT, float3 normal : NORMAL) : SV_Position { return at + dot(normalize(normal), Tint.xyz); }
//! contains spirv Normalize

//! case a direction that only lights it is not
//! flags -T vs_6_0
float4 main(float4 at : AT, float3 normal : NORMAL, out float light : LIGHT) : SV_Position {
  light = dot(normalize(normal), Tint.xyz) + dot(mul((float4x3)mul(Projection, View), normal), Tint);
  return at;
}
//! lacks spirv Normalize
//! lacks spirv OpMatrixTimesMatrix
