// The flags that bridge Direct3D's and Vulkan's meanings of SV_Position.
//! only spirv
//! draw 3
//! rt0 size 1x2

// Covers the half of clip space where y is positive, with w = 2.
float4 vertexMain(uint id : SV_VertexID) : SV_Position {
  float2 corner = float2(id & 1, id >> 1) * 8;
  return 2 * float4(corner.x - 1, corner.y, 0, 1);
}
float4 pixelMain(float4 position : SV_Position) : SV_Target { return position.w; }

//! case Vulkan's w
//! stage vs_6_0 vertexMain
//! stage ps_6_0 pixelMain
//! expect rt0 float 0.5*4 0*4

//! case Direct3D's w
//! flags -fvk-use-dx-position-w
//! stage vs_6_0 vertexMain
//! stage ps_6_0 pixelMain
//! expect rt0 float 2*4 0*4

//! case inverted y
//! flags -fvk-invert-y
//! stage vs_6_0 vertexMain
//! stage ps_6_0 pixelMain
//! expect rt0 float 0*4 0.5*4
