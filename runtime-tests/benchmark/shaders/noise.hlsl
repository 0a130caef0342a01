// Fractal value noise: integer hashing and interpolation.
#include "common.hlsli"

uint hash(uint3 cell) {
  uint h = cell.x * 73856093u ^ cell.y * 19349663u ^ cell.z * 83492791u;
  h = (h ^ h >> 15) * 2246822519u;
  return h ^ h >> 13;
}

float valueNoise(float3 p) {
  uint3 cell = uint3(floor(p));
  float3 weight = smoothstep(0, 1, frac(p));
  float sum = 0;
  [unroll] for (uint corner = 0; corner < 8; ++corner) {
    uint3 offset = (corner >> uint3(0, 1, 2)) & 1;
    float3 w = select(offset == 1, weight, 1 - weight);
    sum += w.x * w.y * w.z * (hash(cell + offset) & 0xffff) / 65535.0;
  }
  return sum;
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  float4 total = 0;
  for (uint tap = 0; tap < 16; ++tap) {
    float3 p = element(id + tap).xyz * 8;
    float amplitude = 0.5;
    for (uint octave = 0; octave < 8; ++octave, amplitude *= 0.5, p *= 2)
      total[tap % 4] += amplitude * valueNoise(p);
  }
  output[id] = total;
}
