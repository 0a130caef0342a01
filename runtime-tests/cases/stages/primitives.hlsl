// What happens to primitives between the shaders. Targets are four pixels wide and one high.
//! stage vs_6_1 vs
struct Varyings { float4 position : SV_Position; float value : VALUE; };
float4 at(float column, float row = 0.5) { return float4(column / 2 - 1, 1 - 2 * row, 0, 1); }
// A triangle that covers the centre of one column.
float4 around(uint column, uint corner) { return at(column + (corner == 1), corner == 2 ? 3 : 0); }

//! case points
//! stage ps_6_0 ps //! draw 2 points //! rt0 r32f size 4x1
Varyings vs(uint id : SV_VertexID) {
  Varyings result = {at(2 * id + 1.4), id + 5};
  return result;
}
float ps(Varyings input, uint primitive : SV_PrimitiveID) : SV_Target { return input.value + 10 * primitive; }
//! expect rt0 float ~1e-5 0 5 0 16

//! case lines
//! stage ps_6_0 ps //! draw 2 lines //! rt0 r32f size 4x1
Varyings vs(uint id : SV_VertexID) {
  Varyings result = {at(3 * id), 6 * id};
  return result;
}
float ps(Varyings input) : SV_Target { return input.value; }
//! expect rt0 float ~1e-3 1 3 5 0

//! case a geometry shader sees a line's neighbours, and turns a strip's triangles to face one way
//! stage gs_6_0 gs //! stage ps_6_0 ps //! draw 4 lines adjacency //! rt0 r32f size 4x1
float vs(uint id : SV_VertexID) : VALUE { return id + 1; }
[maxvertexcount(4)] void gs(lineadj float values[4] : VALUE, inout TriangleStream<Varyings> stream) {
  for (uint corner = 0; corner < 4; ++corner) {
    Varyings output = {at(corner & 1 ? 4 : 0, corner >> 1), values[corner]};
    stream.Append(output);
  }
}
float ps(float4 position : SV_Position, nointerpolation float value : VALUE, bool isFront : SV_IsFrontFace) : SV_Target {
  return value + 10 * isFront;
}
//! expect rt0 float 11 11 12 12

//! case a clip distance cuts a primitive, and a cull distance drops it whole
//! stage ps_6_0 ps //! draw 12 //! rt0 r32f size 4x1
float4 vs(uint id : SV_VertexID, out float2 clips : SV_ClipDistance, out float culls : SV_CullDistance) : SV_Position {
  uint column = id / 3, corner = id % 3;
  clips = float2(1, column == 0 && corner == 1 ? -9 : 1);
  culls = column == 1 || (column == 2 && corner != 0) ? -9 : 1;
  return around(column, corner);
}
float ps() : SV_Target { return 1; }
//! expect rt0 float 0 0 1 1

//! case each view has its layer
//! stage ps_6_1 ps //! draw 3 views 2 //! rt0 r32f size 4x1 layers 2
float4 vs(uint id : SV_VertexID, uint view : SV_ViewID) : SV_Position { return around(view + 1, id); }
float ps(uint view : SV_ViewID) : SV_Target { return view + 5; }
//! expect rt0 float 0 5 0 0  0 0 6 0

//! case a pixel shader gives the stencil value
//! stage ps_6_0 ps //! draw 6 //! stencil0 size 4x1
float4 vs(uint id : SV_VertexID) : SV_Position { return around(id / 3 * 2, id % 3); }
uint ps(float4 position : SV_Position) : SV_StencilRef { return uint(position.x) + 40; }
//! expect stencil0 byte 40 0 42 0

//! case a pixel's weights, and the values at its vertices
// lavapipe has no barycentrics.
//! only dxil
//! stage ps_6_1 ps //! rt0 size 4x1
Varyings vs(uint id : SV_VertexID) {
  Varyings result = {at(id == 1 ? 4 : 0, id == 2 ? 2 : 0) * (id == 1 ? 2 : 1), 10 + id};
  return result;
}
float4 ps(float4 position : SV_Position, nointerpolation float value : VALUE, float3 weights : SV_Barycentrics,
          noperspective float3 onScreen : SV_Barycentrics1) : SV_Target {
  return float4(weights.y, onScreen.yz, GetAttributeAtVertex(value, 2));
}
//! expect rt0 float ~1e-5 0.0666667 0.125 0.25 12
