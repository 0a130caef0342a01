//! stage vs_6_0 vs
//! stage hs_6_0 hs
//! stage ds_6_0 ds
//! stage ps_6_0 ps

struct ControlPoint { float2 position : POSITION; float value : VALUE; };
struct Varyings { float4 position : SV_Position; float3 values : VALUES; };
ControlPoint vs(uint vertex : SV_VertexID) {
  ControlPoint result = {vertex & 1 ? 1 : -1, vertex & 2 ? -1 : 1, vertex + 1};
  return result;
}
float4 ps(Varyings input) : SV_Target { return float4(input.values, 1); }

//! case a quad is subdivided, and patch constants see the output control points
struct Patch { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float sums[2] : SUMS; };
Patch constants(InputPatch<ControlPoint, 4> before, OutputPatch<ControlPoint, 4> after) {
  Patch patch = {2, 2, 2, 2, 2, 2, 0, 0};
  for (uint i = 0; i < 4; ++i) {
    patch.sums[0] += before[i].value;
    patch.sums[1] += after[i].value;
  }
  return patch;
}
[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(4)]
[patchconstantfunc("constants")]
ControlPoint hs(InputPatch<ControlPoint, 4> patch, uint index : SV_OutputControlPointID) {
  ControlPoint result = patch[index];
  result.value *= 10;
  return result;
}
[domain("quad")]
Varyings ds(Patch patch, float2 uv : SV_DomainLocation, const OutputPatch<ControlPoint, 4> points) {
  float2 position = lerp(lerp(points[0].position, points[1].position, uv.x), lerp(points[2].position, points[3].position, uv.x), uv.y);
  // Without subdivision, the square of u would interpolate to u.
  Varyings result = {position, 0, 1, uv.x * uv.x, patch.sums[0], patch.sums[1] + patch.inside[1]};
  return result;
}
//! draw 4 patches 4
//! rt0 size 2x1
//! expect rt0 float ~1e-4 0.125 10 102 1  0.625 10 102 1

//! case triangles with another number of control points, and a culled patch
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Patch constants(uint primitive : SV_PrimitiveID) {
  Patch patch = {1, 1, primitive == 1 ? 1 : 0, 1};
  return patch;
}
[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")] [outputcontrolpoints(3)]
[patchconstantfunc("constants")]
ControlPoint hs(InputPatch<ControlPoint, 1> patch, uint index : SV_OutputControlPointID) {
  ControlPoint result = {index == 1 ? 3 : -1, index == 2 ? -3 : 1, patch[0].value};
  return result;
}
[domain("tri")]
Varyings ds(Patch patch, float3 weights : SV_DomainLocation, const OutputPatch<ControlPoint, 3> points, uint primitive : SV_PrimitiveID) {
  float2 position = weights.x * points[0].position + weights.y * points[1].position + weights.z * points[2].position;
  Varyings result = {position, 0, 1, weights.y, points[2].value, primitive};
  return result;
}
//! draw 3 patches 1
//! rt0 size 2x1
//! expect rt0 float ~1e-4 0.125 2 1 1  0.375 2 1 1
