// Each word of the buffer holds its own byte offset.
//! b0 uint 0 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96 100 104 108
RWStructuredBuffer<uint> Out : register(u0);

//! case packoffset_then_the_rest
cbuffer Data : register(b0) { //! warning only some members have a packoffset
  uint loose;
  uint2 late : packoffset(c2.y);
  uint early : packoffset(c0.y);
};
[numthreads(1, 1, 1)] void main() { Out[0] = loose; Out[1] = late.y; Out[2] = early; } //! expect u0 uint 44 40 4

//! case base_class_empty_struct_and_bitfields
struct Base { uint first; };
struct Empty {};
struct Derived : Base { Empty nothing; uint low : 2; uint rest : 30; uint2 pair; };
cbuffer Data : register(b0) { uint before; Derived derived; uint after; };
[numthreads(1, 1, 1)] void main() {
  Out[0] = derived.first; Out[1] = derived.rest; Out[2] = derived.pair.y; Out[3] = after;
} //! expect u0 uint 16 8 40 44

//! case statics_and_nested_buffers_take_no_room
namespace Space {
cbuffer Outer : register(b1) { //! b1 uint 100 104
  uint first;
  static uint hidden = 7;
  cbuffer Inner : register(b0) { uint2 nested; };
  uint second;
};
}
[numthreads(1, 1, 1)] void main() {
  Out[0] = Space::second; Out[1] = Space::hidden; Out[2] = Space::nested.y; //! expect u0 uint 104 7 4
}

//! case min_precision_has_rows_of_its_own
cbuffer Data : register(b0) { uint wide; min16uint narrow; min16uint second; uint again; };
[numthreads(1, 1, 1)] void main() { Out[0] = narrow; Out[1] = second; Out[2] = again; } //! expect u0 uint 16 20 32

//! case one_struct_in_two_layouts
struct Record { uint head; uint list[2]; uint2x2 grid; };
ConstantBuffer<Record> Source : register(b0);
RWStructuredBuffer<Record> Packed : register(u1); //! u1 uint 0*14
[numthreads(1, 1, 1)] void main() {
  Packed[1] = Source;       //! expect u1 uint 0*7 0 16 32 48 52 64 68
  Out[0] = sizeof(Record);  //! expect u0 uint 28
}

//! case Direct3D's layout has no vk::offset
//! flags -layout=dx
struct Record { uint head; [[vk::offset(24)]] uint2 moved; uint follows; }; //! warning is ignored
ConstantBuffer<Record> Source : register(b0);
[numthreads(1, 1, 1)] void main() { Out[0] = Source.moved.x; Out[1] = Source.follows; } //! expect u0 uint 4 12

//! case vulkan_offset
//! flags -layout=vk-dx
struct Record { uint head; [[vk::offset(24)]] uint2 moved; uint follows; };
ConstantBuffer<Record> Source : register(b0);
[numthreads(1, 1, 1)] void main() { Out[0] = Source.moved.x; Out[1] = Source.follows; } //! expect u0 uint 24 32
