// A patch constant function finds the rows of its patches by semantic, however either side groups them.
//! stage vs_6_0 vs
//! stage hs_6_0 hs
//! stage ds_6_0 ds
//! stage ps_6_0 ps
//! draw 1 patches 1
//! rt0 size 1x1

struct Pair { float a; float b; };
struct Corner { Pair pairs[2] : PAIR; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float4 seen : ANSWER; };
Corner vs(uint vertex : SV_VertexID) { Corner corner = {vertex + 1, 2, 3, 4}; return corner; }
Patch patchWith(float4 seen) { Patch patch = {1, 1, 1, 1, seen}; return patch; }
[domain("tri")]
void ds(Patch patch, float3 at : SV_DomainLocation, out float4 position : SV_Position, out float4 seen : ANSWER) {
  position = float4(4 * at.y - 1, 1 - 4 * at.z, 0, 1);
  seen = patch.seen;
}
float4 ps(float4 position : SV_Position, nointerpolation float4 seen : ANSWER) : SV_Target { return seen; }
#define HULL [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(2)] \
             [patchconstantfunc("constants")]

//! case an array of structs that is an out parameter
Patch constants(OutputPatch<Corner, 2> after) {
  return patchWith(float4(after[0].pairs[0].a, after[0].pairs[1].b, after[1].pairs[0].b, after[1].pairs[1].a));
}
HULL void hs(InputPatch<Corner, 1> before, uint id : SV_OutputControlPointID, out Pair pairs[2] : PAIR) {
  for (uint i = 0; i < 2; ++i) {
    pairs[i].a = before[0].pairs[i].a + 10 * id;
    pairs[i].b = before[0].pairs[i].b + 20 * id;
  }
}
//! expect rt0 float 1 4 22 13

//! case the same rows in other shapes
struct Flat { float last : PAIR3; float middle[2] : PAIR1; };
struct Columns { column_major float2x2 m : M; };
Patch constants(InputPatch<Flat, 1> before, OutputPatch<Columns, 2> after) {
  return patchWith(float4(before[0].last, before[0].middle[1], after[1].m._m01, after[1].m._m10));
}
HULL void hs(InputPatch<Corner, 1> before, uint id : SV_OutputControlPointID, out row_major float2x2 m : M) {
  m = float2x2(5, 6, 7, 8) * id;
}
//! expect rt0 float 4 3 7 6

//! case the control point's index is within an array of structs
struct Id { uint value : SV_OutputControlPointID; };
struct Value { float v : V; };
Patch constants(OutputPatch<Value, 2> after) { return patchWith(float4(after[0].v, after[1].v, 0, 0)); }
HULL Value hs(InputPatch<Corner, 1> before, Id ids[1]) { Value value = {ids[0].value + 5}; return value; }
//! expect rt0 float 5 6 0 0
