// The source names the heap, whatever the descriptor's type is.
//! only dxil spirv
//! flags -T cs_6_6
RWStructuredBuffer<float> Out : register(u0);

//! case a sampler in the resource heap
//! heap5 sampler wrap
Texture2D<float> Colour : register(t0); //! t0 r32f size 2x1 float 1 3
[numthreads(1, 1, 1)] void main() {
  SamplerState filter = ResourceDescriptorHeap[5];
  Out[0] = Colour.SampleLevel(filter, 1.25, 0); //! expect u0 float 1
}
//! lacks spirv SamplerDescriptorHeap

//! case a texture in the sampler heap
//! samplers3 texture r32f float 7
[numthreads(1, 1, 1)] void main() {
  Texture2D<float> colour = SamplerDescriptorHeap[3];
  Out[0] = colour.Load(0); //! expect u0 float 7
}
//! contains spirv OpDecorate %SamplerDescriptorHeap Binding 0

//! case one index in both heaps
//! heap5 sampler wrap //! samplers5
Texture2D<float> Colour : register(t0); //! t0 r32f size 2x1 float 1 3
[numthreads(1, 1, 1)] void main() {
  SamplerState first = ResourceDescriptorHeap[5], second = SamplerDescriptorHeap[5];
  Out[0] = 10 * Colour.SampleLevel(first, 1.25, 0) + Colour.SampleLevel(second, 1.25, 0); //! expect u0 float 13
}
