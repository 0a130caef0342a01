// Sphere tracing through a field of signed distances.
#include "common.hlsli"

float box(float3 p, float3 size) {
  float3 q = abs(p) - size;
  return length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0);
}

float torus(float3 p, float2 radii) { return length(float2(length(p.xz) - radii.x, p.y)) - radii.y; }

float blend(float a, float b, float width) {
  float h = saturate(0.5 + 0.5 * (b - a) / width);
  return lerp(b, a, h) - width * h * (1 - h);
}

float scene(float3 p) {
  const float2x2 turn = {0.8, -0.6, 0.6, 0.8};
  float nearest = p.y + 1;
  [unroll] for (int i = 0; i < 3; ++i) {
    p.xz = mul(turn, p.xz);
    nearest = blend(nearest, min(box(p - float3(i, 0, 0), 0.4), torus(p + float3(0, 0.2 * i, 1), float2(0.7, 0.15))), 0.3);
  }
  return nearest;
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  float3 origin = float3(0, 3, -5);
  float3 direction = normalize(float3(float2(id % 128, id / 128) / 256.0 - float2(0.25, 0.9), 1));
  float travelled = 0;
  for (int i = 0; i < 96; ++i) {
    float step = scene(origin + direction * travelled);
    if (step < 1e-4 || travelled > 30)
      break;
    travelled += step;
  }
  float3 hit = origin + direction * travelled;
  const float2 e = float2(0.02, 0);
  float3 normal = normalize(float3(scene(hit + e.xyy), scene(hit + e.yxy), scene(hit + e.yyx)) - scene(hit));
  output[id] = float4(normal, travelled);
}
