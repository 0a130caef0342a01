// Code for which DXC gives other values. Each case with values fails under `--compiler dxc`, but for the last.
//! flags -T cs_6_2 -WX
RWStructuredBuffer<int> Out : register(u0);
static int counter = 0;
int next() { return ++counter; }
int digits(int tens, int ones) { return tens * 10 + ones; }

//! case the order of arguments
//! only dxil
struct Random { int2 state; int draw() { return ++state.x; } };
[numthreads(1, 1, 1)] void main() {
  Random random = {0, 0};
  Out[0] = digits(next(), next());                //! warning one argument changes 'counter' //! expect u0 int 12
  Out[1] = mad(random.draw(), 10, random.draw()); //! warning one argument changes 'random' //! expect u0 int 12
}

//! case the initialiser of a static
//! only dxil
static int first = digits(next(), next());        //! warning one argument changes 'counter'
[numthreads(1, 1, 1)] void main() { Out[0] = first; } //! expect u0 int 12

//! case a loaded struct that a function is given
//! only dxil
ByteAddressBuffer Bytes : register(t0);           //! t0 int 0 1 2 3
struct Turn { int2x2 by; };
int shear(Turn turn) { return turn.by[0][1]; }    //! warning within a struct that 'Load' gives
[numthreads(1, 1, 1)] void main() { Out[0] = shear(Bytes.Load<Turn>(0)); } //! expect u0 int 2

//! case a method's argument that is also its member
//! only dxil spirv
struct Cell { int value; int swap(inout int other) { other = 9; return value; } };
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Cell cell = {id + 4};
  Out[0] = cell.swap(cell.value);                 //! warning also uses it as a member //! expect u0 int 4
}

//! case one element, by a variable index, as two arguments
//! only spirv
void raise(inout int low, inout int high) { low += 1; high += 10; }
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  int counts[2] = {0, 0};
  raise(counts[id], counts[id]);                  //! warning has another name for it
  Out[0] = counts[0];                             //! expect u0 int 10
}

//! case a static that is copied in
//! only dxil
int joined(inout int tens, int ones) { return tens * 10 + ones; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = joined(counter, next());               //! warning 'counter' is copied in after //! expect u0 int 11
}

//! case an output argument with an effect
//! only dxil
void set(out int x) { x = 5; }
[numthreads(1, 1, 1)] void main() {
  int values[3] = {0, 0, 0}, i = 0;
  set(values[i++]);                               //! warning evaluates it again
  Out[0] = i;                                     //! expect u0 int 1
}

//! case threads that fill one array
//! only dxil
groupshared int Tile[16];
void put(inout int tile[16], uint at) { tile[at] = at + 1; }
[numthreads(16, 1, 1)] void main(uint id : SV_GroupIndex) {
  Tile[id] = 0;
  GroupMemoryBarrierWithGroupSync();
  put(Tile, id);                                  //! warning every thread stores all of it
  GroupMemoryBarrierWithGroupSync();
  if (id < 2)
    Out[id] = Tile[id];                           //! expect u0 int 1 2
}

//! case an output that has another name
//! only spirv
int peek(inout int copy) { counter = 5; return copy; }
int both(inout int a, inout int b) { a = 1; b = 2; return a; }
[numthreads(1, 1, 1)] void main() {
  int x = 0;
  Out[0] = peek(counter);                         //! warning works on a copy of 'counter' //! expect u0 int 0
  Out[1] = both(x, x);                            //! warning works on a copy of 'x' //! expect u0 int 1
}

//! case a count in [unroll]
//! only dxil
StructuredBuffer<int> In : register(t0);          //! t0 int 4
[numthreads(1, 1, 1)] void main() {
  [unroll(2)] for (int i = 0; i < 3; ++i)         //! warning at most 2 times
    next();
  [unroll(3)] for (int j = 0; j < In[0]; ++j)     //! warning at most 3 times
    next();
  Out[0] = counter;                               //! expect u0 int 7
}

//! case fmod and frexp
//! only dxil
StructuredBuffer<float> In : register(t0);        //! t0 float 16777213 -6
[numthreads(1, 1, 1)] void main() {
  float exponent;
  Out[0] = int(fmod(In[0], 7) * 100);             //! warning 'fmod' is exact //! expect u0 int 500
  Out[1] = int(frexp(In[1], exponent) * 4);       //! warning keeps its sign //! expect u0 int -3
}

//! case mul of long vectors
//! only dxil
//! flags -T cs_6_9
StructuredBuffer<vector<float, 5> > In : register(t0); //! t0 float 1 2 3 4 5
[numthreads(1, 1, 1)] void main() {
  Out[0] = int(mul(In[0], In[0]));                //! warning this is the dot product //! expect u0 int 55
}

