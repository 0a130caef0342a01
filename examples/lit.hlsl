// A textured surface under a few point lights.

struct Light {
  float3 position;
  float range;
  float3 color;
};

cbuffer Frame : register(b0) {
  float3 ambient;
  uint lightCount;
  Light lights[8];
};
Texture2D<float4> Albedo : register(t1);
SamplerState Linear : register(s2);

float3 shade(Light light, float3 position, float3 normal) {
  float3 toLight = light.position - position;
  float falloff = saturate(1 - length(toLight) / light.range);
  return light.color * falloff * saturate(dot(normal, normalize(toLight)));
}

float4 main(float3 position : WORLD, float3 normal : NORMAL, float2 uv : TEXCOORD) : SV_Target {
  float3 lighting = ambient;
  for (uint i = 0; i < lightCount; ++i)
    lighting += shade(lights[i], position, normalize(normal));
  return Albedo.Sample(Linear, uv) * float4(lighting, 1);
}
