// Fast-math rewrites must leave `precise` values and NaN tests alone.
StructuredBuffer<float> In : register(t0); //! t0 float 1 nan inf 3 -2
RWStructuredBuffer<float> Out : register(u0);

//! case precise sums are not reassociated, even through a call
float absorb(float x) { return (x + 16777216.0f) - 16777216.0f; }
[numthreads(1, 1, 1)] void main() {
  precise float lost = absorb(In[0]);
  Out[0] = lost; //! expect u0 float 0
}

//! case precise reaches back through loops, arrays and members
struct Pair { float first, second; };
[numthreads(1, 1, 1)] void main() {
  float steps[4];
  [loop] for (uint i = 0; i < (uint)In[3]; ++i)
    steps[i] = (In[0] + 16777216.0f) - 16777216.0f + i;
  Pair pair = {steps[(uint)In[0]], (In[0] - 33554432.0f) + 33554432.0f};
  precise Pair kept = pair;
  Out[0] = kept.first;  //! expect u0 float 1
  Out[1] = kept.second; //! expect u0 float 0
}

//! case a negated comparison is true of NaN
[numthreads(1, 1, 1)] void main() {
  precise float x = In[1];
  Out[0] = isnan(x) ? 1 : 0;           //! expect u0 float 1
  Out[1] = isfinite(x) || isinf(x);    //! expect u0 float 0
  Out[2] = saturate(max(x, 0));        //! expect u0 float 0
  precise float outside = !(x >= 0) && !(x < 0) ? 1 : 0;
  Out[3] = outside;                    //! expect u0 float 1
}

//! case a square of a negative number is positive, even if the exponent is a parameter
float raise(float x, float power) { return pow(x, power); }
[numthreads(1, 1, 1)] void main() {
  Out[0] = raise(In[4], 2); //! expect u0 float 4
}

//! case arithmetic with a vector that is only partly initialised
[numthreads(1, 1, 1)] void main() {
  float2 both = float2(In[3], In[4]), partial;
  bool2 flags;
  partial.x = 2;
  flags.x = true;
  Out[0] = (both - partial).x;      //! expect u0 float 1
  Out[1] = (both / partial).x;      //! expect u0 float 1.5
  Out[2] = ((both > 0) == flags).x; //! expect u0 float 1
  Out[3] = (both - partial).y;      //! expect u0 float -2
}

//! case a loop with a precise counter is unrolled
Texture2D<float> Row : register(t1); //! t1 r32f size 2x1 float 3 4
[numthreads(1, 1, 1)] void main() {
  float sum = 0;
  [unroll] for (precise int i = 0; i < 2; ++i)
    sum += Row.Load(int3(0, 0, 0), int2(i, 0));
  Out[0] = sum; //! expect u0 float 7
}