//! case an exponent that inlining makes constant
//! only dxil
//! flags -HV 2016
StructuredBuffer<float> In : register(t0);        //! t0 float -3
float raise(float base, float power) { return pow(base, power); } //! warning a negative base gives NaN
[numthreads(1, 1, 1)] void main() {
  Out[0] = isnan(raise(In[0], 3));                //! expect u0 int 1
}

//! case a constant condition before HLSL 2021, on DXIL
//! only dxil
//! flags -HV 2018
[numthreads(1, 1, 1)] void main() {
  Out[0] = true ? 7 : next();                     //! warning both sides are evaluated //! expect u0 int 7
  Out[1] = counter;                               //! expect u0 int 1
}

//! case a constant condition before HLSL 2021, on SPIR-V
//! only spirv
//! flags -HV 2018
[numthreads(1, 1, 1)] void main() {
  Out[0] = false && next();                       //! warning both sides are evaluated //! expect u0 int 0
  Out[1] = counter;                               //! expect u0 int 1
}

//! case sizeof and enums
//! only dxil spirv
enum Step { First = 1, Second = 2 };
[numthreads(1, 1, 1)] void main() {
  Out[0] = sizeof(min16float);                    //! warning in DXC it is 2 //! expect u0 int 4
  Out[1] = float(First - Second) < 0;             //! warning this difference can be negative //! expect u0 int 1
}

//! case unsigned enums
//! only spirv
enum Flag { Low = 1, High = 0x80000000 };
enum Size : uint { Small = 1, Large = 2 };
[numthreads(1, 1, 1)] void main() {
  Flag flag = High;
  Size size = Small;
  Out[0] = flag > Low;                            //! warning largest enumerators as negative //! expect u0 int 1
  Out[1] = size - Large < Small;                  //! warning this difference is unsigned //! expect u0 int 0
}

//! case bitfields in casts and lists
//! only dxil
struct Nibbles { uint low : 4; uint high : 4; };
[numthreads(1, 1, 1)] void main() {
  Nibbles nibbles = (Nibbles)uint2(1, 2);         //! warning bitfield by bitfield
  uint parts[2] = {nibbles};                      //! warning bitfield by bitfield
  Out[0] = digits(parts[0], parts[1]);            //! expect u0 int 12
}

//! case bitfields of two types
//! only spirv
struct Mixed { uint low : 4; int high : 4; };     //! warning shares an integer
StructuredBuffer<Mixed> In : register(t0);        //! t0 uint 0x21 0x43
[numthreads(1, 1, 1)] void main() { Out[0] = In[0].high; } //! expect u0 int 2

//! case matrices in a byte-address buffer, on DXIL
//! only dxil
ByteAddressBuffer In : register(t0);              //! t0 int 0 1 2 3
struct Holder { int2x2 m; };
[numthreads(1, 1, 1)] void main() {
  Out[0] = In.Load<int2x2>(0)[0][1];              //! warning reads it by rows //! expect u0 int 2
  Holder holder = In.Load<Holder>(0);
  Out[1] = holder.m[1][1];                        //! warning the wrong element //! expect u0 int 3
}

//! case matrices in a byte-address buffer, on SPIR-V
//! only spirv
ByteAddressBuffer In : register(t0);              //! t0 int 0 1 2 3
typedef row_major int2x2 Rows;
[numthreads(1, 1, 1)] void main() {
  Out[0] = In.Load<Rows>(0)[0][1];                //! warning lies by rows here //! expect u0 int 1
}

//! case a matrix as a whole record
//! only dxil
StructuredBuffer<row_major int2x2> In : register(t0); //! t0 int 0 1 2 3
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0][0][1];                           //! warning goes by -Zpr alone //! expect u0 int 1
}

//! case a subscript of a 16-bit matrix
//! only dxil
//! flags -enable-16bit-types
struct Record { int16_t2x2 m; int16_t rest[4]; };
StructuredBuffer<Record> In : register(t0);       //! t0 int16 0 1 2 3 4 5 6 7
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[0].m[1][1];                         //! warning 2 bytes apart //! expect u0 int 3
  Out[1] = In[0].m._m11;                          //! warning 2 bytes apart //! expect u0 int 3
}

//! case a matrix within a row of constants
//! only dxil
struct Inner { int2 before; int2x1 m; };
cbuffer Constants : register(b0) { int first; int2x1 column; Inner inner; }; //! b0 int 0 1 2 3 4 5 6 7
[numthreads(1, 1, 1)] void main() {
  Out[0] = column[1][0];                          //! warning is read from byte 4 //! expect u0 int 2
  Out[1] = inner.m[0][0];                         //! warning is read from byte 8 //! expect u0 int 6
}

