// What a Vulkan program sees of a shader.
//! only spirv
#include "../cover.hlsli"

//! case locations follow declarations, and unused inputs keep theirs
//! flags -T vs_6_0 -fvk-use-dx-layout
float4 main(float4x3 unused : A, bool flag : B, double3 wide : C, float last : TEXCOORD0) : SV_Position {
  return flag * float(wide.z) * last;
}
//! contains spirv OpDecorate %in_var_B Location 4
//! contains spirv OpDecorate %in_var_TEXCOORD0 Location 7
//! lacks spirv %in_var_A

//! case alphabetical locations
//! flags -T ps_6_0 -fvk-stage-io-order=alpha
float4 main(float z : Z, uint a : A) : SV_Target2 { return z + a; }
//! contains spirv OpDecorate %in_var_Z Location 1
//! contains spirv OpDecorate %in_var_A Flat
//! contains spirv OpDecorate %out_var_SV_Target2 Location 2

//! case packed locations
//! flags -pack-optimized
//! stage vs_6_0 vs //! stage ps_6_0 main //! rt0 r32f //! expect rt0 float ~1e-5 14
float4 vs(uint id : SV_VertexID, out float3 a : A, out float2 b : B, out float c : C) : SV_Position {
  a = float3(1, 2, 3), b = float2(4, 5), c = 6;
  return cover(id);
}
float4 main(float3 a : A, float2 b : B, float c : C) : SV_Target { return a.z + b.y + c; }
//! contains spirv OpDecorate %in_var_C Location 0
//! contains spirv OpDecorate %in_var_C Component 3

//! case some locations are explicit
//! flags -T ps_6_0
float4 main([[vk::location(1)]] float a : A,
            float b : B) : SV_Target { //! error needs a vk::location
  return a + b;
}

//! case locations overlap
//! flags -T ps_6_0
float4 main([[vk::location(1)]] float a[2] : A,
            [[vk::location(2)]] float b : B) : SV_Target { //! error this input overlaps 'A' at location 2
  return a[0] + b;
}

//! case image formats
//! flags -T cs_6_0
RWTexture2D<float2> Inferred : register(u0);
RWTexture2D<unorm float4> Normalized : register(u1);
[[vk::image_format("rgba8")]] RWTexture2D<float3> Named : register(u2);
[numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) { Named[at] = Normalized[at].xyz * Inferred[at].y; }
//! contains spirv 2 Rg32f
//! contains spirv 2 Unknown
//! contains spirv 2 Rgba8
//! contains spirv StorageImageReadWithoutFormat
//! lacks spirv StorageImageWriteWithoutFormat

//! case atomics keep their format
//! flags -T cs_6_0 -fspv-use-unknown-image-format
RWTexture2D<uint> Counts : register(u0);
RWTexture2D<float> Plain : register(u1);
[numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) { InterlockedAdd(Counts[at], uint(Plain[at])); }
//! u0 r32u uint 5 //! u1 r32f float 2 //! expect u0 uint 7
//! contains spirv R32ui
//! lacks spirv R32f

//! case NonUniform reaches the sampled image
//! flags -fspv-target-env=vulkan1.0
//! stage vs_6_0 cover //! stage ps_6_0 main //! rt0 r32f size 2x1 //! expect rt0 float 5 6
Texture2D Textures[] : register(t0, space1); //! t0:1 r32f float 5 //! t1:1 r32f float 6
SamplerState Sampler : register(s0);         //! s0
float4 main(float4 at : SV_Position) : SV_Target { return Textures[NonUniformResourceIndex(uint(at.x))].Sample(Sampler, 0.5); }
//! contains spirv SampledImageArrayNonUniformIndexing
//! contains spirv SPV_EXT_descriptor_indexing

