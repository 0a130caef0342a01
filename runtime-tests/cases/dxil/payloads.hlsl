// A payload's scalars lie in the order that DXC gives them. One stage here sees them as a plain array.
//! only dxil
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> In : register(t1); //! t1 uint 1 2
static const float2x3 Counting = {1, 2, 3, 4, 5, 6};
struct Words { float at[12]; };
void show(Words words) {
  for (uint i = 0; i < 12; ++i)
    Out[i] = words.at[i];
}

//! case both orientations in callable data
//! raygen send //! callable receive
struct Both { row_major float2x3 byRows; column_major float2x3 byColumns; };
[shader("raygeneration")] void send() {
  Both both = {Counting, Counting * 10};
  CallShader(0, both);
}
[shader("callable")] void receive(inout Words words) { show(words); }
//! expect u0 float 1 2 3 4 5 6  10 40 20 50 30 60

//! case the default orientation, in an array within a base
//! flags -Zpr
//! raygen send //! callable receive
struct Base { float2x3 pair[2]; };
struct Derived : Base {};
[shader("raygeneration")] void send() {
  Derived derived;
  derived.pair[0] = Counting;
  derived.pair[1] = -Counting;
  CallShader(0, derived);
}
[shader("callable")] void receive(inout Words words) { show(words); }
//! expect u0 float 1 2 3 4 5 6  -1 -2 -3 -4 -5 -6

//! case indices that are chosen at run time, in a ray payload
//! scene t0 triangles opaque  -1 -1 2  3 -1 2  -1 3 2
//! raygen send //! miss receive
RaytracingAccelerationStructure Scene : register(t0);
typedef row_major float2x3 Rows;
struct Inner { Rows m; };
struct Nested { Inner inner[2]; };
[shader("raygeneration")] void send() {
  Words words = (Words)0;
  RayDesc away = {float3(0, 0, 0), 0, float3(0, 0, -1), 9};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, away, words);
  show(words);
}
[shader("miss")] void receive(inout Nested nested) {
  nested.inner[0].m[In[0]] = float3(7, 8, 9);
  nested.inner[In[0]].m[In[0] - 1][In[1]] = 5;
}
//! expect u0 float 0 0 0 7 8 9  0 0 5 0 0 0

//! case hit attributes
//! scene t0 boxes opaque  -1 -1 1  1 1 2
//! raygen send //! hitgroup closest receive intersection find
RaytracingAccelerationStructure Scene : register(t0);
struct Nothing { uint unused; };
struct Shape { row_major float2x3 m; };
struct Six { float at[6]; };
[shader("raygeneration")] void send() {
  Nothing nothing = {0};
  RayDesc ahead = {float3(0, 0, 0), 0, float3(0, 0, 1), 9};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ahead, nothing);
}
[shader("intersection")] void find() {
  Shape shape = {Counting};
  ReportHit(1.5, 0, shape);
}
[shader("closesthit")] void receive(inout Nothing nothing, Six six) {
  for (uint i = 0; i < 6; ++i)
    Out[i] = six.at[i]; //! expect u0 float 1 2 3 4 5 6
}

//! case a mesh payload in groupshared memory
//! stage as_6_5 send //! stage ms_6_5 receive
//! rt0 r32f size 1x1
struct Both { row_major float2x3 byRows; column_major float2x3 byColumns; };
groupshared Both both;
[numthreads(2, 1, 1)] void send(uint row : SV_GroupIndex) {
  both.byRows[row] = Counting[row];
  both.byColumns[row] = Counting[row] * 10;
  DispatchMesh(1, 1, 1, both);
}
struct Vertex { float4 position : SV_Position; };
[outputtopology("triangle")] [numthreads(1, 1, 1)]
void receive(in payload Words words, out vertices Vertex vertices[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  for (uint i = 0; i < 3; ++i)
    vertices[i].position = 0;
  triangles[0] = uint3(0, 1, 2);
  show(words);
}
//! expect u0 float 1 2 3 4 5 6  10 40 20 50 30 60

//! case bools, bit fields and a matrix of integers
//! raygen send //! callable receive
struct Mixed { row_major bool2x2 flags; uint low : 4; uint high : 8; row_major int2x2 counts; bool2 last; };
struct Bits { uint at[11]; };
[shader("raygeneration")] void send() {
  Mixed mixed = (Mixed)0;
  mixed.flags._m01 = mixed.last.y = true;
  mixed.low = 3;
  mixed.high = 2;
  mixed.counts = int2x2(5, 6, 7, 8);
  CallShader(0, mixed);
}
[shader("callable")] void receive(inout Bits bits) {
  for (uint i = 0; i < 11; ++i)
    Out[i] = bits.at[i]; //! expect u0 float 0 1 0 0  35  5 6 7 8  0 1
}
