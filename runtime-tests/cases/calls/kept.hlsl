// Calls that stay in SPIR-V at -Od, and those that have to be inlined. Each must mean what it does inlined.
RWStructuredBuffer<int> Results : register(u0); //! u0 int 0*4

//! case functions stay at -Od
//! only spirv
//! flags -Od
//! contains spirv OpFunctionCall %int %twice
//! contains spirv OpFunctionCall %void %count
static int counter = 5;
struct Pair { int first[2]; int second; };
int twice(int x) { return 2 * x; }
void count(inout int x) { x += counter++; }
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Pair pair = {1, 2, 3};
  count(pair.first[id]);
  count(pair.second);
  Results[0] = twice(pair.first[0]);
  Results[1] = pair.first[1];
  Results[2] = pair.second;
  Results[3] = counter; //! expect u0 int 12 2 9 7
}

//! case noinline stays when optimised
//! only spirv
//! contains spirv DontInline
//! contains spirv OpFunctionCall %int %triple
[noinline] int triple(int x) { return 3 * x; }
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Results[0] = triple(id + 1) + triple(id + 2); //! expect u0 int 9
}

//! case a method works on a part of its caller's variable, and on a static
struct Counter { int value; void add(int amount) { value += amount; } };
static Counter total;
void addTwice(inout Counter counter) { counter.add(1); counter.add(total.value); }
[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Counter counters[2] = {10, 20};
  total.add(3);
  counters[1 - id].add(4);
  addTwice(counters[id]);
  Results[0] = counters[0].value;
  Results[1] = counters[1].value;
  Results[2] = total.value; //! expect u0 int 14 24 3
}

//! case a branch that the stage cannot have is ruled out through two calls
bool isPixel() { return false; }
int shade(bool clips, int x) { if (clips) discard; return x + 1; }
int outer(int x) { return shade(isPixel(), x); }
[numthreads(1, 1, 1)] void main() { Results[0] = outer(6); } //! expect u0 int 7

//! case a constant chooses the resource through a call
StructuredBuffer<int> A : register(t0); //! t0 int 11
StructuredBuffer<int> B : register(t1); //! t1 int 22
int first(bool usesA) { StructuredBuffer<int> chosen = B; if (usesA) chosen = A; return chosen[0]; }
bool opposite(bool x) { return !x; }
[numthreads(1, 1, 1)] void main() {
  Results[0] = first(true);
  Results[1] = first(opposite(true)); //! expect u0 int 11 22
}

//! case an index stays non-uniform as an argument
StructuredBuffer<int> Tables[2] : register(t0); //! t0 int 30 //! t1 int 40
int read(uint index) { return Tables[index][0]; }
[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  Results[id] = read(NonUniformResourceIndex(id)); //! expect u0 int 30 40
}
