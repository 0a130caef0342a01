// What engines' headers rely on, although no rule of the language promises it.
RWStructuredBuffer<int> Out : register(u0);

//! case parts and results of a promoted type choose its overloads
//! flags -T cs_6_2 -enable-16bit-types -Wno-conversion
int pair(min16int2 v) { return 1; }
int pair(min16uint2 v) { return 2; }
int wide(int v) { return 3; }
int wide(uint v) { return 4; }
int both(uint a, uint b) { return 5; }
int both(min16uint a, min16uint b) { return 6; }
[numthreads(1, 1, 1)] void main() {
  min16uint4 u = 3;
  vector<min16int, 4> s = 3;
  Out[0] = pair(u.xy);          //! expect u0 int 2
  Out[1] = pair(s.xy - s.zw);   //! expect u0 int 1
  Out[2] = wide(s.x);           //! expect u0 int 3
  Out[3] = wide(-s[1]);         //! expect u0 int 3
  Out[4] = wide(s.x - 1);       //! expect u0 int 3
  Out[5] = wide(2 * s.x);       //! expect u0 int 3
  Out[6] = both(u.x, u.x % 10); //! expect u0 int 6
}

//! case a default argument need not suit every instance
struct Identity {
  static Identity create() { return (Identity)0; }
  int apply(int x) { return x; }
};
struct Scale {
  int factor;
  int apply(int x) { return x * factor; }
};
template <typename Map> int fetch(int x, Map map = Identity::create()) { return map.apply(x); }
[numthreads(1, 1, 1)] void main() {
  Scale triple = {3};
  Out[0] = fetch(5, triple);   //! expect u0 int 15
  Out[1] = fetch<Identity>(5); //! expect u0 int 5
}

//! case code that the warnings leave alone
//! flags -T cs_6_2 -enable-16bit-types -WX
bool hit(float distance, out float3 position) {
  if (distance < 0)
    return false;
  position = distance;
  return true;
}
void tile(out uint2 id) { id = uint2(0x10001, 2); }
#ifndef __spirv__
cbuffer Settings : register(b0) { float Gamma = 1; }
#endif
[numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) {
  float3 position;
  hit(index + 1.5, position);
  half2 narrow = half2(position.x, index), listed = {position.x, position.y};
  uint16_t2 id;
  tile(id);
  Out[0] = narrow.x + listed.y + id.x; //! expect u0 int 4
}

//! case characters in a template that is not used
template <typename T> uint code(T letter) {
  if (letter == "A"[0])
    return 65;
  return 0;
}
[numthreads(1, 1, 1)] void main() { Out[0] = 1; } //! expect u0 int 1

//! case decltype needs no body
//! flags -T cs_6_0 -HV 202x
template <typename T> T declval() {}
[numthreads(1, 1, 1)] void main() { Out[0] = (__decltype(declval<int>()))2.5; } //! expect u0 int 2

//! case scoped enumerators are integers in their own enum
enum class Bits : uint { First = 1, Third = First << 2, Both = First | Third };
[numthreads(1, 1, 1)] void main() { Out[0] = (int)Bits::Both; } //! expect u0 int 5

//! case a helper may trace a payload that has no qualifiers
//! flags -T lib_6_7
//! only dxil spirv
//! raygen shade //! miss lit //! scene t0 triangles 0 0 9  1 0 9  0 1 9
struct Shadow { bool isHit; };
RaytracingAccelerationStructure Scene : register(t0);
bool isShadowed(RayDesc ray) {
  Shadow shadow = {true};
  TraceRay(Scene, 0, 0xff, 0, 0, 0, ray, shadow);
  return shadow.isHit;
}
[shader("raygeneration")] void shade() { Out[0] = isShadowed((RayDesc)1); } //! expect u0 int 0
struct [raypayload] Lit { bool isHit : read(caller) : write(miss); };
[shader("miss")] void lit(inout Lit payload) { payload.isHit = false; }

//! case a later namespace does not hide the one that a template named
namespace traits { static const int size = 1; }
namespace gpu {
template <typename T> int measure(T x) { return traits::size; }
namespace traits { static const int size = 2; }
}
[numthreads(1, 1, 1)] void main() { Out[0] = gpu::measure(0u); } //! expect u0 int 1

//! case a trait may be specialised for references too
//! flags -T cs_6_0 -HV 202x
template <typename T> struct Reference {
  static T storage[1];
  using type = __decltype(storage[0]);
};
template <typename T> struct Alignment;
template <> struct Alignment<int> { static const int value = 4; };
template <> struct Alignment<Reference<int>::type> { static const int value = 8; };
[numthreads(1, 1, 1)] void main() { Out[0] = Alignment<int>::value; } //! expect u0 int 4

//! case a struct defined outside its namespace sees the names in it
namespace math {
struct Base { static const int one = 1; };
static const int ten = 10;
struct Plain;
template <typename T> struct Trait;
}
struct math::Plain : Base { static const int value = one + ten; };
template <> struct math::Trait<int> : Base { static const int value = one + 2 * ten; };
template <typename T> struct math::Trait<vector<T, 2> > : Base { static const int value = one + 3 * ten; };
[numthreads(1, 1, 1)] void main() {
  Out[0] = math::Plain::value;       //! expect u0 int 11
  Out[1] = math::Trait<int>::value;  //! expect u0 int 21
  Out[2] = math::Trait<int2>::value; //! expect u0 int 31
}
