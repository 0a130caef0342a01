// Integer functions, in 64 bits.
#include "results.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int64_t4 i = opaque(int64_t4(-7, 0, 12, -1));
  uint64_t4 u = opaque(uint64_t4(0, 1, 0x5a0000000000000, 0x8000000000000006));
  put(abs(i)); //! expect u0 int64 7 0 12 1
  put(abs(u)); //! expect u0 uint64 0 1 0x5a0000000000000 0x8000000000000006
  put(sign(i)); //! expect u0 int -1 0 1 -1
  put(sign(u)); //! expect u0 int 0 1 1 1
  put(min(i, 3)); //! expect u0 int64 -7 0 3 -1
  put(max(i, 3)); //! expect u0 int64 3 3 12 3
  put(min(u, 3)); //! expect u0 uint64 0 1 3 3
  put(max(u, 3)); //! expect u0 uint64 3 3 0x5a0000000000000 0x8000000000000006
  put(clamp(i, -2, 5)); //! expect u0 int64 -2 0 5 -1
  put(clamp(u, 1, 5)); //! expect u0 uint64 1 1 5 5
  put(mad(i, i.wzyx, 3)); //! expect u0 int64 10 3 3 10
  put(mad(u, 3, 1)); //! expect u0 uint64 1 4 0x10e0000000000001 0x8000000000000013
  put(countbits(i)); //! expect u0 uint 62 0 2 64
  put(firstbitlow(i)); //! expect u0 int 0 -1 2 0
  put(firstbithigh(i)); //! expect u0 int 2 -1 3 -1
  put(countbits(u)); //! expect u0 uint 0 1 4 3
  put(firstbitlow(u)); //! expect u0 int -1 0 53 1
  put(firstbithigh(u)); //! expect u0 int -1 0 58 63
  put(reversebits(u)); //! expect u0 uint64 0 0x8000000000000000 1440 0x6000000000000001
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
