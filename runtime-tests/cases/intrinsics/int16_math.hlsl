// Integer functions, in 16 bits.
//! flags -T cs_6_6 -enable-16bit-types
#include "results.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int16_t4 i = opaque(int16_t4(-7, 0, 12, -1));
  uint16_t4 u = opaque(uint16_t4(0, 1, 1440, 32774));
  put(abs(i)); //! expect u0 int16 7 0 12 1
  put(abs(u)); //! expect u0 uint16 0 1 1440 32774
  put(sign(i)); //! expect u0 int -1 0 1 -1
  put(sign(u)); //! expect u0 int 0 1 1 1
  put(min(i, 3)); //! expect u0 int16 -7 0 3 -1
  put(max(i, 3)); //! expect u0 int16 3 3 12 3
  put(min(u, 3)); //! expect u0 uint16 0 1 3 3
  put(max(u, 3)); //! expect u0 uint16 3 3 1440 32774
  put(clamp(i, -2, 5)); //! expect u0 int16 -2 0 5 -1
  put(clamp(u, 1, 5)); //! expect u0 uint16 1 1 5 5
  put(mad(i, i.wzyx, 3)); //! expect u0 int16 10 3 3 10
  put(mad(u, 3, 1)); //! expect u0 uint16 1 4 4321 32787
  put(countbits(i)); //! expect u0 uint 14 0 2 16
  put(firstbitlow(i)); //! expect u0 int 0 -1 2 0
  put(firstbithigh(i)); //! expect u0 int 2 -1 3 -1
  put(countbits(u)); //! expect u0 uint 0 1 4 3
  put(firstbitlow(u)); //! expect u0 int -1 0 5 1
  put(firstbithigh(u)); //! expect u0 int -1 0 10 15
  put(reversebits(u)); //! expect u0 uint16 0 32768 1440 24577
  int16_t4 wide = opaque(int16_t4(-200, -3, 100, 300));
  put(uint(pack_s8(wide))); //! expect u0 uint 0x2c64fd38
  put(uint(pack_u8(wide))); //! expect u0 uint 0x2c64fd38
  put(uint(pack_clamp_s8(wide))); //! expect u0 uint 0x7f64fd80
  put(uint(pack_clamp_u8(wide))); //! expect u0 uint 0xff640000
  put(unpack_u8u16(pack_u8(wide))); //! expect u0 uint16 56 253 100 44
  put(unpack_s8s16(pack_s8(wide))); //! expect u0 int16 56 -3 100 44
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
