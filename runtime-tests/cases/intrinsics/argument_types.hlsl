// How the types of the arguments decide those of a call.
#include "results.hlsli"

int kind(int value) { return 1; }
int kind(uint value) { return 2; }
int kind(float value) { return 3; }
int kind(double value) { return 4; }
struct Pair { int first; float second; };
static const uint Count = max(2u, min(3u, 9u));

[numthreads(1, 1, 1)]
void main() {
  int i = opaque(int(-3));
  uint u = opaque(uint(2));
  float x = opaque(float(0.5));
  double d = x;
  put(int4(kind(max(i, 1)), kind(max(i, u)), kind(max(u, x)), kind(max(x, d)))); //! expect u0 int 1 2 3 4
  put(int4(kind(max(i, 1.5)), kind(sqrt(i)), kind(sqrt(d)), kind(abs(i < 0)))); //! expect u0 int 3 3 3 3
  put(max(i, u)); //! expect u0 uint 0xfffffffd
  put(lerp(float3(0, 2, 4), 8, x)); //! expect u0 float 4 5 6
  put(min(float3(x, 2, 3), float2(1, 1))); //! expect u0 float 0.5 1
  // Math on literals gives a literal, with the precision of a double.
  put(int2(kind(i * max(1, 2)), kind(u * min(1, 2)))); //! expect u0 int 1 2
  put(d * sqrt(2.0)); //! expect u0 double 0.7071067811865476
  put(asfloat(0xbf800000)); //! expect u0 float -1
  put(asuint(-1.0)); //! expect u0 uint 0xbf800000
  put(uint2(firstbithigh(0x80000000), firstbithigh(-2))); //! expect u0 uint 31 0
  int sized[Count];
  put(uint(sizeof(sized))); //! expect u0 uint 12
  Pair a = {1, 2}, b = {3, 4};
  put(select(i > 0, a, b)); //! expect u0 int 3 float 4
  int whole;
  put(modf(x + 2, whole)); //! expect u0 float 0.5
  put(whole); //! expect u0 int 2
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
