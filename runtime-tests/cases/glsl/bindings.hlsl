// OpenGL's four kinds of binding, and its combined samplers.
//! only glsl
//! flags -glsl-version 310es
RWStructuredBuffer<float> Out : register(u0);

//! case a t and a u register that are both storage blocks do not collide
StructuredBuffer<float> In : register(t0);             //! t0 float 3
StructuredBuffer<float> Other : register(t0, space1);  //! t0:1 float 4
cbuffer Scale : register(b0) { float scale; };         //! b0 float 10
[numthreads(1, 1, 1)] void main() { Out[0] = In[0] * scale + Other[0]; } //! expect u0 float 34
//! contains glsl binding = 0) uniform Scale_cs
//! contains glsl binding = 0) buffer Out_cs

//! case a flag takes a number, and what had it moves
//! flags -glsl-binding In=0 -glsl-binding Counted+counter=7
StructuredBuffer<float> In : register(t5);          //! t5 float 3
RWStructuredBuffer<float> Counted : register(u1);   //! u1 counter 5
[numthreads(1, 1, 1)] void main() { Out[0] = In[0] + Counted.IncrementCounter(); }
//! expect u0 float 8 //! expect u1 counter 6
//! contains glsl binding = 0) readonly buffer In_cs
//! contains glsl binding = 7) buffer Counted_counter_cs

//! case a register beyond OpenGL's numbers moves
StructuredBuffer<float> In : register(t95);   //! t95 float 3
[numthreads(1, 1, 1)] void main() { Out[0] = In[0]; } //! expect u0 float 3
//! contains glsl binding = 1) readonly buffer In_cs

//! case one texture with two samplers and with none
Texture2D<float> Ramp : register(t2);   //! t2 r32f size 2x1 float 0 8
SamplerState Nearest : register(s0);    //! s0
SamplerState Smooth : register(s1);     //! s1 linear
[numthreads(1, 1, 1)] void main() {
  Out[0] = Ramp.SampleLevel(Nearest, float2(0.625, 0.5), 0);   //! expect u0 float 8
  Out[1] = Ramp.SampleLevel(Smooth, float2(0.625, 0.5), 0);    //! expect u0 float ~1e-2 6
  Out[2] = Ramp.Load(int3(1, 0, 0));                           //! expect u0 float 8
}
//! contains glsl binding = 2) uniform highp sampler2D Ramp_Nearest;
//! contains glsl texelFetch(Ramp_Nearest

//! case arrays of textures and of samplers, with an index for each thread
Texture2D<float> Ramps[2] : register(t0);   //! t0 r32f size 2x1 float 0 8 //! t1 r32f size 2x1 float 0 16
SamplerState Filters[2] : register(s0);     //! s0 //! s1 linear
[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
  Out[id] = Ramps[NonUniformResourceIndex(id & 1)].SampleLevel(Filters[NonUniformResourceIndex(id >> 1)], float2(0.625, 0.5), 0);
} //! expect u0 float ~1e-2 8 16 6 12

//! case an image that ESSL can only read or only write is declared twice
RWTexture2D<float4> Picture : register(u1);   //! u1 float 1 2 3 4
[numthreads(1, 1, 1)] void main() { Picture[int2(0, 0)] = Picture[int2(0, 0)].wzyx; }
//! expect u1 float 4 3 2 1
//! contains glsl writeonly uniform highp image2D Picture_written;

//! case formats from an attribute and from a flag
//! flags -image-format Second=rgba8
[[vk::image_format("r32f")]] RWTexture2D<float4> First : register(u1);   //! u1 r32f float 0.2
RWTexture2D<float4> Second : register(u2);                               //! u2 rgba8
[numthreads(1, 1, 1)] void main() { Second[int2(0, 0)] = First[int2(0, 0)]; }
//! expect u2 byte 51 0 0 255
//! contains glsl layout(rgba8, binding = 2)

//! case two flags on one number
//! flags -glsl-binding In=3 -glsl-binding Out=3
StructuredBuffer<float> In : register(t0);   //! error puts 'In' where 'Out' is
[numthreads(1, 1, 1)] void main() { Out[0] = In[0]; }

//! case more units than OpenGL promises
Texture2D<float> Many[81] : register(t0);   //! error allows at most 80 bindings
[numthreads(1, 1, 1)] void main() { Out[0] = Many[80].Load(0); }
