// WGSL and GLSL refuse some constant expressions even in code that never runs. The values hold on every target.
StructuredBuffer<int> In : register(t0);    //! t0 int 0 1 2 3
RWStructuredBuffer<int> Out : register(u0);

//! case unrolling leaves a negative index into a buffer
[numthreads(1, 1, 1)] void main() {
  [unroll] for (int i = 0; i < 3; ++i)
    if (i > In[0]) Out[i - 1] = In[i - 1] + 5;
} //! expect u0 int 5 6

//! case the default of a specialisation constant is no index, divisor or shift
//! only spirv wgsl glsl
[[vk::constant_id(0)]] const int Count = 0;
[[vk::constant_id(1)]] const float Scale = 0;
[numthreads(1, 1, 1)] void main() {
  int pair[2] = {In[1], In[2]};
  Out[0] = 3;
  if (In[0] != 0)
    Out[0] = pair[Count - 1] + pair[Count + 2] + In[1] / Count + (In[1] << (Count + 40)) + 1 / Scale;
} //! expect u0 int 3
