// An ordinary material: a vertex shader and a pixel shader.
#include "brdf.hlsli"

cbuffer Frame : register(b0) {
  float4x4 world;
  float4x4 viewProjection;
  float3 eye;
  uint lightCount;
};
StructuredBuffer<Light> lights : register(t1);
Texture2D albedoMap : register(t2);
Texture2D normalMap : register(t3);
SamplerState linearSampler : register(s4);

struct Varyings {
  float4 clip : SV_Position;
  float3 position : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float2 uv : TEXCOORD;
};

Varyings vertex(float3 position : POSITION, float3 normal : NORMAL, float4 tangent : TANGENT, float2 uv : TEXCOORD) {
  Varyings result;
  result.position = mul(world, float4(position, 1)).xyz;
  result.clip = mul(viewProjection, float4(result.position, 1));
  result.normal = mul((float3x3)world, normal);
  result.tangent = float4(mul((float3x3)world, tangent.xyz), tangent.w);
  result.uv = uv;
  return result;
}

float4 pixel(Varyings input) : SV_Target {
  float4 albedo = albedoMap.Sample(linearSampler, input.uv);
  clip(albedo.a - 0.5);
  float4 bump = normalMap.Sample(linearSampler, input.uv);
  float3x3 frame = {input.tangent.xyz, cross(input.normal, input.tangent.xyz) * input.tangent.w, input.normal};
  Surface surface = {input.position, normalize(mul(bump.xyz * 2 - 1, frame)), albedo.rgb, bump.a, 0};

  float3 color = 0;
  for (uint i = 0; i < lightCount; ++i)
    color += shade(surface, lights[i], normalize(eye - input.position));
  return float4(color, 1);
}
