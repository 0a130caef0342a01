// Which functions a lib_6_x exports, and under what names. //! only dxil
RWStructuredBuffer<float> Out : register(u0);
#define SHADER [shader("compute")] [numthreads(1, 1, 1)] void main()

//! case a const parameter is no reference to a plain one //! flags -T lib_6_x
float f(const int2 a, int2 b, const int2 c) { return 0; }
float g(int2 a, int2 b);
float g(const int2 a, int2 b) { return 0; }
//! contains dxil @"\01?f@@YAMV?$vector@H$01@@V1@0@Z"
//! contains dxil @"\01?g@@YAMV?$vector@H$01@@0@Z"

//! case promoted types keep their own names //! flags -T lib_6_x -enable-16bit-types -Wno-conversion
float f(int16_t a, min16int b, min12int c, min16int d) { return 0; }
float g(half2 a, min16float2 b) { return 0; }
//! contains dxil @"\01?f@@YAMF$min16i@$min12i@0@Z"
//! contains dxil @"\01?g@@YAMV?$vector@$f16@$01@@V?$vector@$min16f@$01@@@Z"

//! case templates and operators //! flags -T lib_6_x
template <typename T> struct Cell { struct Part { T value; }; T value; };
struct Scale { float by; float operator*(float x); Scale operator-(); template <typename T> T operator()(T x); };
float Scale::operator*(float x) { return by * x; }
Scale Scale::operator-() { return this; }
template <> int Scale::operator()<int>(int x) { return x; }
template <typename T> T same(T x, T y) { return x; }
template <> Scale same<Scale>(Scale x, Scale y) { return y; }
float f(Cell<uint>::Part a, Cell<int[3]> b, Cell<const float> c) { return 0; }
//! contains dxil @"\01??DScale@@QAAMM@Z"
//! contains dxil @"\01??GScale@@QAA?AU0@XZ"
//! contains dxil @"\01??$?RH@Scale@@QAAHH@Z"
//! contains dxil @"\01??$same@UScale@@@@YA?AUScale@@U0@0@Z"
//! contains dxil @"\01?f@@YAMUPart@?$Cell@I@@U?$Cell@$$BY02H@@U?$Cell@$$CBM@@@Z"

//! case overloads on the structs within two instances //! libraries 2 lib_6_3 //! u0 float 0 0
template <typename T> struct Cell { struct Part { T value; }; };
float read(Cell<int>::Part part);
float read(Cell<float>::Part part);
#if LIBRARY == 0
SHADER {
  Cell<int>::Part whole = {3};
  Cell<float>::Part fraction = {0.5};
  Out[0] = read(whole), Out[1] = read(fraction);    //! expect u0 float 30 1.5
}
#else
export float read(Cell<int>::Part part) { return part.value * 10; }
export float read(Cell<float>::Part part) { return part.value + 1; }
#endif

//! case methods and specialisations of another library //! libraries 2 lib_6_x //! u0 float 0*7
struct Meter {
  float total;
  float twice() { return 2 * total; }
  inline float thrice();
  void add(float x);
  static float unit();
  float operator[](uint i);
};
float Meter::thrice() { return 3 * total; }
template <typename T> struct Cell { T value; T get(); };
template <typename T> T Cell<T>::get() { return value; }
template <> float Cell<float>::get();
template <typename T> inline T pick(T x) { return x; }
template <> float pick<float>(float x);
template <typename T> T square(T x);
#if LIBRARY == 0
SHADER {
  Meter meter = {1};
  meter.add(Meter::unit());
  Cell<int> whole = {4};
  Cell<float> real = {4};
  Out[0] = meter.twice() + meter.thrice(), Out[1] = meter[2], Out[2] = whole.get(), Out[3] = real.get();
  Out[4] = pick(5u), Out[5] = pick(5.0f), Out[6] = square(6u);
}
#else
void Meter::add(float x) {
  Cell<int> whole = {1};
  total += x + twice() + thrice() + whole.get() + pick(1u);
}
float Meter::unit() { return 2; }
float Meter::operator[](uint i) { return total + i; }
template <> float Cell<float>::get() { return -value; }
template <> float pick<float>(float x) { return x + 0.5; }
template <typename T> T square(T x) { return x * x; }
template uint square<uint>(uint x);
#endif
//! expect u0 float 50 12 4 -4 5 5.5 36

//! case a specialisation that is marked for export //! flags -T lib_6_3
template <typename T> T twice(T x) { return x + x; }
template <> export int twice<int>(int x) { return x << 1; }
template <> float twice<float>(float x) { return x * 2; }
//! contains dxil @"\01??$twice@H@@YAHH@Z"
//! lacks dxil twice@M
