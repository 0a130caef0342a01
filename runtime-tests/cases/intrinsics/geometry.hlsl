// Functions of whole vectors and matrices.
#include "results.hlsli"

template <typename T, int Rows, int Columns> void putRows(matrix<T, Rows, Columns> value) {
  for (int row = 0; row < Rows; ++row)
    put(value[row]);
}

[numthreads(1, 1, 1)]
void main() {
  float3 a = opaque(float3(1, -2, 2));
  float3 b = opaque(float3(4, 0.5, -3));
  float3 up = opaque(float3(0, 1, 0));
  put(dot(a, b)); //! expect u0 float -3
  put(dot(a.x, b.x)); //! expect u0 float 4
  put(dot(int3(a), int3(b))); //! expect u0 int -2
  put(dot(a, 2)); //! expect u0 float 2
  put(cross(a, b)); //! expect u0 float 5 11 8.5
  put(length(a)); //! expect u0 float ~1e-5 3
  put(length(a.y)); //! expect u0 float ~1e-5 2
  put(distance(a, b)); //! expect u0 float ~1e-5 6.344289
  put(distance(a.y, b.x)); //! expect u0 float ~1e-5 6
  put(normalize(a)); //! expect u0 float ~1e-5 0.3333333 -0.6666667 0.6666667
  put(normalize(a.y)); //! expect u0 float ~1e-5 -1
  put(reflect(a, up)); //! expect u0 float 1 2 2
  put(refract(normalize(a), up, 0.5)); //! expect u0 float ~1e-5 0.1666667 -0.9279607 0.3333333
  put(refract(normalize(a), up, 2)); //! expect u0 float ~1e-5 0 0 0
  put(faceforward(b, a, up)); //! expect u0 float 4 0.5 -3
  put(faceforward(b, -a, up)); //! expect u0 float -4 -0.5 3
  put(lit(a.z, b.y, 3)); //! expect u0 float ~1e-5 1 2 0.125 1
  put(lit(a.y, b.y, 3)); //! expect u0 float 1 0 0 1
  put(lit(a.z, b.z, 3)); //! expect u0 float 1 2 0 1
  put(dst(a.xyzx, b.xyzx)); //! expect u0 float 1 -1 2 4
  put(dst(int4(a.xyzx), int4(b.xxyz))); //! expect u0 int 1 -8 2 -3

  float2x3 m = opaque(float2x3(1, 2, 3, -4, 5, 6));
  float4x4 q = opaque(float4x4(2, 0, 1, 3, 1, -1, 4, 0, 0, 5, 2, 1, 3, 1, 0, -2));
  put(mul(a.y, b.x)); //! expect u0 float -8
  put(mul(a.y, b)); //! expect u0 float -8 -1 6
  put(mul(b, a.y)); //! expect u0 float -8 -1 6
  put(mul(a, b)); //! expect u0 float -3
  put(mul(m, a)); //! expect u0 float 3 -2
  put(mul(a.xy, m)); //! expect u0 float 9 -8 -9
  putRows(mul(a.y, m)); //! expect u0 float -2 -4 -6 8 -10 -12
  putRows(mul(m, a.z)); //! expect u0 float 2 4 6 -8 10 12
  putRows(mul(m, (float3x3)q)); //! expect u0 float 4 13 15 -3 25 28
  putRows(mul(int2x3(m), transpose(int2x3(m)))); //! expect u0 int 14 24 24 77
  putRows(mul(float2x1(a.xy), float1x3(b))); //! expect u0 float 4 0.5 -3 -8 -1 6
  // The longer side is cut to fit.
  put(mul(a, q)); //! expect u0 float 0 12 -3 5
  put(mul(q, a)); //! expect u0 float 4 11 -6 1
  putRows(transpose(m)); //! expect u0 float 1 -4 2 5 3 6
  putRows(int3x2(transpose(m > 2))); //! expect u0 int 0 0 0 1 1 1
  put(determinant((float1x1)q)); //! expect u0 float 2
  put(determinant((float2x2)q)); //! expect u0 float -2
  put(determinant((float3x3)q)); //! expect u0 float -39
  put(determinant((float4x4)q)); //! expect u0 float 286
  putRows(clamp(m, 0, 4)); //! expect u0 float 1 2 3 0 4 4
  putRows(select(m > 2, m, -m)); //! expect u0 float -1 -2 3 4 5 6
  put(int4(any(m < 0), all(m < 6), all(m), any(a - a))); //! expect u0 int 1 0 1 0
  put(int3(and(a > 0, b > 0))); //! expect u0 int 1 0 0
  put(int3(or(a < 0, b < 0))); //! expect u0 int 0 1 1
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
