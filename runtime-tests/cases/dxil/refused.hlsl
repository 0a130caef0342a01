// What Microsoft's validator would refuse is an error at its source line.
//! only dxil
RWStructuredBuffer<uint> Out : register(u0);
Texture2D<float4> Texture : register(t0);
SamplerState Sampler : register(s0);

//! case an operation above the shader model
[numthreads(1, 1, 1)] void main() {
  Out[0] = WaveMatch(Out[1]).x; //! error requires shader model 6.5
}

//! case a derivative in compute
[numthreads(2, 2, 1)] void main() {
  Out[0] = ddx((float)Out[1]); //! error requires shader model 6.6
}

//! case a thread group without quads
//! flags -T cs_6_6
[numthreads(3, 1, 1)] void main() {
  Out[0] = ddx((float)Out[1]); //! error derivatives need numthreads
}

//! case a texel offset that varies
[numthreads(1, 1, 1)] void main() {
  Out[0] = Texture.SampleLevel(Sampler, 0, 0, int2(Out[1], 0)).x; //! error requires shader model 6.7
}

//! case too much groupshared memory
groupshared uint cache[8193]; //! error 32768 bytes
[numthreads(1, 1, 1)] void main() {
  cache[Out[0]] = 1;
  Out[1] = cache[Out[2]];
}

//! case a counter that goes both ways
[numthreads(1, 1, 1)] void main() {
  Out.IncrementCounter();
  Out.DecrementCounter(); //! error already moves the other way
}

//! case a loop without an end
[numthreads(1, 1, 1)] void main() {
  while (true) //! error never ends
    Out[0]++;
}

//! case a full signature
//! flags -T ps_6_0
float4 main(float4 many[32] : A,
            float one : B) : SV_Target { //! error does not fit in the 32 registers
  return many[0] + one;
}

//! case a position that is not written
//! flags -T vs_6_0
void main(out float4 position : SV_Position) {} //! error leaves a component of SV_Position unwritten

//! case mesh outputs before their counts
//! flags -T ms_6_5
struct Vertex { float4 position : SV_Position; };
[outputtopology("triangle")] [numthreads(1, 1, 1)]
void main(out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  if (Out[0])
    SetMeshOutputCounts(3, 1);
  corners[0].position = 1;       //! error SetMeshOutputCounts must come before
  triangles[0] = uint3(0, 1, 2);
}

//! case a dispatch on one path only
//! flags -T as_6_5
struct Payload { uint value; };
[numthreads(1, 1, 1)] void main() { //! error on every path
  Payload payload = {1};
  if (Out[0])
    DispatchMesh(1, 1, 1, payload);
}

//! case coverage at a vertex
//! flags -T ps_6_1
float4 main(nointerpolation uint coverage : SV_Coverage, float4 colour : COLOR) : SV_Target {
  return GetAttributeAtVertex(coverage, 1) + colour; //! error cannot be evaluated or read at a vertex
}

//! case four offsets in a texture of 64-bit texels
Texture2D<uint64_t> Wide : register(t1);
[numthreads(1, 1, 1)] void main() {
  Out[0] = (uint)Wide.GatherRed(Sampler, 0, 0, 1, 2, 3).y; //! error at most two 64-bit components
}

//! case mesh points
//! flags -T ms_6_5
[outputtopology("point")] [numthreads(1, 1, 1)] void main() {} //! error cannot output points

//! case a hull shader with no output control points
//! flags -T hs_6_0
struct LineFactors { float edges[2] : SV_TessFactor; };
LineFactors lineFactors() { return (LineFactors)2; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(0)] [patchconstantfunc("lineFactors")]
void main() {} //! error output control point count
