// Which threads of a group make a quad. Each thread records the SV_GroupIndex of its three neighbours.
RWStructuredBuffer<uint> Out : register(u0);

uint neighbours(uint index) {
  return QuadReadAcrossX(index) * 10000 + QuadReadAcrossY(index) * 100 + QuadReadAcrossDiagonal(index);
}

//! case from shader model 6.6, quads are squares
//! flags -T cs_6_6
[numthreads(4, 2, 1)] void main(uint index : SV_GroupIndex) { Out[index] = neighbours(index); }
//! expect u0 uint 10405 504 30607 20706 50001 40100 70203 60302
//! contains spirv DerivativeGroupQuads

//! case squares in each slice of a group that is six wide
//! flags -T cs_6_7
[numthreads(6, 2, 2)] void main(uint index : SV_GroupIndex, uint3 at : SV_GroupThreadID) {
  uint third = QuadReadLaneAt(at.x + 10 * at.y + 100 * at.z, 2);
  Out[index] = third + 1000 * QuadAny(at.x == 3 && at.y == 1);
}
//! expect u0 uint 10 10 1012 1012 14 14 10 10 1012 1012 14 14 110 110 1112 1112 114 114 110 110 1112 1112 114 114

//! case squares without the extension
//! only spirv
//! flags -T cs_6_6 -fspv-extension=SPV_KHR_multiview
//! groups 1x2x1
[[vk::ext_builtin_input(27)]] static const int3 Local;
[numthreads(6, 2, 2)]
void main(uint index : SV_GroupIndex, uint3 global : SV_DispatchThreadID, uint2 group : SV_GroupID) {
  uint below = QuadReadAcrossY(global.x + 10 * global.y + 100 * global.z);
  Out[24 * group.y + index] = below + 1000 * (Local[global.z] == global[global.z] % (global.z ? 2 : 6));
}
//! expect u0 uint 1010 1011 1012 1013 1014 1015 1000 1001 1002 1003 1004 1005
//! expect u0 uint 1110 1111 1112 1113 1114 1115 1100 1101 1102 1103 1104 1105
//! expect u0 uint 1030 1031 1032 1033 1034 1035 1020 1021 1022 1023 1024 1025
//! expect u0 uint 1130 1131 1132 1133 1134 1135 1120 1121 1122 1123 1124 1125
//! lacks spirv OpExtension

//! case before 6.6, a quad is four consecutive threads, as downsamplers assume
//! flags -T cs_6_2
[numthreads(4, 2, 1)] void main(uint index : SV_GroupIndex) { Out[index] = neighbours(index); }
//! expect u0 uint 10203 302 30001 20100 50607 40706 70405 60504
//! lacks spirv DerivativeGroup

//! case a group of odd height has rows for quads, and needs no extension
//! flags -T cs_6_6
[numthreads(8, 1, 1)] void main(uint index : SV_GroupIndex) { Out[index] = neighbours(index); }
//! expect u0 uint 10203 302 30001 20100 50607 40706 70405 60504
//! lacks spirv OpExtension

//! case derivatives and quad reads see the same squares
//! flags -T cs_6_6
[numthreads(4, 2, 1)] void main(uint index : SV_GroupIndex, uint2 at : SV_GroupThreadID) {
  float height = 3 * at.x + 50 * at.y;
  Out[index] = ddx_fine(height) + ddy_fine(height) + 100 * QuadReadAcrossY(index);
}
//! expect u0 uint 453 553 653 753 53 153 253 353

//! case squares in amplification and mesh shaders
//! stage as_6_6 amplify
//! stage ms_6_6 ms
//! stage ps_6_6 ps
struct Payload { uint unused; };
struct Vertex { float4 position : SV_Position; };
groupshared Payload sent;
[numthreads(4, 2, 1)] void amplify(uint index : SV_GroupIndex) {
  Out[index] = neighbours(index);
  sent.unused = 0;
  DispatchMesh(1, 1, 1, sent);
}
[outputtopology("triangle")] [numthreads(4, 2, 1)]
void ms(uint2 at : SV_GroupThreadID, in payload Payload input, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[at.x % 3].position = float4(2, 2, 0, 1);
  triangles[0] = uint3(0, 1, 2);
  Out[8 + 4 * at.y + at.x] = neighbours(4 * at.y + at.x);
}
float ps() : SV_Target { return 0; }
//! rt0 r32f size 1x1
//! expect u0 uint 10405 504 30607 20706 50001 40100 70203 60302 10405 504 30607 20706 50001 40100 70203 60302
//! lacks spirv DerivativeGroup

//! case derivatives in a mesh shader
//! stage ms_6_6 ms
//! stage ps_6_6 ps
struct Vertex { float4 position : SV_Position; };
[outputtopology("triangle")] [numthreads(4, 2, 1)]
void ms(uint2 at : SV_GroupThreadID, out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[at.x % 3].position = float4(2, 2, 0, 1);
  triangles[0] = uint3(0, 1, 2);
  float height = 3 * at.x + 50 * at.y;
  Out[4 * at.y + at.x] = ddx_fine(height) + ddy_fine(height) + 100 * QuadReadAcrossY(4 * at.y + at.x);
}
float ps() : SV_Target { return 0; }
//! rt0 r32f size 1x1
//! expect u0 uint 453 553 653 753 53 153 253 353
