// Each output and input goes through the operation, row and column that another compiler's stage expects.
//! only dxil
cbuffer C : register(b0) { uint i; }

//! case a matrix output is laid out by its orientation
//! flags -T vs_6_0
void main(out int2x3 columns : A, out row_major int2x3 rows : B) {
  columns = int2x3(11, 12, 13, 21, 22, 23);
  rows = columns;
}
//! contains dxil storeOutput.i32(i32 5, i32 0, i32 2, i8 1, i32 23)
//! contains dxil storeOutput.i32(i32 5, i32 1, i32 1, i8 2, i32 23)

//! case each render target of an array is an element
//! flags -T ps_6_0
void main(out int targets[2] : SV_Target1) { targets[0] = 5; targets[1] = 6; }
//! contains dxil storeOutput.i32(i32 5, i32 1, i32 0, i8 0, i32 6)

//! case a patch constant function reads both patches
//! flags -T hs_6_0
struct Point { float a : A; float2 b : B; };
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors(InputPatch<Point, 4> inputs, OutputPatch<Point, 3> outputs) {
  Factors result = {inputs[3].b.y, outputs[2].b.y};
  return result;
}
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 4> inputs, uint id : SV_OutputControlPointID) { return inputs[id]; }
//! contains dxil loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 3)
//! contains dxil loadOutputControlPoint.f32(i32 103, i32 1, i32 0, i8 1, i32 2)
//! contains dxil storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0,

//! case each stream has elements of its own
//! flags -T gs_6_0
struct Vertex { int value : A; };
[maxvertexcount(2)]
void main(point Vertex corner[1], inout PointStream<Vertex> first, inout PointStream<Vertex> second) {
  Vertex made = {9};
  first.Append(corner[0]);
  second.Append(made);
}
//! contains dxil storeOutput.i32(i32 5, i32 1, i32 0, i8 0, i32 9)
//! contains dxil emitStream(i32 97, i8 1)

//! case a mesh shader writes a component that is picked at run time
//! flags -T ms_6_5
struct Vertex { int2 value : A; };
struct Payload { float3 points[2]; bool flag; };
[outputtopology("line")] [numthreads(1, 1, 1)]
void main(in payload Payload data, out vertices Vertex corners[4], out indices uint2 lines[2]) {
  SetMeshOutputCounts(4, data.flag);
  corners[3].value[i] = 7;
  lines[1] = uint2(2, 3);
}
//! contains dxil %struct.Payload = type { [6 x float], i32 }
//! contains dxil storeVertexOutput.i32(i32 171, i32 0, i32 0, i8 1, i32 7, i32 3)
//! contains dxil emitIndices(i32 169, i32 1, i32 2, i32 3, i32 0)

//! case a ray payload keeps its vectors, and its matrices are column-major
//! flags -T lib_6_3
struct Payload { float4 color; int2x3 cells; };
[shader("miss")] void miss(inout Payload payload) { payload.cells[0][1] = 5; }
//! contains dxil %struct.Payload = type { <4 x float>, [6 x i32] }
//! contains dxil i32 0, i32 1, i32 2

//! case a geometry shader with no stream has an empty list of points
//! flags -T gs_6_0
RWStructuredBuffer<uint> Seen : register(u7);
[maxvertexcount(1)] void main(point uint index[1] : INDEX) { Seen[index[0]] = 1; }
//! contains dxil !{i32 1, i32 1, i32 1, i32 1, i32 1}
