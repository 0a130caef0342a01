// Each target's limits are its own.
RWStructuredBuffer<uint> Out : register(u0); //! u0 uint 0 0

#define DEEP_GROUP [numthreads(1, 1, 128)] void main(uint3 id : SV_GroupThreadID) { InterlockedAdd(Out[0], id.z); }
#define MUCH_MEMORY groupshared uint Shared[9000]; \
  [numthreads(1, 1, 1)] void main() { Shared[Out[0] + 8999] = 7; GroupMemoryBarrier(); Out[0] = Shared[Out[1] + 8999]; }

//! case a deep group runs
//! except dxil
DEEP_GROUP //! expect u0 uint 8128

//! case a deep group is refused
//! only dxil
DEEP_GROUP //! error the target 'dxil' allows at most 64 threads along a thread group's Z axis, not 128

//! case a group that no index can number
[numthreads(65536, 65536, 65536)] void main() {} //! error threads in a thread group, not 281474976710656

//! case much groupshared memory runs
//! only cpu
MUCH_MEMORY //! expect u0 uint 7

//! case much groupshared memory is refused
//! only dxil
MUCH_MEMORY //! error the target 'dxil' allows at most 32768 bytes of groupshared memory

//! case each shader of a library has groupshared memory of its own
//! only dxil
//! flags -T lib_6_3
//! validates
groupshared uint First[8000], Second[8000];
[shader("compute")] [numthreads(1, 1, 1)] void a() { First[Out[0]] = 1; Out[0] = First[Out[1]]; }
[shader("compute")] [numthreads(1, 1, 1)] void b() { Second[Out[0]] = 1; Out[0] = Second[Out[1]]; }

//! case a stage that the target lacks
//! only cpu
//! flags -T ps_6_0
float4 main() : SV_Target { return 0; } //! error the target 'cpu' has no pixel shaders
