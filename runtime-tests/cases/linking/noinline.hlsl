// Calls that stay in DXIL. //! only dxil
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t0);                    //! t0 float 1 2 3 4

//! case scalars, outputs, arrays, statics and resources
static float total = 10;
[noinline] bool add(float x, inout float sum, out int twice, float parts[2]) {
  sum += x + parts[In[0]];
  parts[0] = 0;
  twice = 2 * x;
  total += In[x];
  return x > 1;
}
[numthreads(1, 1, 1)] void main() {
  float parts[2] = {In[1], In[2]}, sum = 0;
  int twice;
  Out[0] = add(In[0], sum, twice, parts) + 2 * add(In[1], sum, twice, parts);
  Out[1] = sum; Out[2] = twice; Out[3] = total; Out[4] = parts[0];      //! expect u0 float 2 9 4 15 2
}
//! contains dxil define internal //! contains dxil noinline

//! case a shader inlines what the validator would refuse
struct Pair { float a; int b; };
[noinline] float2 both(Pair pair) { return float2(pair.a, pair.b); }
[noinline] float first(StructuredBuffer<float> from) { return from[0]; }
[numthreads(1, 1, 1)] void main() {
  Pair pair = {In[1], In[2]};
  Out[0] = both(pair).y + first(In);                          //! expect u0 float 4
}
//! lacks dxil define internal

//! case barriers, groupshared memory and waves //! flags -T cs_6_6
groupshared float Tile[4];
[noinline] float mirror(uint lane, float value) {
  Tile[lane] = value;
  GroupMemoryBarrierWithGroupSync();
  return Tile[3 - lane] + WaveActiveMax(value);
}
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) { Out[lane] = mirror(lane, In[lane]); }
//! expect u0 float 8 7 6 5 //! contains dxil define internal

//! case a callee discards, and asks for helpers
//! stage vs_6_0 vertexMain //! stage ps_6_0 pixelMain //! draw 3 //! rt0 size 2x2 float 0*16
float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4((id & 1) * 4.0 - 1, 1 - (id >> 1) * 4.0, 0, 1); }
[noinline] void cut(float x) { clip(1 - x); }
[noinline] float slope() { return ddx_fine(float(IsHelperLane())); }
float4 pixelMain(float4 position : SV_Position) : SV_Target {
  cut(position.x);
  return float4(1, IsHelperLane(), slope(), 1);
}
//! expect rt0 float 1 0 1 1  0 0 0 0  1 0 1 1  0 0 0 0

//! case a library keeps calls of any data //! flags -T lib_6_3
struct Pair { float a; row_major int2x2 b; };
[noinline] static Pair swap(Pair pair, inout float2x2 m, bool2 which) {
  Pair other = {pair.b._12, transpose(pair.b)};
  m = which.y ? transpose(m) : m;
  return other;
}
[shader("raygeneration")] void main() {                       //! raygen main
  Pair pair = {In[0], In[0], In[1], In[2], In[3]};
  float2x2 m = {In[3], In[2], In[1], In[0]};
  pair = swap(pair, m, bool2(false, In[0] > 0));
  Out[0] = pair.a; Out[1] = pair.b._12; Out[2] = m._12;       //! expect u0 float 2 3 2
}
//! contains dxil define internal

//! case a link keeps the call //! libraries 2 lib_6_3
float square(float x);
#if LIBRARY == 0
[shader("compute")] [numthreads(1, 1, 1)] void main() { Out[0] = square(In[1]) + square(In[2]); }
//! expect u0 float 13 //! contains dxil define internal
#else
[noinline] export float square(float x) { return x * x; }
#endif
