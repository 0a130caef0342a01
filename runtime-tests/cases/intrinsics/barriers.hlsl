// A barrier with a group sync lets each thread read what a thread of another wave wrote.
RWStructuredBuffer<uint> Out : register(u0);
globallycoherent RWStructuredBuffer<uint> Scratch : register(u1); //! u1 uint 0*16
groupshared uint Shared[16];

void awaitShared();
void awaitScratch();

[numthreads(16, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  Shared[thread] = thread;
  awaitShared();
  Scratch[thread] = 2 * Shared[15 - thread];
  awaitScratch();
  Out[thread] = Scratch[thread ^ 8]; //! expect u0 uint 14 12 10 8 6 4 2 0 30 28 26 24 22 20 18 16
}

//! case one kind of memory
void awaitShared() { GroupMemoryBarrier(), GroupMemoryBarrierWithGroupSync(); }
void awaitScratch() { DeviceMemoryBarrier(), DeviceMemoryBarrierWithGroupSync(); }

//! case all memory
void awaitShared() { AllMemoryBarrier(), AllMemoryBarrierWithGroupSync(); }
void awaitScratch() { AllMemoryBarrierWithGroupSync(); }

//! case by flags
//! flags -T cs_6_8
void awaitShared() { Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC); }
void awaitScratch() { Barrier(Scratch, DEVICE_SCOPE | GROUP_SYNC); }

//! case by flags that are passed on
//! flags -T cs_6_8
void await(uint memory, uint scope) { Barrier(memory, scope | GROUP_SYNC); }
void awaitShared() { await(GROUP_SHARED_MEMORY, GROUP_SCOPE); }
void awaitScratch() { await(ALL_MEMORY, DEVICE_SCOPE); }
//! lacks spirv OpSwitch

//! case coherent memory needs no scope, and is still ordered
//! flags -T cs_6_8
void awaitShared() { Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC); }
void awaitScratch() { Barrier(UAV_MEMORY, GROUP_SYNC); }
//! contains dxil @dx.op.barrier(i32 80, i32 5)
//! contains spirv OpControlBarrier %uint_2 %uint_2 %uint_2120

//! case a barrier with neither scope nor wait
//! flags -T cs_6_8
void awaitShared() { GroupMemoryBarrierWithGroupSync(); }
void awaitScratch() { Barrier(UAV_MEMORY, 0), GroupMemoryBarrierWithGroupSync(); }
//! contains dxil @dx.op.barrier(i32 80, i32 4)
//! contains spirv OpMemoryBarrier %uint_2 %uint_2120
