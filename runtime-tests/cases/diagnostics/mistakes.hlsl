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
