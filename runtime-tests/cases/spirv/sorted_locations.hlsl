// Sorted locations must be the ones that DXC gives to the neighbouring stage.
//! flags -fvk-stage-io-order=alpha
//! stage vs_6_0 vs
//! stage ps_6_0 ps
//! only spirv
//! rt0 r32f

//! case a matrix under a struct's semantic counts as one member
struct Frame { float3x3 axes; float scale; };
float4 vs(uint vertex : SV_VertexID, out Frame frame : T8) : SV_Position {
  frame.axes = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);
  frame.scale = 10;
  return float4(vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1);
}
float ps(float3x3 axes : T8, float scale : T9) : SV_Target { return axes[1][1] * scale; }
//! expect rt0 float ~1e-5 50

//! case an array of structs stays together
struct Pair { float a; float b; };
float4 vs(uint vertex : SV_VertexID, out Pair pairs[2] : T8) : SV_Position {
  Pair made[2] = {1, 2, 3, 4};
  pairs = made;
  return float4(vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1);
}
float ps(float values[4] : T8) : SV_Target { return values[0] * 10 + values[3]; }
//! expect rt0 float ~1e-5 14
