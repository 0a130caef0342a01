// The rarer ways to reach memory.
//! except cpu
RWStructuredBuffer<float4> Out : register(u0);
SamplerState Filter : register(s0); //! s0

//! case a raw gather, and comparisons of the other channels
//! flags -T cs_6_7
//! only dxil
Texture2D<uint> Packed : register(t0);       //! t0 r32u size 2x2 uint 1 2 3 4
Texture2D<float4> Colour : register(t1);     //! t1 size 2x2 float 0 1 0 0  0 0 1 0  0 0 0 1  0 1 1 1
SamplerComparisonState Less : register(s1);  //! s1 less
[numthreads(1, 1, 1)] void main() {
  Out[0] = Packed.GatherRaw(Filter, 0.5);         //! expect u0 float 3 4 2 1
  Out[1] = Colour.GatherCmpGreen(Less, 0.5, 0.5); //! expect u0 float 0 1 0 1
  Out[2] = Colour.GatherCmpBlue(Less, 0.5, 0.5);  //! expect u0 float 0 1 1 0
  Out[3] = Colour.GatherCmpAlpha(Less, 0.5, 0.5); //! expect u0 float 1 1 0 0
}

//! case the status of a gather with four offsets asks about the last texel too
// lavapipe crashes when it is asked about an image that is not sparse.
//! only dxil
Texture2D<float2> Colour : register(t0); //! t0 rg32f size 2x2 float 0 1  0 2  0 3  0 4
[numthreads(1, 1, 1)] void main() {
  uint status;
  Colour.GatherGreen(Filter, 0.5, int2(0, 0), int2(1, 0), int2(0, 1), int2(5, 6), status);
  Out[0] = CheckAccessFullyMapped(status); //! expect u0 float 1
}
//! contains dxil i32 5, i32 6

//! case buffers are reached by their addresses
//! only spirv
struct Base { float4 value; };
struct Node : Base { vk::BufferPointer<Node, 16> next; };
struct Roots { vk::BufferPointer<Node, 16> list; uint64_t address; };
[[vk::push_constant]] Roots roots; //! push0 &u1 &u3
//! u1 float 1 2 3 4 &u2 float 0 0 //! u2 float 5 6 7 8 0*4 //! u3 float 10 20 30
[numthreads(1, 1, 1)] void main() {
  Out[0] = vk::static_pointer_cast<Base>(roots.list.Get().next).Get().value;    //! expect u0 float 5 6 7 8
  vk::reinterpret_pointer_cast<uint, 4>(roots.list).Get() = 1;                  //! expect u1 uint 1 float 2
  vk::RawBufferStore<float>(roots.address, vk::RawBufferLoad<float>(roots.address + 8, 8)); //! expect u3 float 30 20 30
}
//! contains spirv Aligned 8

//! case an execution mode with ids gives the group's size
//! only spirv
//! u0 float 0*4
[numthreads(1, 1, 1)] void main(uint3 thread : SV_GroupThreadID) {
  vk::ext_execution_mode_id(38, 2, 3, 4);
  if (all(thread == uint3(1, 2, 3)))
    Out[0] = 1; //! expect u0 float 1
}
//! contains spirv LocalSizeId
