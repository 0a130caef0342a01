// Wave operations: each line gives the result of all eight lanes.
//! flags -T cs_6_0
//! t0 int 3 -1 4 3 -5 2 3 6
#include "lanes.hlsli"

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  lane = thread;
  int v = In[lane];
  uint bits = abs(v) + 8;
  put(WaveGetLaneIndex()); //! expect u0 int 0 1 2 3 4 5 6 7
  put(WaveGetLaneCount()); //! expect u0 int 8 8 8 8 8 8 8 8
  put(WaveIsFirstLane()); //! expect u0 int 1 0 0 0 0 0 0 0
  put(WaveActiveAnyTrue(v > 5)); //! expect u0 int 1 1 1 1 1 1 1 1
  put(WaveActiveAnyTrue(v > 6)); //! expect u0 int 0 0 0 0 0 0 0 0
  put(WaveActiveAllTrue(v < 7)); //! expect u0 int 1 1 1 1 1 1 1 1
  put(WaveActiveAllTrue(v < 6)); //! expect u0 int 0 0 0 0 0 0 0 0
  put(dot(int2(WaveActiveAllEqual(int2(v, bits / 8))), int2(1, 2))); //! expect u0 int 2 2 2 2 2 2 2 2
  put(WaveActiveBallot(v == 3).x); //! expect u0 int 73 73 73 73 73 73 73 73
  put(WaveActiveCountBits(v > 0)); //! expect u0 int 6 6 6 6 6 6 6 6
  put(WavePrefixCountBits(v > 0)); //! expect u0 int 0 1 1 2 3 3 4 5
  put(WaveReadLaneFirst(v)); //! expect u0 int 3 3 3 3 3 3 3 3
  put(WaveReadLaneAt(v, 4)); //! expect u0 int -5 -5 -5 -5 -5 -5 -5 -5
  put(WaveReadLaneAt(v, 7 - lane)); //! expect u0 int 6 3 2 -5 3 4 -1 3
  put(WaveReadLaneAt(v < 0, 1)); //! expect u0 int 1 1 1 1 1 1 1 1
  put(WaveReadLaneAt(float2x2(0, 1, v, 2), 2)._21); //! expect u0 int 4 4 4 4 4 4 4 4
  put(WaveActiveSum(v)); //! expect u0 int 15 15 15 15 15 15 15 15
  put(WaveActiveSum(float2(v, 0.5)).y); //! expect u0 int 4 4 4 4 4 4 4 4
  put(WaveActiveProduct(v)); //! expect u0 int 6480 6480 6480 6480 6480 6480 6480 6480
  put(WaveActiveMin(v)); //! expect u0 int -5 -5 -5 -5 -5 -5 -5 -5
  put(WaveActiveMax(v)); //! expect u0 int 6 6 6 6 6 6 6 6
  put(WaveActiveMin(uint(v))); //! expect u0 int 2 2 2 2 2 2 2 2
  put(WaveActiveMax(uint(v))); //! expect u0 int -1 -1 -1 -1 -1 -1 -1 -1
  put(WaveActiveMin(float(v))); //! expect u0 int -5 -5 -5 -5 -5 -5 -5 -5
  put(WaveActiveSum(1)); //! expect u0 int 8 8 8 8 8 8 8 8
  put(WaveActiveBitAnd(bits)); //! expect u0 int 8 8 8 8 8 8 8 8
  put(WaveActiveBitOr(bits)); //! expect u0 int 15 15 15 15 15 15 15 15
  put(WaveActiveBitXor(bits)); //! expect u0 int 7 7 7 7 7 7 7 7
  put(WavePrefixSum(v)); //! expect u0 int 0 3 2 6 9 4 6 9
  put(WavePrefixProduct(v)); //! expect u0 int 1 3 -3 -12 -36 180 360 1080

  int sum = 0, first = 0;
  if (v < 3) {
    sum = WaveActiveSum(v);
    first = WaveReadLaneFirst(v);
  }
  put(sum); //! expect u0 int 0 -4 0 0 -4 -4 0 0
  put(first); //! expect u0 int 0 -1 0 0 -1 -1 0 0
}
