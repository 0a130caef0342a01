// Reads and work that move out of loops and branches, and copies that are never made.
struct Light { uint weight; uint steps[3]; };
struct Table { Light lights[2]; uint count; };
StructuredBuffer<Table> In : register(t0); //! t0 uint 1 2 3 4  5 6 7 8  2   10 20 30 40  50 60 70 80  0
RWStructuredBuffer<uint> Out : register(u0);

//! case a record in a member of a local struct is read where it is
struct Job { uint pick; Table table; };
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Job job;
  job.pick = id + 1;
  job.table = In[id];
  Out[0] = job.table.lights[job.pick].steps[job.pick + 1] + job.table.lights[id].weight; //! expect u0 uint 9
}
//! lacks dxil alloca

//! case an array that a loop fills from one record after another
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  uint kept[3];
  [loop] for (uint i = 0; i < In[0].count; ++i) {
    kept[i] = In[i].lights[0].steps[i];
    Out[i] = kept[id]; //! expect u0 uint 2 2
  }
}

//! case loops that never run, with work that does not change
[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  const Table table = In[id];
  uint sum = 1, i = 0;
  for (; i < table.count; ++i)
    for (uint j = 0; j <= i; ++j)
      sum += 8 / table.count + (table.lights[1].weight * 3 + id) / 7;
  Out[id] = sum * 10 + i; //! expect u0 uint 192 10
}

//! case a loop with a continue may run no turn
[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  uint sum = 7, i = 0;
  for (; i < In[id].count; ++i) {
    [branch] if (In[0].lights[i].weight == 1) {
      Out[2] = WaveActiveCountBits(true);
      continue;
    }
    sum += In[1].lights[i].weight;
  }
  Out[id] = sum * 10 + i; //! expect u0 uint 572 70 1
}

//! case a constant buffer is read without a branch
cbuffer Limits : register(b0) { uint Low, High; }; //! b0 uint 1 2
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Out[id] = id < Low || id > High; //! expect u0 uint 1 0 0 1
}
//! lacks spirv OpBranchConditional

//! case groupshared memory that only feeds itself is dropped, and vectors stay together
groupshared uint Unread[4];
groupshared uint2 Pairs[4];
[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
  Unread[id] = id;
  Pairs[id] = uint2(id, id * 10);
  GroupMemoryBarrierWithGroupSync();
  Unread[id] += 4242;
  Out[id] = Pairs[id ^ 1].x + Pairs[id ^ 2].y; //! expect u0 uint 21 30 3 12
}
//! lacks spirv 4242
//! contains dxil [8 x i32]

//! case nested loops that fill an array leave none
[numthreads(1, 1, 1)] void main() {
  uint cells[9], next = 0;
  for (uint y = 0; y < 3; ++y)
    for (uint x = 0; x < 3; ++x)
      cells[next++] = (In[0].lights[0].steps[x] * 7 + y) % 5 + (In[1].lights[1].steps[y] >> x) * 3;
  Out[0] = cells[1] + cells[8]; //! expect u0 uint 151
}
//! lacks dxil alloca
