// Two libraries call each other. With --compiler, one of them is the other compiler's.
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t0);                    //! t0 float 1 2 3 4 5 6 7 8
#define SHADER [shader("compute")] [numthreads(1, 1, 1)] void main()

//! case matrices by value, in both orientations //! libraries 2 lib_6_3 //! flags -T cs_6_3
float2x3 scale(float2x3 m, row_major float2x3 by);
row_major float3x2 flip(float2x3 m);
#if LIBRARY == 0
export row_major float3x2 flip(float2x3 m) { return transpose(m); }
SHADER {
  float2x3 m = scale(float2x3(In[0], In[1], In[2], In[3], In[4], In[5]), float2x3(1, 10, 100, 2, 20, 200));
  for (int i = 0; i < 6; ++i)
    Out[i] = m[i / 3][i % 3];                                 //! expect u0 float 1 20 303 8 100 1200
}
#else
export float2x3 scale(float2x3 m, row_major float2x3 by) {
  float2x3 scaled = m * by;
  scaled._13 += flip(m)._31;
  return scaled;
}
#endif

//! case matrices in memory lie as they are declared //! libraries 2 lib_6_3 //! flags -T cs_6_3
void swap(inout float2x3 columns, inout row_major float2x3 rows, out bool2x2 less);
#if LIBRARY == 0
SHADER {
  float2x3 a = float2x3(In[0], In[1], In[2], In[3], In[4], In[5]), b = a * 10;
  bool2x2 less;
  swap(a, b, less);
  Out[0] = a._12; Out[1] = a._21; Out[2] = b._13; Out[3] = b._22;   //! expect u0 float 20 40 3 -1
  Out[4] = less._12; Out[5] = less._21;                             //! expect u0 float 1 0
}
#else
export void swap(inout float2x3 columns, inout row_major float2x3 rows, out bool2x2 less) {
  float2x3 old = columns;
  less = (float2x2)columns < 3;
  columns = rows;
  rows = old;
  rows[1][1] = -1;
}
#endif

//! case an array of matrices is indexed at run time //! libraries 2 lib_6_3 //! flags -T cs_6_3
float2 move(float2x2 bones[3], uint which, float2 p);
#if LIBRARY == 0
SHADER {
  float2x2 bones[3] = {float2x2(1, 0, 0, 1), float2x2(In[0], In[1], In[2], In[3]), (float2x2)0};
  float2 p = move(bones, In[0], float2(1, 10));
  Out[0] = p.x; Out[1] = p.y;                                 //! expect u0 float 21 43
}
#else
export float2 move(float2x2 bones[3], uint which, float2 p) { return mul(bones[which], p); }
#endif

//! case structs, classes, bases and arrays //! libraries 2 lib_6_6 //! flags -T cs_6_6
struct Tag {};
namespace parts { class Light { float3 color; bool isOn; }; }
template <typename T, int N> struct Pack { T items[N]; };
struct Scene : Tag { parts::Light light; Pack<float1, 2> pack; row_major float2x2 turn; int grid[2][2]; };
Scene brighten(Scene scene, inout float sums[2], out int2 corner);
#if LIBRARY == 0
SHADER {
  Scene scene = {In[0], In[1], In[2], true, 10, 20, 1, 2, 3, 4, 5, 6, 7, 8};
  float sums[2] = {100, 200};
  int2 corner;
  Scene bright = brighten(scene, sums, corner);
  Out[0] = bright.light.color.z; Out[1] = scene.light.color.z; Out[2] = bright.light.isOn;   //! expect u0 float 6 3 0
  Out[3] = sums[0]; Out[4] = sums[1]; Out[5] = corner.x; Out[6] = corner.y;   //! expect u0 float 120 202 6 7
  Out[7] = bright.turn._21;                                   //! expect u0 float 3
}
#else
export Scene brighten(Scene scene, inout float sums[2], out int2 corner) {
  scene.light.color *= 2;
  scene.light.isOn = !scene.light.isOn;
  sums[0] += scene.pack.items[1].x;
  sums[1] += scene.turn._12;
  corner = int2(scene.grid[0][1], scene.grid[1][0]);
  return scene;
}
#endif

