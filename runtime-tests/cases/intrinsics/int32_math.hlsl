// Integer functions, bit casts and packed types.
//! flags -T cs_6_6
#include "results.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int4 i = opaque(int4(-7, 0, 12, -1));
  uint4 u = opaque(uint4(0, 1, 0x5a00000, 0x80000006));
  put(abs(i)); //! expect u0 int 7 0 12 1
  put(abs(u)); //! expect u0 uint 0 1 0x5a00000 0x80000006
  put(sign(i)); //! expect u0 int -1 0 1 -1
  put(sign(u)); //! expect u0 int 0 1 1 1
  put(min(i, 3)); //! expect u0 int -7 0 3 -1
  put(max(i, 3)); //! expect u0 int 3 3 12 3
  put(min(u, 3)); //! expect u0 uint 0 1 3 3
  put(max(u, 3)); //! expect u0 uint 3 3 0x5a00000 0x80000006
  put(clamp(i, -2, 5)); //! expect u0 int -2 0 5 -1
  put(clamp(u, 1, 5)); //! expect u0 uint 1 1 5 5
  put(mad(i, i.wzyx, 3)); //! expect u0 int 10 3 3 10
  put(mad(u, 3, 1)); //! expect u0 uint 1 4 0x10e00001 0x80000013
  put(countbits(i)); //! expect u0 uint 30 0 2 32
  put(firstbitlow(i)); //! expect u0 int 0 -1 2 0
  put(firstbithigh(i)); //! expect u0 int 2 -1 3 -1
  put(countbits(u)); //! expect u0 uint 0 1 4 3
  put(firstbitlow(u)); //! expect u0 int -1 0 21 1
  put(firstbithigh(u)); //! expect u0 int -1 0 26 31
  put(reversebits(u)); //! expect u0 uint 0 0x80000000 1440 0x60000001

  float4 x = opaque(float4(1, -2.5, 0, 0.25));
  put(asuint(x)); //! expect u0 uint 0x3f800000 0xc0200000 0 0x3e800000
  put(asint(x)); //! expect u0 int 0x3f800000 -1071644672 0 0x3e800000
  put(asfloat(u.y * 0x40490000)); //! expect u0 float 3.140625
  put(asuint(i.x)); //! expect u0 uint 0xfffffff9
  put(f32tof16(x)); //! expect u0 uint 15360 49408 0 13312
  put(f16tof32(u.y * uint2(0xabcd3c00, 0xc100))); //! expect u0 float 1 -2.5
  put(D3DCOLORtoUBYTE4(x.xwzx * float4(1, 2, 1, 0.2))); //! expect u0 int 0 127 255 51

  uint3 w = opaque(uint3(0xa100b2c3, 0xd7b0c372, 0x4f57c2a3));
  put(msad4(w.x, w.yz, uint4(1, 2, 3, 4))); //! expect u0 uint 153 6 92 113
  put(AddUint64(w.xyzx, w.yzzz)); //! expect u0 uint 0x78b17635 0x27088616 0x9eaf8546 0xf0587566
  put(dot4add_u8packed(w.x, w.y, 5)); //! expect u0 uint 91560
  put(dot4add_i8packed(w.x, w.y, -5)); //! expect u0 int 1694
  put(unpack_u8u32(w.y)); //! expect u0 uint 114 195 176 215
  put(unpack_s8s32(w.y)); //! expect u0 int 114 -61 -80 -41
  int4 wide = opaque(int4(-200, -3, 100, 300));
  put(uint(pack_s8(wide))); //! expect u0 uint 0x2c64fd38
  put(uint(pack_u8(wide))); //! expect u0 uint 0x2c64fd38
  put(uint(pack_clamp_s8(wide))); //! expect u0 uint 0x7f64fd80
  put(uint(pack_clamp_u8(wide))); //! expect u0 uint 0xff640000
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
