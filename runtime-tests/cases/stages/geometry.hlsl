//! stage vs_6_0 vs
//! stage gs_6_0 gs
//! stage ps_6_0 ps

struct Vertex { float value : VALUE; };
Vertex vs(uint vertex : SV_VertexID) {
  Vertex result = {vertex + 1};
  return result;
}

// A corner of the strip that covers one column of a target that is four wide.
float4 columnCorner(uint column, uint corner) { return float4((column + (corner & 1)) * 0.5 - 1, corner & 2 ? -1 : 1, 0, 1); }

//! case points become strips
struct Varyings { float4 position : SV_Position; float value : VALUE; };
[maxvertexcount(8)]
void gs(point Vertex input[1], uint primitive : SV_PrimitiveID, inout TriangleStream<Varyings> stream) {
  for (uint column = primitive; column < 4; column += 3) {
    for (uint corner = 0; corner < 4; ++corner) {
      Varyings output = {columnCorner(column, corner), input[0].value * 10 + column};
      stream.Append(output);
    }
    stream.RestartStrip();
  }
}
float ps(Varyings input) : SV_Target { return input.value; }
//! draw 2 points
//! rt0 r32f size 4x1
//! expect rt0 float ~1e-5 10 21 0 13

//! case instances choose layers, through a helper that takes the stream
struct Varyings { float4 position : SV_Position; float value : VALUE; uint layer : SV_RenderTargetArrayIndex; };
void emit(inout TriangleStream<Varyings> stream, uint instance, uint corner, float value) {
  Varyings output = {columnCorner(instance, corner), value, instance % 2};
  stream.Append(output);
}
[instance(3)] [maxvertexcount(4)]
void gs(triangle Vertex input[3], uint instance : SV_GSInstanceID, inout TriangleStream<Varyings> stream) {
  for (uint corner = 0; corner < 4; ++corner)
    emit(stream, instance, corner, input[2 - instance].value);
}
float ps(Varyings input) : SV_Target { return input.value + 10 * input.layer; }
//! draw 3
//! rt0 r32f size 4x1 layers 2
//! expect rt0 float ~1e-5 3 0 1 0  0 12 0 0

//! case a line strip is cut
struct Varyings { float4 position : SV_Position; float value : VALUE; };
[maxvertexcount(5)]
void gs(point Vertex input[1], inout LineStream<Varyings> stream) {
  for (uint column = 0; column < 5; ++column) {
    Varyings output = {column * 0.5 - 1, 0, 0, 1, input[0].value * column};
    stream.Append(output);
    if (column == 1)
      stream.RestartStrip();
  }
}
float ps(Varyings input) : SV_Target { return input.value; }
//! draw 1 points
//! rt0 r32f size 4x1
//! expect rt0 float ~1e-3 0.5 0 2.5 3.5
