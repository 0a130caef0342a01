// A groupshared variable that is declared in a cbuffer moves the members after it.
cbuffer Settings : register(b0) {             //! b0 uint 1 2 3 4
  uint before;
  groupshared uint2 scratch;
  static groupshared uint apart;
  uint after;
}
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)] void main() {
  scratch = uint2(before, after) * 10;
  apart = 5;
  GroupMemoryBarrierWithGroupSync();
  Out[0] = scratch.x + apart;                 //! expect u0 uint 15
  Out[1] = scratch.y;                         //! expect u0 uint 40
}

//! case optimised
//! case with debug information //! only dxil spirv //! flags -Od -Zi -Qembed_debug
