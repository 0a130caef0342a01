// The source names the heap, whatever the descriptor's type is.
//! only dxil spirv
//! flags -T ps_6_6

//! case a sampler in the resource heap
float4 main(float2 at : AT) : SV_Target {
  Texture2D colour = ResourceDescriptorHeap[3];
  SamplerState filter = ResourceDescriptorHeap[5];
  return colour.Sample(filter, at);
}
//! contains dxil (i32 218, i32 5, i1 false, i1 false)
//! lacks spirv SamplerDescriptorHeap

//! case a texture in the sampler heap
float4 main() : SV_Target {
  Texture2D colour = SamplerDescriptorHeap[3];
  return colour.Load(0);
}
//! contains dxil (i32 218, i32 3, i1 true, i1 false)
//! contains spirv OpDecorate %SamplerDescriptorHeap Binding 0

//! case one index in both heaps
Texture2D Colour : register(t0);
float4 main(float2 at : AT) : SV_Target {
  SamplerState first = ResourceDescriptorHeap[5], second = SamplerDescriptorHeap[5];
  return Colour.Sample(first, at) + Colour.Sample(second, at);
}
//! contains dxil (i32 218, i32 5, i1 false, i1 false)
//! contains dxil (i32 218, i32 5, i1 true, i1 false)
//! contains spirv OpDecorate %ResourceDescriptorHeap Binding
//! contains spirv OpDecorate %SamplerDescriptorHeap Binding
