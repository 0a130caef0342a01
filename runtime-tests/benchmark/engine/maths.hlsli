// Small functions, of which any one shader uses few.
#pragma once

#define PI 3.14159265358979
#define SQUARE(x) ((x) * (x))

static const float TwoPi = 2 * PI;
static const float GoldenAngle = 2.39996323f;

template <typename T> T fifthPower(T x) { return SQUARE(SQUARE(x)) * x; }
template <typename T> T remap(T value, T from, T to) { return saturate((value - from) / (to - from)); }

inline float largest(float3 v) { return max(v.x, max(v.y, v.z)); }
inline float smallest(float3 v) { return min(v.x, min(v.y, v.z)); }
inline bool isInUnitRange(float2 v) { return all(v == saturate(v)); }
inline bool isInUnitRange(float3 v) { return all(v == saturate(v)); }
inline float2 uvToClip(in float2 uv) { return float2(uv.x * 2 - 1, 1 - uv.y * 2); }
inline float2 clipToUv(in float2 position) { return position * float2(0.5f, -0.5f) + 0.5f; }

// Packing.

inline half4 unpackHalves(uint2 bits) {
  half4 value;
  value.x = (half)f16tof32(bits.x);
  value.y = (half)f16tof32(bits.x >> 16u);
  value.z = (half)f16tof32(bits.y);
  value.w = (half)f16tof32(bits.y >> 16u);
  return value;
}

inline uint2 packHalves(float4 value) { return f32tof16(value.xz) | (f32tof16(value.yw) << 16u); }

inline half4 unpackBytes(uint bits) {
  return half4(bits & 0xFF, (bits >> 8u) & 0xFF, (bits >> 16u) & 0xFF, (bits >> 24u) & 0xFF) / 255.0;
}

inline uint packBytes(in float4 value) {
  const uint4 bytes = uint4(round(saturate(value) * 255.0));
  return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

/* A unit vector is projected on an octahedron,
   whose lower half is then folded outwards. */
inline float2 packDirection(float3 direction) {
  direction /= abs(direction.x) + abs(direction.y) + abs(direction.z);
  const float2 signs = float2(direction.x >= 0.0 ? 1.0 : -1.0, direction.y >= 0.0 ? 1.0 : -1.0);
  return direction.z >= 0.0 ? direction.xy : (1.0 - abs(direction.yx)) * signs;
}

inline float3 unpackDirection(float2 folded) {
  float3 direction = float3(folded, 1.0 - abs(folded.x) - abs(folded.y));
  const float below = saturate(-direction.z);
  direction.x += direction.x >= 0.0 ? -below : below;
  direction.y += direction.y >= 0.0 ? -below : below;
  return normalize(direction);
}

// Colour.

inline float luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }

inline float3 encodeSrgb(float3 color) {
  return select(color < 0.0031308, 12.92 * color, 1.055 * pow(abs(color), 1.0 / 2.4) - 0.055);
}

inline float3 decodeSrgb(float3 color) {
  return select(color < 0.04045, color / 12.92, pow(abs((color + 0.055) / 1.055), 2.4));
}

static const float3x3 ToLumaChroma = {0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25};
static const float3x3 FromLumaChroma = {1.0, 1.0, -1.0, 1.0, 0.0, 1.0, 1.0, -1.0, -1.0};

float3 hueToColor(float hue) { return saturate(abs(frac(hue + float3(1, 2.0 / 3, 1.0 / 3)) * 6 - 3) - 1); }

// Chance.

uint scramble(uint bits) {
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
  bits = (bits ^ (bits >> 12)) * 0x297A2D39u;
  return bits ^ (bits >> 15);
}

struct Random {
  uint state;

  void seed(uint2 pixel, uint number) { state = scramble(pixel.x + scramble(pixel.y + scramble(number))); }
  float next() {
    state = scramble(state + 0x9E3779B9u);
    return asfloat(0x3F800000u | (state >> 9)) - 1.0;
  }
  float2 nextPair() {
    const float first = next();
    return float2(first, next());
  }
};

float valueNoise(float3 position) {
  const int3 cell = (int3)floor(position);
  const float3 weights = smoothstep(0, 1, frac(position));
  float sum = 0;
  [unroll]
  for (uint corner = 0; corner < 8; ++corner) {
    const int3 offset = int3(corner & 1, (corner >> 1) & 1, corner >> 2);
    const float3 parts = lerp(1 - weights, weights, (float3)offset);
    sum += parts.x * parts.y * parts.z * (scramble(dot(cell + offset, int3(1, 157, 113))) & 0xFFFF) / 65535.0;
  }
  return sum;
}

float2 pointOnDisc(uint index, uint count, float turn) {
  float2 direction;
  sincos(index * GoldenAngle + turn, direction.y, direction.x);
  return direction * sqrt((index + 0.5) / count);
}

// Geometry.

float3x3 basisAround(in float3 normal) {
  const float3 helper = abs(normal.x) > 0.99 ? float3(0, 0, 1) : float3(1, 0, 0);
  const float3 tangent = normalize(cross(normal, helper));
  return float3x3(tangent, cross(normal, tangent), normal);
}

float3 cosineDirection(float3 normal, float2 chance) {
  const float radius = sqrt(chance.x), angle = chance.y * TwoPi;
  return mul(float3(radius * cos(angle), radius * sin(angle), sqrt(1 - chance.x)), basisAround(normal));
}

float3x3 frameFromDerivatives(float3 normal, float3 position, float2 uv) {
  const float3 across = cross(ddy(position), normal), along = cross(normal, ddx(position));
  const float3 tangent = across * ddx(uv.x) + along * ddy(uv.x);
  const float3 bitangent = across * ddx(uv.y) + along * ddy(uv.y);
  const float scale = rsqrt(max(dot(tangent, tangent), dot(bitangent, bitangent)) + 1e-12);
  return float3x3(tangent * scale, bitangent * scale, normal);
}

struct Box {
  float3 low, high;

  float3 middle() { return (low + high) * 0.5; }
  void grow(float3 position) {
    low = min(low, position);
    high = max(high, position);
  }
  bool touchesSphere(float3 origin, float radius) {
    const float3 gap = max(0, max(low - origin, origin - high));
    return dot(gap, gap) <= SQUARE(radius);
  }
  bool isHitBy(float3 origin, float3 direction, out float distance) {
    const float3 first = (low - origin) / direction, second = (high - origin) / direction;
    distance = largest(min(first, second));
    return distance <= smallest(max(first, second));
  }
};

float distanceToSphere(float3 origin, float3 direction, float3 middle, float radius) {
  const float3 offset = origin - middle;
  const float along = dot(offset, direction);
  const float root = along * along - dot(offset, offset) + radius * radius;
  if (root < 0.0f) {
    return -1.0f;
  }
  return -along - sqrt(root);
}

float4 multiplyRotations(float4 a, float4 b) {
  return float4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

float3 rotate(float4 rotation, float3 v) { return v + 2 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

float4 cubicWeights(float t) {
  const float t2 = t * t, t3 = t2 * t;
  return 0.5 * float4(-t3 + 2 * t2 - t, 3 * t3 - 5 * t2 + 2, -3 * t3 + 4 * t2 + t, t3 - t2);
}
