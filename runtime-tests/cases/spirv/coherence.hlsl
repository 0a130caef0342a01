// What keeps a driver from reusing a load, or from hiding a store, that another thread takes part in.
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint Shared[4];

//! case a loop reloads a coherent buffer
globallycoherent RWStructuredBuffer<uint> Flags : register(u1); //! u1 uint 0 0 7
[numthreads(1, 1, 1)] void main() {
  uint at = 0;
  while (Flags[at] == 0)
    ++at;
  Out[0] = at; //! expect u0 uint 2
}
//! contains spirv Volatile
//! contains llvm load volatile

//! case a loop reloads a coherent texture
globallycoherent RWTexture2D<uint> Flags : register(u1); //! u1 r32u size 3x1 uint 0 0 7
[numthreads(1, 1, 1)] void main() {
  uint at = 0;
  while (Flags[uint2(at, 0)] == 0)
    ++at;
  Out[0] = at; //! expect u0 uint 2
}
//! contains spirv OpDecorate %Flags Volatile
//! contains llvm volatile_texel_load

//! case the same under the Vulkan memory model
//! only spirv
//! flags -T cs_6_0 -fspv-use-vulkan-memory-model
globallycoherent RWTexture2D<uint> Texels : register(u1); //! u1 r32u size 3x1 uint 0 0 7
globallycoherent RWByteAddressBuffer Words : register(u2); //! u2 uint 0 0 0 7
[numthreads(1, 1, 1)] void main() {
  uint at = 0;
  while (Texels[uint2(at, 0)] == 0 || Words.Load(4 * at + 4) == 0)
    ++at;
  Out[0] = at; //! expect u0 uint 2
}
//! contains spirv VolatileTexel
//! contains spirv Volatile|MakePointerVisible|NonPrivatePointer

//! case a wait for a buffer stays, though it computes nothing
globallycoherent RWByteAddressBuffer Flags : register(u1); //! u1 uint 3
[numthreads(1, 1, 1)] void main() {
  while (Flags.Load(0) == 0) {}
  Out[0] = 1; //! expect u0 uint 1
}
//! contains spirv OpLoopMerge
//! contains spirv Volatile

//! case a wait for a texel stays, though it computes nothing
globallycoherent RWBuffer<uint> Flags : register(u1); //! u1 r32u uint 3
[numthreads(1, 1, 1)] void main() {
  while (Flags[0] == 0) {}
  Out[0] = 1; //! expect u0 uint 1
}
//! contains spirv OpLoopMerge
//! contains spirv Volatile

//! case a wait for device memory stays
//! only spirv
//! flags -T vs_6_0
float4 main(uint2 address : ADDRESS) : SV_Position {
  while (vk::RawBufferLoad<uint>(uint64_t(address.y) << 32 | address.x) == 0) {}
  return 0;
}
//! contains spirv OpLoopMerge

//! case a bounded wait for groupshared memory
[numthreads(2, 1, 1)] void main(uint index : SV_GroupIndex) {
  Shared[index] = index;
  GroupMemoryBarrierWithGroupSync();
  uint tries = 0;
  [loop] while (tries < 5 && Shared[index] == 0)
    ++tries;
  Out[index] = tries; //! expect u0 uint 5 0
}
//! contains spirv Volatile
//! contains llvm load volatile

//! case a loop over groupshared memory waits for nothing
[numthreads(4, 1, 1)] void main(uint index : SV_GroupIndex) {
  Shared[index] = 3 - index;
  GroupMemoryBarrierWithGroupSync();
  uint sum = 0;
  [loop] for (uint i = 0; i < Shared[0]; ++i)
    if (Shared[i] != 2)
      sum += Shared[i];
  Out[index] = sum; //! expect u0 uint 4*4
}
//! lacks spirv Volatile

//! case a barrier orders a group's writes to a buffer that is not globallycoherent
RWStructuredBuffer<uint> Scratch : register(u1); //! u1 uint 0*16
[numthreads(16, 1, 1)] void main(uint index : SV_GroupIndex) {
  Scratch[index] = index;
  DeviceMemoryBarrierWithGroupSync();
  Out[index] = Scratch[15 - index]; //! expect u0 uint 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0
}
//! contains spirv OpDecorate %Scratch Coherent
//! lacks spirv OpDecorate %Out Coherent

//! case resources that may alias
//! flags -T cs_6_0 -res-may-alias
StructuredBuffer<uint> In : register(t0); //! t0 uint 4
[numthreads(1, 1, 1)] void main() { Out[0] = In[0]; } //! expect u0 uint 4
//! contains spirv OpDecorate %In Aliased
//! contains spirv OpDecorate %Out Aliased

//! case parts of a vector that may be written between two reads are not loaded together
//! only spirv
//! flags -T cs_6_0 -res-may-alias
StructuredBuffer<uint2> In : register(t0); //! t0 uint 4 5
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0].x; //! expect u0 uint 4
  Out[1] = In[0].y; //! expect u0 uint 5
}
//! lacks spirv OpLoad %v2uint
