// Mesa 22 miscompiles some comparisons of a widened integer with a 64-bit constant. The values hold on every target.
StructuredBuffer<int> In : register(t0);    //! t0 int -5 -2 -1 3
RWStructuredBuffer<int> Out : register(u0);

//! case each order, with the constant on either side
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  int64_t x = In[i];
  Out[i] = (x <= -2) + 2 * (x > -1) + 4 * (2 >= x) + 8 * (-5 < x) + 16 * (x < -2) + 32 * (x >= -1);
} //! expect u0 int 21 13 44 42

//! case vectors, and the largest constant
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  int64_t2 x = In[i];
  Out[i] = dot(int4(x <= int64_t2(-2, 2), x <= int64_t2(0x7fffffffffffffffll, 0x100000000ll)), int4(1, 2, 4, 8));
} //! expect u0 int 15 15 14 12

//! case a minimum and a maximum
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  int64_t x = In[i];
  Out[i] = int(10 * max(x, -2) + min(-1, x));
} //! expect u0 int -25 -22 -11 29
