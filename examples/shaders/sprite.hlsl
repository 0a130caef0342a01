#ifdef TONE_MAP
#include <tone_map.hlsli>
#endif

cbuffer Sprite : register(b0) { float4x4 transform; };
Texture2D image : register(t1);
SamplerState linearSampler : register(s2);

struct Varyings {
  float4 position : SV_Position;
  float2 uv : TEXCOORD;
};

Varyings vertex(float2 corner : POSITION) {
  Varyings result = {mul(transform, float4(corner, 0, 1)), corner};
  return result;
}

float4 pixel(Varyings input) : SV_Target {
  float4 color = image.Sample(linearSampler, input.uv);
#ifdef TONE_MAP
  color.rgb = toneMap(color.rgb);
#endif
  return color;
}
