// What -target wgsl does about the ways in which WebGPU differs from Direct3D.
//! only wgsl
StructuredBuffer<uint> In : register(t0);    //! t0 uint 0 1 2 3
RWStructuredBuffer<uint> Out : register(u0);

//! case a NaN differs from everything
StructuredBuffer<float> Odd : register(t1); //! t1 float nan 1
[numthreads(1, 1, 1)] void main() {
  Out[0] = Odd[0] != Odd[1];
  Out[1] = bool(Odd[0]);
  Out[2] = 0;
  [branch] if (Odd[0] == Odd[1]) return;
  Out[2] = 1;
  [branch] if (Odd[1] == 2) {} else Out[3] = 1;
  Out[4] = 0;
  [branch] if (Odd[0] == 2) {} else Out[4] = 1;
} //! expect u0 uint 1 1 1 1 1

//! case a barrier in a loop whose count the group shares
groupshared uint turns, total;
[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) {
  if (i == 0) { turns = In[3]; total = 0; Out[1] = 2; }
  AllMemoryBarrierWithGroupSync();
  for (uint turn = 0; turn < turns + Out[1]; ++turn) {
    if (i == turn * 3) total += i;
    GroupMemoryBarrierWithGroupSync();
  }
  if (i == 15) Out[0] = total; //! expect u0 uint 30 2
}
//! contains wgsl workgroupUniformLoad(&turns)

//! case a function is uniform for one caller, though not for another
uint twice(uint n) { return n * 2; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
  if (twice(group.x) == 0)
    GroupMemoryBarrierWithGroupSync();
  Out[i] = twice(i); //! expect u0 uint 0 2 4 6
}

//! case a barrier in a loop whose count is in a static
static uint turns;
groupshared uint ring[4];
void rotate(uint i) {
  for (uint turn = 0; turn < turns; ++turn) {
    ring[i] = Out[i];
    GroupMemoryBarrierWithGroupSync();
    Out[i] = ring[(i + 1) % 4];
    GroupMemoryBarrierWithGroupSync();
  }
}
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  Out[i] = i;
  turns = In[1];
  rotate(i);
  turns = In[2];
  rotate(i);
} //! expect u0 uint 3 0 1 2

//! case a barrier that depends on the uniform part of a struct, and of what a call gives back
struct Work { uint thread, turns; };
groupshared uint total;
Texture2D<uint> Spare : register(t1); //! t1 r32u size 1x1 uint 9
void plan(uint i, bool isSpare, out uint mine, out uint turns) {
  mine = i * In[2];
  turns = In[3];
  if (isSpare) mine = Spare[uint2(0, 0)];
}
void gather(Work work) {
  for (uint turn = 0; turn < work.turns; ++turn) {
    if (work.thread == turn * 2) total += work.thread;
    GroupMemoryBarrierWithGroupSync();
  }
}
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  if (i == 0) total = 0;
  Work work;
  plan(i, false, work.thread, work.turns);
  GroupMemoryBarrierWithGroupSync();
  gather(work);
  Out[i] = total; //! expect u0 uint 6 6 6 6
}

//! case a barrier that depends on the uniform component of a vector
groupshared uint last;
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint2 both = uint2(i, In[1]) * uint2(In[2], In[3]);
  for (uint turn = 0; turn < both.y; ++turn) {
    if (i == turn) last = both.x;
    GroupMemoryBarrierWithGroupSync();
  }
  Out[i] = last; //! expect u0 uint 4 4 4 4
}

//! case a barrier in a loop over the waves of a group
groupshared uint waves;
void count(uint i) {
  for (uint first = 0; first < 32; first += WaveGetLaneCount()) {
    if (i == first) waves = first ? waves + 1 : 1;
    GroupMemoryBarrierWithGroupSync();
  }
}
[numthreads(32, 1, 1)] void main(uint i : SV_GroupIndex) {
  count(i);
  if (i == 0) Out[0] = waves; //! expect u0 uint 4
}

//! case 16-bit integers that are stored only in pairs
//! flags -T cs_6_2 -enable-16bit-types
RWStructuredBuffer<uint16_t2> Pairs : register(u1);
[numthreads(1, 1, 1)] void main() { Pairs[0] = uint16_t2(In[1], In[2]); } //! expect u1 uint16 1 2

//! case a barrier in a loop that some threads continue
groupshared uint marks[3];
uint weight(uint turn) { return In[turn] + 1; }
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint sum = 0;
  for (uint turn = 0; turn < In[3]; ++turn) {
    if (i == 3) marks[turn] = weight(turn);
    GroupMemoryBarrierWithGroupSync();
    if (turn >= i) continue;
    sum += marks[turn];
    if (sum == 3) continue;
    Out[4 + i] = sum;
  }
  Out[i] = sum; //! expect u0 uint 0 1 3 6 _ 1 1 6
}
//! contains wgsl fn weight(

