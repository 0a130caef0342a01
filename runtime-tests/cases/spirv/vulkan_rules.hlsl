// Rules of the Vulkan specification that spirv-val does not check.
//! only spirv
RWStructuredBuffer<uint> Out : register(u0);

//! case only factors and the hull shader's constants are per patch
//! flags -T ds_6_0
struct Constants { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float lift : LIFT; };
[domain("tri")] float4 main(Constants constants, float3 at : SV_DomainLocation, uint id : SV_PrimitiveID) : SV_Position {
  return float4(at * constants.edges[1], constants.lift + id);
}
//! contains spirv OpDecorate %gl_TessLevelOuter Patch
//! contains spirv OpDecorate %in_var_LIFT Patch
//! lacks spirv OpDecorate %gl_TessCoord Patch
//! lacks spirv OpDecorate %gl_PrimitiveID Patch

//! case a stencil reference replaces the pipeline's
//! flags -T ps_6_0
void main(float4 at : SV_Position, out uint reference : SV_StencilRef) { reference = at.x; }
//! contains spirv StencilRefReplacingEXT

//! case so do inline depth and stencil outputs
//! flags -T ps_6_0
[[vk::ext_builtin_output(22)]] static float Depth;
[[vk::ext_builtin_output(5014)]] static int Reference;
void main(float4 at : SV_Position) { Depth = at.y; Reference = at.x; }
//! contains spirv DepthReplacing
//! contains spirv StencilRefReplacingEXT

//! case a store fills every channel of the view, as Direct3D's does
RWTexture2D<float3> Colours : register(u1); //! u1 rgba32f size 1x1
[[vk::image_format("rgba32ui")]] RWBuffer<uint2> Pairs : register(u2); //! u2 rgba32u uint 0*4
[numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
  Colours[at] = float3(at.x + 5, 6, 7); //! expect u1 float 5 6 7 5
  Pairs[0] = uint2(at.x + 8, 9);        //! expect u2 uint 8 9 8 8
}
//! contains spirv OpDecorate %Colours NonReadable
//! lacks spirv OpDecorate %Colours NonWritable

//! case a built-in that is read in three ways is one variable
[[vk::ext_builtin_input(28)]] static const int3 Global;
[[vk::ext_builtin_input(28)]] static const uint3 Again;
[[vk::ext_builtin_input(36)]] static const int Lanes;
[numthreads(3, 1, 1)] void main(uint2 id : SV_DispatchThreadID) {
  Out[id.x] = Global[id.y] * 100 + Again.x * 10 + (Lanes == WaveGetLaneCount()); //! expect u0 uint 1 111 221
}

//! case an output that is written in two ways
//! flags -T vs_6_0
[[vk::ext_builtin_output(1)]] static float Size;
float4 main([[vk::builtin("PointSize")]] out float size : PSIZE, uint id : SV_VertexID) : SV_Position {
  size = 1;
  if (id)
    Size = 2;
  return 0;
}
//! contains spirv OpStore %Size %float_1
//! contains spirv OpStore %Size %float_2

//! case one built-in with two types
[[vk::ext_builtin_input(29)]] static const float Index;
[numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) {
  Out[index] = Index; //! error declare it with one type
}

//! case a ray stage's inline subgroup built-ins are volatile
//! flags -T lib_6_3
[[vk::ext_builtin_input(4416)]] static const uint4 Mask;
[shader("raygeneration")] void generate() { Out[0] = Mask.x; }
//! contains spirv OpDecorate %Mask Volatile

//! case and so are their loads, under the Vulkan memory model
//! flags -T lib_6_3 -fspv-use-vulkan-memory-model
[[vk::ext_builtin_input(41)]] static const uint Lane;
[shader("raygeneration")] void generate() { Out[0] = Lane; }
//! contains spirv %Lane Volatile
//! lacks spirv OpDecorate %Lane Volatile

//! case a shader that traces has no maximal reconvergence
//! flags -T lib_6_3 -fspv-enable-maximal-reconvergence
struct Data { uint value; };
[shader("raygeneration")] void generate() {
  Data data = {1};
  CallShader(0, data); //! warning no maximal reconvergence
}
//! lacks spirv SPV_KHR_maximal_reconvergence

