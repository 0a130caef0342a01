// Methods, inheritance, operators, bitfields and enums.
RWStructuredBuffer<int> Out : register(u0);

//! case methods_and_static_members
struct Counter {
  int next() { return value += step(); }
  int step() { return base + this.extra; }
  static Counter startingAt(int value);
  static const int base = 2;
  static int made;
  int value, extra;
};
int Counter::made = 0;
Counter Counter::startingAt(int value) {
  Counter counter = {value, ++made};
  return counter;
}
[numthreads(1, 1, 1)] void main() {
  Counter counter = Counter::startingAt(10);
  counter.next();
  Out[0] = counter.next();                  //! expect u0 int 16
  Out[1] = Counter::startingAt(0).next();   //! expect u0 int 4
  Out[2] = Counter::made;                   //! expect u0 int 2
}

//! case inheritance
interface Shape { int area(); };
struct Base { int width; int size() { return width; } void grow() { ++width; } };
struct Derived : Base { int height; int size() { return Base::size() * height; } };
class Square : Shape { int side; int area() { return side * side; } };
void widen(inout Base base) { base.width += 10; }
[numthreads(1, 1, 1)] void main() {
  Derived d = {2, 5};
  d.grow();
  widen(d);
  Base sliced = d;
  Square square = {3};
  Out[0] = d.size();        //! expect u0 int 65
  Out[1] = sliced.size();   //! expect u0 int 13
  Out[2] = d.Base::size();  //! expect u0 int 13
  Out[3] = square.area();   //! expect u0 int 9
}

//! case operators
struct Pair {
  int a, b;
  Pair operator+(Pair other) { Pair sum = {a + other.a, b + other.b}; return sum; }
  Pair operator*(int scale) { Pair product = {a * scale, b * scale}; return product; }
  bool operator<(Pair other) { return a < other.a; }
  int operator[](int index) { return index == 0 ? a : b; }
  int operator()(int x, int y) { return a * x + b * y; }
};
[numthreads(1, 1, 1)] void main() {
  Pair p = {1, 2}, q = {10, 20};
  Out[0] = (p + q * 2)[1]; //! expect u0 int 42
  Out[1] = p < q;          //! expect u0 int 1
  Out[2] = q(3, 4);        //! expect u0 int 110
}

//! case bitfields
struct Packed { uint low : 4; int middle : 4; uint high : 24; uint spill : 1; };
[numthreads(1, 1, 1)] void main() {
  Packed p = (Packed)0;
  p.low = 0x1F;
  p.middle = 0xE;
  p.high += 3;
  Out[0] = p.low;          //! expect u0 int 15
  Out[1] = p.middle;       //! expect u0 int -2
  Out[2] = p.high;         //! expect u0 int 3
  Out[3] = sizeof(Packed); //! expect u0 int 8
}

//! case enums
enum Flags { None, First = 1 << 2, Second, Both = First | Second };
enum class Mode : uint { Off, On = 7 };
int code(Mode mode) {
  switch (mode) {
  case Mode::Off: return 10;
  case Mode::On: return 20;
  }
}
[numthreads(1, 1, 1)] void main() {
  int table[Both];
  Mode Mode = Mode::On;
  Out[0] = Second;                      //! expect u0 int 5
  Out[1] = sizeof(table);               //! expect u0 int 20
  Out[2] = code(Mode) + (int)Mode;      //! expect u0 int 27
  Out[3] = Mode != Mode::Off;           //! expect u0 int 1
}

//! case soft_keywords_are_names
struct Vertex { int sample, center, indices[2]; };
[numthreads(1, 1, 1)] void main() {
  Vertex vertices = {1, 2, 3, 4};
  int payload = vertices.sample + vertices.indices[1];
  payload += vertices.center;
  Out[0] = payload; //! expect u0 int 7
}

//! case labels_in_nested_blocks
int pick(int x) {
  int result = 0;
  switch (x) {
  case 0: {
    result += 1;
  case 1:
    result += 10;
    break;
  }
  default: result = -1;
  }
  return result;
}
[numthreads(1, 1, 1)] void main() {
  for (int i = 0; i < 3; ++i)
    Out[i] = pick(i); //! expect u0 int 11 10 -1
}

