StructuredBuffer<uint> In : register(t0);     //! t0 uint 30 1000
RWStructuredBuffer<uint> Out : register(u0);

//! case a marked loop is unrolled up to the constant one of its two bounds
//! contains dxil , 39
[numthreads(1, 1, 1)] void main() {
  uint bound = In[0], sum = 0;
  [unroll] for (uint i = 0; i < bound && i < 40; ++i)
    sum += i;
  Out[0] = sum;                               //! expect u0 uint 435
}

//! case a marked loop whose only bound is read at run time stays a loop
[numthreads(1, 1, 1)] void main() {
  uint bound = In[1], sum = 0;
  [unroll(2)] for (uint i = 0; i < bound; ++i)
    sum += i;
  Out[0] = sum;                               //! expect u0 uint 499500
}
