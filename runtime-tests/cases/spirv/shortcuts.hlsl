// Sequences that SPIR-V has one instruction for.
//! b0 float 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 -2 0.5 3 4
cbuffer Constants : register(b0) {
  row_major float4x4 transform;
  float4 values;
};
RWStructuredBuffer<float> Out : register(u0);

void put(uint at, float4 value) {
  [unroll] for (uint i = 0; i < 4; ++i)
    Out[at + i] = value[i];
}

//! case two halves in a word
[numthreads(1, 1, 1)] void main() {
  uint2 halves = f32tof16(values.xy);
  uint word = halves.x | halves.y << 16;
  Out[0] = asfloat(word);
  Out[1] = f16tof32(word >> 16);
  Out[2] = f16tof32(word);
}
//! expect u0 uint 0x3800c000 float 0.5 -2
//! lacks spirv OpShift

//! case shuffles and partial matrices
[numthreads(1, 1, 1)] void main() {
  float4 row = transform[1];
  row.z = dot(values, values);
  put(0, mul(transform, float4(values.wz, 0, 1)));
  put(4, mul(row, transform * values.y));
  put(8, normalize(float4(mul((float2x2)transform, values.zw), row.xx)) * length(float4(11, 39, 5, 5)));
}
//! expect u0 float 14 46 78 110 201.125 225.25 249.375 273.5 ~1e-4 11 39 5 5