//! case the object of a static member is evaluated
struct Counter {
  static int total;
  static int one() { return 1; }
  int value;
};
int Counter::total = 5;
static int calls = 0;
Counter make() { ++calls; return (Counter)0; }
[numthreads(1, 1, 1)] void main() {
  Counter list[2] = {1, 2};
  int i = 0;
  Out[0] = list[i++].one(); //! expect u0 int 1
  Out[1] = list[i++].total; //! expect u0 int 5
  Out[2] = i;               //! expect u0 int 2
  make().total += 2;
  Out[3] = make().total;    //! expect u0 int 7
  Out[4] = calls;           //! expect u0 int 2
}

//! case a cast to or from a scalar sees the integer that bitfields share
struct Color { uint r : 8; uint g : 8; uint rest : 16; };
struct Tinted : Color { float weight; int low : 4; int high : 4; };
static const Color Known = (Color)0x0201;
static const Color Listed = {0x101, 2, 0};
[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
  Color color = (Color)(0x04030201 + zero);
  Out[0] = color.g;                //! expect u0 int 2
  color.r = 0xFF;
  Out[1] = (uint)color;            //! expect u0 int 0x040302FF
  Tinted pair[2] = (Tinted[2])0x1E3;
  Out[2] = pair[1].g;              //! expect u0 int 1
  Out[3] = pair[1].weight;         //! expect u0 int 483
  Out[4] = pair[1].high;           //! expect u0 int -2
  Out[5] = (int)pair;              //! expect u0 int 483
  Out[6] = Known.g;                //! expect u0 int 2
  static const uint Whole = (uint)Listed;
  Out[7] = Whole;                  //! expect u0 int 0x0201
  static const uint3 Fields = (uint3)Listed;
  Out[8] = Fields.x;               //! expect u0 int 1
}

//! case an enum's sign comes from its enumerators
enum Side { Left, Right, Top, Bottom };
enum Step { Back = -1, Skip = -2 };
enum Mask { Low = 1, High = Low << 31, Half = High >> 1 };
struct Edge { Side side : 2; Step step : 2; };
static const Edge Known = {Bottom, Skip};
[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {
  Edge edge = {(Side)(3 + zero), Back};
  Out[0] = edge.side == Bottom;    //! expect u0 int 1
  Out[1] = edge.step;              //! expect u0 int -1
  int sized[Known.side - Known.step];
  Out[2] = sizeof(sized);          //! expect u0 int 20
  Mask mask = Low;
  Out[3] = High > mask;            //! expect u0 int 1
  Out[4] = Half;                   //! expect u0 int 0x40000000
}

//! case between the braces an enumerator has its initialiser's type
enum Bits { One = 1u, Two, NotOne = ~One, NotTwo = ~Two, All = ~0u };
[numthreads(1, 1, 1)] void main() {
  Out[0] = sizeof(Bits);  //! expect u0 int 4
  Out[1] = (uint)NotOne >> 1;  //! expect u0 int 0x7FFFFFFF
  Out[2] = (uint)NotTwo >> 1;  //! expect u0 int 0x7FFFFFFE
}

//! case one type may be named through several namespaces
namespace a { struct Light { int power; }; typedef int Index; struct Node { int other; }; }
namespace b { typedef a::Light Light; typedef int Index; }
using namespace a;
using namespace b;
struct Node { int value; Node next() { Node copy = {value + 1}; return copy; } };
[numthreads(1, 1, 1)] void main() {
  Light light = {3};
  Index i = 0;
  ::Node node = {5};
  Out[i] = light.power + node.next().value; //! expect u0 int 9
}

//! case the members of a constant buffer are found outside its namespace
namespace scene { cbuffer View : register(b0) { int width; int height; } } //! b0 int 3 4
static int height = 9;
[numthreads(1, 1, 1)] void main() {
  Out[0] = width + ::width + scene::width; //! expect u0 int 9
  Out[1] = height - scene::height;         //! expect u0 int 5
}