//! case discard kills where it cannot demote
//! flags -fspv-target-env=vulkan1.2
//! stage vs_6_0 cover //! stage ps_6_0 main //! rt0 r32f size 4x1 //! expect rt0 float 2 0 8 0
uint advance(uint i, float alpha) {
  clip(alpha - i);
  return i + 1;
}
float4 main(float4 at : SV_Position) : SV_Target {
  float alpha = at.x < 2 ? 2 : 8;
  uint count = uint4(3, 4, 7, 8)[uint(at.x)];
  [loop] for (uint i = 0; i < count; i = advance(i, alpha))
    if (i == 7)
      discard;
  return alpha;
}
//! contains spirv OpKill

//! case waves need Vulkan 1.1
//! flags -T ps_6_0 -fspv-target-env=vulkan1.0
float4 main(float value : VALUE) : SV_Target {
  return WaveActiveSum(value); //! error needs -fspv-target-env=vulkan1.1
}

//! case an extension that is not allowed
//! flags -T ps_6_0 -fspv-extension=KHR
void main(out uint reference : SV_StencilRef) { //! error add -fspv-extension=SPV_EXT_shader_stencil_export
  reference = 1;
}

//! case invalid inline SPIR-V
//! flags -T ps_6_0
[[vk::ext_instruction(129)]] float addFloats(float a, int b);
float4 main(float value : VALUE) : SV_Target {
  return addFloats(value, 1); //! error spirv-val refuses the result
}

//! case source lines
//! flags -T ps_6_0 -Zi
float4 main(float value : VALUE) : SV_Target { return sqrt(value); }
//! contains spirv OpLine
//! contains spirv return sqrt(value)

//! case reflection
//! flags -T ps_6_0 -fspv-reflect -fspv-entrypoint-name=shade
AppendStructuredBuffer<float> Values : register(u1);
void main(float value : VALUE) {
  uint count, stride;
  Values.GetDimensions(count, stride);
  Values.Append(value + count);
}
//! contains spirv UserSemantic "VALUE"
//! contains spirv "appendstructuredbuffer:<float>"
//! contains spirv CounterBuffer %counter_var_Values
//! contains spirv "shade"

//! case work after DispatchMesh is not lost
//! stage as_6_5 main //! stage ms_6_5 ms //! groups 2 //! expect u0 uint 4242 4242 1
struct Payload { uint first; };
groupshared Payload Shared;
RWStructuredBuffer<uint> Log : register(u0);
[numthreads(1, 1, 1)] void main(uint group : SV_GroupID) {
  Shared.first = group;
  DispatchMesh(group, 1, 1, Shared);
  Log[group] = 4242;
}
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")]
void ms(in payload Payload given, out vertices Vertex corners[2], out indices uint2 lines[1]) {
  SetMeshOutputCounts(0, 0);
  Log[2] = given.first;
}

//! case a flattened array is indexed by a switch
//! flags -fspv-flatten-resource-arrays
//! stage vs_6_0 cover //! stage ps_6_0 main //! rt0 r32f size 3x1 //! expect rt0 float 2 3 6
Texture2D Layers[3] : register(t4); //! t4 r32f size 2x1 float 1 2 //! t5 r32f size 2x1 float 3 4 //! t6 r32f size 2x1 float 5 6
SamplerState Samplers[2] : register(s0); //! s0 //! s1 wrap
float4 main(float4 at : SV_Position) : SV_Target { return Layers[uint(at.x)].SampleLevel(Samplers[uint(at.x) % 2], 1.25, 0); }
//! contains spirv OpDecorate %Layers_2_ Binding
//! contains spirv OpSwitch

//! case mesh shaders before SPIR-V 1.4
//! flags -T ms_6_5 -fspv-target-env=vulkan1.1
struct Vertex { float4 position : SV_Position; };
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint index : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[2]) {
  SetMeshOutputCounts(3, 2);
  corners[index].position = index;
  triangles[index & 1] = uint3(0, 1, 2);
}
//! contains spirv BuiltIn PrimitiveIndicesNV
//! contains spirv %_arr_uint_uint_6

