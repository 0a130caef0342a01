// Buffers whose layout decorations can express only in another form, or not at all.
//! only spirv
RWStructuredBuffer<int> Out : register(u0);

//! case integer matrices become arrays
//! b0 int 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
cbuffer Constants : register(b0) {
  column_major int2x3 byColumn;
  row_major int2x3 byRow;
  column_major int1x3 apart;
};
[numthreads(2, 1, 1)] void main(uint row : SV_GroupIndex) {
  int3 a = byColumn[row], b = byRow[row];
  Out[row * 3] = a.x + 100 * a.y + 10000 * a.z;
  Out[row * 3 + 1] = b.x + 100 * b.y + 10000 * b.z;
  Out[row * 3 + 2] = apart[0][row + 1];
}
//! expect u0 int 80400 141312 24 90501 181716 28
//! contains spirv OpMemberName %type_Constants 0 "byColumn"

//! case a member in a matrix's padding is read by address
//! b0 float 0 1 2 3 4 5 6 7 8 9 10 11
cbuffer Constants : register(b0) {
  row_major float2x3 transform;
  float tail;
  float2 more;
};
[numthreads(2, 1, 1)] void main(uint row : SV_GroupIndex) {
  Out[row] = transform[row][row + 1] + 100 * tail + 10000 * more[row];
}
//! expect u0 int 80701 90706
//! lacks spirv MatrixStride

//! case an offset that relaxed rules refuse is kept
//! flags -T cs_6_0 -layout=dx -fspv-target-env=vulkan1.1
//! t0 float 0 1 2 3 4 5 6 7 8 9 10 11
//! u1 float 0*6
struct Vertex { float3 position; };
StructuredBuffer<Vertex> Vertices : register(t0);
RWStructuredBuffer<float3> Copies : register(u1);
[numthreads(2, 1, 1)] void main(uint index : SV_GroupIndex) {
  uint count, stride;
  Vertices.GetDimensions(count, stride);
  Copies[index] = Vertices[index + 1].position;
  Out[index] = count * 100 + stride;
}
//! expect u0 int 412 412
//! expect u1 float 3 4 5 6 7 8

//! case one raw buffer through three views
//! flags -T cs_6_6 -enable-16bit-types
//! u1 uint 0x11112222 5 0xfffffffe 0xffffffff
RWByteAddressBuffer Bytes : register(u1);
[numthreads(1, 1, 1)] void main() {
  Bytes.Store<uint16_t>(2, 0x3333);
  Bytes.InterlockedAdd(4, 2);
  Bytes.InterlockedMax64(8, int64_t(7));
  Out[0] = Bytes.Load<uint16_t>(0);
}
//! expect u0 int 0x2222
//! expect u1 uint 0x33332222 7 7 0
//! contains spirv Aliased

//! case floats are compared and exchanged by their bits
//! flags -T cs_6_6
//! u1 float 1 2
RWStructuredBuffer<float> Floats : register(u1);
groupshared float Shared[2];
[numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) {
  float old;
  Shared[index] = 3;
  InterlockedCompareExchangeFloatBitwise(Shared[index], 3, 4, old);
  InterlockedCompareStoreFloatBitwise(Floats[index + 1], 2, old + Shared[index]);
  Out[0] = Shared[index];
}
//! expect u0 int 4
//! expect u1 float 1 7

//! case Vulkan 1.0 has buffer blocks
//! flags -T cs_6_0 -fspv-target-env=vulkan1.0
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  int2 picked = id.x == 0 ? int2(id.y + 1, 2) : int2(3, id.z);
  Out[0] = picked[id.x];
}
//! expect u0 int 1
//! contains spirv BufferBlock

//! case the Vulkan memory model has no Coherent
//! flags -T cs_6_0 -fspv-use-vulkan-memory-model
//! u0 int 0
//! u1 int 0 0
globallycoherent RWStructuredBuffer<int> Exchange : register(u1);
groupshared int Shared[2];
[numthreads(2, 1, 1)] void main(uint index : SV_GroupIndex) {
  Exchange[index] = index + 1;
  Shared[index] = index + 10;
  AllMemoryBarrierWithGroupSync();
  InterlockedAdd(Out[0], Exchange[1 - index] * Shared[index]);
}
//! expect u0 int 31
//! contains spirv MakePointerVisible
//! lacks spirv Coherent

//! case atomics need shared memory
[numthreads(1, 1, 1)] void main() {
  int local = 0;
  InterlockedAdd(local, 1); //! error needs groupshared memory or a writable resource
  Out[0] = local;
}
