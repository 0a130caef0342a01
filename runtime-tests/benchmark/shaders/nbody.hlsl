// Gravity between bodies, a tile of shared memory at a time.
#include "common.hlsli"

groupshared float4 tile[GROUP_SIZE];

void attract(inout float3 acceleration, float3 position, float4 body) {
  float3 offset = body.xyz - position;
  float inverse = rsqrt(dot(offset, offset) + 0.01);
  acceleration += offset * (body.w * inverse * inverse * inverse);
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  float3 position = element(id).xyz;
  float3 acceleration = 0;
  for (uint first = 0; first < 1024; first += GROUP_SIZE) {
    tile[lane] = element(first + lane);
    GroupMemoryBarrierWithGroupSync();
    for (uint i = 0; i < GROUP_SIZE; i += 4) {
      [unroll] for (uint j = 0; j < 4; ++j)
        attract(acceleration, position, tile[i + j]);
    }
    GroupMemoryBarrierWithGroupSync();
  }
  output[id] = float4(acceleration / 1024, 0);
}
