// Accesses that are easy to send to the wrong place.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> In : register(t0); //! t0 int 1

//! case a store through an indexed swizzle
[numthreads(1, 1, 1)] void main() {
  int4 v = int4(1, 2, 3, 4);
  v.wz[In[0]] = 7;
  Out[0] = v.z;                          //! expect u0 int 7
  Out[1] = v.w;                          //! expect u0 int 4
}

//! case an array argument is a copy of the static it came from
static int table[2] = {1, 2};
int first(int values[2]) {
  table[0] = 7;
  return values[0];
}
[numthreads(1, 1, 1)] void main() {
  Out[0] = first(table);         //! expect u0 int 1
  Out[1] = table[0];             //! expect u0 int 7
}

//! case a one-column matrix is read from the middle of a constant buffer's row
cbuffer Packed : register(b0) {          //! b0 float 10 11 12 13
  float before;
  float3x1 column;
}
[numthreads(1, 1, 1)] void main() {
  Out[0] = column._11;                   //! expect u0 int 11
  Out[1] = column[2][0];                 //! expect u0 int 13
}

//! case a matrix comes back from a byte address buffer as it was stored
RWByteAddressBuffer Raw : register(u1);  //! u1 int 0*6
[numthreads(1, 1, 1)] void main() {
  Raw.Store(0, float2x3(1, 2, 3, 4, 5, 6)); //! expect u1 float 1 4 2 5 3 6
  Out[0] = Raw.Load<float2x3>(0)._12;    //! expect u0 int 2
}

//! case the initialiser of a constant that nothing names has its effect
static int counter = In[0];
int next() { return counter++; }
void bump(inout int value) { value += 10; }
int bumped() { bump(counter); return 0; }
int stored() { if (In[0] > 0) Out[1] = 9; return 0; }
static const int first = next(), second = abs(next()), third = bumped(), fourth = stored();
[numthreads(1, 1, 1)] void main() { Out[0] = counter; } //! expect u0 int 13 9

//! case a write to a global struct that holds a resource is not dropped
//! flags -T cs_6_0 -Gec
struct Material { StructuredBuffer<int> values; int scale; };
Material material : register(t1);
[numthreads(1, 1, 1)] void main() {
  material.scale = 4;                    //! error cannot be written to
  Out[0] = material.values[0] * material.scale;
}

//! case an unbounded array that names itself
[numthreads(1, 1, 1)] void main() {
  Buffer<int> all[] = all;               //! error initialised with itself
  Out[0] = all[0][0];
}
