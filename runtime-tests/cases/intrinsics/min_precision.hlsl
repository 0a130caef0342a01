StructuredBuffer<uint> In : register(t0); //! t0 uint 0x80ff7f01
RWStructuredBuffer<int4> Out : register(u0);

//! case without 16-bit types, bytes unpack to minimum precision
//! flags -T cs_6_6
[numthreads(1, 1, 1)] void main() {
  Out[0] = unpack_s8s16(In[0]); //! expect u0 int 1 127 -1 -128
  Out[1] = unpack_u8u16(In[0]); //! expect u0 int 1 127 255 128
}
