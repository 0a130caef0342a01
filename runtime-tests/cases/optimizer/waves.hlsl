// Reshaping control flow must not change which lanes run together.
RWStructuredBuffer<uint> Out : register(u0);

//! case lanes that return from a loop stay apart until it ends
uint countOnLeaving(uint lane) {
  for (uint turn = 0; turn < 4; ++turn)
    if (lane / 3 == turn)
      return WaveActiveCountBits(true);
  return 100;
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint leaving = countOnLeaving(lane);
  Out[lane] = leaving * 10 + WaveActiveCountBits(true); //! expect u0 uint 38*6 28*2
}

//! case the same wave op in both arms is neither hoisted nor merged
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint all = WaveActiveSum(lane), some;
  if (lane < 3)
    some = WaveActiveSum(lane);
  else
    some = WaveActiveSum(lane);
  Out[lane] = all * 100 + some; //! expect u0 uint 2803*3 2825*5
}

//! case code after a guard runs only in the lanes that passed it
uint afterGuards(uint lane) {
  if (lane == 0)
    return 50;
  if (lane > 5)
    return WaveActiveCountBits(true);
  return WaveActiveCountBits(true) + 10;
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  Out[lane] = afterGuards(lane); //! expect u0 uint 50 15*5 2*2
}

//! case lanes that continue meet the others at the latch
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint seen = 0;
  for (uint turn = 0; turn < 2; ++turn, seen += WaveActiveCountBits(true) * 100) {
    if (lane & 1)
      continue;
    seen += WaveActiveCountBits(true);
  }
  Out[lane] = seen; //! expect u0 uint 1608 1600 1608 1600 1608 1600 1608 1600
}
