// Making, converting, indexing and passing vectors of more than four components.
//! flags -T cs_6_9
#include <vector_utils>
StructuredBuffer<int> In : register(t0);      //! t0 int 0 1 2 3 4 5 6 7 8 9
RWStructuredBuffer<int> Out : register(u0);

template <typename T, int N> void put(int at, vector<T, N> v) {
  for (int i = 0; i < N; ++i)
    Out[at + i] = v[i];
}
template <int N> vector<int, N> count(int first) {
  vector<int, N> v;
  for (int i = 0; i < N; ++i)
    v[i] = first + i;
  return v;
}

//! case lists, constructors and splats
[numthreads(1, 1, 1)] void main() {
  int pair[2] = {In[8], 9};
  vector<int, 5> listed = {In[1], 2, int2(3, In[4]), 5};
  put(0, listed);                                       //! expect u0 int 1 2 3 4 5
  vector<int, 8> joined = {pair, listed, 7};
  put(5, joined);                                       //! expect u0 int 8 9 1 2 3 4 5 7
  put(13, vector<int, 10>(listed * 2, listed));         //! expect u0 int 2 4 6 8 10 1 2 3 4 5
  vector<float, 6> filled = In[3];
  put(23, filled);                                      //! expect u0 int 3*6
}

//! case casts truncate, and cross to arrays, structs and matrices
struct Parts { int2 head; float tail[4]; };
[numthreads(1, 1, 1)] void main() {
  vector<int, 9> v = count<9>(In[1]);
  put(0, (vector<int, 6>)v);                            //! expect u0 int 1 2 3 4 5 6
  put(6, (int3)v);                                      //! expect u0 int 1 2 3
  Parts parts = (Parts)v;
  Out[9] = parts.tail[3];                               //! expect u0 int 6
  parts.head.y = 20;
  put(10, (vector<int, 5>)parts);                       //! expect u0 int 1 20 3 4 5
  Out[15] = (int)v;                                     //! expect u0 int 1
}

//! case a matrix has as many components as a long vector
[numthreads(1, 1, 1)] void main() {
  int2x3 m = (int2x3)count<6>(In[1]);
  Out[0] = m[1][0];                                     //! expect u0 int 4
  put(1, (vector<int, 6>)transpose(m));                 //! expect u0 int 1 4 2 5 3 6
}

//! case the shorter operand sets the length
[numthreads(1, 1, 1)] void main() {
  put(0, count<7>(In[1]) + count<5>(In[0]));            //! warning truncated
  //! expect u0 int 1 3 5 7 9
}

//! case slices
//! except glsl
// Debian's Mesa takes minutes to compile it.
[numthreads(1, 1, 1)] void main() {
  vector<int, 300> v = count<300>(In[0]);
  put(0, hlsl::slice<293, 6>(v));                       //! expect u0 int 293 294 295 296 297 298
  put(6, hlsl::slice<2>(v));                            //! expect u0 int 0 1
  Out[8] = hlsl::slice<100, 200>(v)[In[9]];             //! expect u0 int 109
  put(9, hlsl::slice<0, 3>(v));                         //! expect u0 int 0 1 2
}

//! case constants fold, and serve as tables
static const vector<int, 6> Primes = {2, 3, 5, 7, 11, 13};
static const vector<int, 6> Squares = Primes * Primes;
[numthreads(1, 1, 1)] void main() {
  Out[0] = Squares[5] + dot(Primes, Primes);            //! expect u0 int 546
  Out[1] = Squares[In[4]];                              //! expect u0 int 121
}

//! case components are written at constant and computed indices
[numthreads(1, 1, 1)] void main() {
  vector<int, 6> v = In[1];
  v[4] = In[7];
  v *= 2;
  v[0] += 3;
  vector<int, 6> before = v;
  v[In[2]] = -1;
  v[In[5]]++;
  put(0, before);                                       //! expect u0 int 5 2 2 2 14 2
  put(6, v);                                            //! expect u0 int 5 2 -1 2 14 3
}

