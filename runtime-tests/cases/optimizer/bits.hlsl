// Rewrites of shifts and masks.
StructuredBuffer<int> In : register(t0); //! t0 int -305419897
RWStructuredBuffer<uint> Out : register(u0);

//! case a field moves up, down or nowhere, and keeps the sign bits that it took
[numthreads(1, 1, 1)] void main() {
  int bits = In[0]; // 0xEDCBA987
  Out[0] = ((bits >> 4) & 0xFF) << 12;         //! expect u0 uint 0x98000
  Out[1] = ((bits >> 20) & 0xFF) << 4;         //! expect u0 uint 0xDC0
  Out[2] = ((bits >> 8) & 0xF) << 8;           //! expect u0 uint 0x900
  Out[3] = ((bits >> 28) & 0xFF) << 8;         //! expect u0 uint 0xFE00
  Out[4] = (((uint)bits >> 28) & 0xFF) << 8;   //! expect u0 uint 0xE00
  Out[5] = ((bits >> 24) & 0xFFFF) << 28;      //! expect u0 uint 0xD0000000
  uint2 both = ((uint2(bits, ~bits) >> 4) & uint2(0xF, 0xF0)) << 8;
  Out[6] = both.x;                             //! expect u0 uint 0x800
  Out[7] = both.y;                             //! expect u0 uint 0x6000
}

//! case two shifts of a min-precision value may add up to its 16 bits
[numthreads(1, 1, 1)] void main() {
  min16uint positive = (min16uint)(In[0] & 0x7FFF);
  min16int negative = (min16int)(In[0] >> 20);
  Out[0] = (positive >> 8) >> 8; //! expect u0 uint 0
  Out[1] = (negative >> 8) >> 8; //! expect u0 int -1
  Out[2] = positive / 256 / 256; //! expect u0 uint 0
}

//! case in DXIL, the count of a min-precision shift has four bits
//! only dxil
[numthreads(1, 1, 1)] void main() {
  min16uint value = (min16uint)(In[0] & 0xFF);
  Out[0] = value >> (min16uint)(In[0] >> 28 & 0x13); //! expect u0 uint 0x21
  Out[1] = value >> 17;                              //! expect u0 uint 0x43
}
