// Small shaders for two APIs, written as sample programs are: with no includes, and with Vulkan's attributes.

struct Transforms
{
    float4x4 projection;
    float4x4 modelView;
    float4 lightPosition;
};

cbuffer Scene : register(b0) { Transforms scene; }

Texture2D albedo : register(t1);
SamplerState albedoSampler : register(s1);
TextureCube sky : register(t2);
RWTexture2D<float4> result : register(u3);

struct Vertex
{
    [[vk::location(0)]] float3 position : POSITION0;
    [[vk::location(1)]] float3 normal : NORMAL0;
    [[vk::location(2)]] float2 uv : TEXCOORD0;
    [[vk::location(3)]] float4 tint : COLOR0;
};

struct Fragment
{
    float4 clip : SV_POSITION;
    [[vk::location(0)]] float3 normal : NORMAL0;
    [[vk::location(1)]] float2 uv : TEXCOORD0;
    [[vk::location(2)]] float3 toLight : TEXCOORD1;
    [[vk::location(3)]] float3 toEye : TEXCOORD2;
    [[vk::location(4)]] float3 tint : COLOR0;
};

Fragment vertex(Vertex input, uint instance : SV_InstanceID)
{
    Fragment output = (Fragment)0;
    float4 seen = mul(scene.modelView, float4(input.position + float3(instance, 0.0, 0.0), 1.0));
    output.clip = mul(scene.projection, seen);
    output.normal = normalize(mul((float3x3)scene.modelView, input.normal));
    output.toLight = scene.lightPosition.xyz - seen.xyz;
    output.toEye = -seen.xyz;
    output.uv = input.uv;
    output.tint = input.tint.rgb;
    return output;
}

float4 pixel(Fragment input) : SV_TARGET
{
    float4 color = albedo.Sample(albedoSampler, input.uv) * float4(input.tint, 1.0f);
    if (color.a < 0.25)
        discard;
    float3 n = normalize(input.normal);
    float3 l = normalize(input.toLight);
    float3 mirrored = reflect(-l, n);
    float shine = pow(max(dot(mirrored, normalize(input.toEye)), 0.0), 24.0);
    float3 ambient = lerp(0.1.xxx, sky.SampleLevel(albedoSampler, n, 4).rgb, 0.5);
    return float4((ambient + max(dot(n, l), 0.0)) * color.rgb + shine, 1.0);
}

[numthreads(8, 8, 1)]
void soften(uint3 id : SV_DispatchThreadID)
{
    static const float weights[3] = { 0.25, 0.5, 0.25 };
    int2 size;
    albedo.GetDimensions(size.x, size.y);
    float3 sum = 0;
    for (int i = -1; i <= 1; i++)
        sum += albedo[clamp(int2(id.x + i, id.y), 0, size - 1)].rgb * weights[i + 1];
    result[id.xy] = float4(saturate(sum), 1);
}
