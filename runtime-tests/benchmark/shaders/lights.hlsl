// Deferred shading of one point by many lights.
#include "brdf.hlsli"
#include "common.hlsli"

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  Surface surface;
  surface.position = element(id).xyz * 4;
  surface.normal = normalize(element(id + 1).xyz + 0.1);
  surface.albedo = element(id + 2).rgb;
  surface.roughness = 0.3 + element(id).w * 0.7;
  surface.metalness = element(id + 1).w;
  float3 toEye = normalize(float3(5, 6, 7) - surface.position);

  float3 color = 0;
  for (uint i = 0; i < 256; ++i) {
    Light light = {element(2 * i).xyz * 4 + 0.01, 2 + element(2 * i).w * 3, element(2 * i + 1).rgb};
    color += shade(surface, light, toEye);
  }
  output[id] = float4(color / (1 + color), 1);
}
