// Cook-Torrance shading with the GGX distribution.
#pragma once

static const float pi = 3.14159265;

struct Surface {
  float3 position;
  float3 normal;
  float3 albedo;
  float roughness;
  float metalness;

  float3 reflectance() { return lerp(0.04, albedo, metalness); }
};

struct Light {
  float3 position;
  float range;
  float3 color;
};

float distribution(float cosine, float roughness) {
  float a2 = pow(roughness * roughness, 2);
  float d = cosine * cosine * (a2 - 1) + 1;
  return a2 / (pi * d * d);
}

float masking(float cosine, float roughness) {
  float k = (roughness + 1) * (roughness + 1) / 8;
  return cosine / (cosine * (1 - k) + k);
}

float3 shade(Surface surface, Light light, float3 toEye) {
  float3 offset = light.position - surface.position;
  float distance = length(offset);
  if (distance >= light.range)
    return 0;
  float3 toLight = offset / distance;
  float3 halfway = normalize(toLight + toEye);
  float lit = saturate(dot(surface.normal, toLight));
  float seen = max(dot(surface.normal, toEye), 0.01);

  float3 fresnel = lerp(surface.reflectance(), 1, pow(1 - saturate(dot(halfway, toEye)) * 0.999, 5));
  float3 specular = fresnel * distribution(saturate(dot(surface.normal, halfway)), surface.roughness) *
                    masking(lit, surface.roughness) * masking(seen, surface.roughness) / (4 * lit * seen + 0.001);
  float3 diffuse = (1 - fresnel) * (1 - surface.metalness) * surface.albedo / pi;
  return (diffuse + specular) * light.color * lit * smoothstep(0, 1, 1 - distance / light.range);
}
