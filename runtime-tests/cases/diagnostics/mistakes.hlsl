// One mistake gives one message, and lesser warnings.
//! flags -T cs_6_0 -Wall -WX
RWStructuredBuffer<uint> Out : register(u0);

//! case a missing name is reported at its first use
struct Box { uint size; };
[numthreads(1, 1, 1)] void main() {
  Box box = {1};
  Out[0] = extent;         //! error undeclared identifier 'extent'
  Out[1] = extent + box.sise; //! error did you mean 'size'?
  Out[2] = box.sise;
  Out[3] = box;            //! error does not convert
}

//! case a macro's mistake is reported at its first use
#define CLEAR(i) Out[i] = ~0.5
[numthreads(1, 1, 1)] void main() {
  CLEAR(0);                //! error works on the bits of integers
  CLEAR(1);
}

//! case what rests on a misspelt type says nothing more
typedef flaot Real;        //! error did you mean 'float'?
struct Pair { Real first; uint second; };
void split(out Real part, out uint rest) { rest = 1; }
[numthreads(1, 1, 1)] void main() {
  Pair pair = {1, 2};
  Out[0] = pair.second;
  if (Real found = 1)
    Out[1] = found;
}

//! case fractions that DXC does not see are no errors under -WX
//! flags -Wno-all
[numthreads(1, 1, 1)] void main() {
  uint n = 6.5 + 2.25;     //! warning loses its fraction
  n *= 0.5;
  Out[0] = n;              //! expect u0 uint 4
}

//! case a dropped result
uint twice(uint x) { x *= 2; return x; }
uint record(uint x) { Out[0] = x; return x; }
[numthreads(1, 1, 1)] void main() {
  twice(1);                //! error 'twice' changes nothing
  record(1);
  Out[1] = Out[2] / 0;     //! error [-Wdivision-by-zero]
}

//! case globallycoherent that is lost or added
globallycoherent RWStructuredBuffer<uint> Shared : register(u1);
uint plain(RWStructuredBuffer<uint> from) { return from[0]; }
uint coherent(globallycoherent RWStructuredBuffer<uint> from) { return from[0]; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = plain(Shared);  //! error loses that
  Out[1] = coherent(Out);  //! error does not make it so
  Out[2] = coherent(Shared) + plain(Out);
}

//! case two used resources on one binding
//! only spirv
//! flags -Wno-all
[[vk::binding(7)]] StructuredBuffer<uint> First;
[[vk::binding(7)]] StructuredBuffer<uint> Second; //! warning [-Wbinding-collision]
[numthreads(1, 1, 1)] void main() { Out[0] = First[0] + Second[0]; }

//! case a texture and its sampler may share a binding, but a third resource may not
//! only spirv
[[vk::binding(7)]] SamplerState Smooth;
[[vk::binding(7)]] Texture2D<float> Color;
[[vk::binding(7)]] Texture2D<float> Depth; //! error 'Depth' and 'Color' both have binding 7
[[vk::binding(8)]] Texture2D<float> Flat[];
[[vk::binding(8)]] Texture3D<float> Solid[];
[numthreads(1, 1, 1)] void main() {
  Out[0] = Color.SampleLevel(Smooth, 0, 0) + Depth.Load(0) + Flat[1].Load(0) + Solid[2].Load(0);
}

//! case a pragma that names no warning
//! only dxil spirv
#pragma dxc diagnostic ignored "-Wconversoin" //! error did you mean 'conversion'?
#pragma dxc diagnostic ignored "-Wunused-variable"
[numthreads(1, 1, 1)] void main() {}