//! case both libraries use the resources of one header //! libraries 2 lib_6_3 //! flags -T cs_6_3
struct Bone { float2x2 turn; };
cbuffer Frame : register(b0) { float2x2 view; };              //! b0 float 1 2 _ _ 3 4
StructuredBuffer<Bone> Bones : register(t1);                  //! t1 float 5 6 7 8
Texture2D<float> Heights : register(t2);                      //! t2 r32f size 2x1 float 30 40
void fill();
#if LIBRARY == 0
SHADER {
  Out[0] = view._12 + Bones[0].turn._12 + Heights[uint2(0, 0)] + In[0];   //! expect u0 float 41
  fill();
}
#else
export void fill() {
  Out[1] = view._21 + Bones[0].turn._21 + Heights[uint2(1, 0)] + In[1];   //! expect u0 float 50
}
#endif

//! case the same from shader model 6.6 //! libraries 2 lib_6_6 //! flags -T cs_6_6
cbuffer Frame : register(b0) { float2x2 view; };              //! b0 float 1 2 _ _ 3 4
void fill();
#if LIBRARY == 0
SHADER { Out[0] = view._12 + In[0]; fill(); }                 //! expect u0 float 4
#else
export void fill() { Out[1] = view._21 + In[1]; }             //! expect u0 float 4
#endif

//! case resources pass in and out //! libraries 2 lib_6_x //! flags -T cs_6_6
StructuredBuffer<float> More[2] : register(t1);               //! t1 float 10 20 //! t2 float 30 40
void copy(RWStructuredBuffer<float> to, StructuredBuffer<float> from, StructuredBuffer<float> both[2]);
StructuredBuffer<float> more(uint which);
#if LIBRARY == 0
SHADER { copy(Out, more(In[0]), More); }                      //! expect u0 float 30 20
#else
StructuredBuffer<float> more(uint which) { return More[which]; }
void copy(RWStructuredBuffer<float> to, StructuredBuffer<float> from, StructuredBuffer<float> both[2]) {
  to[0] = from[0];
  to[1] = both[0][1];
}
#endif

//! case a ray query is stepped by another library //! libraries 2 lib_6_5 //! flags -T cs_6_5
RaytracingAccelerationStructure World : register(t1);         //! scene t1 triangles  -1 -1 2  3 -1 2  -1 3 2
bool advance(inout RayQuery<RAY_FLAG_NONE> query);
float distanceOf(RayQuery<RAY_FLAG_NONE> query);
#if LIBRARY == 0
SHADER {
  RayQuery<RAY_FLAG_NONE> query;
  RayDesc ray = {0, 0, 0, 0, 0, 0, 1, 9};
  query.TraceRayInline(World, 0, 0xff, ray);
  uint turns = 0;
  while (advance(query))
    ++turns;
  Out[0] = turns; Out[1] = distanceOf(query);                 //! expect u0 float 1 2
}
#else
export bool advance(inout RayQuery<RAY_FLAG_NONE> query) {
  if (!query.Proceed())
    return false;
  query.CommitNonOpaqueTriangleHit();
  return true;
}
export float distanceOf(RayQuery<RAY_FLAG_NONE> query) { return query.CommittedRayT(); }
#endif

//! case a shader shares its statics with the exports that it reaches //! libraries 2 lib_6_3 //! flags -T cs_6_3
void twice();
void count();
#if LIBRARY == 0
static float total = In[4];
export void count() { total += 1; }
SHADER { total *= 2; twice(); Out[0] = total; }               //! expect u0 float 12
#else
static float total = In[1];
export void twice() { count(); count(); Out[1] = ++total; }   //! expect u0 float 3
#endif
