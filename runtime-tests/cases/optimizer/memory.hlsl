// Copies, tables, forwarded loads and removed stores.
StructuredBuffer<uint> In : register(t1); //! t1 uint 0 1 2 3 4 5
RWStructuredBuffer<uint> Out : register(u0);

//! case a copy keeps its values when the original changes
[numthreads(1, 1, 1)] void main() {
  uint original[3] = {In[3], In[4], In[5]};
  uint copy[3] = original;
  original[In[1]] = 9;
  Out[0] = copy[In[1]];     //! expect u0 uint 4
  Out[1] = original[In[1]]; //! expect u0 uint 9
}

//! case a value read from a writable buffer is not read again later
[numthreads(1, 1, 1)] void main() {
  Out[In[0]] = 7;
  uint before = Out[0];
  Out[In[0]] = 8;
  Out[1] = before;
  Out[2] = Out[0]; //! expect u0 uint 8 7 8
}

//! case a store is kept if a dynamic load or an early exit can see it
groupshared uint cells[4];
void fill(bool stopsEarly) {
  cells[1] = 5;
  Out[0] = cells[In[1]];
  cells[1] = 6;
  if (stopsEarly)
    return;
  cells[1] = 7;
}
[numthreads(1, 1, 1)] void main() {
  fill(In[1]);
  Out[1] = cells[In[1]]; //! expect u0 uint 5 6
}

//! case a barrier ends forwarding
groupshared uint mailbox;
[numthreads(16, 1, 1)] void main(uint lane : SV_GroupIndex) {
  mailbox = 1;
  GroupMemoryBarrierWithGroupSync();
  if (lane == 15)
    mailbox = 2;
  GroupMemoryBarrierWithGroupSync();
  if (lane == 0)
    Out[0] = mailbox; //! expect u0 uint 2
}

//! case a table of structs, and a large array that starts as zeros
struct Entry { uint key; uint2 pair[2]; };
static const Entry table[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
static uint counts[600];
[numthreads(1, 1, 1)] void main() {
  counts[In[5]] += table[In[1]].pair[In[1]].x;
  Entry whole = table[In[0]];
  Out[0] = counts[5];                //! expect u0 uint 9
  Out[1] = counts[In[4] + 595];      //! expect u0 uint 0
  Out[2] = whole.pair[In[1]][In[1]]; //! expect u0 uint 5
}

//! case unrolling may leave an index out of range in a branch that never runs
[numthreads(1, 1, 1)] void main() {
  uint values[2] = {In[3], In[4]}, sum = 0;
  [unroll] for (uint i = 0; i < 4; ++i)
    if (i < In[2])
      sum += values[i];
  Out[0] = sum; //! expect u0 uint 7
}

//! case integer matrices merge in a loop once unrolling has freed them
[numthreads(1, 1, 1)] void main() {
  int2x2 matrices[2];
  [unroll] for (uint i = 0; i < 2; ++i)
    matrices[i] = int2x2(1, 2, 3, 4) * (i + 1);
  for (uint turn = 0; turn < In[3]; ++turn)
    matrices[1][turn & 1] += matrices[0][1];
  Out[0] = matrices[1][0][1]; //! expect u0 uint 12
  Out[1] = matrices[1][1][0]; //! expect u0 uint 9
}

//! case components that nothing reads do not divide by zero
[numthreads(1, 1, 1)] void main() {
  uint3 v = uint3(In[4], In[5], In[3]);
  if (In[1])
    v = v * 6 / uint3(In[2], In[1], In[3]);
  Out[0] = v.z; //! expect u0 uint 6
}

//! case a copy is read from its source only while that is unchanged
groupshared uint row[3];
uint pick(uint values[3], uint index) { return values[index]; }
[numthreads(1, 1, 1)] void main() {
  for (uint i = 0; i < In[3]; ++i)
    row[i] = i + 10;
  Out[0] = pick(row, In[2]); //! expect u0 uint 12
  uint first[3] = row;
  uint second[3] = first;
  [loop] for (uint turn = 0; turn < In[2]; ++turn) {
    Out[1 + turn] = second[In[1]]; //! expect u0 uint 11 11
    row[In[1]] = 99;
  }
}

//! case large arrays are copied whole
static uint many[400];
[numthreads(1, 1, 1)] void main() {
  many[In[5] + 390] = 7;
  uint copy[400] = many;
  many[In[5] + 390] = 8;
  copy[In[1]] = 1;
  Out[0] = copy[In[5] + 390] + copy[In[1]] + many[In[4] + 391]; //! expect u0 uint 16
}
