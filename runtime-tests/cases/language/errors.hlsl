// Mistakes, each reported once and on its own line.
[numthreads(1, 1, 1)] void main() {}

//! case the_parser_recovers
void f() {
  int a = ;           //! error expected a value here
  int b = 1           //! error expected ';'
  if (b > ) { b = 2; } else { b = 3; } //! error expected a value here
  for (int i = 0; i < ; ++i) { b = 4; } //! error expected a value here
  goto end;           //! error 'goto' is a word that HLSL keeps reserved and gives no meaning
  int *p;             //! error HLSL has no pointers
  c = a + b;          //! error undeclared identifier 'c'
}
struct S { int x y; int z; }; //! error expected ';'
Unknown g(int x) { return x; } //! error undeclared type 'Unknown'
int h(S s) { return g(s.z) + s.w; } //! error 'S' has no member 'w'

//! case literals
static int a = 98765432109876543210; //! error '98765432109876543210' does not fit in 64 bits
static int b = 089;                  //! error '089' has a digit that base 8 lacks
static int c = 12abc;                //! error '12abc' is not a number
static float d = 1.0e;               //! error '1.0e' is not a number

//! case conversions
struct A { float x; };
struct B { float x; };
enum class E { One };
void f(A a, float2 v, float3x3 m) {
  float3 wide = v;        //! error 'float2' does not convert to 'float3'
  B b = a;                //! error 'A' does not convert to 'B' without a cast
  int i = E::One;         //! error 'E' does not convert to 'int' without a cast
  float4 list = {1, v};   //! error 'float4' is made of 4 values, and is given 3
  float2 made = float2(v, 1); //! error 'float2' is made of 2 values, and is given 3
  float4 flat = (float4)a; //! error 'A' does not convert to 'float4', even by a cast
  v = v * m;              //! error 'float3x3' does not convert to 'float2'
  if (v) {}               //! error 'if' tests one scalar, and is given 'float2'
}

//! case operators
float uniformValue;
void f(float2 v, bool b, const int k, double d, int list[2]) {
  v.xx = 1;          //! error a swizzle that repeats a component cannot be written to
  v.z = 1;           //! error the swizzle 'z' picks a component that 'float2' lacks
  v.xg = 1;          //! error 'xg' is no swizzle of 'float2'
  k = 1;             //! error 'k' is const, so it cannot be written to
  uniformValue = 1;  //! error 'uniformValue' is a constant that the application sets
  b++;               //! error '++' has no meaning for 'bool'
  d %= 2;            //! error 'double' has no '%'
  b = v.x & 1;       //! error this operator works on the bits of integers, and is given 'float'
  v = v > 0 ? v : 0; //! error '?:' tests only a scalar from HLSL 2021 on
  b = any(v && v);   //! error '&&' takes only scalars from HLSL 2021 on
  list[2] = 0;       //! error out of bounds: 'int[2]' has no element 2
  (v + v).x = 0;     //! error this value is temporary and cannot be written to
}

//! case calls
void two(int x) {}
void two(uint x) {}
void set(out float x) { x = 0; }
void f(float2 v) {
  two(1.0f);  //! error ambiguous: several overloads of 'two' fit (float) equally well
  two();      //! error no overload of 'two' takes ()
  set(1.0f);  //! error no overload of 'set' takes (float)
  set(v);     //! error 'float2' has more components than the 'float' that is written to it
  v(1);       //! error a value of type 'float2' cannot be called
}

//! case declarations
int twice; float twice;             //! error 'twice' is already defined
void body() {}
void body() {}                      //! error 'body' is already defined
int differs();
float differs();                    //! error 'differs' already returns 'int' for these parameters
struct Self { Self inner; };        //! error field needs a size, and 'Self' is still incomplete
struct Open { int items[]; };       //! error the array 'items' is a field, so it needs a size between its brackets
struct Wide { uint bits : 33; };    //! error from 1 to 32
struct Names { typedef int Id; };   //! error a struct cannot hold a 'typedef'
static float sized[twice];          //! error an array's size must be a constant
row_major float4 notMatrix;         //! error 'row_major' orders a matrix, and 'float4' is none
static uniform float both;          //! error 'static' contradicts 'uniform'
void local() { groupshared int x; } //! error a local variable cannot be 'groupshared'
void gap(int a = 1, int b) {}       //! error 'b' follows a parameter that has a default, so it needs one too
void stream(PointStream<Open> s) {} //! error a stream changes as it is appended to
_Static_assert(sizeof(int) == 2, "narrow"); //! error this static assertion does not hold: narrow

//! case statements
int f(int x) {
  break;                          //! error there is no loop or switch here for 'break' to leave
  switch (x) { case 1: case 1: break; } //! error this switch has a case for 1 already
  switch (x) { case x: break; }   //! error must be an integer constant
  [loop] [unroll] while (x) {}    //! error 'unroll' contradicts 'loop' and 'fastopt'
  return;                         //! error this 'return' needs the 'int' that 'f' gives
}
int g(int x) { if (x) return 1; } //! error 'g' can get here without returning its 'int'
int forever(int x) { while (true) { if (x) return 1; } }
static Missing broken;            //! error undeclared type 'Missing'
int h() { switch (broken) { case 0: return 1; } }

//! case templates
template <typename T> struct Box { T value; };
template <typename T> int size(T x) { return x.size; } //! error 'size' is no swizzle of 'float'
template <typename... T> void pack(); //! error a template cannot take a pack ('...')
static Box bare;                      //! error 'Box' is a template
static Box<1> value;                  //! error must be a type
static Box<int, int> extra;           //! error 'Box' has 1 template parameter, and is given 2
static int used = size(1.0f);
template <typename T> T unused(T x) { return x + missing; } //! error undeclared identifier 'missing'
template <typename T> struct Unused { T fine; Absent wrong; }; //! error undeclared type 'Absent'
template <typename T> void forced(T x) { x.w = 0; }         //! error the swizzle 'w' picks a component that 'float2' lacks
template void forced(float2 x);

//! case versions
//! flags -T cs_6_0 -HV 2018
template <typename T> void f(T x) {}  //! error 'template' needs -HV 2021 or later
struct S { uint bits : 3; };          //! error a bitfield needs -HV 2021 or later
static uint16_t narrow;               //! error -enable-16bit-types

//! case a redeclaration with an unknown result
void twice(float x);
Absent twice(float x); //! error undeclared type 'Absent'
void caller() { twice(1); }

//! case names that mean two things, or are out of reach
namespace a { static int x; int loose() { return 1; } }
namespace b { static int x; }
using namespace a;
using namespace b;
struct Plain { int value; };
int f(Plain plain) {
  int local = x;             //! error ambiguous: 'x' has two meanings here
  int later(int n = local);  //! error 'local' belongs to the function around this one
  return plain.a::loose();   //! error 'Plain' has no member 'loose'
}

//! case types and namespaces that mean two things
namespace a { struct T { int x; }; template <int N> struct Box {}; namespace n { static int y; } int g(); }
namespace b { struct T { int x; }; template <int N> struct Box {}; namespace n { static int y; } static int g; }
using namespace a;
using namespace b;
int f() {
  T t;         //! error ambiguous: 'T' has two meanings here
  Box<1> box;  //! error ambiguous: 'Box' has two meanings here
  g();         //! error ambiguous: 'g' has two meanings here
  return n::y; //! error ambiguous: 'n' has two meanings here
}

//! case the samplers of Direct3D 9
sampler2D old; //! error undeclared type 'sampler2D'
