// What the host and every shader share: the bindless tables, the frame's constants, and the scene's records.
#ifndef SCENE_HLSLI
#define SCENE_HLSLI

#ifdef __spirv__
#define BINDLESS(set) [[vk::binding(0, set)]]
#define PUSH_CONSTANTS(type, name) [[vk::push_constant]] type name
#else
#define BINDLESS(set)
#define PUSH_CONSTANTS(type, name) ConstantBuffer<type> name : register(b9)
#endif
#define REGISTER(kind, index) register(kind##index)
#define TABLE(kind, number) register(kind##0, space##number)
#define COUNT_OF(array) (sizeof(array) / sizeof(array[0]))
#define HAS_FLAG(flags, flag) (((flags) & (flag)) != 0)

#define UNBOUNDED "numDescriptors = unbounded, offset = 0, flags = DESCRIPTORS_VOLATILE | DATA_VOLATILE"
#define ROOT_SIGNATURE                                                                                  \
  "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), RootConstants(num32BitConstants = 8, b9), CBV(b0), "  \
  "CBV(b1), SRV(t2), DescriptorTable(SRV(t3, numDescriptors = 4), UAV(u7, numDescriptors = 4)), "       \
  "DescriptorTable(SRV(t0, space = 1, " UNBOUNDED "), SRV(t0, space = 2, " UNBOUNDED "), "              \
  "SRV(t0, space = 3, " UNBOUNDED "), SRV(t0, space = 4, " UNBOUNDED ")), "                             \
  "StaticSampler(s20, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP), "          \
  "StaticSampler(s21, filter = FILTER_ANISOTROPIC, maxAnisotropy = 8), "                                \
  "StaticSampler(s22, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, comparisonFunc = COMPARISON_GREATER)"

BINDLESS(1) Texture2D allTextures[] : TABLE(t, 1);
BINDLESS(2) TextureCube allCubes[] : TABLE(t, 2);
BINDLESS(3) ByteAddressBuffer allBuffers[] : TABLE(t, 3);
BINDLESS(4) Buffer<float4> allStreams[] : TABLE(t, 4);
SamplerState clampSampler : REGISTER(s, 20);
SamplerState wrapSampler : REGISTER(s, 21);
SamplerComparisonState shadowSampler : REGISTER(s, 22);

static const uint TileSize = 16;
static const uint LightBuckets = 8;  // Each has a bit for 32 lights.
static const uint MaxLights = LightBuckets * 32;
static const uint CascadeCount = 4;

enum MapSlot { BaseColorMap, NormalMap, SurfaceMap, EmissiveMap, HeightMap, MapCount };
enum LightKind { SunLight, PointLight, SpotLight };
enum MaterialFlags {
  MaterialTwoSided = 1 << 0,
  MaterialCutOut = 1 << 1,
  MaterialVertexColors = 1 << 2,
  MaterialReceivesShadows = 1 << 3,
  MaterialSways = 1 << 4,
};

struct Map {
  int descriptor;  // Negative if the material has none.
  uint options;    // The set of coordinates in bit 0, and the finest level as a half in the high bits.

  bool isBound() { return descriptor >= 0; }
  float finestLevel() { return f16tof32(options >> 16u); }
  float2 pick(float4 coordinates) { return (options & 1u) == 0 ? coordinates.xy : coordinates.zw; }
  Texture2D image() { return allTextures[NonUniformResourceIndex(descriptor)]; }
  float4 filtered(float4 coordinates) { return image().Sample(wrapSampler, pick(coordinates)); }
  float4 atLevel(float4 coordinates, float level) {
    return image().SampleLevel(wrapSampler, pick(coordinates), max(level, finestLevel()));
  }
  float4 withGradients(float4 coordinates, float2 dx, float2 dy) {
    return image().SampleGrad(wrapSampler, pick(coordinates), dx, dy);
  }
};

struct Material {
  uint2 packedColor;
  uint2 packedEmission;
  float4 tiling;
  uint packedSurface;
  uint flags;
  float cutOff;
  float relief;
  Map maps[MapCount];

