// Mistakes, each reported once and on its own line.
[numthreads(1, 1, 1)] void main() {}

//! case the_parser_recovers
void f() {
  int a = ;           //! error expected expression
  int b = 1           //! error expected ';'
  if (b > ) { b = 2; } else { b = 3; } //! error expected expression
  for (int i = 0; i < ; ++i) { b = 4; } //! error expected expression
  goto end;           //! error 'goto' is a reserved keyword
  int *p;             //! error pointers are unsupported
  c = a + b;          //! error use of undeclared identifier 'c'
}
struct S { int x y; int z; }; //! error expected ';'
Unknown g(int x) { return x; } //! error unknown type name 'Unknown'
int h(S s) { return g(s.z) + s.w; } //! error no member named 'w' in 'S'

//! case literals
static int a = 98765432109876543210; //! error too large
static int b = 089;                  //! error invalid digit
static int c = 12abc;                //! error invalid integer literal
static float d = 1.0e;               //! error invalid floating-point literal

//! case conversions
struct A { float x; };
struct B { float x; };
enum class E { One };
void f(A a, float2 v, float3x3 m) {
  float3 wide = v;        //! error cannot convert from 'float2' to 'float3'
  B b = a;                //! error cannot implicitly convert from 'A' to 'B'
  int i = E::One;         //! error cannot implicitly convert
  float4 list = {1, v};   //! error too few elements
  float2 made = float2(v, 1); //! error too many elements
  float4 flat = (float4)a; //! error cannot convert
  v = v * m;              //! error cannot convert from 'float3x3'
  if (v) {}               //! error must evaluate to a scalar
}

//! case operators
float uniformValue;
void f(float2 v, bool b, const int k, double d, int list[2]) {
  v.xx = 1;          //! error repeated components
  v.z = 1;           //! error out of bounds
  v.xg = 1;          //! error invalid format
  k = 1;             //! error const-qualified
  uniformValue = 1;  //! error not static
  b++;               //! error cannot increment
  d %= 2;            //! error modulo cannot be used with doubles
  b = v.x & 1;       //! error int or unsigned int type required
  v = v > 0 ? v : 0; //! error use 'select'
  b = any(v && v);   //! error use 'and'
  list[2] = 0;       //! error array index 2 is out of bounds
  (v + v).x = 0;     //! error not assignable
}

//! case calls
void two(int x) {}
void two(uint x) {}
void set(out float x) { x = 0; }
void f(float2 v) {
  two(1.0f);  //! error call to 'two' is ambiguous
  two();      //! error no matching function
  set(1.0f);  //! error no matching function
  set(v);     //! error cannot truncate lvalue
  v(1);       //! error is not a function
}

//! case declarations
int twice; float twice;             //! error redefinition of 'twice'
void body() {}
void body() {}                      //! error redefinition of 'body'
int differs();
float differs();                    //! error differ only in their return type
struct Self { Self inner; };        //! error incomplete type
struct Open { int items[]; };       //! error must be explicit
struct Wide { uint bits : 33; };    //! error from 1 to 32
struct Names { typedef int Id; };   //! error nested typedefs are not supported
static float sized[twice];          //! error variable length arrays
row_major float4 notMatrix;         //! error only be used with a matrix
static uniform float both;          //! error cannot be used together
void local() { groupshared int x; } //! error not a valid modifier for a local variable
void gap(int a = 1, int b) {}       //! error missing default argument
void stream(PointStream<Open> s) {} //! error must be an inout parameter
_Static_assert(sizeof(int) == 2, "narrow"); //! error static assertion failed: narrow

//! case statements
int f(int x) {
  break;                          //! error not in loop or switch
  switch (x) { case 1: case 1: break; } //! error duplicate case value 1
  switch (x) { case x: break; }   //! error must be an integer constant
  [loop] [unroll] while (x) {}    //! error cannot be used together
  return;                         //! error should return a value
}
int g(int x) { if (x) return 1; } //! error may reach end of non-void function
int forever(int x) { while (true) { if (x) return 1; } }
static Missing broken;            //! error unknown type name
int h() { switch (broken) { case 0: return 1; } }

//! case templates
template <typename T> struct Box { T value; };
template <typename T> int size(T x) { return x.size; } //! error invalid format
template <typename... T> void pack(); //! error variadic templates
static Box bare;                      //! error requires template arguments
static Box<1> value;                  //! error must be a type
static Box<int, int> extra;           //! error too many template arguments
static int used = size(1.0f);
template <typename T> T unused(T x) { return x + missing; } //! error undeclared identifier 'missing'
template <typename T> struct Unused { T fine; Absent wrong; }; //! error unknown type name 'Absent'
template <typename T> void forced(T x) { x.w = 0; }         //! error out of bounds
template void forced(float2 x);

//! case versions
//! flags -T cs_6_0 -HV 2018
template <typename T> void f(T x) {}  //! error before HLSL 2021
struct S { uint bits : 3; };          //! error before HLSL 2021
static uint16_t narrow;               //! error -enable-16bit-types

//! case a redeclaration with an unknown result
void twice(float x);
Absent twice(float x); //! error unknown type name 'Absent'
void caller() { twice(1); }

//! case names that mean two things, or are out of reach
namespace a { static int x; int loose() { return 1; } }
namespace b { static int x; }
using namespace a;
using namespace b;
struct Plain { int value; };
int f(Plain plain) {
  int local = x;             //! error reference to 'x' is ambiguous
  int later(int n = local);  //! error local variable 'local' of an enclosing function
  return plain.a::loose();   //! error no member named 'loose'
}

//! case types and namespaces that mean two things
namespace a { struct T { int x; }; template <int N> struct Box {}; namespace n { static int y; } int g(); }
namespace b { struct T { int x; }; template <int N> struct Box {}; namespace n { static int y; } static int g; }
using namespace a;
using namespace b;
int f() {
  T t;         //! error reference to 'T' is ambiguous
  Box<1> box;  //! error reference to 'Box' is ambiguous
  g();         //! error reference to 'g' is ambiguous
  return n::y; //! error reference to 'n' is ambiguous
}

//! case the samplers of Direct3D 9
sampler2D old; //! error unknown type name 'sampler2D'
