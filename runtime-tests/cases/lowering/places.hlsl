// Swizzles, bitfields and flattening.
StructuredBuffer<int> In : register(t0); //! t0 int 0 1 2 3 4 5 6 7 8 9
RWStructuredBuffer<int> Out : register(u0);

//! case swizzles_of_swizzles
[numthreads(1, 1, 1)] void main() {
  int4 v = int4(In[1], In[2], In[3], In[4]);
  v.wzy.xz = int2(8, 9);
  Out[0] = dot(v, int4(1000, 100, 10, 1)); //! expect u0 int 1938
  v.zyx[In[2]] = 5;
  v.yx += v.xy;
  Out[1] = v.x * 100 + v.y; //! expect u0 int 1414
  Out[2] = v.wz[In[1]];     //! expect u0 int 3
}

//! case matrix_swizzles
[numthreads(1, 1, 1)] void main() {
  int2x3 m = {In[1], In[2], In[3], In[4], In[5], In[6]};
  m._m12_m00 = m._11_23;
  m[In[1]].yx = int2(7, 8);
  m._m01_m02[In[1]]++;
  for (int i = 0; i < 6; ++i)
    Out[i] = m[i / 3][i % 3]; //! expect u0 int 6 2 4 8 7 1
  Out[6] = ((int2x2)m)[In[1]][In[1]]; //! expect u0 int 7
}

//! case each_thread_writes_its_components
RWStructuredBuffer<int4> Shared : register(u1); //! u1 int 0*4
groupshared int4 gathered;
[numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
  if (id == 0) { gathered.zx = int2(3, 1); Shared[0].wx = int2(8, 5); }
  else { gathered.yw = int2(2, 4); Shared[0].yz = int2(6, 7); } //! expect u1 int 5 6 7 8
  GroupMemoryBarrierWithGroupSync();
  Out[0] = dot(gathered, int4(1000, 100, 10, 1)); //! expect u0 int 1234
}

//! case texel_components
//! except cpu
RWTexture2D<float4> Image : register(u1); //! u1 rgba32f size 1x1 float 1 2 3 4
[numthreads(1, 1, 1)] void main() {
  Image[uint2(0, 0)].zx += float2(10, 20); //! expect u1 float 21 2 13 4
  Out[0] = 1;                              //! expect u0 int 1
}

//! case bitfields
struct Bits { uint low : 3; int middle : 5; uint : 4; uint high : 20; uint next : 1; };
RWStructuredBuffer<Bits> Stored : register(u1); //! u1 uint 0 0
[numthreads(1, 1, 1)] void main() {
  Bits bits = {In[9], -In[3], 0xABCDE, 1};
  Out[0] = bits.low; Out[1] = bits.middle; //! expect u0 int 1 -3
  Out[2] = bits.low += 7;                  //! expect u0 int 0
  Out[3] = bits.middle = 16;               //! expect u0 int -16
  Stored[0] = bits;
  Stored[0].low = In[5]; //! expect u1 uint 0xABCDE085 1
  Bits filled = (Bits)In[3];
  Out[4] = filled.low + filled.high + filled.next; //! expect u0 int 4
}

//! case flattening
struct Inner { float2 pair; bool flag; };
struct Outer : Inner { int tail[2]; };
[numthreads(1, 1, 1)] void main() {
  int3 three = int3(In[1], In[2], In[3]);
  Outer outer = {three, 4.5, three.z};
  int flat[5] = (int[5])outer;
  for (int i = 0; i < 5; ++i)
    Out[i] = flat[i]; //! expect u0 int 1 2 1 4 3
  Out[5] = ((Outer)In[7]).tail[In[1]] + ((Inner)outer).pair.y; //! expect u0 int 9
}

//! case an initialiser goes on at the right leaf after an aggregate
struct Pair { int whole; float part; };
struct Mixed { Pair pairs[3]; int2 last; };
[numthreads(1, 1, 1)] void main() {
  float three[3] = {1.5, 2.5, 3.5};
  Pair two[1] = {4, 5.5};
  Mixed mixed = {three, 6.5, two, 7.5, 8.5};
  Out[0] = mixed.pairs[1].whole * 2; //! expect u0 int 6
  Out[1] = mixed.pairs[1].part * 2;  //! expect u0 int 13
  Out[2] = mixed.pairs[2].part * 2;  //! expect u0 int 11
  Out[3] = mixed.last.x * 2;         //! expect u0 int 14
}
