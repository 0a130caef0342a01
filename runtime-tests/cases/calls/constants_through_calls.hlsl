// Code that is legal only with constants gets them, whichever calls the target would like to keep.
Texture2D<float> Row : register(t0);              //! t0 r32f size 4x1 float 10 20 30 40
SamplerState Nearest : register(s0);              //! s0
StructuredBuffer<float> A : register(t1);         //! t1 float 1
StructuredBuffer<float> B : register(t2);         //! t2 float 2
RWStructuredBuffer<float> Out : register(u0);     //! u0 float 0*3
#define AT(offset) Row.SampleLevel(Nearest, float2(0.1, 0.5), 0, offset)

//! case an offset comes from two calls deep
//! except cpu
[noinline] int width() { return 2; }
int2 across() { return int2(width(), 0); }
[numthreads(1, 1, 1)] void main() { Out[0] = AT(across()); }  //! expect u0 float 30

//! case an offset comes with what a buffer gives
//! except cpu
struct Tap { int2 offset; float weight; };
Tap makeTap() { Tap tap = {1, 0, B[0]}; return tap; }
void fill(out int2 offset, out float weight) { offset = int2(3, 0); weight = A[0]; }
[numthreads(1, 1, 1)] void main() {
  Tap tap = makeTap();
  Out[0] = AT(tap.offset) * tap.weight;
  fill(tap.offset, tap.weight);
  Out[1] = AT(tap.offset) * tap.weight;                       //! expect u0 float 40 40
}

//! case an offset passes through a static that other functions read
//! except cpu
int2 choose() { return int2(1, 0); }
static int2 offset = choose();
void advance() { offset.x += 2; }
float scaled(float x) { return x * offset.x; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = AT(offset);
  advance();
  Out[1] = AT(offset) + scaled(A[0]);                         //! expect u0 float 20 43
}

//! case a call bounds the loop whose counter is an offset
//! except cpu
float twice(float x) { return 2 * x; }
int taps(float radius) { return twice(radius); }
[numthreads(1, 1, 1)] void main() {
  for (int i = 0; i < taps(1.5); ++i)
    Out[i] = AT(int2(i, 0));                                  //! expect u0 float 10 20 30
}

//! case a call decides which resource is stored
bool usesFirst() { return false; }
static StructuredBuffer<float> current;
void pick(out StructuredBuffer<float> chosen) { if (usesFirst()) chosen = A; else chosen = B; }
void use(StructuredBuffer<float> chosen) { current = chosen; }
[numthreads(1, 1, 1)] void main() {
  StructuredBuffer<float> buffer;
  pick(buffer);
  Out[0] = buffer[0];
  use(A);
  if (usesFirst())
    use(B);
  Out[1] = current[0];                                        //! expect u0 float 2 1
}

//! case an operand of inline SPIR-V comes from a call
//! only spirv
[[vk::ext_capability(61)]] [[vk::ext_instruction(333)]] bool elect(uint scope);
uint subgroup() { return 3; }
[numthreads(1, 1, 1)] void main() { Out[0] = elect(subgroup()); }  //! expect u0 float 1

//! case a call that has no part in an offset stays
//! only spirv
//! flags -Od
//! contains spirv OpFunctionCall %int %doubled
//! lacks spirv %across
int doubled(int x) { return 2 * x; }
int2 across(int x) { return int2(x, 0); }
float tap(int2 offset, int weight) { return AT(offset) * weight; }
[numthreads(1, 1, 1)] void main() { Out[0] = tap(across(1), doubled(3)); }  //! expect u0 float 120

//! case the bound of a marked loop is an argument
//! flags -WX
struct Range { int count; };
[noinline] float sum(int count) { float total = 0; [unroll] for (int i = 1; i <= count; ++i) total += i; return total; }
float sumOf(Range range) { float total = 0; [unroll] for (int i = 1; i <= range.count; ++i) total += i; return total; }
[numthreads(1, 1, 1)] void main() {
  Range range = {4};
  Out[0] = sum(3) + 100 * sumOf(range);                       //! expect u0 float 1006
}