//! case many components are written in turn
[numthreads(1, 1, 1)] void main() {
  vector<int, 200> v = In[1];
  [unroll] for (int i = 1; i < 200; i += 3)
    v[i] = v[i - 1] + i;
  Out[0] = v[In[7]];                                    //! expect u0 int 8
  Out[1] = v[196] + v[198];                             //! expect u0 int 198
  Out[2] = dot(v, 1);                                   //! expect u0 int 6900
}

//! case many writes to few components
[numthreads(1, 1, 1)] void main() {
  vector<int, 5> v = count<5>(In[1]) * 2;
  [unroll] for (int i = 0; i < 40; ++i)
    v[i % 2] += v[4];
  put(0, v);                                            //! expect u0 int 202 204 6 8 10
}

//! case a component beyond the sixty-fourth is kept when it alone is read
[numthreads(1, 1, 1)] void main() {
  int a[70];
  [unroll] for (int i = 0; i < 70; ++i)
    a[i] = In[i % 10] + i;
  Out[0] = ((vector<int, 70>)a * In[2])[67];            //! expect u0 int 148
}

//! case branches and loops carry them
[numthreads(1, 1, 1)] void main() {
  vector<int, 5> sum = 0, term = count<5>(1) * 1;
  [loop] for (int i = 0; i < In[4]; ++i) {
    [branch] if (i == In[2])
      term = -term;
    sum += term * sum[i] + term;
  }
  put(0, sum);                                          //! expect u0 int 26 52 78 104 130
  put(5, In[1] ? term : sum);                           //! expect u0 int -1 -2 -3 -4 -5
}

//! case overloads, and out and inout parameters
int which(vector<int, 5> v) { return 5; }
int which(vector<int, 69> v) { return 69; }
int which(vector<int, 261> v) { return 261; }
void swap(inout vector<int, 5> a, out vector<float, 5> b) { b = a; a *= 10; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = which((vector<int, 69>)0);                   //! expect u0 int 69
  Out[1] = which((vector<int, 261>)0);                  //! expect u0 int 261
  vector<int, 5> a = count<5>(In[1]);
  vector<float, 5> b;
  swap(a, b);
  put(2, a + b);                                        //! expect u0 int 11 22 33 44 55
  Out[7] = sizeof(vector<double, 1000>);                //! expect u0 int 8000
}

//! case statics, and arrays of them and of structs that hold them
struct Layer { vector<float, 5> weights; int bias; vector<bool, 7> isOn; };
static vector<int, 6> Total = {1, 2, 3, 4, 5, 6};
[numthreads(1, 1, 1)] void main() {
  Layer layers[3];
  for (int i = 0; i < In[3]; ++i) {
    layers[i].weights = count<5>(10 * i);
    layers[i].bias = i;
    layers[i].isOn = count<7>(0) > i;
    Total[i] += 100;
  }
  layers[In[1]].weights[In[2]] = -1;
  put(0, layers[In[1]].weights);                        //! expect u0 int 10 11 -1 13 14
  put(5, layers[In[2]].isOn);                           //! expect u0 int 0 0 0 1 1 1 1
  put(12, Total);                                       //! expect u0 int 101 102 103 4 5 6
}

//! case groupshared, whole and by component
groupshared vector<int, 6> Rows[4];
groupshared vector<int, 5> Counts;
[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {
  Rows[id] = count<6>(10 * id);
  if (id == 0)
    Counts = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(Counts[id / 2 * 4], id + 1);
  Rows[id][id] = -1;
  GroupMemoryBarrierWithGroupSync();
  if (id == 0) {
    put(0, Rows[In[2]] + Rows[3]);                      //! expect u0 int 50 52 31 22 58 60
    put(6, Counts);                                     //! expect u0 int 3 0 0 0 7
  }
}
