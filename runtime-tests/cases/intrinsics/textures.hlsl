// The methods of textures. Each texel's value tells its level, its layer and its place.
RWByteAddressBuffer Out : register(u0);
static uint cursor = 0;

template <typename T> void put(T value) {
  Out.Store<T>(cursor, value);
  cursor += sizeof(T);
}

SamplerState Point : register(s0);          //! s0
SamplerState Linear : register(s1);         //! s1 linear
SamplerComparisonState Less : register(s2); //! s2 less

//! case loads and sizes
Texture1D<float> Line : register(t0);       //! t0 r32f size 4 mips 2 float 0 1 2 3 100 101
Texture1DArray<int> Lines : register(t1);   //! t1 r32i size 2 layers 3 int 0 1 10 11 20 21
Texture2D<float> Plane : register(t2);      //! t2 r32f size 4x2 mips 2 float 0 1 2 3 4 5 6 7 100 101
Texture2DArray<uint> Planes : register(t3); //! t3 r32u size 2x1 layers 3 uint 0 1 10 11 20 21
Texture3D<float> Volume : register(t4);     //! t4 r32f size 1x2x3 float 0 1 10 11 20 21

[numthreads(1, 1, 1)]
void main() {
  put(float4(Line[2], Line.Load(int2(1, 1)), Line.Load(int2(1, 0), 2), Line.mips[1][0]));
  //! expect u0 float 2 101 3 100
  put(int2(Lines[uint2(1, 2)], Lines.Load(int3(1, 1, 0), -1))); //! expect u0 int 21 10
  put(float2(Plane[uint2(2, 1)], Plane.mips[1][uint2(1, 0)]));  //! expect u0 float 6 101
  put(Plane.Load(int3(2, 0, 0), int2(-1, 1)));                  //! expect u0 float 5
  put(uint2(Planes[uint3(1, 0, 2)], Planes.Load(int4(0, 0, 1, 0)))); //! expect u0 uint 21 10
  put(float2(Volume[uint3(0, 1, 2)], Volume.Load(0, int3(0, 0, 1)))); //! expect u0 float 21 10

  uint4 size;
  float3 real;
  Line.GetDimensions(size.x), put(size.x);                          //! expect u0 uint 4
  Lines.GetDimensions(size.x, size.y), put(size.xy);                //! expect u0 uint 2 3
  Plane.GetDimensions(real.x, real.y), put(real.xy);                //! expect u0 float 4 2
  Plane.GetDimensions(1, size.x, size.y, size.z), put(size.xyz);    //! expect u0 uint 2 1 2
  Planes.GetDimensions(0, size.x, size.y, size.z, size.w), put(size); //! expect u0 uint 2 1 3 1
  Volume.GetDimensions(real.x, real.y, real.z), put(real);          //! expect u0 float 1 2 3
}

//! case writable
RWTexture1D<float> Line : register(u1);        //! u1 r32f size 2 float 1 2
RWTexture1DArray<int> Lines : register(u2);    //! u2 r32i size 1 layers 2 int 3 4
RWTexture2D<float4> Plane : register(u3);      //! u3 rgba32f size 1x2 float 1 2 3 4 5 6 7 8
RWTexture2DArray<uint> Planes : register(u4);  //! u4 r32u size 1x1 layers 2 uint 5 6
RWTexture3D<float> Volume : register(u5);      //! u5 r32f size 1x1x2 float 7 8

[numthreads(1, 1, 1)]
void main() {
  Line[1] = Line.Load(0);                               //! expect u1 float 1 1
  Lines[uint2(0, 1)] += Lines.Load(int2(0, 0));         //! expect u2 int 3 7
  Plane[uint2(0, 1)].yw = Plane.Load(int2(0, 0)).xy;    //! expect u3 float 1 2 3 4 5 1 7 2
  put(Planes[uint3(0, 0, 1)]++);                        //! expect u4 uint 5 7
  Volume[uint3(0, 0, 0)] = Volume.Load(int3(0, 0, 1));  //! expect u5 float 8 8
  uint3 size;
  Planes.GetDimensions(size.x, size.y, size.z), put(size); //! expect u0 uint 6 1 1 2
}

//! case explicit levels
Texture1D<float> Line : register(t0);        //! t0 r32f size 4 mips 2 float 0 1 2 3 100 101
Texture2D<float> Plane : register(t1);       //! t1 r32f size 4x2 mips 2 float 0 1 2 3 4 5 6 7 100 101
Texture2DArray<float> Planes : register(t2); //! t2 r32f size 2x1 layers 3 float 0 1 10 11 20 21
Texture3D<float> Volume : register(t3);      //! t3 r32f size 1x1x2 float 0 10
TextureCube<float> Cube : register(t4);      //! t4 r32f size 1x1 layers 6 float 0 1 2 3 4 5
TextureCubeArray<float> Cubes : register(t5); //! t5 r32f size 1x1 layers 12 float 0 1 2 3 4 5 10 11 12 13 14 15

