// Jumps that SPIR-V cannot make in one step. Each lane takes its own path.
//! t0 uint 0 1 2 3 4 5 6 7
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

//! case return from nested loops
uint findPair(uint sum) {
  [loop] for (uint a = 0; a < In[3]; ++a) {
    [loop] for (uint b = 0; b < In[4]; ++b) {
      if (a + b == sum && b > a)
        return 10 * a + b;
      if (b == 3)
        break;
    }
  }
  return 99;
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) { Out[lane] = findPair(In[lane]); }
//! expect u0 uint 99 1 2 3 13 23 99 99

//! case return, break and continue from a switch in a loop
uint walk(uint start) {
  uint total = 0;
  [loop] for (uint i = start; i < 8; ++i) {
    switch (In[i]) {
    case 1: continue;
    case 2: total += 100; break;
    case 4: return total + 4000;
    case 6:
      if (total)
        return total;
      continue;
    default: total += 10;
    }
    ++total;
  }
  return total + 7000;
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) { Out[lane] = walk(lane); }
//! expect u0 uint 4123 4112 4112 4011 4000 11 7011 7011

//! case several ways out of one loop
uint inner(uint x, inout uint steps) {
  [loop] while (true) {
    ++steps;
    if (x == 5)
      return 50;
    if (x > 5)
      break;
    x += In[2];
  }
  return x;
}
uint outer(uint x) {
  uint steps = 0;
  [loop] do {
    if (inner(x, steps) == 50)
      return steps;
    x += 3;
  } while (x < 7);
  return 100 + steps;
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) { Out[lane] = outer(In[lane]); }
//! expect u0 uint 6 3 4 2 102 1 101 101

//! case lanes of one switch arm run together
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint count;
  switch (In[lane]) {
  case 0:
  case 3:
  case 5: count = WaveActiveCountBits(true); break;
  case 1: count = 10 * WaveActiveSum(1); break;
  default: count = 100 * WaveActiveSum(1);
  }
  Out[lane] = count + 1000 * WaveActiveCountBits(true);
}
//! expect u0 uint 8003 8010 8400 8003 8400 8003 8400 8400

//! case lanes meet after a loop that returns
uint firstAtLeast(uint bound) {
  [loop] for (uint i = 0; i < 8; ++i)
    if (In[i] >= bound)
      return i;
  return 8;
}
[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint found = firstAtLeast(lane * 2);
  Out[lane] = WaveActiveSum(found);
}
//! expect u0 uint 44*8

//! case a loop that never repeats
[numthreads(2, 1, 1)] void main(uint lane : SV_GroupIndex) {
  [loop] for (uint i = lane;; ++i) {
    if (In[i]) {
      Out[lane] = 5;
      break;
    }
    Out[lane] = 6;
    return;
  }
  Out[lane] += 10;
}
//! expect u0 uint 6 15

//! case more cases than one OpSwitch can hold
//! only spirv
#define CASES4(n) case n: case n + 1: case n + 2: case n + 3:
#define CASES32(n) CASES4(n) CASES4(n + 4) CASES4(n + 8) CASES4(n + 12) CASES4(n + 16) CASES4(n + 20) CASES4(n + 24) CASES4(n + 28)
#define CASES256(n) CASES32(n) CASES32(n + 32) CASES32(n + 64) CASES32(n + 96) CASES32(n + 128) CASES32(n + 160) CASES32(n + 192) CASES32(n + 224)
#define ARM(n) CASES256(n) CASES256(n + 256) CASES256(n + 512) CASES256(n + 768) result = In[n / 1024 % 8] + n; break;
#define ARMS(n) ARM(n) ARM((n + 1024)) ARM((n + 2048))
[numthreads(4, 1, 1)] void main(uint lane : SV_GroupIndex) {
  uint result = 1;
  switch (In[lane] * 8500) { ARMS(0) ARMS(3072) ARMS(6144) ARMS(9216) ARMS(12288) ARMS(15360) }
  Out[lane] = result;
}
//! expect u0 uint 0 8192 16384 1

//! case a loop that never ends, in another's increment
//! only spirv
uint spin(uint i) {
  while (true) //! error never ends
    Out[i] = 1;
  return i;
}
[numthreads(1, 1, 1)] void main() {
  for (uint i = 0; i < In[1]; i = spin(i)) {
    if (In[2]) {
      Out[1] = 1;
      if (In[3])
        continue;
      Out[2] = 1;
    }
    Out[3] = 1;
  }
}
