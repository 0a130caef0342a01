RWStructuredBuffer<uint> Out : register(u0);

//! case resources_within_structs
struct Source { uint scale; StructuredBuffer<uint> first; uint bias; StructuredBuffer<uint> second; };
cbuffer Settings : register(b0) { uint before; Source source : register(t2); uint after; };
//! b0 uint 1 0 0 0 10 5 7
//! t2 uint 3
//! t3 uint 4
uint combine(Source from) { return from.first[0] * from.scale + from.second[0] + from.bias; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = combine(source); //! expect u0 uint 39
  Out[1] = before + after;  //! expect u0 uint 8
}

//! case normalized_texture_as_a_plain_parameter
//! except cpu
Texture2D<unorm float4> Image : register(t0); //! t0 rgba32f size 1x1 float 0.25 0.5 0.75 1
float green(Texture2D<float4> image) { return image[uint2(0, 0)].g; }
[numthreads(1, 1, 1)] void main() { Out[0] = green(Image) * 100; } //! expect u0 uint 50

//! case normalized_textures_in_locals_and_arrays
//! except cpu
Texture2D<unorm float4> Images[2] : register(t0);
//! t0 rgba32f size 1x1 float 0.25 0.5 0.75 1
//! t1 rgba32f size 1x1 float 1 0.75 0.5 0.25
struct Holder { Texture2D<float4> image; };
Texture2D<float4> pick(Texture2D<float4> images[2], uint i) { return images[i]; }
[numthreads(1, 1, 1)] void main(uint zero : SV_GroupID) {
  Holder holder = {Images[0]};
  if (zero == 0)
    holder.image = pick(Images, 1);
  Out[0] = holder.image[uint2(0, 0)].g * 100; //! expect u0 uint 75
}

//! case buffer_keeps_its_orientation_as_a_parameter
typedef row_major uint2x2 Rows;
StructuredBuffer<Rows> Grids : register(t0); //! t0 uint 1 2 3 4
uint corner(StructuredBuffer<uint2x2> grids) { return grids[0][0][1]; }
[numthreads(1, 1, 1)] void main() { Out[0] = corner(Grids); } //! expect u0 uint 2

//! case other_names_for_resources
StructuredBuffer<uint> Inputs[2] : register(t0);
//! t0 uint 3
//! t1 uint 4
uint second(StructuredBuffer<uint> buffers[]) { return buffers[1][0]; }
void put(inout RWStructuredBuffer<uint> buffer, uint value) { buffer[0] = value; }
[numthreads(1, 1, 1)] void main() { put(Out, second(Inputs)); } //! expect u0 uint 4

//! case assigning_into_an_unbounded_array
StructuredBuffer<uint> Inputs[] : register(t0);
void clobber(StructuredBuffer<uint> buffers[]) { buffers[0] = buffers[1]; } //! error cannot be assigned to
[numthreads(1, 1, 1)] void main() { clobber(Inputs); }

//! case wrong_register_class
StructuredBuffer<uint> In : register(u1); //! error is bound to a 't' register
cbuffer Settings : register(t1) { uint x; }; //! error is bound to a 'b' register
[numthreads(1, 1, 1)] void main() { Out[0] = In[x]; }

//! case overlapping_registers
//! only dxil
StructuredBuffer<uint> Many[4] : register(t1);
StructuredBuffer<uint> One : register(t4); //! error overlaps with resource 'Many'
[numthreads(1, 1, 1)] void main() { Out[0] = Many[1][0] + One[0]; }

//! case vulkan_collision
//! only spirv
//! flags -T cs_6_0 -Wall
[[vk::binding(9)]] StructuredBuffer<uint> First : register(t0);
[[vk::binding(9)]] StructuredBuffer<uint> Second : register(t1); //! warning both have binding 9
[numthreads(1, 1, 1)] void main() { Out[0] = First[0] + Second[0]; }
