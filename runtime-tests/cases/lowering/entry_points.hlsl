// What belongs to one entry point, in code that several share.

//! case each hull shader has its own partitioning
//! only dxil
//! flags -T lib_6_3
//! contains dxil 6.300000e+01
struct Point { float4 position : POSITION; };
struct Factors { float edges[2] : SV_TessFactor; };
Factors factors(InputPatch<Point, 2> patch) {
  Factors result;
  ProcessIsolineTessFactors(patch[0].position.x, patch[0].position.y, result.edges[0], result.edges[1]);
  return result;
}
#define HULL [shader("hull")] [domain("isoline")] [outputtopology("line")] [outputcontrolpoints(2)] \
             [patchconstantfunc("factors")]
HULL [partitioning("integer")] Point whole(InputPatch<Point, 2> patch) { return patch[0]; }
HULL [partitioning("fractional_odd")] Point odd(InputPatch<Point, 2> patch) { return patch[0]; }

//! case an execution mode goes to each entry point that reaches it
//! only spirv
//! flags -T lib_6_3
//! contains spirv OpExecutionMode %first EarlyFragmentTests
//! contains spirv OpExecutionMode %second EarlyFragmentTests
void testEarly() { vk::ext_execution_mode(9); }
[shader("pixel")] void first() { testEarly(); }
[shader("pixel")] void second() { testEarly(); }

//! case a clip plane takes a clip distance
//! only dxil
//! flags -T vs_6_0
float4 Plane;
[clipplanes(Plane)] float4 main(out float own : SV_ClipDistance) : SV_Position { //! error taken by a clip plane
  own = 1;
  return 1;
}

//! case a third source for blending
//! only spirv
//! flags -T ps_6_0
[[vk::location(0), vk::index(2)]] float4 main() : SV_Target { return 1; } //! error must be 0 or 1
