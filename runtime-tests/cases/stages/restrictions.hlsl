// What only some stages can do.
//! only dxil spirv

//! case a wait without a thread group
//! flags -T ps_6_0
float4 main() : SV_Target {
  AllMemoryBarrierWithGroupSync(); //! error a pixel shader has no thread group to wait for
  return 1;
}

//! case a rasterizer-ordered view without a rasterizer
RasterizerOrderedBuffer<uint> Ordered : register(u0);
[numthreads(1, 1, 1)] void main() { Ordered[0] = 1; } //! error@* only a pixel shader
