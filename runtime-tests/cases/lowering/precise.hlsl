// Fast math makes `whole` give back its argument. Only where it is precise does it round.
StructuredBuffer<float> In : register(t0); //! t0 float 1.25 2.25 3.25 4.25 5.25 6.25 7.25 8.25
RWStructuredBuffer<float> Out : register(u0);
float whole(uint i) { return (In[i] + 8388608.0) - 8388608.0; }
struct Plain {
  float v;
  void set(uint i) { v = whole(i); }
  void setThroughCall(uint i) { set(i); }
  precise float get(uint i) { return whole(i); }
  precise static float make(uint i) { return whole(i); }
};
struct Marked { float other; precise float v; };
void give(out float v, uint i) { v = whole(i); }

//! case methods
static precise Plain global;
[numthreads(1, 1, 1)] void main() {
  precise Plain a, b[2];
  Plain c;
  a.set(0); b[1].setThroughCall(1); global.set(2);
  Out[0] = a.v; Out[1] = b[1].v; Out[2] = global.v; //! expect u0 float 1 2 3
  Out[3] = c.get(3); Out[4] = Plain::make(4);       //! expect u0 float 4 5
}

//! case a precise member that is an object
struct Outer { precise Plain inner; void set(uint i) { inner.set(i); } };
struct Derived : Plain { float more; };
[numthreads(1, 1, 1)] void main() {
  Outer outer;
  precise Derived derived;
  outer.set(0); derived.set(1);
  Out[0] = outer.inner.v; Out[1] = derived.v; //! expect u0 float 1 2
}

//! case lists and casts
struct Holder { Marked items[2]; };
float read(Marked marked) { return marked.v; }
Marked make(uint i) { return (Marked)whole(i); }
static Marked table[1] = {0, whole(4)};
[numthreads(1, 1, 1)] void main() {
  Marked list[2][1] = {0, 0, 0, whole(0)};
  Holder holder = (Holder)float4(0, 0, 0, whole(1));
  Out[0] = list[1][0].v; Out[1] = holder.items[1].v;              //! expect u0 float 1 2
  Out[2] = read((Marked)float2(0, whole(2))); Out[3] = make(3).v; //! expect u0 float 3 4
  Out[4] = table[0].v;                                            //! expect u0 float 5
}

//! case parameters
float byValue(precise float x) { return x; }
float byArray(precise float x[1]) { return x[0]; }
float untouched(precise inout float x) { return x; }
void written(precise out float x, uint i) { give(x, i); }
[numthreads(1, 1, 1)] void main() {
  float array[1] = {whole(1)}, x = whole(2), y;
  precise float z;
  Marked marked;
  written(y, 3); give(z, 4); give(marked.v, 5);
  Out[0] = byValue(whole(0)); Out[1] = byArray(array); Out[2] = untouched(x); //! expect u0 float 1 2 3
  Out[3] = y; Out[4] = z; Out[5] = marked.v;                                  //! expect u0 float 4 5 6
}

//! case groupshared memory and buffers
precise groupshared Plain shared_object;
precise groupshared float2 shared_pair;
RWStructuredBuffer<Marked> Records : register(u1);
[numthreads(1, 1, 1)] void main() {
  shared_object.set(0); give(shared_pair.y, 1); shared_pair[0] = whole(2); give(Records[0].v, 3);
  GroupMemoryBarrierWithGroupSync();
  Out[0] = shared_object.v; Out[1] = shared_pair.y; Out[2] = shared_pair.x; //! expect u0 float 1 2 3
}                                                                           //! expect u1 float _ 4

//! case declarations apart from their definitions, and templates
precise float early(uint i);
float early(uint i) { return whole(i); }
float late(uint i);
precise float late(uint i) { return whole(i); }
struct Apart { precise float get(uint i); static precise float kept; };
float Apart::get(uint i) { return whole(i); }
float Apart::kept = whole(3);
template <class T> precise T generic(uint i) { return whole(i); }
template <class T> struct Box { precise T v; };
[numthreads(1, 1, 1)] void main() {
  Apart apart;
  Box<float> box = {whole(5)};
  Out[0] = early(0); Out[1] = late(1); Out[2] = apart.get(2);       //! expect u0 float 1 2 3
  Out[3] = Apart::kept; Out[4] = generic<float>(4); Out[5] = box.v; //! expect u0 float 4 5 6
}

//! case conditions that choose between constants
RWStructuredBuffer<Marked> Records : register(u1);
precise float decide(uint i) { if (whole(i) == i + 1) return 1; return 2; }
void decideOut(precise out float r, uint i) { if (whole(i) == i + 1) r = 1; else r = 2; }
[numthreads(1, 1, 1)] void main() {
  precise float r = 2;
  if (whole(0) == 1) r = 1;
  float given;
  decideOut(given, 2);
  Out[0] = r; Out[1] = decide(1); Out[2] = given; //! expect u0 float 1 1 1
  Marked marked = {0, 2};
  if (whole(3) == 4) marked.v = 1;
  Records[0] = marked; //! expect u1 float 0 1
}

//! case conditions that choose what a precise parameter gives to shared memory
groupshared float shared_choice;
void choose(precise out float x, uint i) { if (whole(i) == i + 1) x = 6; else x = 5; }
[numthreads(1, 1, 1)] void main() {
  choose(Out[0], 0); choose(shared_choice, 1);
  Out[1] = shared_choice; //! expect u0 float 6 6
}

//! case outputs within an array of structs
//! stage vs_6_0 vs
//! stage ps_6_0 ps
struct Varyings { float4 position : SV_Position; nointerpolation Marked items[2] : ITEM; };
Varyings vs(uint vertex : SV_VertexID) {
  Varyings result = (Varyings)0;
  result.position = float4(vertex == 1 ? 3 : -1, vertex == 2 ? -3 : 1, 0, 1);
  result.items[1].v = whole(0);
  return result;
}
precise float4 ps(Varyings input) : SV_Target { return float4(input.items[1].v, whole(1), 0, 0); }
//! draw 3
//! rt0 size 1x1
//! expect rt0 float 1 2 0 0