[numthreads(1, 1, 1)]
void main() {
  put(Line.SampleLevel(Point, 0.75, 1));                                      //! expect u0 float 101
  put(Plane.SampleLevel(Point, float2(0.375, 0.25), 0, int2(1, 1)));          //! expect u0 float 6
  put(Plane.SampleLevel(Linear, float2(0.5, 0.5), 0));                        //! expect u0 float 3.5
  put(Plane.SampleGrad(Point, 0.25, float2(0.5, 0), float2(0, 1)));           //! expect u0 float 100
  put(Plane.SampleGrad(Point, 0.125, float2(0.25, 0), 0, int2(2, 0)));        //! expect u0 float 2
  put(Planes.SampleLevel(Point, float3(0.75, 0.5, 2), 0));                    //! expect u0 float 21
  put(Planes.SampleGrad(Point, float3(0.25, 0.5, 1), 0, 0));                  //! expect u0 float 10
  put(Volume.SampleLevel(Linear, 0.5, 0));                                    //! expect u0 float 5
  put(Cube.SampleLevel(Point, float3(0, -1, 0), 0));                          //! expect u0 float 3
  put(Cubes.SampleLevel(Point, float4(0, 0, 1, 1), 0));                       //! expect u0 float 14
  uint3 size;
  Cubes.GetDimensions(size.x, size.y, size.z), put(size); //! expect u0 uint 1 1 2
}
//! except cpu

//! case implicit levels
//! flags -T cs_6_6
//! except cpu
Texture2D<float> Plane : register(t0); //! t0 r32f size 4x4 mips 3 float 0 1 2 3 4 5 6 7 8*8 100 101 102 103 200

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  // One texel of level 0 for each lane.
  float2 place = (float2(lane & 1, lane >> 1) + 0.5) / 4;
  float4 samples = {Plane.Sample(Point, place), Plane.Sample(Point, place, int2(2, 1)),
                    Plane.Sample(Point, 2 * place), Plane.SampleBias(Point, place, 2)};
  float3 levels = {Plane.CalculateLevelOfDetail(Linear, 2 * place), Plane.CalculateLevelOfDetail(Linear, 16 * place),
                   Plane.CalculateLevelOfDetailUnclamped(Linear, 16 * place)};
  if (lane == 0) {
    put(samples); //! expect u0 float 0 6 100 200
    put(levels);  //! expect u0 float ~0.05 1 2 4
  }
}

//! case gathers
//! except cpu
Texture2D<float4> Colours : register(t0); //! t0 rgba32f size 2x2 float 0 10 20 30 1 11 21 31 2 12 22 32 3 13 23 33
Texture2D<int> Wide : register(t1);       //! t1 r32i size 4x2 int 0 1 2 3 4 5 6 7

[numthreads(1, 1, 1)]
void main() {
  put(Colours.Gather(Point, 0.5));                        //! expect u0 float 2 3 1 0
  put(Colours.GatherRed(Point, 0.5));                     //! expect u0 float 2 3 1 0
  put(Colours.GatherGreen(Point, 0.5));                   //! expect u0 float 12 13 11 10
  put(Colours.GatherBlue(Point, 0.5));                    //! expect u0 float 22 23 21 20
  put(Colours.GatherAlpha(Point, 0.5));                   //! expect u0 float 32 33 31 30
  put(Wide.Gather(Point, float2(0.25, 0.5), int2(2, 0))); //! expect u0 int 6 7 3 2
  // Component i comes from the gather at offset i.
  put(Wide.GatherRed(Point, float2(0.25, 0.5), int2(0, 0), int2(1, 0), int2(2, 0), int2(1, 0)));
  //! expect u0 int 4 6 3 1
}

//! case comparisons
//! flags -T cs_6_8
//! except cpu
Texture2D<float> Depth : register(t0); //! t0 d32 size 2x2 mips 2 float 0.25 0.75 0.75 0.125 0.875

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  float2 place = (float2(lane & 1, lane >> 1) + 0.5) / 2;
  float2 implicit = {Depth.SampleCmp(Less, place, 0.5), Depth.SampleCmpBias(Less, place, 0.5, 1)};
  if (lane != 0)
    return;
  put(implicit);                                                    //! expect u0 float 0 1
  put(Depth.SampleCmpLevelZero(Less, place, 0.125));                //! expect u0 float 1
  put(Depth.SampleCmpLevelZero(Less, place, 0.5, int2(1, 1)));      //! expect u0 float 0
  put(Depth.SampleCmpLevel(Less, place, 0.5, 1));                   //! expect u0 float 1
  put(Depth.SampleCmpGrad(Less, place, 0.5, float2(1, 0), float2(0, 1))); //! expect u0 float 1
  put(Depth.GatherCmp(Less, 0.5, 0.5));                             //! expect u0 float 1 0 1 0
  put(Depth.GatherCmpRed(Less, 0.5, 0.1875));                       //! expect u0 float 1 0 1 1
}
