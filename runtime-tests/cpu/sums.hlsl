// Each group of 64 threads sums 64 numbers.
StructuredBuffer<uint> numbers : register(t0);
RWStructuredBuffer<uint> sums : register(u1, space2);
groupshared uint total;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint group : SV_GroupID, uint index : SV_GroupIndex) {
  if (index == 0)
    total = 0;
  GroupMemoryBarrierWithGroupSync();
  uint sum = WaveActiveSum(numbers[id]);
  if (WaveIsFirstLane())
    InterlockedAdd(total, sum + 1000000);
  GroupMemoryBarrierWithGroupSync();
  if (index == 63)
    sums[group] = total;
}
