// Surfaces, and the light that they send back.
#pragma once
#include "maths.hlsli"
#include "scene.hlsli"

#ifndef QUALITY
#define QUALITY 1
#endif
#if QUALITY >= 2
#define SHADOW_TAPS 12
#elif QUALITY == 1
#define SHADOW_TAPS 4
#else
#define SHADOW_TAPS 1
#endif

struct Surface {
  float3 position;
  half3 normal;
  half3 toEye;
  half3 albedo;
  half3 reflectance;
  half3 emission;
  half roughness;
  half occlusion;
  half opacity;
  half coat;
  half facing;
  uint2 pixel;
  bool receivesShadows;

  void reset(float3 where, half3 outwards, uint2 onScreen) {
    this = (Surface)0;
    position = where;
    normal = outwards;
    pixel = onScreen;
    toEye = normalize(camera.position - where);
    occlusion = 1;
  }

  void paint(in Material material, half4 color, half4 finish) {
    const half metalness = material.metalness() * finish.b;
    albedo = color.rgb * (1 - metalness);
    reflectance = lerp(material.reflectance().xxx, color.rgb, metalness);
    roughness = clamp(material.roughness() * finish.g, 0.045, 1);
    occlusion *= finish.r;
    opacity = color.a;
    emission = material.emission();
    coat = material.coat();
    receivesShadows = material.receivesShadows();
    facing = saturate(dot(normal, toEye)) + 1e-5;
  }
};

struct Reflected {
  half3 diffuse, specular;
};

struct Lighting {
  Reflected direct, indirect;

  half3 total(in Surface surface) {
    return surface.albedo * (direct.diffuse / PI + indirect.diffuse * surface.occlusion) + direct.specular +
           indirect.specular * surface.occlusion + surface.emission;
  }
};

half highlight(half roughness, half toHalfway, half lit, half facing) {
  const half a2 = SQUARE(SQUARE(roughness));
  const half spread = SQUARE(toHalfway) * (a2 - 1) + 1;
  const half hidden = lit * sqrt(SQUARE(facing) * (1 - a2) + a2) + facing * sqrt(SQUARE(lit) * (1 - a2) + a2);
  return a2 / (PI * spread * spread) * 0.5 / max(hidden, 1e-4);
}

inline void addLight(in Surface surface, half3 toLight, half3 color, inout Lighting lighting) {
  const half3 halfway = normalize(toLight + surface.toEye);
  const half lit = saturate(dot(surface.normal, toLight));
  const half grazing = fifthPower(1 - saturate(dot(halfway, surface.toEye)));
  const half toHalfway = saturate(dot(surface.normal, halfway));
  const half3 fresnel = surface.reflectance + (1 - surface.reflectance) * grazing;
  half3 specular = fresnel * highlight(surface.roughness, toHalfway, lit, surface.facing);
#if QUALITY >= 2
  const half coat = surface.coat * (0.04 + 0.96 * grazing);
  specular = specular * (1 - coat) + coat * highlight(0.1, toHalfway, lit, surface.facing);
#endif
  lighting.direct.diffuse = mad(color, lit, lighting.direct.diffuse);
  lighting.direct.specular += color * specular * lit;
}

half filterShadow(in Light light, float3 place, uint slice, uint2 pixel) {
  Texture2D atlas = allTextures[frame.shadowAtlas];
  const float2 uv = mad(clipToUv(place.xy) + float2(slice, 0), light.atlasRectangle.xy, light.atlasRectangle.zw);
  const float turn = (scramble(pixel.x + pixel.y * 4099 + frame.number) & 255) * TwoPi / 256;
  half sum = 0;
  [unroll]
  for (uint tap = 0; tap < SHADOW_TAPS; ++tap)
    sum += atlas.SampleCmpLevelZero(shadowSampler, uv + pointOnDisc(tap, SHADOW_TAPS, turn) * frame.shadowTexel, place.z);
  return sum / SHADOW_TAPS;
}

half shadowOf(in Light light, in Surface surface, uint slices) {
  [branch]
  if (!light.castsShadow() || !surface.receivesShadows)
    return 1;
  [loop]
  for (uint slice = 0; slice < slices; ++slice) {
    float4 place = mul(frame.shadowMatrices[light.firstMatrix + slice], float4(surface.position, 1));
    place.xyz /= place.w;
    if (isInUnitRange(float3(clipToUv(place.xy), place.z)))
      return filterShadow(light, place.xyz, slice, surface.pixel);
  }
  return 1;
}

void shineOn(in Surface surface, in Light light, inout Lighting lighting) {
  const float3 offset = light.position - surface.position;
  const float distance2 = dot(offset, offset);
  const half3 toLight = offset * rsqrt(distance2);
  const half falloff = SQUARE(saturate(1 - SQUARE(distance2 / SQUARE(light.range)))) / max(distance2, 0.0001);
  switch (light.kind()) {
  case SunLight:
    addLight(surface, light.direction(), light.color() * shadowOf(light, surface, CascadeCount), lighting);
    break;
  case PointLight:
    if (falloff > 0 && dot(surface.normal, toLight) > 0)
      addLight(surface, toLight, light.color() * falloff * shadowOf(light, surface, 6), lighting);
    break;
  case SpotLight: {
    const half cone = remap<float>(dot(toLight, light.direction()), light.outerCosine, light.innerCosine);
    if (cone * falloff > 0)
      addLight(surface, toLight, light.color() * falloff * SQUARE(cone) * shadowOf(light, surface, 1), lighting);
    break;
  }
  default:
    break;
  }
}

half3 skyLight(half3 direction, half roughness) {
  if (frame.environment < 0)
    return frame.weather.ambient * (direction.y * 0.5 + 0.5);
  return allCubes[frame.environment].SampleLevel(clampSampler, direction, roughness * frame.environmentLevels).rgb;
}

// The lanes of a wave take the lights that any of them needs, so that each light is read once.
half3 shadeTiled(in Surface surface) {
  Lighting lighting = (Lighting)0;
  lighting.indirect.diffuse = skyLight(surface.normal, 1);
  lighting.indirect.specular = skyLight(reflect(-surface.toEye, surface.normal), surface.roughness) * surface.reflectance;
  const uint first = firstBucketOf(surface.pixel / TileSize);
  for (uint bucket = 0; bucket < min(LightBuckets, (frame.lightCount + 31) / 32); ++bucket) {
    uint bits = WaveReadLaneFirst(WaveActiveBitOr(allBuffers[frame.tileBuffer].Load((first + bucket) * 4)));
    while (bits != 0) {
      const uint bit = firstbitlow(bits);
      bits ^= 1u << bit;
      shineOn(surface, frame.lights[bucket * 32 + bit], lighting);
    }
  }
  return lighting.total(surface);
}

half3 addFog(half3 color, float3 position) {
  const Weather weather = frame.weather;
  const float thickness = weather.fogDensity * exp(-max(position.y - weather.fogHeight, 0) * 0.1);
  return lerp(weather.fogColor, color, exp2(-thickness * distance(position, camera.position)));
}
