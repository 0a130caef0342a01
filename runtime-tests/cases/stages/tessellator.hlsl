// Each case counts what the tessellator makes, and adds up where. The sums are in thousandths.
//! stage vs_6_0 vs //! stage hs_6_0 hs //! stage ds_6_0 ds //! stage gs_6_0 gs
//! draw 1 patches 1
//! u0 int 0*4
RWStructuredBuffer<int> Sums : register(u0);
StructuredBuffer<float> Factors : register(t0);
struct Vertex { float2 place : PLACE; };
Vertex vs() { return (Vertex)0; }

#define STAGES(DOMAIN, EDGES, INSIDE, LOCATION, PARTITIONING, TOPOLOGY) \
  struct Patch { float edges[EDGES] : SV_TessFactor; INSIDE }; \
  Patch constants() { \
    float all[6] = {Factors[0], Factors[1], Factors[2], Factors[3], Factors[4], Factors[5]}; \
    return (Patch)all; \
  } \
  [domain(DOMAIN)] [partitioning(PARTITIONING)] [outputtopology(TOPOLOGY)] [outputcontrolpoints(1)] [patchconstantfunc("constants")] \
  Vertex hs(InputPatch<Vertex, 1> patch) { return patch[0]; } \
  [domain(DOMAIN)] Vertex ds(Patch patch, LOCATION place : SV_DomainLocation, const OutputPatch<Vertex, 1> points) { return (Vertex)place.xy; }
#define QUADS(PARTITIONING, TOPOLOGY) STAGES("quad", 4, float inside[2] : SV_InsideTessFactor;, float2, PARTITIONING, TOPOLOGY)
#define TRIANGLES(PARTITIONING, TOPOLOGY) STAGES("tri", 3, float inside : SV_InsideTessFactor;, float3, PARTITIONING, TOPOLOGY)

void add(float3 values) {
  InterlockedAdd(Sums[0], 1);
  for (uint i = 0; i < 3; ++i)
    InterlockedAdd(Sums[i + 1], int(round(values[i] * 1000)));
}
// Gives the number of points, and the sums of u, v and u squared.
#define SUM_POINTS \
  [maxvertexcount(1)] void gs(point Vertex input[1], inout PointStream<Vertex> stream) { \
    add(float3(input[0].place, input[0].place.x * input[0].place.x)); \
  }
// Gives the number of triangles, and of those among them that are clockwise.
#define COUNT_TRIANGLES \
  [maxvertexcount(1)] void gs(triangle Vertex input[3], inout PointStream<Vertex> stream) { \
    add(float3(determinant(float2x2(input[1].place - input[0].place, input[2].place - input[0].place)) > 0, 0, 0)); \
  }

//! case each factor of a quad has its edge
// Four corners; 1 more point on u = 0, 3 on u = 1 and 4 on v = 1; and a row of 3 inside.
//! t0 float 2 1 3.5 5  4 2
QUADS("integer", "point") SUM_POINTS
//! expect u0 int 15 8500 9500 7074

//! case each factor of a triangle has its edge
// Three corners; 1 more point on u = 0 and 4 on w = 0; and the centre.
//! t0 float 2 1 5  2  0 0
TRIANGLES("integer", "point") SUM_POINTS
//! expect u0 int 9 3333 3833 2311

//! case the triangles of a quad turn one way
// 12 points on the border and 3 inside make 12 + 2 * 3 - 2 triangles.
//! t0 float 2 1 4 5  4 2
QUADS("integer", "triangle_cw") COUNT_TRIANGLES
//! expect u0 int 16 16000

//! case the triangles of a triangle turn the other way
// 8 points on the border, and rings of 9 and 3.
//! t0 float 2 1 5  5  0 0
TRIANGLES("integer", "triangle_ccw") COUNT_TRIANGLES
//! expect u0 int 30 0

//! case a fractional factor blends two divisions
// On v = 0, a factor of 3 is half way from 0.5 0.5 0.5 to 0.25 0.5 0.75.
//! t0 float 2 3 2 2  2 2
QUADS("fractional_even", "point") SUM_POINTS
//! expect u0 int 11 5500 4500 4282

//! case isolines have a density and a detail
//! t0 float 2 4  0*4
STAGES("isoline", 2, , float2, "integer", "line")
[maxvertexcount(1)] void gs(line Vertex input[2], inout PointStream<Vertex> stream) {
  add(float3(abs(input[1].place - input[0].place), input[0].place.y));
}
//! expect u0 int 8 2000 0 2000
