// Function, struct, alias and variable templates.
RWStructuredBuffer<int> Out : register(u0);

template <bool Condition, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };

//! case deduction
template <typename T> T twice(T x) { return x + x; }
template <typename T, int N> int lanes(vector<T, N> v) { return N; }
template <typename T, int R, int C> int lanes(matrix<T, R, C> m) { return R * 10 + C; }
template <typename T, uint N> T last(T items[N]) { return items[N - 1]; }
template <typename T> void put(RWStructuredBuffer<T> buffer, uint at, T value) { buffer[at] = value; }
template <typename To, typename From> To as(From from) { return (To)from; }
[numthreads(1, 1, 1)] void main() {
  int items[3] = {4, 5, 6};
  Out[0] = twice(1.25f) * 2;          //! expect u0 int 5
  Out[1] = twice<int>(1.25f) * 2;     //! expect u0 int 4
  Out[2] = lanes(float3(1, 2, 3));    //! expect u0 int 3
  Out[3] = lanes((int2x4)0);          //! expect u0 int 24
  Out[4] = last(items);               //! expect u0 int 6
  put(Out, 5, as<int2>(7.5f).y);      //! expect u0 int 7
}

//! case specialisation
template <typename T> struct Kind { static const int value = 0; };
template <typename T, int N> struct Kind<vector<T, N> > { static const int value = N; };
template <int N> struct Kind<vector<bool, N> > { static const int value = -N; };
template <> struct Kind<float> { static const int value = 100; };
template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
template <typename T> int tag(T x) { return 1; }
template <> int tag(uint x) { return 2; }
template <int N> int sum() { return N + sum<N - 1>(); }
template <> int sum<0>() { return 0; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = Kind<int>::value;      //! expect u0 int 0
  Out[1] = Kind<int3>::value;     //! expect u0 int 3
  Out[2] = Kind<bool2>::value;    //! expect u0 int -2
  Out[3] = Kind<float>::value;    //! expect u0 int 100
  Out[4] = Factorial<5>::value;   //! expect u0 int 120
  Out[5] = tag(1.0f) * 10 + tag(1u); //! expect u0 int 12
  Out[6] = sum<4>();              //! expect u0 int 10
}

//! case failed_substitution_drops_an_overload
template <typename T> typename EnableIf<sizeof(T) == 4, int>::type width(T x) { return 32; }
template <typename T> typename EnableIf<sizeof(T) == 8, int>::type width(T x) { return 64; }
template <typename T, typename = void> struct HasType { static const bool value = false; };
template <typename T> struct HasType<T, typename T::type> { static const bool value = true; };
[numthreads(1, 1, 1)] void main() {
  Out[0] = width(1.0f);                         //! expect u0 int 32
  Out[1] = width(int2(1, 2));                   //! expect u0 int 64
  Out[2] = HasType<EnableIf<true> >::value;     //! expect u0 int 1
  Out[3] = HasType<EnableIf<false> >::value;    //! expect u0 int 0
}

//! case members
template <typename T, uint N = 2> struct Stack {
  T items[N];
  uint size;
  void push(T item);
  template <typename U> U topAs();
  T neverCalled() { return items[0].noSuchMember; }
  Stack copy() { Stack other = this; return other; }
};
template <typename T, uint N> void Stack<T, N>::push(T item) { items[size++] = item; }
template <typename T, uint N> template <typename U> U Stack<T, N>::topAs() { return (U)items[size - 1]; }
template <typename T> using Deep = Stack<Stack<T>, 3>;
template <typename T> static const uint Bits = sizeof(T) * 8;
template <typename T> struct Named : Stack<T> { int name; };
[numthreads(1, 1, 1)] void main() {
  Named<float> stack = (Named<float>)0;
  stack.push(1.5f);
  stack.push(2.5f);
  Out[0] = stack.copy().topAs<int>(); //! expect u0 int 2
  Out[1] = sizeof(Deep<int>);         //! expect u0 int 40
  Out[2] = Bits<double>;              //! expect u0 int 64
}

//! case a_template_sees_what_was_declared_before_it
int pick(float x) { return 1; }
template <typename T> int call(T x) { return pick(x); }
int pick(int x) { return 2; }
struct Late { int value; };
int pick(Late late) { return late.value; }
[numthreads(1, 1, 1)] void main() {
  int i = 0;
  Late late = {3};
  Out[0] = call(i);     //! expect u0 int 1
  Out[1] = call(late);  //! expect u0 int 3
}

//! case templates_as_arguments
template <typename T> struct One { T items[1]; };
template <typename T> struct Three { T items[3]; };
template <template <typename> class Holder, typename T = int> struct Sized {
  Holder<T> held;
  static const int value = sizeof(Holder<T>);
};
template struct Sized<Three, double>;
[numthreads(1, 1, 1)] void main() {
  Out[0] = Sized<One>::value;           //! expect u0 int 4
  Out[1] = Sized<Three, double>::value; //! expect u0 int 24
}

//! case unused_templates_may_depend_on_anything
template <typename T, int N> struct Unused {
  T items[N];
  enum { Count = N + 1 };
  static const int size = sizeof(T) / Count;
  template <int I> T get() { return items[I]; }
  Unused twice(int a = 1, int b = N) { Unused other = {items}; return this.template get<0>(); }
};
template <typename T> T unused(T x) {
  typename T::Inner inner = (typename T::Inner)x.template part<1, 2>();
  struct Local { T t; int i; } local = {x, 1};
  Unused<int, 2> known;
  known.get<1>();
  switch (x) { case T::First: return declaredNowhere(x); }
}
[numthreads(1, 1, 1)] void main() { Out[0] = 1; } //! expect u0 int 1

//! case static_members_are_initialised_before_their_use
int compute(int x) { return x * 3; }
static int seed = compute(1);
template <int N> struct Scaled { static const int value; };
template <int N> const int Scaled<N>::value = compute(N) + seed;
static int direct = Scaled<2>::value;
[numthreads(1, 1, 1)] void main() {
  Out[0] = direct;   //! expect u0 int 9
}

//! case a constructor call after typename is no cast
struct Whole { using type = int; };
template <typename T> int next() { return (typename T::type(2.5f) + 1); }
[numthreads(1, 1, 1)] void main() { Out[0] = next<Whole>(); } //! expect u0 int 3

//! case a constructor of a decltype
[numthreads(1, 1, 1)] void main() {
  int2 v = 0;
  Out[0] = (__decltype(v.x)(1.5f) + 1);  //! expect u0 int 2
  Out[1] = sizeof(__decltype(v)(1, 2));  //! expect u0 int 8
  Out[2] = (__decltype(v.x))2.5f * 2;    //! expect u0 int 4
}

//! case a default argument of a template calls another template
template <typename T> T doubled(T x) { return x + x; }
template <typename T> T plus(T x, T y = doubled(T(4))) { return x + y; }
template <typename T> T times(T x, T y = plus(T(1))) { return x * y; }
[numthreads(1, 1, 1)] void main(int id : SV_DispatchThreadID) {
  Out[0] = plus(id + 1);
  Out[1] = times(id + 2.0f);
  Out[2] = plus(uint(id), 5u); //! expect u0 int 9 18 5
}
