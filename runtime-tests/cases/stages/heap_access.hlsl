// What is read and written through the descriptor heaps.
//! flags -T cs_6_6
//! except cpu

//! case one heap holds every kind of resource
struct Pair { float2 a; int b; };
[numthreads(1, 1, 1)] void main() {
  RWStructuredBuffer<float> results = ResourceDescriptorHeap[0];
  ConstantBuffer<Pair> constants = ResourceDescriptorHeap[1]; //! heap1 constants float 1 2 int 3
  StructuredBuffer<Pair> pairs = ResourceDescriptorHeap[3];   //! heap3 float 4 5 int 6 float 7 8 int 9
  ByteAddressBuffer bytes = ResourceDescriptorHeap[4];        //! heap4 int 10 11
  Buffer<float> typed = ResourceDescriptorHeap[5];            //! heap5 typed r32f float 12 13
  Texture2D<float> image = ResourceDescriptorHeap[6];         //! heap6 texture r32f size 2x1 float 14 16
  RWTexture2D<uint> counts = ResourceDescriptorHeap[7];       //! heap7 rwtexture r32u size 2x1 uint 1 2
  SamplerState nearest = SamplerDescriptorHeap[0];            //! samplers0
  SamplerState blending = SamplerDescriptorHeap[2];           //! samplers2 linear
  results[0] = constants.a.y + 10 * constants.b;              //! expect heap0 float 32
  results[1] = pairs[1].a.x + 10 * pairs[0].b;                //! expect heap0 float 67
  results[2] = bytes.Load(4) + 100 * typed[1];                //! expect heap0 float 1311
  results[3] = image.SampleLevel(nearest, 0.6, 0);            //! expect heap0 float 16
  results[4] = image.SampleLevel(blending, 0.5, 0);           //! expect heap0 float ~1e-2 15
  InterlockedAdd(counts[uint2(1, 0)], 5);                     //! expect heap7 uint 1 7
}

//! case lanes pick different descriptors
//! heap1 int 10 //! heap2 int 20 //! heap3 int 30
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> tableOf(uint index) { return ResourceDescriptorHeap[NonUniformResourceIndex(index)]; }
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) { Out[lane] = tableOf(1 + lane % 3)[0]; }
//! expect u0 int 10 20 30 10

//! case a buffer's counter follows it
//! heap1 int 0 0 0 counter 1 //! heap2 int 0 0 0 counter 2
[numthreads(1, 1, 1)] void main() {
  for (uint index = 1; index < 3; ++index) {
    AppendStructuredBuffer<int> list = ResourceDescriptorHeap[index];
    list.Append(index * 7);
  }
}
//! expect heap1 int 0 7 0 counter 2 //! expect heap2 int 0 0 14 counter 3
