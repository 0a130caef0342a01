// Built-ins of the pixel stage, on a triangle that covers the target. `place` is the pixel's own position.
//! stage vs_6_0 vertexMain
//! draw 3
//! rt0 size 2x2

struct Varyings {
  float4 position : SV_Position;
  float2 place : PLACE;
};

Varyings vertexMain(uint id : SV_VertexID) {
  float2 corner = float2(id & 1, id >> 1) * 4;
  Varyings varyings = {corner.x - 1, 1 - corner.y, 0, 1, corner};
  return varyings;
}

//! case derivatives
//! stage ps_6_0 pixelMain
float4 pixelMain(Varyings varyings) : SV_Target {
  float plane = 3 * varyings.position.x - 5 * varyings.position.y;
  float saddle = varyings.position.x * varyings.position.y;
  return float4(ddx(plane), fwidth(plane), ddx_fine(saddle), ddy_fine(saddle));
}
//! expect rt0 float 3 8 0.5 0.5  3 8 0.5 1.5  3 8 1.5 0.5  3 8 1.5 1.5

//! case clip
//! rt0 float 0*16
//! stage ps_6_6 pixelMain
float4 pixelMain(Varyings varyings) : SV_Target {
  clip(float2(1, 1 - varyings.position.x));
  // The clipped lanes go on as helpers.
  return float4(1, IsHelperLane(), ddx_fine(float(IsHelperLane())), 1);
}
//! expect rt0 float 1 0 1 1  0 0 0 0  1 0 1 1  0 0 0 0

//! case interpolation
//! stage ps_6_0 pixelMain
float4 pixelMain(Varyings varyings) : SV_Target {
  float2 place = EvaluateAttributeCentroid(varyings.place);
  return float4(place.x, EvaluateAttributeAtSample(varyings.place, 0).x,
                EvaluateAttributeSnapped(varyings.place, int2(4, 0)).x, 1);
}
//! expect rt0 float ~1e-3 0.5 0.5 0.75 1  1.5 1.5 1.75 1  0.5 0.5 0.75 1  1.5 1.5 1.75 1

//! case interpolation through choices that reach one input in 2^40 ways
//! stage ps_6_0 pixelMain
float4 pixelMain(Varyings varyings) : SV_Target {
  float2 place = varyings.place;
#define SWAP(n) place = select(varyings.position.x > 100 + n, place.yx, place);
#define FOUR(n) SWAP(n) SWAP(n + 1) SWAP(n + 2) SWAP(n + 3)
  FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24) FOUR(28) FOUR(32) FOUR(36)
  return float4(EvaluateAttributeCentroid(place).x, 0, 0, 1);
}
//! expect rt0 float ~1e-3 0.5 0 0 1  1.5 0 0 1  0.5 0 0 1  1.5 0 0 1
