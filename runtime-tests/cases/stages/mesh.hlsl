struct Vertex { float4 position : SV_Position; float value : VALUE; };

// A corner of the triangle that covers the centre of one column of a target that is four wide.
float4 columnCorner(uint column, uint corner) {
  return float4(column * 0.5 - 1 + (corner == 1 ? 0.5 : 0), corner == 2 ? -5 : 1, 0, 1);
}

//! case vertices, indices and primitive attributes
//! stage ms_6_5 ms
//! stage ps_6_5 ps
struct Primitive { uint tag : TAG; };
[outputtopology("triangle")] [numthreads(6, 1, 1)]
void ms(uint thread : SV_GroupIndex, uint group : SV_GroupID, out vertices Vertex vertices[6], out indices uint3 triangles[2],
        out primitives Primitive primitives[2]) {
  SetMeshOutputCounts(6, 2);
  uint column = group * 2 + thread / 3;
  vertices[thread].position = columnCorner(column, thread % 3);
  vertices[thread].value = column + 1;
  if (thread < 2) {
    triangles[thread] = uint3(0, 1, 2) + 3 * thread;
    primitives[thread].tag = 100 * (thread + 1);
  }
}
// HLSL cannot say that an input is per primitive, and Vulkan must be told.
[[vk::ext_extension("SPV_EXT_mesh_shader")]] [[vk::ext_capability(5283)]]
float ps(Vertex input, [[vk::ext_decorate(5271)]] uint tag : TAG) : SV_Target { return input.value + tag; }
//! groups 2
//! rt0 r32f size 4x1
//! expect rt0 float ~1e-5 101 202 103 204

//! case an amplification shader passes a payload
//! stage as_6_5 amplify
//! stage ms_6_5 ms
//! stage ps_6_5 ps
struct Payload { float values[3]; uint firstColumn; };
groupshared Payload shared_;
[numthreads(3, 1, 1)]
void amplify(uint thread : SV_GroupIndex) {
  shared_.values[thread] = thread * thread + 5;
  shared_.firstColumn = 1;
  DispatchMesh(3, 1, 1, shared_);
}
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void ms(uint thread : SV_GroupIndex, uint group : SV_GroupID, in payload Payload input, out vertices Vertex vertices[3],
        out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  Vertex vertex = {columnCorner(input.firstColumn + group, thread), input.values[group]};
  vertices[thread] = vertex;
  triangles[0] = uint3(0, 1, 2);
}
float ps(Vertex input) : SV_Target { return input.value; }
//! rt0 r32f size 4x1
//! expect rt0 float ~1e-5 0 5 6 9

//! case a primitive is culled, or chooses its layer and its id
//! stage ms_6_5 ms
//! stage ps_6_5 ps
// lavapipe fails to compile SV_CullPrimitive, so there the middle line has no length.
#ifdef __spirv__
#define CULL CULLED
#define LENGTH(index) (index != 1)
#else
#define CULL SV_CullPrimitive
#define LENGTH(index) 1
#endif
struct Primitive { uint layer : SV_RenderTargetArrayIndex; uint id : SV_PrimitiveID; bool isCulled : CULL; };
[outputtopology("line")] [numthreads(4, 1, 1)]
void ms(uint thread : SV_GroupIndex, out vertices Vertex vertices[4], out indices uint2 lines[3], out primitives Primitive primitives[3]) {
  SetMeshOutputCounts(4, 3);
  vertices[thread].value = thread;
  // One component at a time, picked at run time.
  for (uint component = 0; component < 4; ++component)
    vertices[thread].position[(component + thread) % 4] = float4(thread * 0.5 - 1, 0, 0, 1)[(component + thread) % 4];
  if (thread < 3) {
    lines[thread] = uint2(thread, thread + LENGTH(thread));
    Primitive primitive = {thread / 2, 10 * thread + 10, thread == 1};
    primitives[thread] = primitive;
  }
}
float ps(Vertex input, uint id : SV_PrimitiveID) : SV_Target { return input.value + id; }
//! rt0 r32f size 4x1 layers 2
//! expect rt0 float ~1e-3 10.5 0 0 0  0 0 32.5 0
