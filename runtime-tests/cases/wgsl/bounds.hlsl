// WebGPU may clamp an index where Direct3D reads zero, or drops a write.
//! only wgsl
StructuredBuffer<uint> In : register(t0);    //! t0 uint 0 1 2 3
RWStructuredBuffer<uint> Out : register(u0);

//! case threads past the end of a buffer write nothing
//! u0 uint 0 0 0
RWByteAddressBuffer Raw : register(u1); //! u1 uint 0 0 0 0
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  Out[i] = i + 1;
  Raw.Store2(8 * i, uint2(i, 9));
} //! expect u0 uint 1 2 3 //! expect u1 uint 0 9 1 9

//! case nor does a constant index
//! u0 uint 0 0
[numthreads(1, 1, 1)] void main() { Out[1] = 1; Out[2] = 2; } //! expect u0 uint 0 1

//! case reads past the end give zero
struct Bone { float2x2 turn; float3 place; };
StructuredBuffer<Bone> Bones : register(t1); //! t1 float 1 2 3 4 5 6 7
Buffer<uint> Texels : register(t2);          //! t2 r32u uint 1 2
[numthreads(1, 1, 1)] void main() {
  Out[0] = In[In[3] + 1];
  Out[1] = In[4];
  Out[2] = determinant(Bones[In[1]].turn) + Bones[In[1]].place.z + 1;
  Out[3] = Texels[In[2]];
  Out[4] = In[3];
} //! expect u0 uint 0 0 1 0 3

//! case each word of a raw access is within the buffer or not by itself
RWByteAddressBuffer Raw : register(u1); //! u1 uint 1 2 3 4
[numthreads(1, 1, 1)] void main() {
  uint3 words = Raw.Load3(In[2] * 4);
  Out[0] = words.x; Out[1] = words.y; Out[2] = words.z; //! expect u0 uint 3 4 0
  Raw.Store3(In[2] * 4, uint3(7, 8, 9));                //! expect u1 uint 1 2 7 8
}

//! case loads outside a texture give zero
Texture2D<uint> Image : register(t1); //! t1 r32u size 2x2 mips 2 uint 1 2 3 4 5
[numthreads(1, 1, 1)] void main() {
  Out[0] = Image.Load(int3(In[1], In[1], 0));
  Out[1] = Image.Load(int3(In[0], In[1], 0), int2(-1, 0));
  Out[2] = Image.Load(int3(In[1], 0, 1));
  Out[3] = Image.Load(int3(0, 0, In[2]));
} //! expect u0 uint 4 0 0 0

//! case a sample past the count gives zero
Texture2DMS<float> Image : register(t1); //! t1 r32f size 1x1 samples 4 float 1 2 3 4
[numthreads(1, 1, 1)] void main() {
  Out[0] = Image.Load(int2(0, 0), In[3]);
  Out[1] = Image.Load(int2(0, 0), In[3] + 1);
  Out[2] = Image.Load(int2(In[0], 0), 7);
} //! expect u0 uint 4 0 0

//! case a storage texture ends too
RWTexture2D<uint> Image : register(u1); //! u1 r32u size 2x1 uint 1 2
[numthreads(1, 1, 1)] void main() {
  Image[uint2(In[2], 0)] = 9;      //! expect u1 uint 1 2
  Out[0] = Image[uint2(In[3], 0)]; //! expect u0 uint 0
}

//! case the tests of reads can be left out
//! flags -wgsl-bounds-checks=writes
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = In[i + 1]; } //! expect u0 uint 1 2
//! contains wgsl arrayLength(&Out)
//! lacks wgsl arrayLength(&In)
