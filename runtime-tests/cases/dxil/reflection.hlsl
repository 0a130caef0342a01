// What Direct3D's reflection and the runtime read from a container equals what DXC writes.
//! only dxil
RWStructuredBuffer<float> Out : register(u0);

//! case a struct with two layouts has one name
struct Light { float3 at; float2 cone; };
cbuffer Lights : register(b0) { Light sun; }   //! b0 float 1 2 3 _ 4 5
StructuredBuffer<Light> Lamps : register(t0);  //! t0 float 1 2 3 40 50
[numthreads(1, 1, 1)] void main() {
  Out[0] = sun.cone.y + Lamps[0].cone.y; //! expect u0 float 55
} //! contains dxil hostlayout.struct.Light //! lacks dxil struct.Light.

//! case a template's arguments, and a resource in a namespace
template <typename T> struct Box { T value; };
namespace scene { StructuredBuffer<Box<uint2> > Boxes : register(t0); } //! t0 uint 6 7
[numthreads(1, 1, 1)] void main() {
  Out[0] = scene::Boxes[0].value.y; //! expect u0 float 7
} //! contains dxil Box<vector<unsigned int, 2> > //! lacks dxil scene::

//! case loose globals are the first constant buffer
cbuffer Early : register(b1) { float early; } //! b1 float 2
float loose;                                  //! b0 float 3
[numthreads(1, 1, 1)] void main() {
  Out[0] = early * 10 + loose; //! expect u0 float 23
} //! contains dxil CB1            cb1
