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
