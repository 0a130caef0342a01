// Push constants are Direct3D's root constants, and under one rule set both have the same bytes.
RWStructuredBuffer<uint> Out : register(u0);
struct Knobs { uint a[2]; uint3 b; uint2 c; };
#define WRITE(knobs) Out[0] = knobs.a[1]; Out[1] = knobs.b.x; Out[2] = knobs.c.y
//! b0 uint 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
//! push0 uint 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15

//! case a ConstantBuffer under dx
//! flags -layout=dx
[[vk::push_constant]] ConstantBuffer<Knobs> knobs : register(b0);
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 4 5 9

//! case a struct under dx
//! flags -layout=dx
[[vk::push_constant]] Knobs knobs;
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 4 5 9

//! case a cbuffer under dx
//! flags -layout=dx
[[vk::push_constant]] cbuffer Block : register(b0) { Knobs knobs; };
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 4 5 9

//! case a ConstantBuffer under std
//! flags -layout=std
[[vk::push_constant]] ConstantBuffer<Knobs> knobs : register(b0);
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 1 4 9

//! case a struct under std
//! flags -layout=std
[[vk::push_constant]] Knobs knobs;
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 1 4 9

//! case a cbuffer with a vk::offset under scalar
//! flags -layout=scalar
[[vk::push_constant]] cbuffer Block : register(b0) { [[vk::offset(8)]] Knobs knobs; };
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 3 4 8

//! case DXC's flag keeps them packed
//! only spirv
//! flags -fvk-use-dx-layout
[[vk::push_constant]] ConstantBuffer<Knobs> knobs;
[numthreads(1, 1, 1)] void main() { WRITE(knobs); } //! expect u0 uint 1 2 6

//! case passed to a function
//! flags -layout=std
[[vk::push_constant]] ConstantBuffer<Knobs> knobs : register(b0);
void write(ConstantBuffer<Knobs> given) { WRITE(given); }
[numthreads(1, 1, 1)] void main() { write(knobs); } //! expect u0 uint 1 4 9

//! case a block keeps its layout in a variable
//! only spirv
//! flags -layout=vk-dx
struct Pair { uint values[2]; };
[[vk::push_constant]] ConstantBuffer<Pair> Pushed;
static ConstantBuffer<Pair> held;
[numthreads(1, 1, 1)] void main() {
  held = Pushed;
  Out[0] = held.values[1]; //! expect u0 uint 1
}
