// Chains of bone matrices, built from quaternions and blended.
#include "common.hlsli"

float4x4 bone(uint index) {
  float4 q = normalize(element(index) + 0.1);
  float3 t = element(index + 1).xyz * 0.1;
  return float4x4(1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.z + q.y * q.w), t.x,
                  2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.x * q.w), t.y,
                  2 * (q.x * q.z - q.y * q.w), 2 * (q.y * q.z + q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y), t.z,
                  0, 0, 0, 1);
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  float4 weights = element(id + 3);
  float4x4 blended = 0;
  [unroll] for (uint influence = 0; influence < 4; ++influence) {
    float4x4 chain = bone(id + influence);
    for (uint joint = 1; joint < 48; ++joint)
      chain = mul(bone(id + influence + joint * 5), chain);
    blended += chain * weights[influence];
  }
  output[id] = mul(blended, float4(element(id).xyz, 1));
}