  half4 color() { return unpackHalves(packedColor); }
  half3 emission() { return unpackHalves(packedEmission).rgb * unpackHalves(packedEmission).a; }
  half roughness() { return unpackBytes(packedSurface).x; }
  half metalness() { return unpackBytes(packedSurface).y; }
  half reflectance() { return unpackBytes(packedSurface).z * 0.16; }
  half coat() { return unpackBytes(packedSurface).w; }
  bool isTwoSided() { return HAS_FLAG(flags, MaterialTwoSided); }
  bool isCutOut() { return HAS_FLAG(flags, MaterialCutOut); }
  bool usesVertexColors() { return HAS_FLAG(flags, MaterialVertexColors); }
  bool receivesShadows() { return HAS_FLAG(flags, MaterialReceivesShadows); }
  bool sways() { return HAS_FLAG(flags, MaterialSways); }
};

struct Transform {
  float4 rows[3];

  float4x4 toMatrix() {
    return float4x4(rows[0].x, rows[0].y, rows[0].z, rows[0].w, rows[1].x, rows[1].y, rows[1].z, rows[1].w,
                    rows[2].x, rows[2].y, rows[2].z, rows[2].w, 0, 0, 0, 1);
  }
  float3 movePoint(float3 position) { return mul(toMatrix(), float4(position, 1)).xyz; }
  float3 moveDirection(float3 direction) { return normalize(mul((float3x3)toMatrix(), direction)); }
};

struct Instance {
  Transform world;
  Transform lastWorld;
  uint material;
  int indexBuffer;
  int positionStream;
  int normalStream;
  int coordinateStream;
  int colorStream;
  int boneBuffer;
  float fade;
};

struct Light {
  float3 position;
  uint kindAndShadow;
  uint2 packedDirection;
  uint2 packedColor;
  float4 atlasRectangle;
  float range;
  float innerCosine;
  float outerCosine;
  uint firstMatrix;

  uint kind() { return kindAndShadow & 0xFF; }
  bool castsShadow() { return (kindAndShadow >> 8u) != 0; }
  half3 direction() { return normalize(unpackHalves(packedDirection).xyz); }
  half3 color() { return unpackHalves(packedColor).rgb; }
};

struct Weather {
  float3 wind;
  float gusts;
  float3 fogColor;
  float fogDensity;
  float3 ambient;
  float fogHeight;
};

struct Frame {
  float time;
  uint number;
  uint lightCount;
  int environment;
  int instanceBuffer;
  int materialBuffer;
  int tileBuffer;
  int shadowAtlas;
  float2 shadowTexel;
  float exposure;
  float environmentLevels;
  Weather weather;
  Light lights[MaxLights];
  float4x4 shadowMatrices[64];
};

struct Camera {
  float4x4 view;
  float4x4 viewProjection;
  float4x4 lastViewProjection;
  float4x4 inverseProjection;
  float4x4 inverseViewProjection;
  float3 position;
  float nearPlane;
  uint2 size;
  float2 texel;
  uint2 tileCount;
  float2 jitter;

  float linearDepth(float depth) { return nearPlane / max(depth, 1e-6); }
  bool holds(int2 pixel) { return all(pixel >= 0) && all(pixel < int2(size)); }
};

ConstantBuffer<Frame> frame : REGISTER(b, 0);
ConstantBuffer<Camera> camera : REGISTER(b, 1);

inline Instance loadInstance(uint index) {
  return allBuffers[frame.instanceBuffer].Load<Instance>(index * sizeof(Instance));
}
inline Material loadMaterial(uint index) {
  return allBuffers[frame.materialBuffer].Load<Material>(index * sizeof(Material));
}
inline uint firstBucketOf(uint2 tile) { return (tile.y * camera.tileCount.x + tile.x) * LightBuckets; }

inline float3 positionAt(float2 uv, float depth) {
  const float4 position = mul(camera.inverseViewProjection, float4(uvToClip(uv), depth, 1));
  return position.xyz / position.w;
}

#endif  // SCENE_HLSLI
