// Which attribute feeds which part of a vertex input. All three vertices are alike.
//! stage vs_6_0 vs
//! stage ps_6_0 ps
//! draw 3
//! rt0 size 1x1
struct Varyings { float4 position : SV_Position; nointerpolation float4 seen : SEEN; };
Varyings show(uint vertex, float4 seen) {
  Varyings result = {vertex == 1 ? 3 : -1, vertex == 2 ? -3 : 1, 0, 1, seen};
  return result;
}
float4 ps(Varyings input) : SV_Target { return input.seen; }
//! v0 float 1 2 3 4  1 2 3 4  1 2 3 4
//! v1 float 5 6 7 8  5 6 7 8  5 6 7 8
//! v2 float 9 10 11 12  9 10 11 12  9 10 11 12
//! v3 float 13 14 15 16  13 14 15 16  13 14 15 16

//! case in Direct3D's rules the attributes of a column-major matrix are its columns
//! flags -layout=dx
Varyings vs(float2x3 m : M, float after : AFTER, uint vertex : SV_VertexID) {
  return show(vertex, float4(m._m01, m._m10, m[vertex / 3 + 1][vertex / 3 + 2], after));
}
//! expect rt0 float 5 2 10 13

//! case arrays of square matrices
//! flags -layout=dx
Varyings vs(float2x2 m[2] : M, uint vertex : SV_VertexID) { return show(vertex, float4(m[vertex / 3 + 1])); }
//! expect rt0 float 9 13 10 14

//! case matrices with one row or column
//! flags -layout=dx
Varyings vs(float1x2 wide : W, row_major float2x1 tall : T, uint vertex : SV_VertexID) {
  return show(vertex, float4(wide._m00, wide._m01, tall[0], tall[vertex / 3 + 1]));
}
//! expect rt0 float 1 5 9 13

//! case a location that is given to a struct
//! flags -layout=dx
struct Instance { float2x3 m : M; float after : AFTER; };
Varyings vs([[vk::location(0)]] Instance instance, uint vertex : SV_VertexID) {
  return show(vertex, float4(instance.m[1], instance.after));
}
//! expect rt0 float 2 6 10 13

//! case in Vulkan's rules they are its rows, on every target
//! flags -layout=relaxed
struct Instance { float2x3 m : M; float1x2 wide : W; float2x1 tall : T; };
Varyings vs([[vk::location(0)]] Instance instance, uint vertex : SV_VertexID) {
  return show(vertex, float4(instance.m._m02, instance.m._m10, instance.wide._m01, instance.tall._m10));
}
//! expect rt0 float 3 5 10 14

//! case DXC's flag keeps the rows
//! only spirv
//! flags -fvk-use-dx-layout
Varyings vs(float2x2 m : M, uint vertex : SV_VertexID) { return show(vertex, float4(m)); }
//! expect rt0 float 1 2 5 6

//! case an array of structs goes struct by struct
//! only spirv
struct Bone { float weight; float2 offset; };
Varyings vs(Bone bones[2] : BONE, uint vertex : SV_VertexID) {
  return show(vertex, float4(bones[0].offset.y, bones[1].weight, bones[vertex / 3 + 1].offset));
}
//! expect rt0 float 6 9 13 14
