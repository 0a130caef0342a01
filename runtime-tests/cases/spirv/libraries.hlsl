// Exported functions have no stage of their own, and entry points share their globals.
//! only spirv
//! flags -T lib_6_6
struct Payload { uint value; };

//! case mesh output in an exported function
//! flags -fspv-target-env=universal1.5
export void count() { SetMeshOutputCounts(1, 1); } //! error cannot call SetMeshOutputCounts

//! case a launch in an exported function
//! flags -fspv-target-env=universal1.5
export void launch() {
  Payload payload = {1};
  DispatchMesh(1, 1, 1, payload); //! error cannot call DispatchMesh
}

//! case a payload that is also a compute shader's memory
groupshared Payload shared_payload;
RWStructuredBuffer<uint> Out : register(u0);
[shader("amplification")] [numthreads(2, 1, 1)] void launch(uint index : SV_GroupIndex) {
  if (index == 1)
    shared_payload.value = 1;
  DispatchMesh(1, 1, 1, shared_payload);
}
[shader("compute")] [numthreads(2, 1, 1)] void compute() { InterlockedAdd(shared_payload.value, 1, Out[0]); }
//! contains spirv OpCopyMemory
