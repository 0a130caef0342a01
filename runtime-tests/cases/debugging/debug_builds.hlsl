RWStructuredBuffer<int> Results : register(u0); //! u0 int 0*2

//! case an unused value may need what the stage lacks
//! flags -Od -Zi
//! except dxil
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  float slope = ddx(float(id));
  Results[0] = 3; //! expect u0 int 3
}

//! case SPIR-V names variables, scopes, includes and flags
//! only spirv
//! flags -fspv-debug=vulkan-with-source -DSTEP=2 -HV 2018
//! contains spirv DebugInlinedAt
//! contains spirv DebugValue
//! contains spirv OpString "doubled"
//! contains spirv -D STEP=2
//! contains spirv -HV 2018
//! contains spirv cover.hlsli"
#include "../cover.hlsli"
int scale(int x) { int doubled = x * STEP; return doubled + x; }
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Results[0] = scale(id + 2); //! expect u0 int 6
}

//! case an unused value may be one that could not be used
//! flags -Od -Zi
//! only dxil spirv
Texture2D<float> Heights : register(t0); //! t0 r32f size 1x1 float 4
SamplerState Nearest : register(s0);     //! s0 sampler
cbuffer Tables : register(b0) { int4 rows[2]; }; //! b0 int 1 0 0 0 2 0 0 0
groupshared int kept[6000], spare[6000];
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
  int past = 7;
  kept[id] = rows[1].x;
  int unread = spare[id], outside = rows[past].x;
  float shifted = Heights.SampleLevel(Nearest, 0, 0, int2(id, id));
  Results[0] = kept[0] + int(Heights.SampleLevel(Nearest, 0, 0)); //! expect u0 int 6
}

//! case a switch around a wave operation keeps its variables
//! only spirv
//! flags -Od -fspv-debug=vulkan
//! contains spirv OpString "lanes"
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  switch (id) {
  case 0: { int lanes = WaveActiveSum(1); Results[0] = lanes; break; } //! expect u0 int 1
  case 1: Results[0] = 5;
  }
}

//! case a mesh shader's outputs as arguments
//! only dxil spirv
//! flags -Od -Zi
//! stage ms_6_5 triangles
//! stage ps_6_0 paint
//! rt0 size 1x1 //! expect rt0 float 1 2 3 4
struct Corner { float4 position : SV_Position; float4 color : COLOR; };
void place(out float4 position, uint corner) { position = float4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1); }
void fill(out Corner corner, uint id) { place(corner.position, id); corner.color = float4(1, 2, 3, 4); }
void join(out uint3 corners) { corners = uint3(0, 1, 2); }
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void triangles(uint id : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  fill(corners[id], id);
  join(faces[0]);
}
float4 paint(Corner corner) : SV_Target { return corner.color; }

//! case SPIR-V holds a file that only __has_include has seen
//! only spirv
//! flags -fspv-debug=vulkan-with-source
//! contains spirv cover.hlsli"
#if __has_include("../cover.hlsli")
[numthreads(1, 1, 1)] void main() { Results[0] = 2; } //! expect u0 int 2
#endif
