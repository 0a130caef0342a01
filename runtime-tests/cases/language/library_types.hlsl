// The types that template libraries test, and the arguments that they pass.
RWStructuredBuffer<int> Out : register(u0);
template <typename A, typename B> struct Same { static const int value = 0; };
template <typename A> struct Same<A, A> { static const int value = 1; };
#define HAS_TYPE(expression, type) _Static_assert(Same<__decltype(expression), type>::value, #expression)

//! case from HLSL 202x a choice between scalars is C++'s
//! flags -HV 202x -T cs_6_2 -enable-16bit-types
//! u0 int 1 -5 6 0 0 0
struct Packed { uint narrow : 7; uint whole : 32; };
[numthreads(1, 1, 1)] void main() {
  bool yes = Out[0];
  int negative = Out[1];
  uint positive = Out[2];
  Packed bits = {positive, positive};
  HAS_TYPE(yes ? int64_t(1) : positive, int64_t);
  HAS_TYPE(yes ? int16_t(1) : uint16_t(1), int);
  HAS_TYPE(yes ? negative : bits.whole, uint);
  HAS_TYPE(yes ? int64_t2(1, 1) : positive, uint64_t2);
  Out[3] = (yes ? int64_t(negative) : positive) < 0;
  Out[4] = (yes ? negative : bits.narrow) / 2;
  Out[5] = bool3(!yes, yes, yes) ? 10 : 20;
}
//! expect u0 int 1 -5 6 1 -2 20

//! case before that, one unsigned arm makes the result unsigned
//! u0 int 1 -5 6
[numthreads(1, 1, 1)] void main() { Out[0] = (Out[0] ? int64_t(Out[1]) : uint(Out[2])) < 0; }
//! expect u0 int 0 -5 6

//! case a method may be given a const as its output
//! u0 int 4 0 0 0
struct State { int seed; };
struct Generator { int next(inout State state) { return ++state.seed; } };
static const State Fixed = {30};
int twice(const State state) {
  Generator generator;
  int first = generator.next(state);
  return first * 10 + generator.next(state);
}
[numthreads(1, 1, 1)] void main() {
  Generator generator;
  const State start = {Out[0]};
  Out[1] = twice(start);
  Out[2] = generator.next(Fixed);
  Out[3] = generator.next(Fixed) + Fixed.seed;
}
//! expect u0 int 4 56 31 61

//! case that holds for parts, conversions and temporaries too
//! u0 int 4 0 0 0
struct Scaler {
  float triple(inout float x) { return x *= 3; }
  int which(int x) { return 1; }
  int which(inout int x) { return 2; }
};
[numthreads(1, 1, 1)] void main() {
  Scaler scaler;
  const int2 pair = Out[0];
  scaler.triple(pair.y);
  Out[1] = pair.x + pair.y;
  Out[2] = scaler.triple(Out[0] + 1);
  Out[3] = scaler.which(pair.x);
}
//! expect u0 int 4 16 15 1

//! case a specialisation for volatile would match every type
template <typename T> struct Plain { using type = T; };
template <typename T> struct Plain<volatile T> { using type = T; }; //! error no part of a type
[numthreads(1, 1, 1)] void main() {}

//! case a function may not
void bump(inout int n) { ++n; }
[numthreads(1, 1, 1)] void main() {
  const int n = Out[0];
  bump(n); //! error no overload of 'bump'
}

//! case an array of numbers needs a size to be passed
float first(float values[]) { return values[0]; }
[numthreads(1, 1, 1)] void main() {
  float three[3] = {1, 2, 3};
  Out[0] = first(three); //! error needs a size
}

//! case decltype keeps what was declared, and gives a reference for any other lvalue
template <typename T> struct Traits { static const int value = 0; };
template <typename T> struct Traits<const T> { static const int value = 1; };
template <typename T, int N> struct Traits<vector<T, N> > { static const int value = 2; };
template <typename T> T any_value();
struct Limits { static const uint lanes = 32; float3 extent; };
float gain;
[numthreads(1, 1, 1)] void main() {
  const Limits limits = (Limits)0;
  float3 rows[2];
  Out[0] = Traits<__decltype(Limits::lanes)>::value;                //! expect u0 int 1
  Out[1] = Traits<__decltype(any_value<Limits>().lanes)>::value;    //! expect u0 int 0
  Out[2] = Traits<__decltype(limits.extent)>::value;                //! expect u0 int 2
  Out[3] = Traits<__decltype((limits.extent))>::value;              //! expect u0 int 0
  Out[4] = Traits<__decltype(gain)>::value;                         //! expect u0 int 1
  Out[5] = Traits<__decltype(gain < 1)>::value;                     //! expect u0 int 1
  Out[6] = Traits<__decltype(any_value<const int>())>::value;       //! expect u0 int 0
  Out[7] = Same<__decltype(rows[0]), float3>::value;                //! expect u0 int 0
  Out[8] = Same<__decltype(rows[0]), __decltype(++rows[1])>::value; //! expect u0 int 1
  Out[9] = Same<__decltype(rows[0] + 1), float3>::value;            //! expect u0 int 1
}

//! case an enum takes the type of the other operand, and keeps its own under a unary operator
//! u0 int 3 0 0
enum Channels : uint { Red = 1, Green = 2 };
[numthreads(1, 1, 1)] void main() {
  Channels set = (Channels)Out[0];
  Out[1] = set - 4 < 0;
  set = set & ~Green;
  Out[2] = set;
}
//! expect u0 int 3 1 1

//! case overloads see the types that DXC composes
int pick(half2 v) { return 1; }
int pick(float2 v) { return 2; }
[numthreads(1, 1, 1)] void main() {
  half2 h = Out[0];
  float1 one = Out[0];
  h.yx = half2(5, 6);
  HAS_TYPE(h.x > 0 ? one : one, float);
  Out[0] = pick(h * 2) * 1000 + pick(h.yx) * 100 + pick(abs(h)) * 10 + pick(h.x > 0 ? h : h);
  Out[1] = h.x;
}
//! u0 int 0 0
//! expect u0 int 1222 6

//! case a promoted type is a template argument of its own
//! flags -T cs_6_2 -enable-16bit-types
template <typename T> struct Tag { static const int value = 0; };
template <> struct Tag<half> { static const int value = 1; };
template <> struct Tag<min16float> { static const int value = 2; };
template <typename T, int N> int tagOf(vector<T, N> v) { return Tag<T>::value; }
[numthreads(1, 1, 1)] void main() { Out[0] = tagOf((half2)0) * 10 + tagOf((min16float2)0); } //! expect u0 int 12
