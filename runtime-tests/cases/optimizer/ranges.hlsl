// What the ranges of integers decide, and what they must leave open.
StructuredBuffer<uint> In : register(t0); //! t0 uint 5 0 4294967293 3
RWStructuredBuffer<int> Out : register(u0);

//! case a test that a counter always passes
[numthreads(1, 1, 1)] void main() {
  int sum = 0;
  [loop] for (int i = 0; i < (int)In[0]; ++i)
    sum += i < 0 ? 12345 : i % 4 + max(i, 0) / 2;
  Out[0] = sum; //! expect u0 int 10
}
//! lacks dxil 12345
//! lacks dxil srem

//! case a counter that wraps
[numthreads(1, 1, 1)] void main() {
  uint turns = 0, low = 0;
  [loop] for (uint i = In[2] | 0xF0000000; turns < In[0]; ++i, ++turns)
    low += i < 0xF0000000;
  Out[0] = low; //! expect u0 int 2
}

//! case a counter that goes down, and one that steps past its bound
[numthreads(1, 1, 1)] void main() {
  int i = 3, j = 0;
  [loop] for (; i >= 0; --i)
    Out[i] = (i - 2) % 2; //! expect u0 int 0 -1 0 1
  [loop] while (j < 10)
    j += 7;
  Out[4] = i < 0;         //! expect u0 int 1
  Out[5] = min(j, 12);    //! expect u0 int 12
}

//! case a variable that only a branch which it rules out would change
[numthreads(1, 1, 1)] void main() {
  uint stuck = 0, late = 0, sum = 0;
  for (uint i = 0; i < In[0]; ++i) {
    if (stuck != 0)
      stuck += 54321;
    sum += late == 0 ? 1 : 100;
    if (i == 2)
      late = 1;
  }
  Out[0] = sum + stuck; //! expect u0 int 203
}
//! lacks dxil 54321
//! lacks spirv 54321

//! case a switch within an arm of one on the same value
int name(int kind) {
  switch (kind) { case -3: return 1; case 4: return 8888; default: return 3; }
}
[numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID) {
  const int kind = In[id + 2];
  switch (kind) {
  case -3: Out[id] = name(kind) + 10; break;
  case 0: case 3: Out[id] = kind < 2 ? 20 : 30; break;
  } //! expect u0 int 11 30
}
//! lacks dxil 8888

//! case a thread's place in its group
[numthreads(2, 3, 1)] void main(uint index : SV_GroupIndex, uint2 at : SV_GroupThreadID) {
  Out[index] = index > 5 || at.x > 1 ? 777 : (at.y > 1) + 10 * (index > 4); //! expect u0 int 0 0 0 0 1 11
}
//! lacks dxil 777

//! case an array of which only the start is reached
[numthreads(1, 1, 1)] void main() {
  int squares[300];
  [loop] for (int i = 0; i <= 5; ++i)
    squares[i] = i * i;
  Out[0] = squares[min(In[0], 5)] + squares[In[3] & 3]; //! expect u0 int 34
}
//! contains dxil [6 x i32]

//! case a signed remainder by a power of two
[numthreads(1, 1, 1)] void main() {
  const int4 left = int4(In[2], In[0], 0x80000000 + In[1], In[2] - 5) % 4;
  Out[0] = left.x; Out[1] = left.y; Out[2] = left.z; Out[3] = left.w; //! expect u0 int -3 1 0 0
}

//! case the five swaps that reverse a word, and four that do not
uint swapBytesAndLess(uint b) {
  b = ((b >> 1) & 0x55555555) | ((b & 0x55555555) << 1);
  b = ((b & 0xCCCCCCCC) >> 2) | ((b << 2) & 0xCCCCCCCC);
  b = ((b & 0x00FF00FF) << 8) | ((b & 0xFF00FF00) >> 8);
  return ((b & 0x0F0F0F0F) << 4) | ((b & 0xF0F0F0F0) >> 4);
}
[numthreads(1, 1, 1)] void main() {
  const uint most = swapBytesAndLess(In[0]);
  Out[0] = (most >> 16) | (most << 16); //! expect u0 uint 0xA0000000
  Out[1] = swapBytesAndLess(In[3]);     //! expect u0 uint 0xC000
}
//! contains dxil Bfrev
//! contains spirv OpBitReverse
