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
