// What flows from a vertex shader to a pixel shader, and from there to the targets.
//! stage vs_6_0 vs
//! stage ps_6_0 ps
//! draw 3

// A triangle that covers the target, on which uv runs from (0, 0) at the top left to (1, 1).
float2 uvOf(uint vertex) { return float2(vertex & 1, vertex >> 1) * 2; }
float4 positionOf(float2 uv, float depth = 0.5) { return float4(uv * float2(2, -2) + float2(-1, 1), depth, 1); }

//! case interpolation modes
struct Varyings {
  float4 position : SV_Position;
  float smooth : A;
  noperspective float flatOnScreen : B;
  nointerpolation float first : C;
  uint number : D;
};
Varyings vs(uint vertex : SV_VertexID) {
  float2 uv = uvOf(vertex);
  float w = vertex == 1 ? 3 : 1;
  Varyings result = {positionOf(uv) * w, uv.x, uv.x, 10 + vertex, 20 + vertex};
  return result;
}
float4 ps(Varyings input) : SV_Target { return float4(input.smooth, input.flatOnScreen, input.first, input.number); }
//! rt0 size 2x1
//! expect rt0 float ~1e-4 0.0909091 0.25 10 20  0.333333 0.75 10 20

//! case attributes of each type, and instances
struct Vertex { float2 position : POSITION; int2 offsets : OFFSETS; float4 color : COLOR; };
struct Varyings { float4 position : SV_Position; float4 color : COLOR; int sum : SUM; };
Varyings vs(Vertex vertex, uint instance : SV_InstanceID) {
  Varyings result = {float4(vertex.position.x + instance, vertex.position.y, 0, 1), vertex.color,
                     vertex.offsets.x + vertex.offsets.y * int(instance)};
  return result;
}
float4 ps(Varyings input) : SV_Target { return float4(input.color.rgb, input.sum); }
//! draw 3 instances 2
//! v0 rg32f float -1 1  0.2 1  -1 -4
//! v1 rg32i int -5 100  0 0  0 0
//! v2 rgba8 byte 255 0 51 255  255 0 51 255  255 0 51 255
//! rt0 size 2x1
//! expect rt0 float ~1e-5 1 0 0.2 -5  1 0 0.2 95

//! case matrices and arrays between stages
struct Inner { float2 pair[2] : PAIR; };
struct Varyings { float4 position : SV_Position; float2x3 columns : COLUMNS; row_major float2x3 rows : ROWS; Inner inner; };
Varyings vs(uint vertex : SV_VertexID) {
  Varyings result = {positionOf(uvOf(vertex)), float2x3(1, 2, 3, 4, 5, 6), float2x3(7, 8, 9, 10, 11, 12), 13, 14, 15, 16};
  return result;
}
float4 ps(Varyings input) : SV_Target {
  uint x = input.position.x;
  return float4(input.columns[x][2], input.columns._12, input.rows[x].y, input.inner.pair[x].y);
}
//! rt0 size 2x1
//! expect rt0 float ~1e-5 3 2 8 14  6 2 11 16

//! case a pixel shader that reads only some outputs
void vs(uint vertex : SV_VertexID, out float4 position : SV_Position, out float a : A, out float2 b : B, out float3 c : C) {
  position = positionOf(uvOf(vertex));
  a = 1;
  b = float2(2, 3);
  c = float3(4, 5, 6);
}
float4 ps(float4 position : SV_Position, float a : A, float2 b : B) : SV_Target { return float4(b, position.xy); }
//! expect rt0 float ~1e-5 2 3 0.5 0.5

//! case several targets
float4 vs(uint vertex : SV_VertexID) : SV_Position { return positionOf(uvOf(vertex)); }
struct Targets { int2 numbers : SV_Target1; float4 color : SV_Target0; };
Targets ps(float4 position : SV_Position, out uint last : SV_Target2) {
  last = 0xdeadbeef;
  Targets result = {-1, 7, 1, 0.2, 0, position.z};
  return result;
}
//! rt0 rgba8
//! rt1 rg32i
//! rt2 r32u
//! expect rt0 byte 255 51 0 _
//! expect rt1 int -1 7
//! expect rt2 uint 0xdeadbeef

//! case depth that the shader writes is tested
float4 vs(uint vertex : SV_VertexID) : SV_Position { return positionOf(uvOf(vertex), 0); }
float ps(float4 position : SV_Position, out float depth : SV_Depth) : SV_Target {
  depth = position.x / 2;
  return 9;
}
//! rt0 r32f size 2x1
//! depth0 d32 size 2x1 float 0.5 0.5
//! expect rt0 float 9 0
//! expect depth0 float 0.25 0.5

//! case early depth testing holds back writes to a buffer
RWStructuredBuffer<uint> Ran : register(u0);
float4 vs(uint vertex : SV_VertexID) : SV_Position { return positionOf(uvOf(vertex)); }
[earlydepthstencil] void ps(float4 position : SV_Position) { Ran[position.x] = 1; }
//! depth0 d32 size 2x1 float 0.25 0.75
//! u0 uint 0 0
//! expect u0 uint 0 1

//! case clip distances
void vs(uint vertex : SV_VertexID, out float4 position : SV_Position, out float2 distances : SV_ClipDistance) {
  float2 uv = uvOf(vertex);
  position = positionOf(uv);
  distances = float2(uv.x - 0.25, 0.75 - uv.x);
}
float ps() : SV_Target { return 1; }
//! rt0 r32f size 4x1
//! expect rt0 float 0 1 1 0

//! case facing
float4 vs(uint vertex : SV_VertexID) : SV_Position {
  const float2 corners[] = {{-1, 1}, {0.2, 1}, {-1, -4}, {1, 1}, {-0.2, 1}, {1, -4}};
  return float4(corners[vertex], 0, 1);
}
float ps(bool isFront : SV_IsFrontFace) : SV_Target { return isFront ? 1 : 2; }
//! draw 6
//! rt0 r32f size 2x1
//! expect rt0 float 1 2

//! case a discarded pixel writes nothing, and still serves derivatives
RWStructuredBuffer<uint> Ran : register(u0);
float4 vs(uint vertex : SV_VertexID) : SV_Position { return positionOf(uvOf(vertex)); }
float ps(float4 position : SV_Position) : SV_Target {
  if (position.x < 1)
    discard;
  Ran[uint(position.y) * 2 + uint(position.x)] = 1;
  return ddx_fine(position.x * position.x) + ddy(position.y * 10);
}
//! rt0 r32f size 2x2
//! u0 uint 0*4
//! expect rt0 float 0 12 0 12
//! expect u0 uint 0 1 0 1

//! case a texture's level follows the derivatives, and both stages see a constant buffer
cbuffer Constants : register(b0) { float scale; float gain; };
Texture2D<float> Levels : register(t0);
SamplerState Nearest : register(s0);
void vs(uint vertex : SV_VertexID, out float4 position : SV_Position, out float2 uv : UV) {
  position = positionOf(uvOf(vertex));
  uv = uvOf(vertex) * scale;
}
float2 ps(float4 position : SV_Position, float2 uv : UV) : SV_Target {
  return float2(Levels.Sample(Nearest, uv), Levels.Sample(Nearest, uv * 0.5)) * gain;
}
//! b0 float 1 10
//! t0 r32f size 4x4 mips 3 float 1*16  2 3 4 5  6
//! s0
//! rt0 rg32f size 2x2
//! expect rt0 float 20 10  30 10  40 10  50 10
