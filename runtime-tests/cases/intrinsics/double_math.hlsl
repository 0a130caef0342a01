// The functions that take doubles keep all their bits.
#include "results.hlsli"

[numthreads(1, 1, 1)]
void main() {
  double2 x = opaque(double2(-1.000000000001L, 0.333333333333333L));
  put(abs(x)); //! expect u0 double 1.000000000001 0.333333333333333
  put(saturate(x)); //! expect u0 double 0.0 0.333333333333333
  put(min(x, -1)); //! expect u0 double -1.000000000001 -1.0
  put(max(x, -1)); //! expect u0 double -1.0 0.333333333333333
  put(clamp(x, -2, 0.25)); //! expect u0 double -1.000000000001 0.25
  put(rcp(x)); //! expect u0 double ~1e-14 -0.9999999999989999 3.000000000000003
  put(mad(x, x, x)); //! expect u0 double ~1e-15 1.000088900582341e-12 0.44444444444444386
  put(fma(x, 4.0, x.yx)); //! expect u0 double -3.6666666666706673 0.33333333333233184
  put(sign(x)); //! expect u0 int -1 1
  uint2 low, high;
  asuint(x, low, high);
  put(low); //! expect u0 uint 4504 0x5555554f
  put(high); //! expect u0 uint 0xbff00000 0x3fd55555
  put(asdouble(low.yx, high.yx)); //! expect u0 double 0.333333333333333 -1.000000000001
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
