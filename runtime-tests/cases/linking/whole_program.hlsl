// What a link makes of its libraries, and what it refuses.
RWStructuredBuffer<float> Out : register(u0);
#define SHADER [shader("compute")] [numthreads(1, 1, 1)] void main()

//! case constants reach loops and offsets in another library //! libraries 2 lib_6_x
Texture2D<float> Heights : register(t0);                      //! t0 r32f size 3x1 float 1 2 4
float sum(Texture2D<float> heights, int count);
#if LIBRARY == 0
SHADER { Out[0] = sum(Heights, 3); }                          //! expect u0 float 7
//! lacks dxil phi //! lacks dxil alloca
#else
float sum(Texture2D<float> heights, int count) {
  float total = 0;
  [unroll] for (int i = 0; i < count; ++i)
    total += heights.Load(0, int2(i, 0));
  return total;
}
#endif

//! case resources are chosen, and kept in arrays and outputs //! libraries 2 lib_6_x
StructuredBuffer<float> A : register(t0);                     //! t0 float 1
StructuredBuffer<float> Many[2] : register(t1);               //! t1 float 10 //! t2 float 20
void pick(bool first, StructuredBuffer<float> a, StructuredBuffer<float> b, out StructuredBuffer<float> chosen);
float at(StructuredBuffer<float> all[2], uint index);
#if LIBRARY == 0
SHADER {
  StructuredBuffer<float> chosen;
  pick(false, Many[0], A, chosen);
  Out[0] = chosen[0]; Out[1] = at(Many, A[0]);                //! expect u0 float 1 20
}
#else
void pick(bool first, StructuredBuffer<float> a, StructuredBuffer<float> b, out StructuredBuffer<float> chosen) {
  if (first)
    chosen = a;
  else
    chosen = b;
}
float at(StructuredBuffer<float> all[2], uint index) { return all[index][0]; }
#endif

//! case a struct holds a resource //! libraries 2 lib_6_x //! flags -T cs_6_6
StructuredBuffer<float> More[2] : register(t1);               //! t1 float 10 20 //! t2 float 30 40
StructuredBuffer<float> In : register(t0);                    //! t0 float 1 2 3
struct Source { StructuredBuffer<float> data; float scale; };
void copy(RWStructuredBuffer<float> to, StructuredBuffer<float> from, Source source);
StructuredBuffer<float> more(uint which);
#if LIBRARY == 0
SHADER {
  Source source = {more(1), 2};
  copy(Out, In, source);                                      //! expect u0 float 3 80
}
#else
StructuredBuffer<float> more(uint which) { return More[which]; }
void copy(RWStructuredBuffer<float> to, StructuredBuffer<float> from, Source source) {
  to[0] = from[2];
  to[1] = source.data[1] * source.scale;
}
#endif

//! case each thread writes its own part of a shared argument //! libraries 2 lib_6_3 //! flags -T cs_6_3
groupshared float Parts[16];
void put(inout float parts[16], uint index, float value);
#if LIBRARY == 0
[shader("compute")] [numthreads(16, 1, 1)] void main(uint index : SV_GroupIndex) {
  Parts[index] = -1;
  GroupMemoryBarrierWithGroupSync();
  put(Parts, index, index * 2);
  GroupMemoryBarrierWithGroupSync();
  Out[index] = Parts[15 - index];                             //! expect u0 float 30 28 26 24 22 20 18 16 14 12 10 8 6 4 2 0
}
#else
export void put(inout float parts[16], uint index, float value) { parts[index] = value; }
#endif

//! case a counter is used only through a parameter //! libraries 2 lib_6_x
void add(RWStructuredBuffer<float> list, float value);
#if LIBRARY == 0
SHADER { add(Out, 5); add(Out, 6); }                          //! expect u0 float 5 6 counter 2
#else
void add(RWStructuredBuffer<float> list, float value) { list[list.IncrementCounter()] = value; }
#endif

