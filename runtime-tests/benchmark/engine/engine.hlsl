// A small renderer, written as engines are: most of what each entry point includes, it does not use.
#include "lighting.hlsli"

struct Draw {
  uint firstInstance;
  float strength;
  float2 direction;
};
PUSH_CONSTANTS(Draw, draw);

RaytracingAccelerationStructure world : register(t2);
Texture2D<float> depths : register(t3);
Texture2D<float4> colors : register(t4);
Texture2D<float4> history : register(t5);
Texture2D<float2> motion : register(t6);
RWTexture2D<float4> image : register(u7);
RWStructuredBuffer<uint> tileLights : register(u8);

struct Varyings {
  float4 clip : SV_Position;
  float3 position : POSITION;
  float3 normal : NORMAL;
  float4 coordinates : TEXCOORD0;
  half4 color : COLOR;
  nointerpolation uint material : MATERIAL;
};

[RootSignature(ROOT_SIGNATURE)]
Varyings vertex(uint index : SV_VertexID, uint instanceIndex : SV_InstanceID) {
  const Instance instance = loadInstance(draw.firstInstance + instanceIndex);
  Material material = loadMaterial(instance.material);
  Transform placing = instance.world;
  float4 position = allStreams[instance.positionStream][index];
#if QUALITY > 0
  if (instance.boneBuffer >= 0) {
    const uint2 bones = allBuffers[instance.boneBuffer].Load2(index * 8);
    float3 skinned = 0;
    for (uint i = 0; i < 4; ++i) {
      Transform bone = allBuffers[instance.boneBuffer].Load<Transform>(((bones.x >> (i * 8)) & 0xFF) * sizeof(Transform));
      skinned += bone.movePoint(position.xyz) * unpackBytes(bones.y)[i];
    }
    position.xyz = skinned;
  }
#endif
  Varyings result;
  result.position = placing.movePoint(position.xyz);
  if (material.sways())
    result.position += frame.weather.wind * position.w * valueNoise(result.position + frame.time * frame.weather.gusts);
  result.clip = mul(camera.viewProjection, float4(result.position, 1));
  result.normal = placing.moveDirection(unpackDirection(allStreams[instance.normalStream][index].xy));
  result.coordinates = allStreams[instance.coordinateStream][index];
  result.coordinates.xy = mad(result.coordinates.xy, material.tiling.xy, material.tiling.zw);
  result.color = material.color();
  if (material.usesVertexColors() && instance.colorStream >= 0)
    result.color *= allStreams[instance.colorStream][index];
  result.material = instance.material;
  return result;
}

[RootSignature(ROOT_SIGNATURE)]
float4 pixel(Varyings input, bool isFront : SV_IsFrontFace) : SV_Target {
  Material material = loadMaterial(input.material);
  Surface surface;
  surface.reset(input.position, normalize(isFront || !material.isTwoSided() ? input.normal : -input.normal), uint2(input.clip.xy));
  const float3x3 basis = frameFromDerivatives(surface.normal, input.position, input.coordinates.xy);
#if QUALITY >= 2
  if (material.maps[HeightMap].isBound()) {
    const float3 view = mul(basis, surface.toEye);
    const float2 dx = ddx_coarse(input.coordinates.xy), dy = ddy_coarse(input.coordinates.xy);
    for (float level = 1; level > material.maps[HeightMap].withGradients(input.coordinates, dx, dy).r; level -= 1.0 / 16)
      input.coordinates.xy -= view.xy / view.z * material.relief / 16;
  }
#endif
  half4 color = input.color, finish = 1;
  if (material.maps[BaseColorMap].isBound())
    color *= material.maps[BaseColorMap].filtered(input.coordinates);
  if (material.isCutOut())
    clip(color.a - material.cutOff);
  if (material.maps[SurfaceMap].isBound())
    finish = material.maps[SurfaceMap].filtered(input.coordinates);
  if (material.maps[NormalMap].isBound())
    surface.normal = normalize(mul(float3(material.maps[NormalMap].filtered(input.coordinates).rg * 2 - 1, 1), basis));
  surface.paint(material, color, finish);
  return float4(addFog(shadeTiled(surface), surface.position), surface.opacity);
}

groupshared uint nearest, farthest;
groupshared uint buckets[LightBuckets];

