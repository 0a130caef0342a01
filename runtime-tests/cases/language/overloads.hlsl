// The overload that is called is the one that DXC calls.
RWStructuredBuffer<int> Out : register(u0);

//! case scalar_kinds
int f(int x) { return 1; }
int f(uint x) { return 2; }
int f(float x) { return 3; }
int g(double x) { return 1; }
int g(int x) { return 2; }
int h(float x) { return 1; }
int h(half x) { return 2; }
int h(min16float x) { return 3; }
[numthreads(1, 1, 1)] void main() {
  half small = 1;
  min16float least = 1;
  Out[0] = f(1u);          //! expect u0 int 2
  Out[1] = f(1.5);         //! expect u0 int 3
  Out[2] = f(small);       //! expect u0 int 3
  Out[3] = g(1.0f);        //! expect u0 int 1
  Out[4] = g(1u);          //! expect u0 int 2
  Out[5] = h(small * 2.0); //! expect u0 int 2
  Out[6] = h(small * least); //! expect u0 int 1
  Out[7] = h(least);       //! expect u0 int 3
}

//! case a_splat_beats_a_cast_and_a_cast_beats_truncation
int f(float3 x) { return 1; }
int f(int x) { return 2; }
int g(float2 x) { return 1; }
int g(int3 x) { return 2; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = f(1.0f);             //! expect u0 int 1
  Out[1] = g(float3(1, 2, 3));  //! expect u0 int 2
}

//! case default_arguments_come_from_the_prototype
int f(int a, int b = 20, int2 c = int2(3, 4));
int f(int a, int b, int2 c) { return a + b + c.y; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = f(100);     //! expect u0 int 124
  Out[1] = f(100, 0);  //! expect u0 int 104
}

//! case users_overload_intrinsics
struct Interval { int low, high; };
int abs(Interval i) { return i.high - i.low; }
int min(int a, int b, int c) { return min(a, min(b, c)); }
int max(int a, int b) { return -1; }
[numthreads(1, 1, 1)] void main() {
  Interval i = {2, 9};
  Out[0] = abs(i) + abs(-3); //! expect u0 int 10
  Out[1] = min(5, 4, 6);     //! expect u0 int 4
  Out[2] = max(i.low, 1);    //! expect u0 int 2
}

//! case namespaces
int f(int x) { return 1; }
namespace outer {
int f(int x) { return 2; }
namespace inner {
struct Tag { int value; };
int found(Tag tag) { return tag.value; }
int g() { return f(0) * 10 + ::f(0); }
static const int limit = 6;
}
int later();
}
int outer::later() { return inner::limit; }
namespace other { int h(float x) { return 1; } }
namespace more { int h(uint x) { return 2; } }
using namespace other;
using more::h;
[numthreads(1, 1, 1)] void main() {
  outer::inner::Tag tag = {5};
  Out[0] = outer::inner::g();     //! expect u0 int 21
  Out[1] = found(tag);            //! expect u0 int 5
  Out[2] = outer::later();        //! expect u0 int 6
  Out[3] = h(1.0f) * 10 + h(1u);  //! expect u0 int 12
  using namespace outer::inner;
  Out[4] = limit;                 //! expect u0 int 6
}

//! case used names join the namespace that encloses both
namespace used {
static int x = 2;
static const int N = 2;
int g(int) { return 2; }
}
int g(float) { return 1; }
namespace outer {
static int x = 1;
namespace inner {
using namespace used;
int hidden() { return x; }
int joined() { return g(1.0f) * 10 + g(1); }
}
}
namespace own {
int g(bool) { return 3; }
using namespace used;
int call() { return g(1); }
}
struct Holder {
  int x;
  int get() { using namespace used; return x; }
};
template <int N> int parameter() { using namespace used; return N; }
[numthreads(1, 1, 1)] void main() {
  Holder holder = {4};
  Out[0] = outer::inner::hidden(); //! expect u0 int 1
  Out[1] = outer::inner::joined(); //! expect u0 int 12
  Out[2] = own::call();            //! expect u0 int 3
  Out[3] = own::g(1);              //! expect u0 int 3
  Out[4] = holder.get();           //! expect u0 int 4
  Out[5] = parameter<5>();         //! expect u0 int 5
  Out[6] = outer::inner::x;        //! expect u0 int 2
}

//! case a using declaration of a function with the name of an intrinsic
struct Wrapped { int value; };
Wrapped abs(Wrapped x) { return x; }
namespace math { using ::abs; }
[numthreads(1, 1, 1)] void main() {
  Wrapped wrapped = {-3};
  Out[0] = math::abs(wrapped).value; //! expect u0 int -3
}

//! case the very array is preferred to one with the same scalars
int f(int a[4]) { return 1; }
int f(int2 a[2]) { return 2; }
[numthreads(1, 1, 1)] void main() {
  int scalars[4] = {1, 2, 3, 4};
  int2 pairs[2] = {1, 2, 3, 4};
  Out[0] = f(scalars) * 10 + f(pairs); //! expect u0 int 12
}

//! case minimum precision overloads apart from the type that it is promoted to
//! flags -T cs_6_2 -enable-16bit-types -Wno-conversion
int f(half x) { return 1; }
int f(min16float x) { return 2; }
int f(half x[2]) { return 3; }
int f(min16float x[2]) { return 4; }
[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
  half h = 1, halves[2] = {1, 2};
  min16float m = 1, mins[2] = {1, 2};
  Out[0] = f((min16float)h) * 10 + f((half)m);            //! expect u0 int 21
  Out[1] = f(min16float2(1, 2).x) * 10 + f(half2(m.xx).x); //! expect u0 int 21
  Out[2] = f(zero ? m : 1) * 10 + f(zero ? m : h);        //! expect u0 int 21
  Out[3] = f(max(m, 1)) * 10 + f(max(m, h));              //! expect u0 int 21
  Out[4] = f(m += h) * 10 + f(h += m);                    //! expect u0 int 21
  Out[5] = f(m++);                                        //! expect u0 int 2
  Out[6] = f(mins) * 10 + f(halves);                      //! expect u0 int 43
}
