// An `out` or `inout` argument in memory that threads share stores only what the callee wrote.
StructuredBuffer<uint> In : register(t0); //! t0 uint 0 1 2 3 4 5 6 7 8 9
RWStructuredBuffer<uint> Out : register(u0);

groupshared uint slots[4];
groupshared uint4 lanes;
void clear(uint t) { slots[t] = 100; lanes[t] = 200; GroupMemoryBarrierWithGroupSync(); }
void report(uint t) { GroupMemoryBarrierWithGroupSync(); Out[t] = slots[t] + lanes[t]; }
void bump(inout uint all[4], uint i) { all[i] += i + 1; }

//! case each thread writes one element or component
void set(out uint4 all, uint i) { all[i] = 10 * i; }
void forward(inout uint all[4], uint i) { bump(all, i); }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  forward(slots, t);
  set(lanes, t);
  report(t); //! expect u0 uint 101 112 123 134
}

//! case a barrier in the callee shows it the other threads' writes
uint total(inout uint all[4], uint t) {
  all[t] = In[t + 1];
  for (uint width = 2; width != 0; width /= 2) {
    GroupMemoryBarrierWithGroupSync();
    if (t < width) all[t] += all[t + width];
  }
  GroupMemoryBarrierWithGroupSync();
  return all[0];
}
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) { Out[t] = total(slots, t); } //! expect u0 uint 10*4

//! case the callee also names the variable
uint peek(uint i) { return slots[i]; }
uint bumpAndPeek(inout uint all[4], uint i) { bump(all, i); return peek(i); }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  lanes[t] = bumpAndPeek(slots, t) * 10;
  report(t); //! expect u0 uint 1101 1102 1103 1104
}

//! case a write of the old value is still a write
void keep(inout uint all[4], uint i) { slots[i] = 7; if (i & 1) all[i] = all[i]; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  keep(slots, t);
  report(t); //! expect u0 uint 207 300 207 300
}

//! case one variable twice
void either(inout uint even[4], inout uint odd[4], uint i) {
  if (i & 1) { odd[i] = 1; odd[i] += even[i]; } else { even[i] = 2; even[i] += odd[i]; }
}
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  either(slots, slots, t);
  report(t); //! expect u0 uint 302 301 302 301
}

//! case an element that the callee leaves is not stored
void first(inout uint mine, inout uint theirs) { mine = 5; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  first(slots[t], slots[t ^ 1]);
  report(t); //! expect u0 uint 205*4
}

//! case swizzles and conversions
void pick(inout uint2 pair, uint i) { pair[i & 1] += i; }
void halve(inout float4 all, uint i) { all[i] /= 2; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  if (t < 2) pick(lanes.yx, t); else pick(lanes.zw, t);
  GroupMemoryBarrierWithGroupSync();
  halve(lanes, t);
  report(t); //! expect u0 uint 200 200 201 201
}

//! case methods and operators pass on their object
struct Base { uint values[4]; void add(uint i) { bump(values, i); } };
struct Table : Base {
  uint2x2 cells;
  void operator()(uint i) { add(i); cells[i / 2][i % 2] = i; }
  static void run(inout Table table, uint i) { table(i); }
};
groupshared Table table;
void viaCopy(inout Table copy, uint i) { copy(i); copy.values[i] += table.values[i]; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  table.values[t] = 0;
  GroupMemoryBarrierWithGroupSync();
  table(t);
  GroupMemoryBarrierWithGroupSync();
  Table::run(table, t);
  GroupMemoryBarrierWithGroupSync();
  viaCopy(table, t);
  GroupMemoryBarrierWithGroupSync();
  Out[t] = table.values[t] * 10 + table.cells[t / 2][t % 2]; //! expect u0 uint 50 101 152 203
}

//! case members of a buffer's record
struct Item { uint a, b; float2 c; uint list[4]; };
RWStructuredBuffer<Item> Items : register(u1); //! u1 uint 1 2 float 3 4 uint 5 6 7 8
void change(inout uint a, inout uint b, inout float2 c, uint i) {
  if (i == 0) a += 10;
  if (i == 1) b += 20;
  if (i >= 2) c[i - 2] *= 2;
}
void changeList(inout Item item, uint i) { item.list[i] += Items[0].list[i]; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  change(Items[0].a, Items[0].b, Items[0].c, t);
  bump(Items[0].list, t);
  changeList(Items[0], t); //! expect u1 uint 11 22 float 6 8 uint 12 16 20 24
}

