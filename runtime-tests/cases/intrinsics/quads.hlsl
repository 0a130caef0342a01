// Quad operations and derivatives in a compute shader, where four lanes in a row make a quad.
//! flags -T cs_6_7
//! t0 int 3 -1 4 3 -5 2 3 6
#include "lanes.hlsli"

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  lane = thread;
  int v = In[lane];
  // Linear within each quad, so that coarse and fine derivatives agree.
  float plane = (3.0 * (lane & 1) - 2.5 * (lane & 2)) * (1 + lane / 4);
  put(QuadReadAcrossX(v)); //! expect u0 int -1 3 3 4 2 -5 6 3
  put(QuadReadAcrossY(v)); //! expect u0 int 4 3 3 -1 3 6 -5 2
  put(QuadReadAcrossDiagonal(float2(0, v)).y); //! expect u0 int 3 4 -1 3 6 3 2 -5
  put(QuadReadLaneAt(v, 2)); //! expect u0 int 4 4 4 4 3 3 3 3
  put(QuadAny(v > 5)); //! expect u0 int 0 0 0 0 1 1 1 1
  put(QuadAll(v > -2)); //! expect u0 int 1 1 1 1 0 0 0 0
  put(ddx_fine(float(v))); //! expect u0 int -4 -4 -1 -1 7 7 3 3
  put(ddy_fine(float(v))); //! expect u0 int 1 4 1 4 8 4 8 4
  put(ddx(plane)); //! expect u0 int 3 3 3 3 6 6 6 6
  put(ddx_coarse(plane)); //! expect u0 int 3 3 3 3 6 6 6 6
  put(ddy(plane)); //! expect u0 int -5 -5 -5 -5 -10 -10 -10 -10
  put(ddy_coarse(plane)); //! expect u0 int -5 -5 -5 -5 -10 -10 -10 -10
  put(fwidth(plane)); //! expect u0 int 8 8 8 8 16 16 16 16
}