[RootSignature(ROOT_SIGNATURE)]
[numthreads(TileSize, TileSize, 1)]
void cullLights(uint2 pixel : SV_DispatchThreadID, uint2 tile : SV_GroupID, uint thread : SV_GroupIndex) {
  if (thread == 0) {
    nearest = 0;
    farthest = ~0u;
  }
  if (thread < LightBuckets)
    buckets[thread] = 0;
  GroupMemoryBarrierWithGroupSync();
  const uint depth = asuint(depths[min(pixel, camera.size - 1)]);
  InterlockedMax(nearest, depth);
  InterlockedMin(farthest, depth);
  GroupMemoryBarrierWithGroupSync();

  Box bounds = {1e30.xxx, -1e30.xxx};
  for (uint corner = 0; corner < 8; ++corner) {
    const float2 uv = (tile + uint2(corner & 1, (corner >> 1) & 1)) * TileSize * camera.texel;
    bounds.grow(positionAt(uv, asfloat(corner < 4 ? nearest : farthest)));
  }
  for (uint index = thread; index < frame.lightCount; index += TileSize * TileSize) {
    Light light = frame.lights[index];
    if (light.kind() == SunLight || bounds.touchesSphere(light.position, light.range))
      InterlockedOr(buckets[index / 32], 1u << (index % 32));
  }
  GroupMemoryBarrierWithGroupSync();
  if (thread < LightBuckets)
    tileLights[firstBucketOf(tile) + thread] = buckets[thread];
}

[RootSignature(ROOT_SIGNATURE)]
[numthreads(8, 8, 1)]
void bounce(uint2 pixel : SV_DispatchThreadID) {
  Random random;
  random.seed(pixel, frame.number);
  RayDesc ray;
  ray.Origin = positionAt((pixel + 0.5) * camera.texel, depths[pixel]);
  ray.Direction = cosineDirection(unpackDirection(colors[pixel].zw), random.nextPair());
  ray.TMin = 0.01;
  ray.TMax = 1000;
  RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
  query.TraceRayInline(world, 0, 0xFF, ray);
  query.Proceed();
  if (query.CommittedStatus() != COMMITTED_TRIANGLE_HIT) {
    image[pixel] = float4(skyLight(ray.Direction, 0), 0);
    return;
  }
  const Instance instance = loadInstance(query.CommittedInstanceID());
  const uint3 corners = allBuffers[NonUniformResourceIndex(instance.indexBuffer)].Load3(query.CommittedPrimitiveIndex() * 12);
  const float2 weights = query.CommittedTriangleBarycentrics();
  Buffer<float4> stream = allStreams[NonUniformResourceIndex(instance.coordinateStream)];
  const float4 coordinates =
      stream[corners.x] * (1 - weights.x - weights.y) + stream[corners.y] * weights.x + stream[corners.z] * weights.y;
  Material material = loadMaterial(instance.material);
  Surface surface;
  surface.reset(ray.Origin + ray.Direction * query.CommittedRayT(), -ray.Direction, pixel);
  surface.paint(material, material.maps[BaseColorMap].atLevel(coordinates, 2), 1);
  Lighting lighting = (Lighting)0;
  shineOn(surface, frame.lights[uint(random.next() * frame.lightCount)], lighting);
  image[pixel] = float4(lighting.total(surface) * frame.lightCount, query.CommittedRayT());
}

[RootSignature(ROOT_SIGNATURE)]
[numthreads(8, 8, 1)]
void accumulate(int2 pixel : SV_DispatchThreadID) {
  float3 sum = 0, squares = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      const float3 neighbour = mul(ToLumaChroma, colors[pixel + int2(x, y)].rgb);
      sum += neighbour;
      squares += neighbour * neighbour;
    }
  }
  const float3 mean = sum / 9, spread = sqrt(abs(squares / 9 - mean * mean));
  const float2 lastUv = (pixel + 0.5) * camera.texel + motion[pixel];
  const float3 last = clamp(mul(ToLumaChroma, history.SampleLevel(clampSampler, lastUv, 0).rgb), mean - spread, mean + spread);
  image[pixel] = float4(lerp(colors[pixel].rgb, mul(FromLumaChroma, last), isInUnitRange(lastUv) ? 0.9 : 0), 1);
}

static const float BlurWeights[] = {0.0205, 0.0855, 0.232, 0.324, 0.232, 0.0855, 0.0205};

[RootSignature(ROOT_SIGNATURE)]
[numthreads(8, 8, 1)]
void blur(uint2 pixel : SV_DispatchThreadID) {
  float4 sum = 0;
  [unroll]
  for (int tap = 0; tap < COUNT_OF(BlurWeights); ++tap)
    sum += colors.SampleLevel(clampSampler, (pixel + 0.5 + draw.direction * (tap - 3)) * camera.texel, 0) * BlurWeights[tap];
  image[pixel] = sum;
}

[RootSignature(ROOT_SIGNATURE)]
float4 present(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {
  const float3 color = (colors.Sample(clampSampler, uv).rgb + history.Sample(clampSampler, uv).rgb * draw.strength) * frame.exposure;
  return float4(encodeSrgb(color / (1 + luminance(color))), 1);
}