//! case variable indices into arrays of resources
//! flags -T cs_6_0 -fspv-target-env=vulkan1.1
struct Block { uint value; };
ConstantBuffer<Block> Blocks[2] : register(b0, space1);
Texture2D<uint> Textures[2] : register(t0, space2);
RWBuffer<uint> Texels[2] : register(u0, space3);
RWByteAddressBuffer Words[2] : register(u0, space4);
[numthreads(1, 1, 1)] void main(uint group : SV_GroupID) {
  Texels[group][0] = Blocks[group].value + Textures[group][uint2(0, 0)] + Words[1].Load(0);
}
//! contains spirv UniformBufferArrayDynamicIndexing
//! contains spirv SampledImageArrayDynamicIndexing
//! contains spirv StorageTexelBufferArrayDynamicIndexing
//! lacks spirv StorageBufferArrayDynamicIndexing

//! case NonUniform is on the index too
//! flags -T ps_6_0

[[vk::constant_id(0)]] const uint Pick = 1;
Texture2D Textures[2] : register(t0);
 float4 main() : SV_Target { return Textures[NonUniformResourceIndex(Pick)].Load(0); }
//! contains spirv OpDecorate %Pick NonUniform

//! case a constant index is uniform, whatever the source says
//! flags -T ps_6_0 -fspv-target-env=vulkan1.0
Texture2D Textures[2] : register(t0);
SamplerState Sampler : register(s0);
float4 main() : SV_Target { return Textures[NonUniformResourceIndex(1)].Sample(Sampler, 0.5); }
//! lacks spirv NonUniform

//! case a geometry shader's point size
//! flags -T gs_6_0
struct Point { float4 position : SV_Position; [[vk::builtin("PointSize")]] float size : PSIZE; };
[maxvertexcount(1)] void main(point Point input[1], inout PointStream<Point> output) { output.Append(input[0]); }
//! contains spirv OpCapability GeometryPointSize

//! case a domain shader's point size
//! flags -T ds_6_0
struct Constants { float edges[2] : SV_TessFactor; };
[domain("isoline")] float4 main(Constants constants, [[vk::builtin("PointSize")]] out float size : PSIZE) : SV_Position {
  size = 2;
  return 0;
}
//! contains spirv OpCapability TessellationPointSize

//! case ray flags that may skip primitives
//! flags -T lib_6_5
RaytracingAccelerationStructure Scene : register(t0);
struct Hit { uint value; };
[shader("raygeneration")] void generate() {
  Hit hit = {0};
  TraceRay(Scene, Out[0] | RAY_FLAG_SKIP_TRIANGLES, 1, 0, 0, 0, (RayDesc)1, hit);
}
//! contains spirv RayTraversalPrimitiveCullingKHR

//! case an unused sample input still makes the shader run for each sample
//! flags -T ps_6_0
float4 main(sample float unused : UNUSED) : SV_Target { return 1; }
//! contains spirv BuiltIn SampleId
//! lacks spirv %in_var_UNUSED

//! case only inputs that are interpolated alike are packed together
//! flags -T ps_6_0 -pack-optimized
float4 main(float2 a : A, uint b : B, centroid float c : C, float d : D, nointerpolation float e : E) : SV_Target {
  return a.y + b + c + d + e;
}
//! contains spirv OpDecorate %in_var_B Location 1
//! contains spirv OpDecorate %in_var_C Location 2
//! contains spirv OpDecorate %in_var_D Location 0
//! contains spirv OpDecorate %in_var_E Location 1

//! case an array shares no location
//! flags -T ps_6_0 -pack-optimized
float4 main(float a[2] : A, float b : B) : SV_Target { return a[1] + b; }
//! contains spirv OpDecorate %in_var_B Location 2

//! case NVIDIA's mesh shaders cannot cull
//! flags -T ms_6_5 -fspv-target-env=vulkan1.1
struct Vertex { float4 position : SV_Position; };
struct Primitive { bool culled : SV_CullPrimitive; }; //! error cannot cull a primitive
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(out vertices Vertex corners[3], out indices uint3 triangles[1], out primitives Primitive primitives[1]) {
  SetMeshOutputCounts(0, 0);
}

//! case an unused push constant has no binding to preserve
//! flags -T cs_6_0 -fspv-preserve-bindings
struct Settings { float scale; };
[[vk::push_constant]] Settings Pushed;
Texture2D Unused : register(t0);
[numthreads(1, 1, 1)] void main() { Out[0] = 2; }
//! contains spirv %Unused = OpVariable
//! lacks spirv PushConstant
