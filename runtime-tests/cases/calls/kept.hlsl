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

//! case lanes of one arm meet in a wave op that it calls
[noinline] int lanes(int weight) { return WaveActiveSum(weight); }
[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  switch (id) {
  case 0: case 1: case 3: Results[id] = lanes(1); break;
  default: Results[id] = lanes(10); //! expect u0 int 3 3 10 3
  }
}

//! case an input is interpolated after it has passed through a call
//! only spirv dxil
//! stage vs_6_0 corner //! stage ps_6_0 shade //! draw 3
//! rt0 r32f size 1x1
struct Vertex { float4 position : SV_Position; float value : VALUE; };
Vertex corner(uint id : SV_VertexID) {
  Vertex vertex = {id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1, 5};
  return vertex;
}
[noinline] float valueOf(Vertex vertex) { return vertex.value; }
float shade(Vertex vertex) : SV_Target {
  return EvaluateAttributeCentroid(valueOf(vertex)); //! expect rt0 float ~1e-5 5
}

//! case a loop waits for groupshared memory through a call
//! only spirv
//! contains spirv OpLoad %int %flag Volatile
groupshared int flag;
[noinline] int peek() { return flag; }
[numthreads(1, 1, 1)] void main() {
  flag = 4;
  while (peek() == 0) {}
  Results[0] = 1; //! expect u0 int 1
}

//! case a loop waits for a coherent buffer through two calls
//! only spirv
//! contains spirv Volatile
globallycoherent RWStructuredBuffer<int> Ready : register(u1); //! u1 int 1
[noinline] int peek() { return Ready[0]; }
[noinline] bool isReady() { return peek() != 0; }
[numthreads(1, 1, 1)] void main() {
  while (!isReady()) {}
  Results[0] = 1; //! expect u0 int 1
}

//! case each entry point's debug information names only the resources that it lists
//! only spirv
//! flags -T lib_6_6 -fspv-debug=vulkan -Od
//! contains spirv DebugValue
StructuredBuffer<int> Source : register(t0);
int ignore(StructuredBuffer<int> source) { return 1; }
[shader("compute")] [numthreads(1, 1, 1)] void reads() { Results[0] = Source[0]; }
[shader("compute")] [numthreads(1, 1, 1)] void ignores() { Results[0] = ignore(Source); }

//! case a system value is not read just because its struct is passed
//! flags -T ps_6_0
//! lacks spirv Capability Geometry
struct Vertex { float value : VALUE; uint layer : SV_RenderTargetArrayIndex; };
[noinline] float valueOf(Vertex vertex) { return vertex.value; }
float main(Vertex vertex) : SV_Target { return valueOf(vertex); }
