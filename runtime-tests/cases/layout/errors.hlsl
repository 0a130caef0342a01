[numthreads(1, 1, 1)] void main() {}

//! case overlapping_packoffsets
cbuffer Data {
  float3 first : packoffset(c0);
  float second : packoffset(c0.z); //! error makes it overlap 'first'
};

//! case packoffset_across_a_register
cbuffer Data { float3 value : packoffset(c0.z); }; //! error cross the end of a register

//! case packoffset_outside_a_buffer
float value : packoffset(c1); //! error 'packoffset' places a member of a cbuffer or tbuffer, and this is not

//! case overlapping_registers_of_globals
float4x4 first : register(c0);
float second : register(c3); //! error makes it overlap 'first'

//! case misaligned_vulkan_offset
//! flags -layout=vk-dx
struct Record { float head; [[vk::offset(6)]] float value; }; //! error not a multiple of its alignment
StructuredBuffer<Record> Records;

//! case size_overflow
cbuffer Data { float4x4 huge[100000000]; }; //! error limit

//! case a member's offset that needs more than 32 bits
//! flags -layout=vk-dx
struct Far { [[vk::offset(4294967300)]] int value; }; //! error past the limit
RWStructuredBuffer<Far> Records;
