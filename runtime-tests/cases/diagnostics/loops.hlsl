// Warnings that come from counting a loop's turns.
//! flags -T cs_6_0 -Wall -WX
StructuredBuffer<uint> In : register(t0);     //! t0 uint 3 5 7 9
RWStructuredBuffer<uint> Out : register(u0);

//! case an [unroll] whose turns are not known
[numthreads(1, 1, 1)] void main() {
  [unroll] for (uint i = 0; i < In[0]; ++i) //! error [-Wloop-not-unrolled]
    Out[i] = i;
}

//! case an index that a turn puts out of bounds
// An index is not followed into a call that stays.
//! except wgsl glsl
static const uint Weights[3] = {1, 2, 3};
uint before(uint4 v, int i) { return v[i - 1]; }  //! error makes the index -1
[numthreads(1, 1, 1)] void main() {
  [unroll] for (uint i = 0; i <= 3; ++i)
    Out[i] = Weights[i] * In[i];                  //! error makes the index 3, which is out of bounds: there are 3
  [unroll] for (int j = 0; j < 4; ++j)
    Out[4 + j] = before(uint4(In[0], In[1], In[2], In[3]), j);
}

//! case bounds that inlining gives, and indices that are guarded
//! flags -HV 2018
uint sum(uint count) {
  uint total = 0;
  [unroll] for (uint i = 0; i < count; ++i)
    [unroll] for (uint j = 0; j <= i; ++j)
      total += In[j];
  return total;
}
[numthreads(1, 1, 1)] void main() {
  uint values[3] = {In[0], In[1], In[2]}, a = 0, b = 0, c = 0;
  [unroll] for (int i = 0; i < 4; ++i) {
    if (i < 3)
      a += values[i];
    b += i > 0 ? values[i - 1] : 0;
  }
  [unroll] for (uint k = 0; k < 6; ++k) {
    if (k >= In[0])
      break;
    c += values[k];
  }
  Out[0] = sum(3);                                //! expect u0 uint 26
  Out[1] = a;                                     //! expect u0 uint 15
  Out[2] = b;                                     //! expect u0 uint 15
  Out[3] = c;                                     //! expect u0 uint 15
}

//! case a count that covers the loop
[numthreads(1, 1, 1)] void main() {
  uint total = 0;
  [unroll(4)] for (uint i = 0; i < 4; ++i)
    total += In[i];
  [unroll(4)] for (uint j = 0; j < In[0] && j < 4; ++j)
    total += In[j];
  [unroll(2)] for (uint k = 0; k < min(In[0], 2); ++k)
    total += In[k];
  Out[0] = total;                                 //! expect u0 uint 47
}
