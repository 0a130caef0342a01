// The Process*TessFactors functions, whose results the patch constant function writes to a buffer.
//! stage vs_6_0 vertexMain
//! stage hs_6_0 hullMain
//! stage ds_6_0 domainMain
//! stage ps_6_0 pixelMain
//! draw 1 patches 1
//! rt0 size 1x1
//! t0 float 0.5 2.25 5 100  0.5 0.25 0 0

StructuredBuffer<float4> In : register(t0);
RWByteAddressBuffer Out : register(u0);
static uint cursor = 0;

template <typename T> void put(T value) {
  Out.Store<T>(cursor, value);
  cursor += sizeof(T);
}

struct Vertex { float4 position : SV_Position; };
struct Factors { float edges[2] : SV_TessFactor; };

void process(float4 edges, float2 scale);

Vertex vertexMain() { return (Vertex)0; }

Factors patchMain() {
  process(In[0], In[1].xy);
  return (Factors)1;
}

[domain("isoline")]
Vertex domainMain(Factors factors, const OutputPatch<Vertex, 1> patch) { return patch[0]; }

float4 pixelMain() : SV_Target { return 0; }

#define HULL_SHADER(mode)                                                                \
  [domain("isoline")] [partitioning(mode)] [outputtopology("line")] [outputcontrolpoints(1)] \
  [patchconstantfunc("patchMain")]                                                       \
  Vertex hullMain(InputPatch<Vertex, 1> patch) { return patch[0]; }

//! case integer
HULL_SHADER("integer")

void process(float4 edges, float2 scale) {
  float4 rounded;
  float2 inside, unrounded;
  ProcessIsolineTessFactors(edges.y, edges.w, inside.x, inside.y), put(inside); //! expect u0 float 3 64
  ProcessQuadTessFactorsMin(edges, scale.x, rounded, inside, unrounded);
  put(rounded), put(inside), put(unrounded); //! expect u0 float 1 3 5 64  1 1  1 1
  ProcessQuadTessFactorsAvg(edges, scale.x, rounded, inside, unrounded);
  put(inside), put(unrounded); //! expect u0 float 14 14  13.53125 13.53125
  Process2DQuadTessFactorsMax(edges, scale, rounded, inside, unrounded);
  put(inside), put(unrounded); //! expect u0 float 2 25  1.125 25
  Process2DQuadTessFactorsMin(edges, scale, rounded, inside, unrounded);
  put(inside), put(unrounded); //! expect u0 float 1 2  1 1.25
  ProcessTriTessFactorsMax(edges.xyz, scale.x, rounded.xyz, inside.x, unrounded.x);
  put(rounded.xyz), put(inside.x), put(unrounded.x); //! expect u0 float 1 3 5  3  2.5
}

//! case even
HULL_SHADER("fractional_even")

void process(float4 edges, float2 scale) {
  float4 rounded;
  float2 inside, unrounded;
  ProcessQuadTessFactorsMax(edges, scale.x, rounded, inside, unrounded);
  put(rounded), put(inside); //! expect u0 float 2 2.25 5 64  50 50
  ProcessTriTessFactorsMin(edges.yzw, 1, rounded.xyz, inside.x, unrounded.x), put(inside.x); //! expect u0 float 2.25
}

//! case odd
HULL_SHADER("fractional_odd")

// Scaling stops at 3, or at the unscaled factor if that is less.
void process(float4 edges, float2 scale) {
  float4 rounded;
  float2 inside, unrounded;
  ProcessTriTessFactorsAvg(edges.xyz, scale.x, rounded.xyz, inside.x, unrounded.x);
  put(inside.x); //! expect u0 float ~1e-5 2.75
  Process2DQuadTessFactorsAvg(edges, scale, rounded, inside, unrounded);
  put(rounded), put(inside); //! expect u0 float 1 2.25 5 63  3 13.125
}

//! case powers of two
// Vulkan has no such partitioning.
//! only dxil
HULL_SHADER("pow2")

void process(float4 edges, float2 scale) {
  float4 rounded;
  float2 inside, unrounded;
  ProcessQuadTessFactorsMax(float4(2.25, 4, 5, 100), 0.25, rounded, inside, unrounded);
  put(rounded); //! expect u0 float 4 4 8 64
  put(float2(inside.x, unrounded.x)); //! expect u0 float 32 25
}
