#!/bin/bash
# -target wgsl is found with no flag, and its declarations, flags and reflection agree.
# shellcheck source=driver/tests/common.sh
. "$(dirname "$0")/common.sh"

cat > shadow.hlsl <<'END'
cbuffer Frame : register(b0) { float bias; float3 tint; };
Texture2D<float> Shadow : register(t0);
SamplerComparisonState Test : register(s1);
RWTexture2D<float4> Image : register(u0, space1);
float4 main(float4 at : SV_Position, float2 uv : UV) : SV_Target {
  Image[at.xy] = 1;
  return Shadow.SampleCmp(Test, uv, bias) * tint.xyzx;
}
END
# compile FLAG...: leaves the source, the messages, and the reflection with no spaces.
compile() {
  hlslc -T ps_6_0 -target wgsl shadow.hlsl -Fo out.wgsl -reflect-json out.json "$@" 2> messages
  tr -d ' \n' < out.json > reflection
}
has() { grep -q -F -e "$2" "$1" || fail "$1 lacks '$2': $(cat "$1")"; }

compile
has out.wgsl '@group(0) @binding(0) var<uniform> Frame: array<vec4u, 1>;'
has out.wgsl '@group(0) @binding(2) var Shadow: texture_depth_2d;'
has out.wgsl '@group(0) @binding(1) var Test: sampler_comparison;'
has out.wgsl '@group(1) @binding(0) var Image: texture_storage_2d<rgba32float, write>;'
has messages "'Image' is taken to have the format rgba32f"
for field in '"binding":{"slot":2,"space":0}' '"words":true' '"depth":true' '"imageFormat":"rgba32f"' '"sampleType":"depth"' \
  '"access":"write-only"' '"assignedLocations":[0]'; do
  has reflection "$field"
done

compile -fvk-t-shift 16 all -image-format Image=r11g11b10f -layout=std
has out.wgsl '@binding(16) var Shadow'
has out.wgsl 'tint: vec3f,'
has out.wgsl '<rg11b10ufloat, write>'
has reflection '"requiredFeatures":["texture-formats-tier1"]'
[ ! -s messages ]

# A resource that is reflected as used is declared, even if splitting a long vector shows that it is not needed.
cat > long.hlsl <<'END'
cbuffer Picker { uint pick; };
RWStructuredBuffer<float> Result;
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  vector<float, 8> parts = id;
  parts[7] = pick;
  Result[0] = (parts * parts)[0];
}
END
hlslc -T cs_6_9 -Od -target wgsl long.hlsl -Fo out.wgsl -reflect-json out.json
has out.json '"uniform"'
has out.wgsl 'var<uniform> picker: Picker;'

# The IR gives the same source, names included.
hlslc -T ps_6_0 -target wgsl "$project/examples/lit.hlsl" -Fo lit.wgsl
hlslc -T ps_6_0 -target wgsl "$project/examples/lit.hlsl" -emit-ir -Fo lit.hir
hlslc lit.hir | cmp - lit.wgsl
has lit.wgsl 'fn shade(light: Light, position: vec3f, normal: vec3f) -> vec3f {'
has lit.wgsl 'for (var i = 0u; i < frame.lightCount; i++) {'

refused 'takes NAME=FORMAT' hlslc -T ps_6_0 -target wgsl shadow.hlsl -image-format Image=bgr5
refused 'takes none, writes or all' hlslc -T cs_6_0 -target wgsl good.hlsl -wgsl-bounds-checks=some
