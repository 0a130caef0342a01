RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t0); //! t0 uint 0 1 0 2 1 0 2 2

//! case a wave op before a break sees the lanes of its own iteration
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint key = In[i];
  while (true)
    if (WaveReadLaneFirst(key) == key) {
      Out[i] = WaveActiveCountBits(true); //! expect u0 uint 3 2 3 3 2 3 3 3
      break;
    }
} //! contains dxil dx.break.cond

//! case a loop without wave ops needs no guard
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  for (uint j = 0; j < 8 + In[0]; ++j)
    if (In[j] == In[i]) {
      Out[i] = j; //! expect u0 uint 0 1 0 3 1 0 3 3
      break;
    }
} //! lacks dxil dx.break.cond

//! case arms that only jump carry their own values
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
  uint result = 5;
  [forcecase] switch (In[i] + (i == 2 ? 7 : 0)) {
  case 0: case 9: result = 10; break;
  case 1: result = 20; break;
  case 2: return;
  }
  Out[i] = result; //! expect u0 uint 10 20 5 _
}

//! case hints reach the driver
[numthreads(1, 1, 1)] void main() {
  uint sum = 0;
  [loop] for (uint j = 0; j < 8; ++j)
    [branch] if (In[j] == 2)
      sum += j;
  Out[0] = sum; //! expect u0 uint 16
}
//! contains dxil llvm.loop.unroll.disable
//! contains dxil dx.controlflow.hints

//! case a precise sum is not fused
[numthreads(1, 1, 1)] void main() {
  precise float sum = (float)In[3] * (float)In[6] + (float)In[1];
  Out[0] = sum; //! expect u0 uint 5
} //! lacks dxil dx.op.tertiary

//! case a minimum-precision selector keeps its cases apart
[numthreads(1, 1, 1)] void main() {
  switch ((min16int)In[1]) {
  case 65537: Out[0] = 7; break;
  case 1: Out[1] = 8; break; //! expect u0 uint _ 8
  }
}

//! case the command line's hint reaches a branch that has none
//! flags -T cs_6_0 -Gfp
[numthreads(1, 1, 1)] void main() {
  uint chosen = 3;
  if (In[1] == 1)
    chosen = 4;
  Out[0] = chosen; //! expect u0 uint 4
} //! contains dxil !"dx.controlflow.hints", i32 1