//! case groupshared memory is shared by name, unless it is static //! libraries 2 lib_6_3
struct Cell { float2 value; uint count; };
groupshared Cell Cells[2];
static groupshared float Own;
void fill();
#if LIBRARY == 0
SHADER {
  Own = 1;
  fill();
  Out[0] = Cells[1].value.y; Out[1] = Own;                    //! expect u0 float 8 1
}
#else
export void fill() { Cells[1].value = float2(7, 8); Own = 2; }
#endif

//! case a pixel shader takes derivatives in another library //! libraries 3 lib_6_3
//! stage vs_6_0 vertex //! stage ps_6_0 pixel //! draw 3 //! rt0 r32f size 2x2
float slope(float x);
#if LIBRARY == 0
[shader("vertex")] float4 vertex(uint id : SV_VertexID) : SV_Position {
  return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
}
#elif LIBRARY == 1
[shader("pixel")] float pixel(float4 at : SV_Position) : SV_Target { return slope(at.x * 3); }   //! expect rt0 float 3*4
#else
export float slope(float x) { return ddx(x); }
#endif

//! case ray shaders of three libraries become one library //! libraries 3 lib_6_3 //! flags -T lib_6_6
//! raygen generate //! miss missed //! hitgroup closest shade
RaytracingAccelerationStructure World : register(t0);         //! scene t0 triangles opaque  -1 -1 2  3 -1 2  -1 3 2
struct Payload { float2x2 value; };
float2x2 tint(float t);
#if LIBRARY == 0
[shader("raygeneration")] void generate() {
  for (int i = 0; i < 2; ++i) {
    Payload payload = (Payload)0;
    RayDesc ray = {0, 0, 0, 0, 0, 0, i ? -1 : 1, 9};
    TraceRay(World, 0, 0xff, 0, 0, 0, ray, payload);
    Out[i] = payload.value._12;                               //! expect u0 float 4 -1
  }
}
#elif LIBRARY == 1
[shader("miss")] void missed(inout Payload payload) { payload.value = -1; }
#else
export float2x2 tint(float t) { return t * float2x2(1, 2, 3, 4); }
[shader("closesthit")] void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes) {
  payload.value = tint(RayTCurrent());
}
#endif

//! case exports are chosen and renamed //! libraries 2 lib_6_x //! flags -T lib_6_5 -exports first,second=generate;twice=double_
//! raygen second
float double_(float x);
#if LIBRARY == 0
[shader("raygeneration")] void generate() { Out[0] = double_(4); }   //! expect u0 float 8
//! contains dxil ?first@@YAXXZ //! contains dxil ?twice@@YAMM@Z //! lacks dxil generate //! lacks dxil unwanted
#else
float double_(float x) { return x * 2; }
float unwanted(Buffer<float> b) { return b[0]; }
#endif

//! case a function that nothing exports //! libraries 2 lib_6_x
float shade(float x);
#if LIBRARY == 0
SHADER { Out[0] = shade(1); }       //! error '0.dxil' calls 'shade' (?shade@@YAMM@Z), which none of the libraries exports
#else
float shade(int x) { return x; }
#endif

//! case a function that two libraries export //! libraries 2 lib_6_3
export float shade() { return 1; }  //! error@* '0.dxil' and '1.dxil' both define 'shade'

//! case a shader that two libraries define //! libraries 2 lib_6_x
SHADER {}                           //! error '0.dxil' and '1.dxil' both define the shader 'main'

//! case no such shader //! libraries 2 lib_6_3
//! error@* there is no shader 'main' in '0.dxil' or '1.dxil'

//! case a shader of another stage //! libraries 1 lib_6_3 //! flags -T ps_6_0
SHADER {}                           //! error@* 'main' of '0.dxil' is a compute shader, and the profile is for a pixel shader