//! case the reach of #pragma pack_matrix
//! only dxil spirv
typedef int2x2 Pair[2];
#pragma pack_matrix(row_major)
template <typename T> struct Generic { matrix<T, 2, 2> m; int2x2 plain; }; //! warning depends on a template
struct Listed { Pair pair; };                     //! warning an alias of an array
StructuredBuffer<Generic<int> > First : register(t0); //! t0 int 0 1 2 3 4 5 6 7
StructuredBuffer<Listed> Second : register(t1);   //! t1 int 0 1 2 3 4 5 6 7
[numthreads(1, 1, 1)] void main() {
  Out[0] = First[0].m[0][1];                      //! expect u0 int 1
  Out[1] = Second[0].pair[0][0][1];               //! expect u0 int 1
}

//! case quads before shader model 6.6
//! only spirv
[numthreads(4, 2, 1)] void main(uint id : SV_GroupIndex) {
  Out[id] = QuadReadAcrossY(id);                  //! warning four threads in a row //! expect u0 int 2 3 0 1 6 7 4 5
}

//! case a gather with four offsets
//! only spirv
Texture2D<int> Texels : register(t0);             //! t0 r32i size 2x2 int 1 2 3 4
SamplerState Nearest : register(s0);
[numthreads(1, 1, 1)] void main() {
  Out[0] = Texels.GatherRed(Nearest, 0.5, int2(0, 0), int2(0, 0), int2(0, 0), int2(0, 0)).x; //! warning Direct3D's texels
}                                                 //! expect u0 int 3

//! case code after DispatchMesh
//! only spirv
//! flags -T as_6_5
struct Work { int item; };
groupshared Work work;
[numthreads(1, 1, 1)] void main() {
  DispatchMesh(1, 1, 1, work);
  Out[0] = 1;                                     //! warning the shader has ended
}

//! case a row-major matrix in a payload
//! only dxil
//! flags -T lib_6_3
struct Carried { row_major float2x2 m; };
[shader("miss")] void missed(inout Carried carried) {
  carried.m[0][1] = 1;                            //! warning lies by rows in the payload
}

//! case a normalised input
//! only dxil
//! flags -T ps_6_0
float4 main(unorm float4 color : COLOR) : SV_Target { return color; } //! warning is interpolated

//! case tessellation factors
//! only dxil
//! flags -T hs_6_0
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors() {
  Factors made;
  float detail, density;
  ProcessIsolineTessFactors(2, 3, detail, density); //! warning the density comes from the second
  float3 edges;
  float inside, unrounded;
  ProcessTriTessFactorsAvg(float3(3, 3, 3), 1, edges, inside, unrounded); //! warning a power of two
  made.edges[0] = density;
  made.edges[1] = detail + inside;
  return made;
}
[domain("isoline")] [partitioning("pow2")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("factors")]
float4 main(InputPatch<float4, 1> patch : POSITION) : POSITION { return patch[0]; }

//! case registers
//! only dxil
struct Pair { Texture2D<int> first, second; };
Pair pair;                                        //! warning as its optimiser meets them
cbuffer Outer {
  int a;
  Texture2D<int> Within : register(t5);           //! warning ignores the 'register'
  cbuffer Inner { int b; }                        //! warning gets its register after 'Outer'
}
[numthreads(1, 1, 1)] void main() { Out[0] = pair.second[a.xx] + pair.first[b.xx] + Within[a.xx]; }

//! case counters in two functions
//! only spirv
RWStructuredBuffer<int> Other : register(u1);
uint take() { return Other.IncrementCounter(); }  //! warning counters are bound
[numthreads(1, 1, 1)] void main() {
  Other[take()] = 1;
  Out[Out.IncrementCounter()] = 1;
}

//! case what both compilers agree on earns nothing
//! flags -Wall
struct Pair { int a, b; };
struct Nibbles { uint low : 4; uint high : 4; };
groupshared int Tile[2];
int bump(inout int x) { return ++x; }
void raise(inout int x) { if (x < 9) x = 9; }
int unreached() { return digits(next(), next()); }
ByteAddressBuffer In : register(t0);              //! t0 float 11
[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
  int2 ordered = int2(next(), next());
  Pair pair = {1, 2};
  Nibbles nibbles = {3, 4};
  Tile[id] = 0;
  raise(Tile[id]);
  Out[0] = digits(ordered.x, ordered.y);          //! expect u0 int 12
  Out[1] = digits(pair.a, bump(pair.b));          //! expect u0 int 13
  Out[2] = int(fmod(asfloat(In.Load(0)), 4));     //! expect u0 int 3
  Out[3] = (uint)nibbles;                         //! expect u0 int 0x43
  Out[4] = Tile[id];                              //! expect u0 int 9
}