//! case code that a constant skips has no faults of running
#define TAPS 2
static const int SHIFT = 0;
void pick(out uint value) { if (SHIFT) return; value = 5; }
uint last(uint taps[TAPS]) {
  if (TAPS < 3)
    return taps[1];
  return taps[2];
}
uint always(bool given) { if (given || true) return 1; }
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  uint taps[TAPS] = {id + 3, id + 4}, value;
  pick(value);
  if (TAPS > 2) value += taps[2]; else value += taps[0];
  value += TAPS > 2 ? taps[2] : 0;
  value += TAPS > 2 && taps[2] != 0;
  value += SHIFT ? id / 0 + taps[2] : 0;
  if (SHIFT > 32) value = 1 << 40;
  switch (TAPS) { case 3: value += taps[2]; case 2: value += taps[1]; break; default: value += taps[7]; }
  Out[0] = value + last(taps) + always(id != 0); //! expect u0 uint 17
}

//! case code that a constant does not skip has them
static const int Taps = 2;
[numthreads(1, 1, 1)] void main() {
  uint taps[Taps] = {1, 2};
  if (Taps == 2) Out[0] = taps[2];                         //! error has no element 2
  if (Taps == 3) Out[0] = 1; else Out[0] = taps[3];        //! error has no element 3
  switch (Taps) { case 2: Out[0] = 1; case 5: Out[1] = taps[4]; } //! error has no element 4
  Out[1] = Taps == 1 ? 0 : taps[5];                        //! error has no element 5
}

//! case constants that change as they are stored
struct Flags { uint mode : 2; int bias : 3; };
[numthreads(1, 1, 1)] void main() {
  int wide = 5000000000;   //! error keeps only the low 32 bits of 5000000000
  Out[0] = 1 << 32;        //! error keeps only the low 32 bits
  int far = 1e20;          //! error beyond the range of 'int'
  float huge = 1e50f;      //! error becomes infinity
  Flags flags;
  flags.mode = 7;          //! error 'mode' keeps only the low 2 bits of 7
  flags.mode = 3;
  flags.bias = -4;
  uint all = -1;
  int sign = 0xFFFFFFFF;
  Out[1] = uint(5000000000);
}

//! case statements that only read, and operators that bind otherwise than they look
groupshared uint total = 0; //! error groupshared memory starts with no value
template <typename T> void reset(inout T x) { x == 0; } //! error nothing uses this comparison
[numthreads(1, 1, 1)] void main(uint2 id : SV_DispatchThreadID) {
  uint n = id.x;
  reset(n);
  id.y;                                  //! error nothing uses this value
  -n;                                    //! error nothing uses this value
  n ? n++ : 0;
  Out[0] = n + (id.y > 2) ? 1 : 2;       //! error '+' is worked out before '?'
  Out[1] = n > 1 || id.x > 1 && id.y > 1; //! error '&&' is worked out before '||'
  Out[2] = n | id.y & 3;                 //! error '&' is worked out before '|'
  Out[3] = id.y ? n++ + n++ : 0;         //! error 'n' is changed here
  Out[4] = n++ > 1 && n++ > 2;
}

//! case DXC's wider names turn its warnings off
//! flags -Wno-all -Wno-conversion
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  uint whole = 2.5, n;
  if (n = id + 1)
    whole + 1;
  Out[0] = whole + n; //! expect u0 uint 3
}

//! case slips of syntax
template <typname T> T same(T value) { return value; } //! error did you mean 'typename'?
struct Ring : Shpe { uint size; };                     //! error undeclared type
struct Counter { uint count = 1; };                    //! error a field takes no initializer
void clear(uint &value) { value = 0; }                 //! error HLSL has no references
[numthreads(1, 1, 1)] void main() {
  for (int i = 0, i < 4; i++)                          //! error write ';' before it
    Out[i] = same(1u);
  uint line = 1;                                       //! error 'line' is a keyword
  Out[0] = line * 2;
  Out[1] = Out[0] – 1;                                 //! error U+2013
}
void more() {
  Ring ring;
  ring.sides = 3;
}
void others() {
  Counter counter;
  Out[2] = counter.count;
}

//! case a groupshared constant has its initialiser
static const groupshared uint Steps[2] = {5, 6};
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) { Out[0] = Steps[id + 1]; } //! expect u0 uint 6