//! case atomics need a wide format
//! flags -T cs_6_0
[[vk::image_format("r16ui")]] RWTexture2D<uint> Narrow : register(u0);
[numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
  InterlockedAdd(Narrow[at], 1); //! error an atomic needs an image with a format
}

//! case unused resources ask for no features, even unoptimised
//! flags -T ps_6_5 -fspv-extension=SPV_KHR_multiview -fspv-target-env=vulkan1.0
RaytracingAccelerationStructure Scene : register(t0);
Texture2D Textures[] : register(t0, space1);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback : register(u0);
float4 main() : SV_Target { return 1; }
//! lacks spirv OpExtension

//! case an extension that the built-in tools may not know
//! flags -T ps_6_7 --validate
[WaveOpsIncludeHelperLanes] float4 main(float value : VALUE) : SV_Target { return WaveActiveSum(value); }
//! contains spirv SPV_KHR_quad_control
//! contains spirv OpGroupNonUniformFAdd

//! case a misspelt extension
//! flags -T ps_6_0 -fspv-extension=SPV_EXT_demote_to_helper
float4 main() : SV_Target { return 1; } //! error@* invalid value 'SPV_EXT_demote_to_helper'

//! case a pixel shader's input struct may hold the point size
//! flags -T ps_6_0
struct Point { [[vk::builtin("PointSize")]] float size : PSIZE; float shade : SHADE; };
float shadeOf(Point input) { return input.shade; }
float4 main(Point input) : SV_Target { return shadeOf(input); }
//! lacks spirv PointSize
//! contains spirv OpDecorate %in_var_SHADE Location 0

//! case but it cannot read it
//! flags -T ps_6_0
float4 main([[vk::builtin("PointSize")]] float size : PSIZE) : SV_Target { return size; } //! error cannot read 'PointSize'

//! case an amplification shader before SPIR-V 1.4
//! flags -T as_6_5 -fspv-target-env=vulkan1.1 -enable-16bit-types
struct Item { bool isVisible; double distance; half2 scale; };
struct Work { Item items[3]; float2x2 turn; };
groupshared Work work;
[numthreads(3, 1, 1)] void main(uint index : SV_GroupIndex) {
  work.items[index].distance = index;
  DispatchMesh(2, 3, 1, work); //! warning all groups in one row
}
//! contains spirv OpEntryPoint TaskNV
//! contains spirv OpDecorate %payload PerTaskNV
//! contains spirv %_ptr_Output__arr_uint_uint_19

//! case a mesh payload before SPIR-V 1.4
//! flags -T ms_6_5 -fspv-target-env=vulkan1.1 -enable-16bit-types
struct Item { bool isVisible; double distance; half2 scale; };
struct Work { Item items[3]; float2x2 turn; };
struct Vertex { float4 position : SV_Position; };
[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint index : SV_GroupIndex, in payload Work work, out vertices Vertex corners[3],
          out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  Item item = work.items[index];
  corners[index].position = float4(item.scale, (float)item.distance + item.isVisible, work.turn[1][0]);
  triangles[0] = uint3(0, 1, 2);
}
//! contains spirv %_ptr_Input__arr_uint_uint_19
//! contains spirv %payload %uint_17

//! case residency through flattened arrays
//! flags -T ps_6_0 -fspv-flatten-resource-arrays
Texture2D Layers[2] : register(t4);
SamplerState Samplers[2] : register(s0);
float4 main(uint2 pick : PICK) : SV_Target {
  uint status;
  float4 colour = Layers[pick.x].SampleLevel(Samplers[pick.y], 0.5, 0, 0, status);
  return CheckAccessFullyMapped(status) ? colour : 0;
}
//! contains spirv OpImageSparseTexelsResident

//! case a gather of doubles
Texture2D<double> Wide : register(t0);
SamplerState Sampler : register(s0);
RWStructuredBuffer<double4> Out : register(u0);
[numthreads(1, 1, 1)] void main() { Out[0] = Wide.GatherRed(Sampler, 0); } //! error a gather reads one
