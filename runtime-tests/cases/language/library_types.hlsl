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