//! case a barrier that only some threads skip by continuing
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  for (uint turn = 0; turn < In[3]; ++turn) {
    if (turn >= i) continue;
    GroupMemoryBarrierWithGroupSync(); //! error needs every thread of the group to reach a barrier
  }
}

//! case an entry point whose name is reserved
//! flags -E filter
[numthreads(1, 1, 1)] void filter() { Out[0] = In[3]; } //! expect u0 uint 3

//! case ids cannot count from the draw's base
//! flags -T vs_6_0 -fvk-support-nonzero-base-instance -fvk-support-nonzero-base-vertex
float4 main(uint vertex : SV_VertexID,     //! error cannot learn the draw's base
            uint instance : SV_InstanceID) //! error cannot learn the draw's base
    : SV_Position { return vertex + instance; }

//! case a barrier after some threads have returned
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  if (i >= In[2]) return;
  GroupMemoryBarrierWithGroupSync(); //! error needs every thread of the group to reach a barrier
  Out[i] = 1;
}

//! case a barrier in a function that only some threads call
void wait() { GroupMemoryBarrierWithGroupSync(); } //! error needs every thread of the group to reach a barrier
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  if (i < In[2]) wait();
}

//! case a sample in a branch turns the check of derivatives off
//! stage vs_6_0 vs //! stage ps_6_0 ps //! draw 3 //! rt0 size 2x1
Texture2D Image : register(t1); //! t1 size 1x1 float 1 2 3 4
SamplerState Nearest : register(s1);
float4 vs(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? -3 : 1, 0, 1); }
float4 ps(float4 at : SV_Position) : SV_Target {
  [branch] if (at.x > 1) return Image.Sample(Nearest, 0.5);
  return 7;
} //! expect rt0 float 7 7 7 7 1 2 3 4

//! case a format from a flag, which a typed buffer unpacks
//! flags -image-format Colors=rgba8
Buffer<float4> Colors : register(t1); //! t1 rgba8 byte 0 0 0 0 255 0 51 255
[numthreads(1, 1, 1)] void main() { Out[0] = round(dot(Colors[In[1]], float4(1, 10, 100, 1000))); }
//! expect u0 uint 1021

//! case a format that does not suit
[[vk::image_format("r32ui")]] RWTexture2D<float> Image : register(u1); //! error cannot hold the 'float' texels
[numthreads(1, 1, 1)] void main() { Image[uint2(0, 0)] = 1; }

//! case a format that cannot be read and written at once
RWTexture2D<float2> Image : register(u1); //! error cannot both read and write a texture of the format rg32f
[numthreads(1, 1, 1)] void main() { Image[uint2(0, 0)] += 1; }

//! case a depth texture that is also loaded from
Texture2D<float> Depths : register(t1);    //! t1 d32 size 2x1 float 0.25 0.75
SamplerComparisonState Less : register(s1); //! s1 less
[numthreads(1, 1, 1)] void main() {
  Out[0] = Depths.SampleCmpLevelZero(Less, float2(0.75, 0.5), 0.5);
  Out[1] = Depths.Load(int3(0, 0, 0)) * 100; //! expect u0 uint 1 25
}
//! contains wgsl var Depths: texture_depth_2d;

//! case a 1D texture is declared as 2D
Texture1D<uint> Plain : register(t1);  //! t1 r32u size 2 uint 1 2
Texture1D<uint> Levels : register(t2); //! t2 r32u size 2 mips 2 uint 3 4 5
[numthreads(1, 1, 1)] void main() { Out[0] = Plain[1] * 10 + Levels.Load(int2(0, In[1])); } //! expect u0 uint 25
//! contains wgsl var Plain: texture_2d<u32>;
//! contains wgsl var Levels: texture_2d<u32>;

//! case an override may be zero where the code does not divide by it
[[vk::constant_id(7)]] const uint Divisor = 0;
[numthreads(1, 1, 1)] void main() {
  Out[0] = 1;
  if (Divisor != 0) Out[0] = In[3] / Divisor; //! expect u0 uint 1
}
//! contains wgsl @id(7) override Divisor: u32 = 0u;

//! case push constants are a uniform buffer
struct Push { uint scale; };
[[vk::push_constant]] Push push; //! push0 uint 6
[numthreads(1, 1, 1)] void main() { Out[0] = push.scale * In[3]; } //! expect u0 uint 18

//! case a vertex shader cannot write
//! flags -T vs_6_0
float4 main() : SV_Position {
  Out[0] = 1; //! error cannot write to a resource in a vertex shader
  return 0;
}
