// Every function that works on each float component alone.
#include "results.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float4 x = opaque(float4(-2.5, -0.75, 1.5, 3.25));
  float4 y = opaque(float4(2, -0.5, 4, -1.5));
  float4 positive = opaque(float4(0.25, 1, 2, 5.5));
  float4 unit = opaque(float4(-0.75, 0.125, 0.5, 0.875));

  put(abs(x)); //! expect u0 float 2.5 0.75 1.5 3.25
  put(floor(x)); //! expect u0 float -3 -1 1 3
  put(ceil(x)); //! expect u0 float -2 0 2 4
  put(round(x)); //! expect u0 float -2 -1 2 3
  put(trunc(x)); //! expect u0 float -2 0 1 3
  put(frac(x)); //! expect u0 float 0.5 0.25 0.5 0.25
  put(saturate(x)); //! expect u0 float 0 0 1 1
  put(min(x, y)); //! expect u0 float -2.5 -0.75 1.5 -1.5
  put(max(x, y)); //! expect u0 float 2 -0.5 4 3.25
  put(clamp(x, -1, positive)); //! expect u0 float -1 -0.75 1.5 3.25
  put(mad(x, y, positive)); //! expect u0 float -4.75 1.375 8 0.625
  put(step(x, y)); //! expect u0 float 1 1 1 0
  put(step(x, x)); //! expect u0 float 1 1 1 1
  put(sign(x - 1.5)); //! expect u0 int -1 -1 0 1
  float4 whole;
  put(modf(x, whole)); //! expect u0 float -0.5 -0.75 0.5 0.25
  put(whole); //! expect u0 float -2 0 1 3

  put(fmod(x, y)); //! expect u0 float ~1e-3 -0.5 -0.25 1.5 0.25
  put(lerp(x, y, unit)); //! expect u0 float ~1e-3 -5.875 -0.71875 2.75 -0.90625
  put(smoothstep(-1, 2, x)); //! expect u0 float ~1e-3 0 0.01967593 0.9259259 1
  put(ldexp(x, y)); //! expect u0 float ~1e-3 -10 -0.5303301 24 1.149049
  put(pow(positive, y)); //! expect u0 float ~1e-3 0.0625 1 16 0.07752753
  put(pow(x, 2)); //! expect u0 float ~1e-3 6.25 0.5625 2.25 10.5625
  put(atan2(x, y)); //! expect u0 float ~1e-3 -0.8960554 -2.158799 0.3587707 2.003204
  put(atan2(x, y - y)); //! expect u0 float ~1e-3 -1.570796 -1.570796 1.570796 1.570796
  put(sqrt(positive)); //! expect u0 float ~1e-3 0.5 1 1.414214 2.345208
  put(rsqrt(positive)); //! expect u0 float ~1e-3 2 1 0.7071068 0.4264014
  put(log(positive)); //! expect u0 float ~1e-3 -1.386294 0 0.6931472 1.704748
  put(log2(positive)); //! expect u0 float ~1e-3 -2 0 1 2.459432
  put(log10(positive)); //! expect u0 float ~1e-3 -0.60206 0 0.30103 0.7403627
  put(rcp(x)); //! expect u0 float ~1e-3 -0.4 -1.333333 0.6666667 0.3076923
  put(exp(x)); //! expect u0 float ~1e-3 0.082085 0.4723666 4.481689 25.79034
  put(exp2(x)); //! expect u0 float ~1e-3 0.1767767 0.5946036 2.828427 9.513657
  put(sin(x)); //! expect u0 float ~1e-3 -0.5984721 -0.6816388 0.997495 -0.1081951
  put(cos(x)); //! expect u0 float ~1e-3 -0.8011436 0.7316889 0.0707372 -0.9941297
  put(atan(x)); //! expect u0 float ~1e-3 -1.19029 -0.6435011 0.9827937 1.272297
  put(sinh(x)); //! expect u0 float ~1e-3 -6.050204 -0.8223167 2.129279 12.87578
  put(cosh(x)); //! expect u0 float ~1e-3 6.132289 1.294683 2.35241 12.91456
  put(tanh(x)); //! expect u0 float ~1e-3 -0.9866143 -0.635149 0.9051483 0.9969976
  put(degrees(x)); //! expect u0 float ~1e-3 -143.2394 -42.97183 85.94367 186.2113
  put(radians(x)); //! expect u0 float ~1e-3 -0.04363323 -0.01308997 0.02617994 0.0567232
  put(tan(unit)); //! expect u0 float ~1e-3 -0.9315965 0.1256551 0.5463025 1.197422
  put(asin(unit)); //! expect u0 float ~1e-3 -0.8480621 0.1253278 0.5235988 1.065436
  put(acos(unit)); //! expect u0 float ~1e-3 2.418858 1.445468 1.047198 0.5053605
  float4 sine, cosine;
  sincos(x, sine, cosine);
  put(sine); //! expect u0 float ~1e-3 -0.5984721 -0.6816388 0.997495 -0.1081951
  put(cosine); //! expect u0 float ~1e-3 -0.8011436 0.7316889 0.0707372 -0.9941297

  float4 exponent;
  put(frexp(float4(x.xyw, x.z - x.z), exponent)); //! expect u0 float -0.625 -0.75 0.8125 0
  put(exponent); //! expect u0 float 2 0 2 0
  float4 special = asfloat(opaque(uint4(0x7fc00000, 0xff800000, 0, 0x3f800000)));
  put(int4(isnan(special))); //! expect u0 int 1 0 0 0
  put(int4(isinf(special))); //! expect u0 int 0 1 0 0
  put(int4(isfinite(special))); //! expect u0 int 0 0 1 1
  put(int4(isnormal(special))); //! expect u0 int 0 0 0 1
  put(saturate(special)); //! expect u0 float 0 0 0 1
  put(max(special, 0.5)); //! expect u0 float 0.5 0.5 0.5 1
  put(min(0.5, special)); //! expect u0 float 0.5 -inf 0 0.5
}

//! case executed
StructuredBuffer<uint> One : register(t0); //! t0 uint 1
bool alwaysTrue() { return One[0] != 0; }

//! case folded
bool alwaysTrue() { return true; }
