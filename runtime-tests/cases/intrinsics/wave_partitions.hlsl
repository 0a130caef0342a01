// Wave operations within sets of lanes.
//! flags -T cs_6_5
//! t0 int 3 -1 4 3 -5 2 3 6
#include "lanes.hlsli"

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  lane = thread;
  int v = In[lane];
  uint bits = abs(v) + 8;
  uint4 parity = WaveMatch(lane % 2);
  put(WaveMatch(v).x); //! expect u0 int 73 2 4 73 16 32 73 128
  put(WaveMatch(float2(v, lane < 4)).x); //! expect u0 int 9 2 4 9 16 32 64 128
  put(WaveMatch(int2x2(1, v, lane < 4, 2)).x); //! expect u0 int 9 2 4 9 16 32 64 128
  put(WaveMultiPrefixSum(v, parity)); //! expect u0 int 0 0 3 -1 7 2 2 4
  put(WaveMultiPrefixProduct(v, parity)); //! expect u0 int 1 1 3 -1 12 -3 -60 -6
  put(WaveMultiPrefixCountBits(v > 0, parity)); //! expect u0 int 0 0 1 0 2 1 2 2
  put(WaveMultiPrefixBitAnd(bits, parity)); //! expect u0 int -1 -1 11 9 8 9 8 8
  put(WaveMultiPrefixBitOr(bits, parity)); //! expect u0 int 0 0 11 9 15 11 15 11
  put(WaveMultiPrefixBitXor(bits, parity)); //! expect u0 int 0 0 11 9 7 2 10 8
}
