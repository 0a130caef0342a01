// Legal code that is seldom what was meant, and the ways to say that it is.
RWStructuredBuffer<int> Out : register(u0);
[numthreads(1, 1, 1)] void main() { Out[0] = 1; } //! expect u0 int 1
enum Shape { Disc, Square, Ring, Hoop = Ring };
int pair(int a, int b);
void fill(out int a, int b) { a = b; }

//! case conditions that assign
void f(int x) {
  if (x = 2) Out[0] = 1;         //! warning write '==' to compare
  while (x |= 4) break;          //! warning write '!=' to compare
  for (; x = Out[1];) {}         //! warning [-Wparentheses]
  do {} while (x = 0);           //! warning this condition assigns
}

//! case precedence
template <typename T> bool low(T bits) { return bits & 1 != 0; } //! warning '!=' is worked out before '&'
void f(int x) {
  Out[0] = x == 2 | 8;           //! warning '==' is worked out before '|'
  Out[1] = x << 2 + x;           //! warning [-Wshift-op-parentheses]
  Out[2] = low(x) + low(1u);
}

//! case bodies
void f(int x) {
  if (x > 0);                    //! warning this ';' is the whole body of the 'if'
    x = 0;
  for (int i = 0; i < x; ++i);   //! warning [-Wempty-body]
  { Out[1] = x; }
  while (--x);                   //! warning of the 'while'
    Out[1] = x;
  if (x)
    for (;;)
      if (x > 2) return;
      else break;                //! warning [-Wdangling-else]
}

//! case changes in no order
void f(int i, int a[4]) {
  i = i++;                       //! warning 'i' is changed here
  a[i] = i++;                    //! warning [-Wunsequenced]
  int sum = ++i + i;             //! warning 'i' is changed here
  pair(i--, i);                  //! warning 'i' is changed here
  int2 both = int2(i++, i++);    //! warning 'i' is changed here
}

//! case dropped results, missing cases and comments
void f(float x, Shape shape) {
  saturate(x);                   //! warning its result is dropped
  switch (shape) {               //! warning no case for 'Square' or for 2 other enumerators
  case Disc: break;
  }
  //! warning@+1 part of the comment
  // C:\shaders\
  x = 1;
}

//! case what DXC passes in silence does not fail -WX
//! flags -WX
template <typename T> T above(T bits, T place) { return bits << place + 1; } //! warning [-Wshift-op-parentheses]
void f(int i) {
  InterlockedAdd(Out[0], i++, i);
  Out[1] = above(i, 2);
}

//! case each of those can be said to be meant
//! flags -Wall -WX
#define NOTHING(x)
void f(int x, int i, int a[4], Shape shape) {
  if ((x = 2)) Out[0] = (x & 1) == 0;
  Out[1] = x & (i == 1);
  Out[2] = x < 1 & i > 2 & x != i;
  Out[3] = x << (2 + i);
  if (x) NOTHING(x);
  if (x); else x = 1;
  while (--x);
  if (x) { if (i) x = 1; else x = 2; }
  if (x) if (i) x = 1; else x = 2; else x = 3;
  a[i++] = x++;
  i = ++i;
  i = pair(i++, 0);
  x = i++ > 0 && i > 0;
  x = (i++, i);
  fill(i, i++);
  switch (shape) { case Disc: case Square: case Ring: break; }
  switch (shape) { default: break; }
  Out.IncrementCounter();
}

//! case a group's name turns off its members
//! flags -WX -Wno-parentheses
void f(int x) { if (x) if (x << 1 + x) x = 1; else x = 2; }

//! case -WX alone spares a warning that DXC lacks
//! flags -WX
struct Counter { void reset(out int n) { n = 0; } };
void f(const int n, Counter c) { c.reset(n); } //! warning although it is const

//! case -WX with -Wall does not
//! flags -WX -Wall
struct Counter { void reset(out int n) { n = 0; } };
void f(const int n, Counter c) { c.reset(n); } //! error although it is const

//! case misspelt names
namespace noise { float gradient(float x); }
struct Light { float3 colour; float range(); };
Texture2D Albedo;
[earlydepthstencl] void g();     //! warning did you mean 'earlydepthstencil'?
void f(Light light, float distanceSquared) {
  Out[0] = distanceSqaured;      //! error did you mean 'distanceSquared'?
  Out[1] = light.color.x;        //! error did you mean 'colour'?
  Out[2] = light.rnage();        //! error did you mean 'range'?
  Out[3] = satruate(0.5);        //! error did you mean 'saturate'?
  Out[4] = Albedo.load(0).x;     //! error did you mean 'Load'?
  Out[5] = noise::gradeint(0);   //! error did you mean 'gradient'?
  flaot3 v;                      //! error did you mean 'float3'?
  Ligth other;                   //! error did you mean 'Light'?
  Texture2d map;                 //! error did you mean 'Texture2D'?
}
