// Code whose form as source is delicate. The values hold on every target.
StructuredBuffer<int> In : register(t0);    //! t0 int 0 1 2 3 4 5 6 7
RWStructuredBuffer<int> Out : register(u0);

//! case variables that trade places in a loop
[numthreads(1, 1, 1)] void main() {
  int a = In[1], b = In[2], c = In[3];
  for (int i = 0; i < In[4]; ++i) {
    int first = a;
    a = b;
    b = c;
    c = first + a;
  }
  Out[0] = a; Out[1] = b; Out[2] = c; //! expect u0 int 5 6 8
}
//! contains wgsl for (var i = 0; i < select(0, In[4], arrayLength(&In) > 4u); i++) {

//! case a value from before the step is used after the loop
[numthreads(1, 1, 1)] void main() {
  int before, n = In[1];
  do {
    before = n;
    n *= 3;
  } while (n < In[7] * 3);
  Out[0] = before; Out[1] = n; //! expect u0 int 9 27
}

//! case a load stays before the store that follows it
[numthreads(1, 1, 1)] void main() {
  Out[In[0]] = 5;
  int old = Out[In[1] - 1];
  Out[In[2] - 2] = 9;
  Out[1] = old + 1; //! expect u0 int 9 6
}

//! case functions keep their names, and early returns stay returns
int classify(int n, out int half_) {
  half_ = n / 2;
  if (n < 2) return -1;
  for (int divisor = 2; divisor < n; ++divisor)
    if (n % divisor == 0) return divisor;
  return 0;
}
[numthreads(1, 1, 1)] void main() {
  int h;
  Out[0] = classify(In[1], h); Out[1] = classify(In[6], h); Out[2] = classify(In[7], h); Out[3] = h;
} //! expect u0 int -1 2 0 3
//! contains wgsl fn classify(n: i32,
//! contains wgsl return divisor;

//! case guards in an inlined function become else branches
int pick(StructuredBuffer<int> from, int n) {
  if (n > 5) return from[1];
  if (n > 2) return from[2];
  return from[3];
}
[numthreads(1, 1, 1)] void main() { Out[0] = pick(In, In[4]) * 10 + pick(In, In[0]); } //! expect u0 int 23
//! lacks wgsl loop
//! lacks wgsl break

//! case jumps from a switch within loops
int search(StructuredBuffer<int> from) {
  int sum = 0;
  for (int i = 0; i < from[7]; ++i)
    for (int j = 0; j < from[4]; j += from[1]) {
      switch (i + j) {
      case 0: continue;
      case 1: sum += 100;
      case 2: sum += 10; break;
      case 5: return sum;
      }
      ++sum;
    }
  return -1;
}
[numthreads(1, 1, 1)] void main() { Out[0] = search(In) + 1; } //! expect u0 int 261

//! case names that a language keeps for itself
struct ptr { int loop, fn; };
static int var, let;
int select_(ptr override, int min) { return max(override.loop, min) + override.fn; }
[numthreads(1, 1, 1)] void main() {
  ptr f32 = {In[1], In[2]};
  int vec3f = In[5], __x = In[3];
  var = select_(f32, vec3f);
  let = __x * var;
  Out[0] = let + min(var, vec3f); //! expect u0 int 26
}

//! case comparisons in a list are no template arguments
[numthreads(1, 1, 1)] void main() {
  int a = In[1], b = In[2];
  int2 both = bool2(a < b, b > In[3]);
  Out[0] = dot(both, int2(In[5], In[7])); //! expect u0 int 5
}

//! case constants that are errors to WGSL
static const float Limits[3] = {1.#INF, -1.#INF, 3.402823466e38};
[numthreads(1, 1, 1)] void main() {
  Out[0] = asint(Limits[In[1]]);
  Out[1] = asint(Limits[In[2]]);
  Out[2] = In[1] + (-2147483647 - 1);
  Out[3] = 1;
  if (In[0])
    Out[3] = any(int2(In[1], In[2]) / int2(2, 0));
} //! expect u0 int 0xff800000 0x7f7fffff 0x80000001 1

//! case the short side of && is not evaluated
[numthreads(1, 1, 1)] void main() {
  int n = In[7];
  while (n > 0 && In[n] > 2)
    --n;
  Out[0] = n; //! expect u0 int 2
}
//! contains wgsl while (n > 0 && select(0, In[n], u32(n) < arrayLength(&In)) > 2) {

//! case a signed minimum in a raw buffer
RWByteAddressBuffer Raw : register(u1); //! u1 int 5 -5
[numthreads(4, 1, 1)] void main(int i : SV_GroupIndex) {
  Raw.InterlockedMin(0, i - 2);
  Raw.InterlockedMax(4, i - 9);
} //! expect u1 int -2 -5

//! case a record with atomic and plain members, and vectors where no language puts them
struct Cell { float weight; float3 where; int2 counts; };
RWStructuredBuffer<Cell> Cells : register(u1); //! u1 float 1 2 3 4 int 5 6 float 7 8 9 10 int 11 12
[numthreads(1, 1, 1)] void main() {
  InterlockedAdd(Cells[In[1]].counts.y, 100);
  Cells[0].counts = Cells[In[1]].counts;
  Cells[0].where = Cells[In[1]].where.zyx;
} //! expect u1 float 1 10 9 8 int 11 112 float 7 8 9 10 int 11 112
//! contains wgsl counts: array<atomic<i32>, 2>,

//! case comparisons in a list are no template arguments
uint both(bool first, bool second) { return first + 2 * second; }
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex, uint3 group : SV_GroupID) {
  Out[i] = both(and(group.x == 0, i < 1), group.y > i);
  Out[i + 2] = both(or(group.y == 1, i < 2), i >= 1);
} //! expect u0 int 1 0 1 3

//! case a step that needs a name of its own, after a last continue
[numthreads(1, 1, 1)] void main() {
  int next, sum = 0;
  for (int i = In[0]; i < 20; next = i + 1, i = next * next + next) {
    Out[0] = i;
    if (i == 2) { Out[1] = sum; sum += 2; continue; }
  }
} //! expect u0 int 12 0
