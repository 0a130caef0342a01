// What the two targets that write source have to spell out, as their languages differ from Direct3D alike.
//! only wgsl glsl
StructuredBuffer<uint> In : register(t9);    //! t9 uint 0 1 2 3
RWStructuredBuffer<uint> Out : register(u0);

//! case a whole constant buffer is passed and returned
struct Pair { uint4 a, b; };
ConstantBuffer<Pair> Given : register(b1); //! b1 uint 1 0 0 0 2 0 0 0
[[vk::push_constant]] Pair Pushed;         //! push0 uint 3 0 0 0 4 0 0 0
uint digits(Pair pair) { return pair.a.x * 10 + pair.b.x; }
Pair pushed() { return Pushed; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = digits(Given);
  Out[1] = digits(Pushed) + pushed().b.x; //! expect u0 uint 12 38
}

//! case sampler feedback
//! flags -T ps_6_5
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Wanted : register(u1); //! error@* has no sampler feedback
Texture2D Image : register(t1);
SamplerState Nearest : register(s0);
void main(float2 uv : UV) { Wanted.WriteSamplerFeedback(Image, Nearest, uv); }

//! case names that only some compilers keep for themselves
struct Record { uint u32, mat4x4, handle, bitcast, image2DShadow; };
struct Segment { uint i64; };
struct ray_query { uint array; };
StructuredBuffer<Record> Records : register(t1); //! t1 uint 1 2 3 4 5
uint textureCubeLod(ray_query query) { return query.array * In[2]; }
uint average(Segment ray) { return ray.i64 + In[1]; }
[numthreads(1, 1, 1)] void main() {
  Record record = Records[0];
  uint u64 = record.u32 + record.mat4x4, mat2x2 = record.handle * record.bitcast;
  ray_query query = {u64 * u64};
  Segment ray = {mat2x2 + mat2x2 * record.image2DShadow};
  Out[0] = textureCubeLod(query) + average(ray); //! expect u0 uint 91
}

//! case a huge index into records of words reaches no other record
//! flags -T cs_6_2 -enable-16bit-types
struct Wide { uint first; uint16_t low, high; uint2 rest; };
struct Narrow { uint16_t a, b, c; };
RWStructuredBuffer<Wide> Wides : register(u1);   //! u1 uint 1 2 3 4 5 6 7 8
StructuredBuffer<Narrow> Narrows : register(t1); //! t1 uint16 1 2 3 4 5 6
[numthreads(1, 1, 1)] void main() {
  Out[0] = Wides[0x40000001].first;
  Out[1] = Wides[In[1] + 0x40000000].first;
  Out[2] = Narrows[In[1] + 0x80000000].b;
  Out[3] = Narrows[In[1]].b;                //! expect u0 uint 0 0 0 5
  Wides[In[2] << 30].first = 9;             //! expect u1 uint 1 2 3 4 5 6 7 8
}

//! case a counter has one binding, whichever others the entry point uses
RWStructuredBuffer<uint> Skipped : register(u1);
[[vk::counter_binding(5)]] RWStructuredBuffer<uint> Placed : register(u2);
RWStructuredBuffer<uint> Counted : register(u3); //! u3 counter 7
[numthreads(1, 1, 1)] void main() { Out[0] = Counted.IncrementCounter(); } //! expect u0 uint 7 //! expect u3 counter 8
//! contains wgsl @binding(7) var<storage, read_write> Counted_counter
//! contains glsl binding = 7) buffer Counted_counter_cs