//! case a buffer is not changed before the return
uint early(inout uint x) { x = 9; return Out[0]; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[4];
  Out[1] = early(Out[0]); //! expect u0 uint 9 4
}

//! case a loop adds to one component in a buffer
RWStructuredBuffer<uint4> Sums : register(u1); //! u1 uint 10 20 30 40
void addUp(inout uint4 sums, uint lane) { for (uint i = 0; i < In[lane]; ++i) sums[lane] += In[i + 1]; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) { addUp(Sums[0], t); } //! expect u1 uint 10 21 33 46

//! case a groupshared parameter is another name
//! flags -HV 202x
uint both(inout uint copy[4], groupshared uint same[4], uint i) { bump(copy, i); return same[i]; }
void forward(groupshared uint all[4], uint i) { lanes[i] = both(all, all, i) * 10; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  forward(slots, t);
  report(t); //! expect u0 uint 1101 1102 1103 1104
}

//! case a struct of every size of scalar, converted from another
//! flags -T cs_6_2 -HV 2018 -enable-16bit-types
struct Stored { half2 h; double d; bool b; };
struct Given { half2 h; double d; bool b; };
groupshared Stored stored;
void put(inout Given given, uint i) {
  if (i == 0) given.h.x = 2;
  if (i == 1) given.h.y = 30;
  if (i == 2) given.d = 400;
  if (i == 3) given.b = true;
}
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  if (t == 0) stored = (Stored)0;
  GroupMemoryBarrierWithGroupSync();
  put(stored, t);
  GroupMemoryBarrierWithGroupSync();
  Out[t] = stored.h.x + stored.h.y + stored.d + stored.b; //! expect u0 uint 433*4
}

//! case a texel that the callee leaves is not stored
RWBuffer<uint> Texels : register(u1); //! u1 r32u uint 1
void claim(inout uint texel, bool wins) { if (wins) texel += 5; }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) { claim(Texels[0], t == 0); } //! expect u1 uint 6

//! case an atomic operation through a parameter
void count(inout uint counter) { InterlockedAdd(counter, 1); }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  count(slots[1]);
  report(t); //! expect u0 uint 300 304 300 300
}

//! case a static local is initialised once, whatever memory its function is given
uint ticket(inout uint all[4]) { static uint next = In[5]; all[0] = next; return next++; }
[numthreads(1, 1, 1)] void main() {
  uint own[4] = {0, 0, 0, 0};
  Out[0] = ticket(own); Out[1] = ticket(slots); //! expect u0 uint 5 6
}

//! case a barrier and an atomic operation act on one component
uint broadcast(inout uint slot, uint t) {
  if (t == 2) slot = 7;
  GroupMemoryBarrierWithGroupSync();
  return slot;
}
void count(inout uint counter) { InterlockedAdd(counter, 1); }
[numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {
  clear(t);
  count(lanes.w);
  uint seen = broadcast(lanes.y, t);
  Out[t] = seen + lanes.w; //! expect u0 uint 211*4
}

//! case the callee reads back what it wrote past the end of a buffer
//! only dxil
RWStructuredBuffer<uint2> Short : register(u1); //! u1 uint 1 2
uint fill(out uint2 pair) { pair = In[3]; pair.y *= 2; return pair.x + pair.y; }
[numthreads(1, 1, 1)] void main() { Out[0] = fill(Short[In[5]]); } //! expect u0 uint 9

//! case a pixel that the callee discards stores nothing
//! stage vs_6_0 cover
//! stage ps_6_0 ps
//! draw 3
//! rt0 size 2x1
#include "../cover.hlsli"
struct List { uint items[2]; };
RWStructuredBuffer<List> Lists : register(u1); //! u1 uint 1*8
void one(out uint value, bool drops) { value = 5; if (drops) discard; }
void many(out List list, float margin) { list.items[1] = 6; clip(margin); }
float4 ps(float4 position : SV_Position) : SV_Target {
  uint x = position.x;
  if (x == 0) one(Lists[0].items[0], In[1]);
  else many(Lists[1], -position.x);
  return 1;
} //! expect u1 uint 1*8