//! case a struct that the libraries declare differently //! libraries 2 lib_6_x
#if LIBRARY == 0
struct Pair { float a, b; };
float first(Pair pair);             //! error a type that '1.dxil' declares in one way and '0.dxil' in another
SHADER { Out[0] = first((Pair)1); }
#else
struct Pair { float b, a; };
float first(Pair pair) { return pair.a; }
#endif

//! case one resource with two types //! libraries 2 lib_6_x
float read();
#if LIBRARY == 0
Buffer<float> Data;
SHADER { Out[0] = Data[0] + read(); }
#else
Buffer<int> Data;                   //! error 'Data' has one type in '0.dxil' and another in '1.dxil'
float read() { return Data[0]; }
#endif

//! case a clash does not count in code that is not reached //! libraries 2 lib_6_x
#if LIBRARY == 0
Buffer<int> Data;
float read() { return Data[0]; }
#else
StructuredBuffer<float> Data : register(t0);                  //! t0 float 3
SHADER { Out[0] = Data[0]; }                                  //! expect u0 float 3
#endif

//! case one resource with two registers //! libraries 2 lib_6_3
float read();
#if LIBRARY == 0
Buffer<float> Data : register(t1);
SHADER { Out[0] = Data[0] + read(); }
#else
Buffer<float> Data : register(t2, space3);
export float read() { return Data[0]; }
#endif
//! error@* 'Data' has register(t1, space0) in '0.dxil' and register(t2, space3) in '1.dxil'

//! case two resources with one register //! libraries 2 lib_6_3
float read();
#if LIBRARY == 0
Buffer<float> Mine[4] : register(t0);
SHADER { Out[0] = Mine[0][0] + read(); }
#else
Buffer<float> Yours : register(t2);
export float read() { return Yours[0]; }
#endif
//! error@* 'Mine' of '0.dxil' and 'Yours' of '1.dxil' both have the register t2 of space 0

//! case other loose globals //! libraries 2 lib_6_3
float read();
#if LIBRARY == 0
float scale;
SHADER { Out[0] = scale + read(); }
#else
float bias;
export float read() { return bias; }
#endif
//! error@* '0.dxil' and '1.dxil' have different variables in $Globals

//! case recursion through two libraries //! libraries 2 lib_6_x
float ping(float x); float pong(float x);
#if LIBRARY == 0
float ping(float x) { return pong(x); }
SHADER { Out[0] = ping(1); }
#else
float pong(float x) { return ping(x); }                       //! error@* is recursive
#endif

//! case only lib_6_x exports a function that takes a resource //! libraries 1 lib_6_x //! flags -T lib_6_6
float read(Buffer<float> b) { return b[0]; }
//! error@* takes or returns a resource, which only lib_6_x allows

//! case subobjects that differ //! libraries 2 lib_6_3 //! flags -T lib_6_3
RaytracingPipelineConfig pipeline = {1};
RaytracingShaderConfig sizes = {16 + LIBRARY * 4, 8};
//! error@* '0.dxil' and '1.dxil' have different subobjects called 'sizes'

//! case minimum precision passes in matrices and nested arrays //! libraries 2 lib_6_3
min16float1x1 f(min16int1x1 one, inout min16float1x1 other, inout min16int1x2 many[2], min16float nested[2][2]);
#if LIBRARY == 0
SHADER {
  min16float1x1 other = 2;
  min16int1x2 many[2] = {3, 4, 5, 6};
  min16float nested[2][2] = {7, 8, 9, 10};
  Out[0] = f(1, other, many, nested);
  Out[1] = other; Out[2] = many[0]._12;                       //! expect u0 float 3 9 5
}
#else
export min16float1x1 f(min16int1x1 one, inout min16float1x1 other, inout min16int1x2 many[2], min16float nested[2][2]) {
  min16float1x1 sum = one + other;
  other = nested[1][0];
  many[0]._12 = many[1]._11;
  return sum;
}
#endif
